#include "stats/compare/pair_runs.h"

#include <inttypes.h>

static const char *const side_names[] = {"base", "new"};

static const SpMeasuredRun *run_of(const SpComparison *comparison, const SpPair *pair, SpSide side,
                                   guint index)
{
    return sp_measures_of(comparison->measures, pair->jobs[side]->pdata[index]);
}

static char *blame(const SpPair *pair, SpSide side, guint index, const char *problem)
{
    const SpJob *job = pair->jobs[side]->pdata[index];
    if (g_str_equal(job->name, pair->name))
        return g_strdup_printf("the %s run %s", side_names[side], problem);
    return g_strdup_printf("the %s run '%s' %s", side_names[side], job->name, problem);
}

/* A run that left no directory can only be noticed by its absence. */
static char *find_lost_runs(const SpComparison *comparison, const SpPair *pair)
{
    guint n_base = pair->jobs[SP_BASE]->len;
    guint n_new = pair->jobs[SP_NEW]->len;
    if (!comparison->has_base)
        return NULL;
    if (n_base == 0 || n_new == 0)
        return g_strdup_printf("there is no %s run of this job",
                               side_names[n_base ? SP_NEW : SP_BASE]);
    if (comparison->is_gate && n_base != n_new)
        return g_strdup_printf("the base has %u repeats and the new side %u, so a run may be lost",
                               n_base, n_new);
    return NULL;
}

static const char *problem_of(const SpMeasuredRun *run, SpMeasureKind kind, bool is_gate)
{
    if (kind == SP_MEASURE_STAT)
        return run->stats_problem ? run->stats_problem : run->stats ? NULL : "has no statistics";
    if (run->profile_problem)
        return run->profile_problem;
    if (!(kind == SP_MEASURE_CATEGORY ? run->categories : run->symbols))
        return run->cpus ? "has no categories by these rules" : "has no profile";
    return is_gate && sp_value_to_double(run->total) == 0 ? "has an empty profile" : NULL;
}

static char *compare_dumps(const SpMeasuredRun *a, const SpMeasuredRun *b)
{
    if (a->n_dumps == b->n_dumps)
        return NULL;
    return g_strdup_printf("the runs have %" PRIu64 " and %" PRIu64
                           " dumps, so one may have stopped early",
                           a->n_dumps, b->n_dumps);
}

/* A lone CPU's name doesn't matter: it may be that of its file, or of another model. */
static char *compare_cpus(const SpMeasuredRun *a, const SpMeasuredRun *b)
{
    if ((g_strv_length(a->cpus) == 1 && g_strv_length(b->cpus) == 1) ||
        g_strv_equal((const char *const *)a->cpus, (const char *const *)b->cpus))
        return NULL;
    g_autofree char *a_names = g_strjoinv(", ", a->cpus);
    g_autofree char *b_names = g_strjoinv(", ", b->cpus);
    return g_strdup_printf("the runs have profiles of different CPUs (%s against %s); choose the "
                           "same with -C or --system",
                           a_names, b_names);
}

static char *find_doubt(const SpPairRuns *runs, SpMeasureKind kind)
{
    const SpMeasuredRun *first = NULL;
    for (SpSide side = 0; side < SP_SIDES; side++) {
        for (guint i = 0; i < runs->sound[side]->len; i++) {
            const SpMeasuredRun *run = sp_pair_run(runs, side, i);
            first = first ? first : run;
            char *doubt =
                kind == SP_MEASURE_STAT ? compare_dumps(first, run) : compare_cpus(first, run);
            if (doubt)
                return doubt;
        }
    }
    return NULL;
}

SpPairRuns sp_pair_runs(const SpComparison *comparison, const SpPair *pair, SpMeasureKind kind)
{
    SpPairRuns runs = {.problem = find_lost_runs(comparison, pair)};
    for (SpSide side = 0; side < SP_SIDES; side++) {
        runs.sound[side] = g_ptr_array_new();
        g_autofree char *damage = NULL;
        for (guint i = 0; i < pair->jobs[side]->len; i++) {
            const SpMeasuredRun *run = run_of(comparison, pair, side, i);
            const char *problem = problem_of(run, kind, comparison->is_gate);
            if (!problem)
                g_ptr_array_add(runs.sound[side], (SpMeasuredRun *)run);
            else if (!damage)
                damage = blame(pair, side, i, problem);
        }
        if (!runs.problem && (comparison->is_gate || runs.sound[side]->len == 0))
            runs.problem = g_steal_pointer(&damage);
    }
    runs.doubt = find_doubt(&runs, kind);
    if (!runs.problem && comparison->is_gate)
        runs.problem = g_steal_pointer(&runs.doubt);
    return runs;
}

void sp_pair_runs_clear(SpPairRuns *runs)
{
    for (SpSide side = 0; side < SP_SIDES; side++)
        g_clear_pointer(&runs->sound[side], g_ptr_array_unref);
    g_clear_pointer(&runs->problem, g_free);
    g_clear_pointer(&runs->doubt, g_free);
}

char *sp_pair_damage(const SpComparison *comparison, const SpPair *pair)
{
    const SpMeasuredRun *with_dumps = NULL;
    for (SpSide side = 0; side < SP_SIDES; side++) {
        for (guint i = 0; i < pair->jobs[side]->len; i++) {
            const SpMeasuredRun *run = run_of(comparison, pair, side, i);
            const char *problem = run->stats_problem ? run->stats_problem : run->profile_problem;
            if (problem || (!run->stats && !run->cpus))
                return blame(pair, side, i, problem ? problem : "has no results");
            if (run->cpus && sp_value_to_double(run->total) == 0 && !run->stats)
                return blame(pair, side, i, "has an empty profile");
            if (run->n_dumps && with_dumps && run->n_dumps != with_dumps->n_dumps)
                return compare_dumps(with_dumps, run);
            with_dumps = run->n_dumps ? run : with_dumps;
        }
    }
    return find_lost_runs(comparison, pair);
}

bool sp_pair_runs_find_unlike(const SpPairRuns *runs, const SpMetric *metrics[2])
{
    metrics[0] = NULL;
    for (SpSide side = 0; side < SP_SIDES; side++) {
        for (guint i = 0; i < runs->sound[side]->len; i++) {
            metrics[1] = &sp_pair_run(runs, side, i)->metric;
            metrics[0] = metrics[0] ? metrics[0] : metrics[1];
            if (!sp_metrics_are_alike(metrics[0], metrics[1]))
                return true;
        }
    }
    return false;
}
