#include "stats/sweep/merged_profile.h"

#include "stats/profile/merge.h"

/* Merging copies the sum so far, so it waits until this many parts are at hand. */
#define PARTS_PER_MERGE 16

typedef struct {
    GPtrArray *parts;
    SpNotes losses;
} Merger;

static void note_losses(const SpProfile *sum, const SpProfile *part, SpNotes *losses)
{
    for (SpMetricId i = 0; i < part->n_metrics; i++) {
        SpMetricId found;
        if (!sp_profile_find_metric(sum, part->metrics[i].name, &found, NULL))
            sp_notes_add(losses, SP_NOTE_WARNING, NULL, 0,
                         "the metric '%s' is left out, as not every input has it",
                         part->metrics[i].name);
    }
    if (part->shape != sum->shape)
        sp_notes_add(losses, SP_NOTE_WARNING, NULL, 0,
                     "%s are left out, as not every input has them",
                     part->shape == SP_SHAPE_TREE ? "call stacks" : "callers and totals");
    if (part->has_calls && !sum->has_calls)
        sp_notes_add(losses, SP_NOTE_WARNING, NULL, 0,
                     "call counts are left out, as not every input has them");
    if (sum->lines.count && !part->lines.count && sp_symbols_count(&part->symbols))
        sp_notes_add(losses, SP_NOTE_WARNING, NULL, 0,
                     "the costs of source lines are partial, as not every input has them");
}

static bool merge_parts(Merger *merger, GError **error)
{
    GPtrArray *parts = merger->parts;
    if (parts->len < 2)
        return true;
    SpProfile *sum =
        sp_profile_merge((const SpProfile *const *)parts->pdata, parts->len, NULL, error);
    if (!sum)
        return false;
    for (guint i = 0; i < parts->len; i++)
        note_losses(sum, parts->pdata[i], &merger->losses);
    g_ptr_array_set_size(parts, 0);
    g_ptr_array_add(parts, sum);
    return true;
}

static bool add_run(SpRun *run, void *data, GError **error)
{
    Merger *merger = data;
    if (run->cpus->len == 0)
        return sp_fail(error, "stopped, as the sum needs '%s', which could not be read",
                       run->job->name);
    g_ptr_array_add(merger->parts, g_steal_pointer(&sp_run_cpu(run, 0)->profile));
    return merger->parts->len < PARTS_PER_MERGE || merge_parts(merger, error);
}

SpProfile *sp_read_merged_profile(const SpRunFlags *runs, const SpProfileFlags *source,
                                  const SpJobSet *jobs, SpMetricId *metric, GError **error)
{
    g_auto(SpProfileRequest) request = {0};
    if (!sp_make_profile_request(&request, source, jobs, false, error))
        return NULL;
    request.merge_cpus = request.want_profile = request.want_lines = true;

    g_autoptr(GPtrArray) parts = sp_profile_array_new();
    Merger merger = {.parts = parts};
    SpSweep sweep = sp_sweep_for(runs, jobs);
    sweep.profiles = &request;
    sweep.deliver = add_run;
    sweep.data = &merger;
    bool merged = sp_sweep_run(&sweep, error) && merge_parts(&merger, error) &&
                  sp_profile_choose_metric(parts->pdata[0], request.metric, metric, error);
    sp_notes_print(&merger.losses, NULL);
    sp_notes_clear(&merger.losses);
    return merged ? g_ptr_array_steal_index(parts, 0) : NULL;
}
