#include "stats/view/page/report_digest.h"

#include "stats/profile/merge.h"
#include "stats/sweep/profile_request.h"

/* Each of these is shared out among the jobs. */
#define ALL_FUNCTIONS 10000
#define ALL_FRAMES 400000
#define ALL_KEPT_NODES 4000000

#define FEWEST_FUNCTIONS 5
#define MOST_FUNCTIONS 50
#define FEWEST_FRAMES 16

static void free_digest(void *data)
{
    SpDigest *digest = data;
    sp_metric_clear(&digest->sum.metric);
    sp_function_list_free(digest->sum.functions);
    sp_profile_free(digest->sum.profile);
    sp_flame_unref(digest->flame);
    g_free(digest);
}

SpDigests *sp_digests_new(size_t n_jobs, SpOptionalCount n_functions, bool keep_trees,
                          const SpRules *rules)
{
    SpDigests *digests = g_new(SpDigests, 1);
    *digests = (SpDigests){
        .n_functions = n_functions.given
                           ? n_functions.value
                           : CLAMP(ALL_FUNCTIONS / n_jobs, FEWEST_FUNCTIONS, MOST_FUNCTIONS),
        .max_frames = CLAMP(ALL_FRAMES / n_jobs, FEWEST_FRAMES, SP_FLAME_DEFAULT_FRAMES),
        .max_kept_nodes = keep_trees ? ALL_KEPT_NODES / n_jobs : 0,
        .rules = rules,
        .by_job = g_hash_table_new_full(NULL, NULL, NULL, free_digest),
    };
    pthread_mutex_init(&digests->lock, NULL);
    return digests;
}

void sp_digests_free(SpDigests *digests)
{
    if (!digests)
        return;
    pthread_mutex_destroy(&digests->lock);
    g_hash_table_unref(digests->by_job);
    sp_strings_clear(&digests->names);
    g_free(digests);
}

static SpProfile *take_sum(SpRun *run, SpMetricId *metric, GError **error)
{
    SpCpuResult *first = sp_run_cpu(run, 0);
    *metric = first->metric_id;
    if (run->cpus->len == 1)
        return g_steal_pointer(&first->profile);

    g_autoptr(GPtrArray) parts = sp_profile_array_new();
    for (guint i = 0; i < run->cpus->len; i++)
        g_ptr_array_add(parts, g_steal_pointer(&sp_run_cpu(run, i)->profile));
    g_autoptr(SpProfile) sum =
        sp_profile_merge((const SpProfile *const *)parts->pdata, parts->len, NULL, error);
    if (!sum || !sp_profile_find_metric(sum, first->metric.name, metric, error))
        return NULL;
    return g_steal_pointer(&sum);
}

static void summarize(SpDigest *digest, const SpDigests *digests, const SpJob *job)
{
    SpCpuResult *sum = &digest->sum;
    const SpProfile *profile = sum->profile;
    sum->cpu = (char *)SP_MERGED_CPU;
    sum->shape = profile->shape;
    sum->has_calls = profile->has_calls;
    sum->total = sp_profile_total(profile, sum->metric_id);
    sum->untraced = sp_profile_untraced(profile, sum->metric_id);
    sum->functions =
        sp_function_list_new(profile, sum->metric_id, SP_BY_SELF, digests->n_functions);

    g_auto(SpCategorizer) categorizer = {.rules = digests->rules};
    if (profile->shape != SP_SHAPE_TREE)
        return;

    g_autofree SpCategoryId *rows = sp_categorize_rows(&categorizer, profile);
    SpFlameOptions options = {
        .title = job->name,
        .tree = {profile, sum->metric_id, 1},
        .max_frames = digests->max_frames,
        .categories = rows,
        .category_names = &digests->rules->categories,
    };
    digest->flame = sp_flame_new(&options, NULL);
}

static bool may_keep(const SpDigests *digests, const SpRun *run, const SpProfile *profile)
{
    return run->profile_status == SP_RUN_OK && profile->shape == SP_SHAPE_TREE &&
           profile->tree.count <= digests->max_kept_nodes;
}

void sp_digests_add(SpDigests *digests, SpRun *run, bool shown)
{
    if (!run->cpus || run->cpus->len == 0)
        return;
    g_autoptr(GError) error = NULL;
    SpMetricId metric;
    SpProfile *profile = take_sum(run, &metric, &error);
    if (error) {
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, run->job->dir, 0,
                     "%s; choose with --profile-files or -C", error->message);
        run->profile_status = SP_RUN_TRUNCATED;
        return;
    }

    SpDigest *digest = g_new0(SpDigest, 1);
    digest->sum.profile = profile;
    digest->sum.metric_id = metric;
    digest->sum.metric = sp_metric_copy(&profile->metrics[metric]);
    if (shown)
        summarize(digest, digests, run->job);
    if (digests->defers_trees || !may_keep(digests, run, profile))
        g_clear_pointer(&digest->sum.profile, sp_profile_free);

    pthread_mutex_lock(&digests->lock);
    if (digest->flame)
        sp_flame_share_names(digest->flame, &digests->names);
    g_hash_table_insert(digests->by_job, run->job, digest);
    pthread_mutex_unlock(&digests->lock);
}

void sp_digests_add_tree(SpDigests *digests, SpRun *run)
{
    SpDigest *digest = g_hash_table_lookup(digests->by_job, run->job);
    SpMetricId metric;
    g_autoptr(SpProfile) profile = digest && run->cpus->len ? take_sum(run, &metric, NULL) : NULL;
    if (profile && !digest->sum.profile && may_keep(digests, run, profile))
        digest->sum.profile = g_steal_pointer(&profile);
}

const SpDigest *sp_digest_of(const SpDigests *digests, const SpJob *job)
{
    return g_hash_table_lookup(digests->by_job, job);
}
