/* Reads the runs of a comparison, and judges, explains or saves them. */
#include "stats/cli/comparer.h"
#include "stats/compare/causes.h"
#include "stats/compare/compare.h"
#include "stats/compare/pair_runs.h"
#include "stats/sweep/measure_run.h"

typedef struct {
    SpComparer *comparer;
    SpSide side;
    SpSweep sweep;
    bool is_for_causes; /* so it is no business of the comparer's hooks */
    bool only_vets_stats;
} Pass;

static void work(SpRun *run, unsigned threads, SpProgress *progress, void *data)
{
    const Pass *pass = data;
    pass->comparer->work(run, pass->side, threads, progress, pass->comparer->data);
}

static bool deliver(SpRun *run, void *data, GError **error)
{
    const Pass *pass = data;
    const SpComparer *comparer = pass->comparer;
    sp_measure_run(comparer->result->measures, &pass->sweep, run);
    if (pass->only_vets_stats)
        g_clear_pointer(&sp_measures_of(comparer->result->measures, run->job)->stats,
                        g_array_unref);
    if (pass->sweep.profiles && sp_checks_have_kind(comparer->checks, SP_MEASURE_CATEGORY))
        sp_hint_if_uncategorized(run, comparer->profiles.rules);
    return pass->is_for_causes || !comparer->deliver ||
           comparer->deliver(run, pass->side, comparer->data, error);
}

static bool run_pass(Pass *pass, GError **error)
{
    const char *base_metric = pass->comparer->inputs.flags->base_metric;
    SpProfileRequest request = pass->comparer->profiles;
    if (pass->side == SP_BASE && base_metric)
        request.metric = base_metric;
    if (pass->sweep.profiles)
        pass->sweep.profiles = &request;
    pass->sweep.deliver = deliver;
    pass->sweep.data = pass;
    pass->sweep.hints_seen = pass->comparer->hints_seen;
    bool done = sp_sweep_run(&pass->sweep, error);
    pass->sweep.profiles = NULL;
    return done;
}

/* A run that is one file has either statistics or a profile. */
static bool is_one_file(const SpJobSet *jobs)
{
    return jobs->jobs->len == 1 && sp_job_set_job(jobs, 0)->is_file;
}

static bool has_only_directories(const SpJobSet *jobs)
{
    for (guint i = 0; i < jobs->jobs->len; i++) {
        if (sp_job_set_job(jobs, i)->is_file)
            return false;
    }
    return true;
}

static bool read_side(SpComparer *comparer, SpSide side, const SpJobSet *jobs, GError **error)
{
    Pass pass = {comparer, side, .sweep = sp_sweep_for(comparer->inputs.runs, jobs)};
    SpSweep *sweep = &pass.sweep;
    if (comparer->result->is_gate || comparer->inputs.mode == SP_COMPARE_NOTHING)
        sweep->damage = SP_DAMAGE_IS_DATA;

    /* A crashed run's trace just looks cheap. Only its unfinished statistics give it away. */
    pass.only_vets_stats =
        !comparer->reads_stats && sweep->damage == SP_DAMAGE_IS_DATA && has_only_directories(jobs);
    sweep->stats = comparer->reads_stats || pass.only_vets_stats ? comparer->stats : NULL;
    sweep->profiles = comparer->reads_profiles ? &comparer->profiles : NULL;
    if (is_one_file(jobs) && sweep->stats && sweep->profiles) {
        if (sp_job_has_stats(sp_job_set_job(jobs, 0), &jobs->globs))
            sweep->profiles = NULL;
        else
            sweep->stats = NULL;
    }
    sweep->want_config = comparer->reads_config;
    sweep->work = comparer->work ? work : NULL;
    return run_pass(&pass, error);
}

/* The statistics know better why a name has no value, and which names are near it. */
static void improve_error(const SpComparer *comparer, const SpCheck *check, GError **error)
{
    for (guint item = 0; item < sp_stats_request_item_count(comparer->stats); item++) {
        GError *better = NULL;
        if (g_str_equal(sp_stats_request_item_name(comparer->stats, item), check->pattern) &&
            !sp_stats_request_check_item(comparer->stats, item, &better)) {
            g_clear_error(error);
            g_propagate_error(error, better);
            if (check->origin)
                sp_error_place(error, check->origin, 0);
            return;
        }
    }
}

bool sp_comparer_run(SpComparer *comparer, GError **error)
{
    g_auto(SpNotes) notes = {0};
    if (comparer->baseline && comparer->reads_stats)
        sp_baseline_evaluate(comparer->baseline, comparer->result->measures, comparer->stats,
                             &notes);
    if ((comparer->base_jobs && !read_side(comparer, SP_BASE, comparer->base_jobs, error)) ||
        !read_side(comparer, SP_NEW, comparer->jobs, error))
        return false;

    SpCompareOptions options = {comparer->checks, comparer->inputs.flags->share,
                                comparer->tolerance, comparer->inputs.flags->skip_nan};
    const SpCheck *unmatched = NULL;
    bool done = sp_compare_pairs(comparer->result, &options, &notes, &unmatched, error);
    if (unmatched && unmatched->kind == SP_MEASURE_STAT)
        improve_error(comparer, unmatched, error);
    if (done && comparer->reads_stats)
        sp_stats_request_check(comparer->stats, NULL); /* for its warnings */
    sp_notes_print(&notes, NULL);
    return done;
}

/* Sweeps those of `jobs` that are in `wanted` for what the first sweep left unread. */
static void read_for_causes(SpComparer *comparer, SpSide side, const SpJobSet *jobs,
                            GHashTable *wanted)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; i < jobs->jobs->len; i++) {
        SpJob *job = sp_job_set_job(jobs, i);
        if (g_hash_table_contains(wanted, job) && !job->files.failure)
            g_ptr_array_add(chosen, job);
    }
    SpJobSet subset = *jobs;
    subset.jobs = chosen;
    Pass pass = {comparer, side, sp_sweep_for(comparer->inputs.runs, &subset),
                 .is_for_causes = true};
    pass.sweep.damage = SP_DAMAGE_IS_DATA;
    pass.sweep.want_config = !comparer->reads_config;
    if (!comparer->reads_profiles && !is_one_file(jobs))
        pass.sweep.profiles = &comparer->profiles;
    if (chosen->len)
        run_pass(&pass, NULL); /* which only `deliver` could fail */
}

void sp_comparer_explain(SpComparer *comparer, size_t most)
{
    if (!comparer->result->has_base)
        return;
    g_autoptr(GPtrArray) pairs = sp_changed_pairs(comparer->result);
    if (most && pairs->len > most)
        g_ptr_array_set_size(pairs, (gint)most);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < pairs->len; i++) {
        const SpPair *pair = pairs->pdata[i];
        for (SpSide side = 0; side < SP_SIDES; side++) {
            for (guint j = 0; j < pair->jobs[side]->len; j++)
                g_hash_table_add(wanted, pair->jobs[side]->pdata[j]);
        }
    }
    if (comparer->base_jobs)
        read_for_causes(comparer, SP_BASE, comparer->base_jobs, wanted);
    read_for_causes(comparer, SP_NEW, comparer->jobs, wanted);
    for (guint i = 0; i < pairs->len; i++) {
        SpPair *pair = pairs->pdata[i];
        bool share = comparer->inputs.flags->share || sp_change_at(pair->changes, 0)->share;
        sp_find_causes(comparer->result, pair, share);
    }
}

/* Returns the texts of the stats that are stored, or NULL for every stat. */
static char **list_saved_stats(const SpComparer *comparer, bool stores_all)
{
    if (stores_all)
        return NULL;
    guint count = sp_stats_request_item_count(comparer->stats);
    char **texts = g_new0(char *, count + 1);
    for (guint item = 0; item < count; item++)
        texts[item] = g_strdup(sp_stats_request_item_text(comparer->stats, item));
    return texts;
}

/* Formulas are left out, to be worked out anew from the stats by whoever compares. */
static bool request_every_stat(SpComparer *comparer, GError **error)
{
    bool is_optional = comparer->stats->optional;
    sp_stats_request_free(comparer->stats);
    comparer->stats = sp_stats_request_new(comparer->jobs, comparer->inputs.runs->dump, error);
    if (!comparer->stats)
        return false;
    comparer->stats->lenient = true;
    comparer->stats->optional = is_optional;
    for (guint i = 0; i < comparer->jobs->jobs->len; i++) {
        if (sp_job_has_stats(sp_job_set_job(comparer->jobs, i), &comparer->jobs->globs))
            comparer->stats->optional = false;
    }
    comparer->reads_stats = true;
    return sp_stats_request_add(comparer->stats, SP_EVERY_STAT, NULL, NULL, error);
}

static guint count_damaged_pairs(const SpComparison *result)
{
    guint count = 0;
    for (guint i = 0; i < result->pairs->len; i++) {
        g_autofree char *damage = sp_pair_damage(result, sp_comparison_pair(result, i));
        if (damage && count++ == 0)
            sp_say("no baseline was saved: %s", damage);
    }
    return count;
}

bool sp_comparer_save(SpComparer *comparer, const char *path, bool *saved, GError **error)
{
    const SpCompareFlags *flags = comparer->inputs.flags;
    bool stores_all = !flags->stats && !flags->categories && !flags->symbols;
    comparer->reads_profiles = comparer->reads_config = true;
    if ((stores_all && !request_every_stat(comparer, error)) ||
        !read_side(comparer, SP_NEW, comparer->jobs, error))
        return false;
    *saved = count_damaged_pairs(comparer->result) == 0;
    if (!*saved)
        return true;
    if (!stores_all && !sp_stats_request_check(comparer->stats, error))
        return false;

    const char *dump = comparer->stats->dump.text;
    g_auto(SpBaselineTerms) terms = {
        .dump = g_strdup(dump ? dump : "last"),
        .stats = list_saved_stats(comparer, stores_all),
        .profile_options = sp_describe_profile_flags(comparer->inputs.source,
                                                     sp_job_set_job(comparer->jobs, 0)->system),
        .rules = sp_rules_digest(comparer->profiles.rules),
    };
    return sp_baseline_save(path, comparer->jobs, comparer->result->measures, &terms, error);
}
