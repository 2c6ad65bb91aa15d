#include "stats/compare/evidence.h"

#include <inttypes.h>

#include "stats/measure/likeness.h"

static const char *const side_names[] = {"base", "new"};

static const char *blame(const SpComparison *comparison, const SpPair *pair, SpSide side,
                         SpFault fault)
{
    SpMeasures *texts = comparison->measures;
    const char *noun = fault.job || !pair->results->is_grouped ? "run" : "group";
    if (!fault.job || sp_measures_keep(texts, fault.job->name) == pair->name)
        return sp_measures_printf(texts, "the %s %s %s", side_names[side], noun, fault.text);
    return sp_measures_printf(texts, "the %s run '%s' %s", side_names[side], fault.job->name,
                              fault.text);
}

/* Whether the runs of a side should all be alike: one run, or its repeats. */
static bool has_like_runs(const SpPair *pair)
{
    return !pair->results->is_grouped || pair->results->has_samples;
}

/* A run that left no directory can only be noticed by its absence. */
static const char *find_lost_runs(const SpComparison *comparison, const SpPair *pair)
{
    guint n_base = pair->runs[SP_BASE]->len;
    guint n_new = pair->runs[SP_NEW]->len;
    if (!comparison->has_base)
        return NULL;
    if (n_base == 0 || n_new == 0)
        return n_base ? "there is no new run of this job" : "there is no base run of this job";
    if (!comparison->is_gate || n_base == n_new ||
        g_strcmp0(pair->results->summary, SP_WEIGHTED_MEAN) == 0)
        return NULL;
    return sp_measures_printf(comparison->measures,
                              "the base has %u repeats and the new side %u, so a run may be lost",
                              n_base, n_new);
}

static const char *compare_dumps(const SpComparison *comparison, const SpRow *first,
                                 const SpRow *second)
{
    const SpRunRecord *a = first->record;
    const SpRunRecord *b = second->record;
    if (a->n_dumps == b->n_dumps || comparison->allows_unequal_dumps)
        return NULL;
    return sp_measures_printf(comparison->measures,
                              "the runs have %" PRIu64 " and %" PRIu64
                              " dumps, so one may have stopped early",
                              a->n_dumps, b->n_dumps);
}

/* A lone CPU's name doesn't matter: it may be that of its file, or of another model. */
static const char *compare_cpus(const SpComparison *comparison, const SpRow *first,
                                const SpRow *second)
{
    const SpRunRecord *a = first->record;
    const SpRunRecord *b = second->record;
    if ((g_strv_length(a->cpus) == 1 && g_strv_length(b->cpus) == 1) ||
        g_strv_equal((const char *const *)a->cpus, (const char *const *)b->cpus))
        return NULL;
    g_autofree char *a_names = g_strjoinv(", ", a->cpus);
    g_autofree char *b_names = g_strjoinv(", ", b->cpus);
    return sp_measures_printf(
        comparison->measures,
        "the runs have profiles of different CPUs (%s against %s); choose the "
        "same with -C or --system",
        a_names, b_names);
}

static const char *compare_making(const SpComparison *comparison, const SpRow *first,
                                  const SpRow *second)
{
    return sp_why_made_unlike(comparison->measures, first, second);
}

static const char *compare_profiles(const SpComparison *comparison, const SpRow *first,
                                    const SpRow *second)
{
    const char *difference = compare_cpus(comparison, first, second);
    return difference ? difference : sp_why_attributed_unlike(comparison->measures, first, second);
}

typedef const char *(*CompareRuns)(const SpComparison *comparison, const SpRow *first,
                                   const SpRow *second);

/* Repeats are held to the first of them. In any other group, a run is held to its namesake. */
static const char *find_unlike_runs(const SpComparison *comparison, const SpPair *pair,
                                    SpSource source, CompareRuns compare)
{
    g_autoptr(GHashTable) models = g_hash_table_new(g_str_hash, g_str_equal);
    const char *difference = NULL;
    for (SpSide side = 0; side < SP_SIDES; side++) {
        for (guint i = 0; !difference && i < pair->runs[side]->len; i++) {
            const SpRow *run = sp_pair_run(pair, side, i);
            if (!sp_row_is_sound(run, source))
                continue;
            char *key = has_like_runs(pair) ? "" : run->name;
            const SpRow *model = g_hash_table_lookup(models, key);
            if (model)
                difference = compare(comparison, model, run);
            else
                g_hash_table_insert(models, key, (SpRow *)run);
        }
    }
    return difference;
}

static bool has_empty_profile(const SpComparison *comparison, const SpRow *run)
{
    return sp_row_is_sound(run, SP_FROM_PROFILES) &&
           sp_value_to_double(sp_row_value(run, sp_measures_total(comparison->measures))) == 0;
}

static const char *find_stats_flaw(const SpComparison *comparison, const SpRow *run)
{
    const SpRunRecord *record = run->record;
    const SpRow *longest = comparison->longest_run;
    /* Without a base, only the other jobs can show that a run died after its warm-up. */
    if (!comparison->has_base && !comparison->allows_unequal_dumps && longest && record->n_dumps &&
        record->n_dumps < longest->record->n_dumps)
        return sp_measures_printf(comparison->measures,
                                  "has fewer dumps (%" PRIu64 ") than '%s' (%" PRIu64
                                  "), so it may have stopped early; if that is as it should be, "
                                  "give --allow-unequal-dumps",
                                  record->n_dumps, longest->name, longest->record->n_dumps);
    return record->stats_damage;
}

/* What a gate holds against a run that has values. */
static SpFault find_flaw(const SpComparison *comparison, const SpRow *run, SpSource source)
{
    SpFault flaw = {.job = run->job};
    if (source == SP_FROM_STATS)
        flaw.text = find_stats_flaw(comparison, run);
    else if (has_empty_profile(comparison, run))
        flaw.text = "has an empty profile";
    return flaw;
}

static SpFault find_fault(const SpComparison *comparison, const SpPair *pair, SpSide side,
                          SpSource source)
{
    const SpRow *row = pair->rows[side];
    SpFault fault = row->faults[source];
    if (!fault.text && comparison->is_gate)
        fault = row->doubts[source];
    for (guint i = 0; !fault.text && comparison->is_gate && i < pair->runs[side]->len; i++) {
        const SpRow *run = sp_pair_run(pair, side, i);
        fault = find_flaw(comparison, run, source);
        if (!fault.text && source == SP_FROM_STATS && run->record->dump_choice)
            fault.text = "has resets between its dumps, and none was chosen with --dump";
    }
    return fault;
}

static void look_at_profiles(const SpComparison *comparison, const SpPair *pair,
                             SpEvidence *evidence)
{
    for (SpSide side = 0; side < SP_SIDES; side++) {
        for (guint i = 0; i < pair->runs[side]->len; i++) {
            const SpRow *run = sp_pair_run(pair, side, i);
            const SpMetric *metric = &run->record->metric;
            if (!sp_row_is_sound(run, SP_FROM_PROFILES))
                continue;
            evidence->has_empty_profile |= has_empty_profile(comparison, run);
            if (!evidence->metric)
                evidence->metric = metric;
            else if (!evidence->unlike_metric && !sp_metrics_are_alike(evidence->metric, metric))
                evidence->unlike_metric = metric;
        }
    }
}

/* A formula over costs is only as good as the profiles behind it. */
static void add_evidence_of_operands(const SpComparison *comparison, const SpPair *pair,
                                     SpEvidence *evidence)
{
    SpEvidence costs = sp_weigh_evidence(comparison, pair, SP_FROM_PROFILES);
    if (!costs.problem && costs.unlike_metric)
        costs.problem =
            sp_measures_printf(comparison->measures, "one profile measures %s, and another %s",
                               costs.metric->name, costs.unlike_metric->name);
    evidence->problem = costs.problem;
    evidence->doubt = evidence->doubt ? evidence->doubt : costs.doubt;
}

SpEvidence sp_weigh_evidence(const SpComparison *comparison, const SpPair *pair, SpSource source)
{
    SpEvidence evidence = {.problem = find_lost_runs(comparison, pair)};
    for (SpSide side = 0; side < SP_SIDES && !evidence.problem; side++) {
        SpFault fault =
            pair->rows[side] ? find_fault(comparison, pair, side, source) : (SpFault){0};
        evidence.problem = fault.text ? blame(comparison, pair, side, fault) : NULL;
    }
    if (source == SP_FROM_PROFILES)
        look_at_profiles(comparison, pair, &evidence);
    if (source == SP_FROM_PROFILES && !evidence.problem)
        evidence.problem = find_unlike_runs(comparison, pair, source, compare_making);
    evidence.doubt = find_unlike_runs(comparison, pair, source,
                                      source == SP_FROM_STATS ? compare_dumps : compare_profiles);
    if (!evidence.problem && comparison->is_gate)
        evidence.problem = evidence.doubt;
    if (!evidence.problem && source == SP_FROM_STATS && pair->results->formulas_use_costs)
        add_evidence_of_operands(comparison, pair, &evidence);
    return evidence;
}

static SpFault find_damage(const SpComparison *comparison, const SpRow *run)
{
    for (SpSource source = 0; source < SP_SOURCES; source++) {
        if (run->faults[source].text && !run->faults[source].is_unread)
            return run->faults[source];
    }
    if (run->record->gap)
        return (SpFault){.text = run->record->gap, .job = run->job};
    if (sp_row_is_sound(run, SP_FROM_STATS))
        return find_flaw(comparison, run, SP_FROM_STATS);
    if (sp_row_is_sound(run, SP_FROM_PROFILES))
        return find_flaw(comparison, run, SP_FROM_PROFILES);
    return (SpFault){.text = "has no results", .job = run->job};
}

const char *sp_pair_damage(const SpComparison *comparison, const SpPair *pair)
{
    for (SpSide side = 0; side < SP_SIDES; side++) {
        for (guint i = 0; i < pair->runs[side]->len; i++) {
            SpFault fault = find_damage(comparison, sp_pair_run(pair, side, i));
            if (fault.text)
                return blame(comparison, pair, side, fault);
        }
        for (SpSource source = 0; pair->rows[side] && source < SP_SOURCES; source++) {
            const SpRow *row = pair->rows[side];
            SpFault fault = row->faults[source].text ? row->faults[source] : row->doubts[source];
            if (fault.text && !fault.is_unread && pair->results->needs[source])
                return blame(comparison, pair, side, fault);
        }
    }
    const char *unlike = find_unlike_runs(comparison, pair, SP_FROM_STATS, compare_dumps);
    return unlike ? unlike : find_lost_runs(comparison, pair);
}

void sp_set_aside_unsound_pairs(const SpComparison *comparison)
{
    bool is_one_sweep = comparison->sides[SP_BASE] == comparison->sides[SP_NEW];
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(comparison, i);
        for (SpSource source = 0; source < SP_SOURCES; source++) {
            const char *problem = sp_weigh_evidence(comparison, pair, source).problem;
            /* Inside one sweep, other rows may need the same baseline. */
            for (SpSide side = is_one_sweep ? SP_NEW : SP_BASE; problem && side < SP_SIDES;
                 side++) {
                if (!pair->rows[side])
                    continue;
                pair->rows[side]->faults[source] = (SpFault){
                    .text = sp_measures_printf(comparison->measures, "lost '%s', as %s", pair->name,
                                               problem),
                    .status = SP_RUN_MISSING,
                    .is_unread = !pair->results->needs[source],
                };
                sp_results_settle(comparison->sides[side], pair->rows[side]);
            }
        }
    }
}
