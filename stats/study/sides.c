#include "stats/study/sides.h"

#include "stats/study/cost_operands.h"
#include "stats/sweep/weights.h"
#include "util/path.h"

static bool is_job_file(const char *path)
{
    return (sp_has_extension(path, "yaml") || sp_has_extension(path, "yml")) &&
           !g_file_test(path, G_FILE_TEST_IS_DIR);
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

static bool load_saved(SpStudy *study, SpStudySide *side, const char *path, GError **error)
{
    g_autoptr(SpInput) input = sp_input_open(path, error);
    side->saved = input ? sp_baseline_read(input, study->measures, error) : NULL;
    if (!side->saved)
        return false;
    side->jobs = g_steal_pointer(&side->saved->jobs);
    SpJobQuery query = study->flags.runs.query;
    query.system = study->flags.source.system;
    return sp_baseline_select(side->saved, side->jobs, &query, study->jobs, error) ||
           sp_error_place(error, path, 0);
}

static bool load_side(SpStudy *study, SpSide which, char *const *paths, GError **error)
{
    SpStudySide *side = &study->sides[which];
    SpRunFlags runs = study->flags.runs;
    const char *first = paths && study->purpose != SP_STUDY_PROFILES ? paths[0] : NULL;
    if (first && sp_is_baseline_file(first)) {
        if (which == SP_NEW && (study->purpose != SP_STUDY_TABLE || paths[1]))
            return sp_fail_at(error, first, 0,
                              "a saved baseline can only be the base, so name it first");
        return load_saved(study, side, first, error);
    }
    if (first && !paths[1] && is_job_file(first)) {
        if (runs.query.job_file)
            return sp_fail_at(error, first, 0,
                              "with --jobfile, name directories of runs, not job files");
        runs.query.job_file = first;
        paths = NULL;
    }
    g_auto(GStrv) where = widen_conditions(runs.query.where, study->flags.compare.baseline);
    runs.query.where = where;
    side->jobs = sp_load_profile_jobs(&runs, &study->flags.source, paths, error);
    return side->jobs != NULL;
}

/* From the flag, or the side's job file, or else the other side's. `--weights none` is for none. */
static char *find_weights(const SpStudy *study, const SpJobSet *jobs)
{
    const char *flag = study->flags.shape.weights;
    if (flag)
        return g_str_equal(flag, "none") ? NULL : g_strdup(flag);
    const SpYamlNode *setting = sp_job_set_setting(jobs, "weights");
    if (!setting)
        setting = sp_job_set_setting(sp_study_jobs_with(study, "weights"), "weights");
    guint axis;
    if (!setting || sp_job_set_find_axis(jobs, setting->text, &axis, NULL))
        return setting ? g_strdup(setting->text) : NULL;
    g_autofree char *beside = g_path_get_dirname(setting->path);
    return sp_resolve_path(beside, setting->text);
}

bool sp_study_load_sides(SpStudy *study, GError **error)
{
    const char *base = study->flags.base;
    if (!load_side(study, SP_NEW, study->flags.paths, error))
        return false;
    study->jobs = study->sides[SP_NEW].jobs;
    if (base && !load_side(study, SP_BASE, (char *[]){(char *)base, NULL}, error))
        return false;
    for (SpStudySide *side = study->sides; side < study->sides + SP_SIDES; side++)
        side->weights = side->jobs ? find_weights(study, side->jobs) : NULL;
    return true;
}

bool sp_side_has_stats(const SpStudy *study, SpSide which)
{
    const SpStudySide *side = &study->sides[which];
    const SpProfileFlags *source = &study->flags.source;
    for (guint i = 0; i < side->jobs->jobs->len; i++) {
        SpJob *job = sp_job_set_job(side->jobs, i);
        if (side->saved ? sp_row_is_sound(sp_baseline_row(side->saved, job), SP_FROM_STATS)
                        : !source->files && !source->read.format &&
                              sp_job_has_stats(job, &side->jobs->globs))
            return true;
    }
    return false;
}

static SpResults *blank_results(const SpStudy *study, const SpJobSet *jobs)
{
    SpResults *runs = sp_results_new(jobs, study->measures);
    const GPtrArray *wanted = study->checks->len ? study->checks : study->columns;
    runs->needs[SP_FROM_PROFILES] =
        study->purpose == SP_STUDY_PROFILES || sp_checks_have_costs(wanted);
    runs->needs[SP_FROM_STATS] =
        !runs->needs[SP_FROM_PROFILES] || sp_checks_have_family(wanted, SP_FAMILY_STAT);
    runs->formulas_use_costs = sp_formulas_use_costs(study->stats);
    runs->has_every_stat = study->purpose == SP_STUDY_COMPARE && study->compares_all;
    runs->has_margins = study->stats->sum_dumps;
    if (study->purpose == SP_STUDY_PROFILES)
        runs->axes |= SP_AXIS_BIT(SP_AXIS_CPU);
    else if (sp_stats_request_has_dump_rows(study->stats))
        runs->axes |= SP_AXIS_BIT(SP_AXIS_DUMP);
    if (study->flags.source.read.interval.given)
        runs->axes |= SP_AXIS_BIT(SP_AXIS_TICK);
    return runs;
}

/* The base's points may have been chosen anew since, so it keeps the weights that it was saved
 * with. */
static bool take_saved_weights(SpStudySide *side, const SpStudySide *new)
{
    g_autoptr(GHashTable) weights = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < side->jobs->jobs->len; i++) {
        SpJob *job = sp_job_set_job(side->jobs, i);
        double weight = sp_value_to_double(sp_baseline_row(side->saved, job)->record->weight);
        if (isnan(weight))
            return false;
        g_hash_table_insert(weights, job->name, g_memdup2(&weight, sizeof weight));
    }
    for (guint axis = 0; axis < new->jobs->axes->len; axis++) {
        guint same;
        if ((SP_AXIS_BIT(axis) & new->shaping.weight_axis) &&
            sp_job_set_find_axis(side->jobs, sp_axis_name(new->jobs, axis), &same, NULL))
            side->shaping.weight_axis |= SP_AXIS_BIT(same);
    }
    side->shaping.weights.by_job = g_steal_pointer(&weights);
    return true;
}

static bool load_weights(SpStudySide *side, const SpStudySide *new, GError **error)
{
    if (side->saved && side->saved->terms.stats)
        return sp_fail(error, "weights need the counts behind each formula, and this baseline "
                              "holds only some stats; save it again with --weights");
    if (side->saved && side != new &&take_saved_weights(side, new))
        return true;
    SpJobWeights *weights = &side->shaping.weights;
    uint64_t axes = 0;
    weights->by_job = sp_weights_of_jobs(side->weights, side->jobs, &axes, &weights->unrun, error);
    side->shaping.weight_axis = axes;
    return weights->by_job != NULL;
}

bool sp_study_plan_sides(SpStudy *study, GError **error)
{
    const SpStudyFlags *flags = &study->flags;
    for (SpSide which = SP_SIDES; which-- > 0;) {
        SpStudySide *side = &study->sides[which];
        if (!side->jobs)
            continue;
        side->runs = blank_results(study, side->jobs);
        if (!sp_shaping_init(&side->shaping, &flags->shape, flags->compare.baseline, side->jobs,
                             error) ||
            (side->weights && !load_weights(side, &study->sides[SP_NEW], error)))
            return which == SP_BASE && sp_error_place(error, flags->base, 0);
        side->shaping.query = study->stats->query;
        side->shaping.with_shares = flags->compare.share || sp_checks_have_points(study->checks);
    }
    return true;
}
