#include "stats/cli/comparer_sides.h"

#include <sys/stat.h>

#include "jobs/filter.h"
#include "jobs/pattern.h"
#include "stats/compare/pairing.h"
#include "util/path.h"

static bool is_job_file(const char *path)
{
    return (sp_has_extension(path, "yaml") || sp_has_extension(path, "yml")) &&
           !g_file_test(path, G_FILE_TEST_IS_DIR);
}

bool sp_take_compare_operands(SpCompareInputs *inputs, char *const *operands, GError **error)
{
    guint count = g_strv_length((char **)operands);
    bool starts_with_saved = count && sp_is_baseline_file(operands[0]);
    bool has_base = starts_with_saved || (count == 2 && !inputs->flags->baseline);
    if (count > 2 && !inputs->flags->baseline)
        return sp_fail(error, "give BASE and NEW, not %u paths", count);
    inputs->base = has_base ? operands[0] : NULL;
    inputs->paths = operands + has_base;
    return true;
}

/* --where must not hide the baseline from the jobs that it chooses. */
static char **widen_conditions(char *const *where, const char *baseline)
{
    char **widened = g_strdupv((char **)where);
    const char *equals = baseline ? strchr(baseline, '=') : NULL;
    for (char **text = widened; equals && text && *text; text++) {
        if (strncmp(*text, baseline, (size_t)(equals - baseline) + 1) != 0)
            continue;
        g_autofree char *narrow = *text;
        *text = g_strconcat(narrow, ",", equals + 1, NULL);
    }
    return widened;
}

static SpJobSet *load_side(const SpCompareInputs *inputs, char *const *paths, GError **error)
{
    SpRunFlags runs = *inputs->runs;
    g_auto(GStrv) where = widen_conditions(runs.query.where, inputs->flags->baseline);
    runs.query.where = where;
    const char *first = paths ? paths[0] : NULL;
    if (first && sp_is_baseline_file(first)) {
        sp_fail_at(error, first, 0, "a saved baseline can only be the base, so name it first");
        return NULL;
    }
    if (first && !paths[1] && is_job_file(first)) {
        if (runs.query.job_file) {
            sp_fail_at(error, first, 0, "with --jobfile, name directories of runs, not job files");
            return NULL;
        }
        runs.query.job_file = first;
        paths = NULL;
    }
    return sp_load_profile_jobs(&runs, inputs->source, paths, error);
}

/* The flags that chose the new runs choose among the saved ones too. */
static bool select_saved_jobs(SpJobSet *saved, const SpJobQuery *query, const SpJobSet *jobs,
                              GError **error)
{
    g_auto(SpNotes) notes = {0};
    const SpYamlNode *setting = sp_job_set_setting(jobs, "pattern");
    const char *pattern = query->pattern ? query->pattern : setting ? setting->text : NULL;
    bool done = sp_filter_by_name(saved, query->include, true, error) &&
                sp_filter_by_name(saved, query->exclude, false, error) &&
                (!pattern || sp_apply_pattern(saved, pattern, &notes, error));
    for (char **text = query->where; done && text && *text; text++)
        done = sp_filter_where(saved, *text, &notes, error);
    sp_notes_print(&notes, NULL);

    for (guint i = 0; i < saved->axes->len; i++) {
        SpAxis *axis = sp_job_set_axis(saved, i);
        guint same;
        axis->repeat = sp_job_set_find_axis(jobs, axis->name, &same, NULL) &&
                       sp_job_set_axis(jobs, same)->repeat;
    }
    return done;
}

static bool load_baseline(SpComparer *comparer, GError **error)
{
    const char *path = comparer->inputs.base;
    g_autoptr(SpInput) input = sp_input_open(path, error);
    comparer->baseline = input ? sp_baseline_read(input, comparer->result->measures, error) : NULL;
    return comparer->baseline &&
           (select_saved_jobs(comparer->baseline->jobs, &comparer->inputs.runs->query,
                              comparer->jobs, error) ||
            sp_error_place(error, path, 0));
}

static bool check_usage(const SpCompareInputs *inputs, GError **error)
{
    const SpCompareFlags *flags = inputs->flags;
    if (flags->baseline && inputs->base)
        return sp_fail(error,
                       "--baseline compares inside one sweep, and '%s' is another base; "
                       "give one of them",
                       inputs->base);
    if (flags->match && !flags->baseline)
        return sp_fail(error, "--match goes with --baseline AXIS=VALUE");
    if (flags->base_metric && (!inputs->base || sp_is_baseline_file(inputs->base)))
        return sp_fail(error, "--base-metric needs a BASE of runs or a profile");
    if (flags->alpha.given && (flags->alpha.value <= 0 || flags->alpha.value >= 1))
        return sp_fail(error, "--alpha is a probability between 0 and 1, such as 0.05");
    return true;
}

/* As after a job file with an absolute root was copied. */
static void warn_if_sides_are_one(const SpComparison *result)
{
    const SpPair *pair = sp_comparison_pair(result, 0);
    struct stat places[SP_SIDES];
    for (SpSide side = 0; side < SP_SIDES; side++) {
        const SpJob *job = pair->jobs[side]->len ? pair->jobs[side]->pdata[0] : NULL;
        if (!job || job->is_file || stat(job->dir, &places[side]) != 0)
            return;
    }
    if (places[SP_BASE].st_dev == places[SP_NEW].st_dev &&
        places[SP_BASE].st_ino == places[SP_NEW].st_ino)
        sp_say("warning: both sides have the run in %s, so it is compared with itself",
               sp_pair_job(pair)->dir);
}

bool sp_comparer_load_sides(SpComparer *comparer, GError **error)
{
    const SpCompareInputs *inputs = &comparer->inputs;
    const SpCompareFlags *flags = inputs->flags;
    if (!check_usage(inputs, error))
        return false;
    bool is_saved = inputs->base && sp_is_baseline_file(inputs->base);
    if (inputs->base && !is_saved) {
        comparer->base_jobs = load_side(inputs, (char *[]){(char *)inputs->base, NULL}, error);
        if (!comparer->base_jobs)
            return false;
    }
    comparer->jobs = load_side(inputs, inputs->paths, error);
    if (!comparer->jobs)
        return false;
    comparer->result = sp_comparison_new(comparer->jobs);
    comparer->result->base_name = inputs->base ? inputs->base : flags->baseline;
    comparer->result->alpha = flags->alpha.given ? flags->alpha.value : SP_DEFAULT_ALPHA;

    if (flags->baseline)
        return sp_pair_along_axis(comparer->result, flags->baseline, flags->match, error);
    if (is_saved && !load_baseline(comparer, error))
        return false;
    sp_pair_by_name(comparer->result, is_saved ? comparer->baseline->jobs : comparer->base_jobs);
    if (comparer->base_jobs)
        warn_if_sides_are_one(comparer->result);
    return true;
}

bool sp_comparer_check_pairs(const SpComparer *comparer, GError **error)
{
    const SpComparison *result = comparer->result;
    if (result->is_gate || !result->has_base)
        return true;
    const SpPair *lone = NULL;
    guint n_lone = 0;
    for (guint i = 0; i < result->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(result, i);
        if ((!pair->jobs[SP_BASE]->len || !pair->jobs[SP_NEW]->len) && n_lone++ == 0)
            lone = pair;
    }
    if (!lone)
        return true;
    g_autofree char *message = g_strdup_printf("%u of %u jobs are on one side only, such as '%s'",
                                               n_lone, result->pairs->len, lone->name);
    if (n_lone == result->pairs->len)
        return sp_fail(error, "nothing pairs up: %s", message);
    if (comparer->inputs.runs->strict)
        return sp_fail(error, "--strict: %s", message);
    sp_say("warning: %s", message);
    return true;
}
