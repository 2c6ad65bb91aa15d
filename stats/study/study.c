#include "stats/study/study.h"

#include "stats/study/comparing.h"
#include "stats/study/requests.h"
#include "stats/study/sides.h"
#include "stats/study/vetting.h"
#include "stats/study/wanted.h"

bool sp_take_compare_operands(SpStudyFlags *flags, char *const *operands, GError **error)
{
    guint count = g_strv_length((char **)operands);
    bool starts_with_saved = count && sp_is_baseline_file(operands[0]);
    bool has_base = starts_with_saved || (count == 2 && !flags->compare.baseline);
    if (count > 2 && !flags->compare.baseline)
        return sp_fail(error, "give BASE and NEW, not %u paths", count);
    flags->base = has_base ? operands[0] : NULL;
    flags->paths = operands + has_base;
    return true;
}

const SpJobSet *sp_study_jobs_with(const SpStudy *study, const char *key)
{
    const SpJobSet *base = study->sides[SP_BASE].jobs;
    bool only_base = base && sp_job_set_setting(base, key) && !sp_job_set_setting(study->jobs, key);
    return only_base ? base : study->jobs;
}

static bool check_usage(const SpStudyFlags *flags, GError **error)
{
    const SpCompareFlags *compare = &flags->compare;
    if (compare->baseline && !strchr(compare->baseline, '='))
        return sp_fail(error,
                       "--baseline takes AXIS=VALUE, not '%s'; a saved baseline or a directory "
                       "of runs is the first operand",
                       compare->baseline);
    if (compare->baseline && flags->base)
        return sp_fail(error,
                       "--baseline compares inside one sweep, and '%s' is another base; "
                       "give one of them",
                       flags->base);
    if (compare->base_metric && (!flags->base || sp_is_baseline_file(flags->base)))
        return sp_fail(error, "--base-metric needs a BASE of runs or a profile");
    if (compare->alpha.given && (compare->alpha.value <= 0 || compare->alpha.value >= 1))
        return sp_fail(error, "--alpha is a probability between 0 and 1, such as 0.05");
    return true;
}

SpStudy *sp_study_open(const SpStudyFlags *flags, SpPurpose purpose, GError **error)
{
    g_autoptr(SpStudy) study = g_new(SpStudy, 1);
    *study = (SpStudy){
        .flags = *flags,
        .purpose = purpose,
        .measures = sp_measures_new(),
        .columns = sp_checks_new(),
        .checks = sp_checks_new(),
        .hints_seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    bool done =
        check_usage(flags, error) && sp_study_load_sides(study, error) &&
        sp_study_find_wanted(study, error) && sp_study_make_requests(study, error) &&
        sp_study_plan_sides(study, error) &&
        (study->checks->len == 0 || purpose == SP_STUDY_SAVE || sp_study_try_pairs(study, error)) &&
        sp_vet_jobs(study, error);
    return done ? g_steal_pointer(&study) : NULL;
}

void sp_study_free(SpStudy *study)
{
    if (!study)
        return;
    sp_comparison_free(study->comparison);
    sp_profile_request_clear(&study->profiles);
    sp_stats_request_free(study->stats);
    for (SpStudySide *side = study->sides; side < study->sides + SP_SIDES; side++) {
        g_free(side->weights);
        sp_shaping_clear(&side->shaping);
        sp_results_unref(side->runs);
        sp_baseline_free(side->saved);
        sp_job_set_free(side->jobs);
    }
    sp_measures_unref(study->measures);
    g_ptr_array_unref(study->columns);
    g_clear_pointer(&study->goals, g_array_unref);
    g_ptr_array_unref(study->checks);
    g_hash_table_unref(study->hints_seen);
    g_free(study);
}
