#include "stats/view/compare_drawings.h"

#include "stats/profile/merge.h"
#include "stats/profile/plain_name.h"
#include "stats/view/flame/flame.h"
#include "stats/view/graph/change_dot.h"
#include "stats/view/graph/dot.h"
#include "stats/view/graph/profile_dot.h"
#include "util/output.h"
#include "util/path.h"

struct SpDrawings {
    const SpDrawingFlags *flags;
    const SpStudy *study;
    GHashTable *runs; /* SpJob → SpRun, of the sound ones */
};

bool sp_drawings_are_wanted(const SpDrawingFlags *flags)
{
    return flags->dot_files || flags->dot_file || flags->flame;
}

static bool check_usage(const SpDrawingFlags *flags, const SpStudy *study, GError **error)
{
    if (flags->dot_files != (flags->out_dir != NULL))
        return sp_fail(error, "--dot and --out-dir DIR go together; -D FILE draws a single job");
    if (flags->threshold.value > 100)
        return sp_fail(error, "--threshold is a percentage, so at most 100");
    if (sp_drawings_are_wanted(flags) && study->sides[SP_BASE].saved)
        return sp_fail_at(error, study->flags.base, 0,
                          "a saved baseline has no call stacks to draw; compare with its runs");
    if ((flags->dot_file || flags->flame) && study->comparison->pairs->len > 1)
        return sp_fail(error,
                       "-D and --flame draw one job, and there are %u; choose one with --where or "
                       "--include, or draw all with --dot --out-dir DIR",
                       study->comparison->pairs->len);
    return (!flags->dot_file || sp_dot_check_path(flags->dot_file, error)) &&
           (!flags->flame || sp_flame_check_path(flags->flame, error));
}

static bool keep_run(SpRun *run, G_GNUC_UNUSED SpSide side, void *data,
                     G_GNUC_UNUSED GError **error)
{
    const SpDrawings *drawings = data;
    if (run->profile_status == SP_RUN_OK && run->cpus->len)
        g_hash_table_insert(drawings->runs, run->job, sp_run_ref(run));
    return true;
}

static void unref_run(void *run)
{
    sp_run_unref(run);
}

SpDrawings *sp_drawings_new(const SpDrawingFlags *flags, SpStudy *study, GError **error)
{
    if (!check_usage(flags, study, error))
        return NULL;
    SpDrawings *drawings = g_new(SpDrawings, 1);
    *drawings = (SpDrawings){flags, study, g_hash_table_new_full(NULL, NULL, NULL, unref_run)};
    if (sp_drawings_are_wanted(flags)) {
        study->reads_profiles = true;
        study->profiles.want_profile = true;
        study->deliver = keep_run;
        study->data = drawings;
    }
    return drawings;
}

void sp_drawings_free(SpDrawings *drawings)
{
    if (drawings)
        g_hash_table_unref(drawings->runs);
    g_free(drawings);
}

/* The metric of a side's first profile, or NULL if it has none. */
static const SpMetric *find_metric(const SpDrawings *drawings, const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        const SpRun *run =
            g_hash_table_lookup(drawings->runs, ((const SpRow *)runs->pdata[i])->job);
        if (run)
            return &sp_run_cpu(run, 0)->metric;
    }
    return NULL;
}

static bool sum_side(const SpDrawings *drawings, const GPtrArray *runs, SpRename rename,
                     SpSideProfile *sum, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++) {
        const SpRun *run =
            g_hash_table_lookup(drawings->runs, ((const SpRow *)runs->pdata[i])->job);
        sum->n_runs += run != NULL;
        for (guint cpu = 0; run && cpu < run->cpus->len; cpu++)
            g_ptr_array_add(parts, sp_run_cpu(run, cpu)->profile);
    }
    sum->profile =
        sp_profile_merge((const SpProfile *const *)parts->pdata, parts->len, rename, error);
    return sum->profile && sp_profile_find_metric(sum->profile, find_metric(drawings, runs)->name,
                                                  &sum->metric, error);
}

/* A lone run's name may say nothing, so it is drawn under the paths that were typed. */
static char *title_of(const SpDrawings *drawings, const SpPair *pair)
{
    const SpStudy *study = drawings->study;
    const char *path = study->jobs->jobs->len == 1 ? study->flags.paths[0] : NULL;
    return g_strdup_printf("%s against %s", path ? path : pair->name, study->comparison->base_name);
}

static bool save_dots(const SpDrawings *drawings, const SpPair *pair, const SpSideProfile *sides,
                      GError **error)
{
    const SpDrawingFlags *flags = drawings->flags;
    g_autofree char *sides_title = title_of(drawings, pair);
    g_autofree char *read_with = sp_describe_profile_flags(&drawings->study->flags.source, NULL);
    g_autofree char *title =
        g_strconcat(sides_title, *read_with ? ", read with " : "", read_with, NULL);
    SpChangeDotOptions options = {
        .title = title,
        .share = drawings->study->flags.compare.share,
        .threshold = flags->threshold.given ? flags->threshold.value : SP_DEFAULT_DOT_THRESHOLD,
        .max_nodes = flags->max_nodes.given ? flags->max_nodes.value : SP_DEFAULT_CHANGE_NODES,
    };
    g_autoptr(GString) dot = sp_change_dot(sides, &options);
    if (flags->dot_file && !sp_dot_save(dot, flags->dot_file, error))
        return false;
    if (!flags->dot_files)
        return true;
    g_autofree char *name = sp_confined_path(pair->name);
    g_autofree char *directory = sp_join_path(flags->out_dir, name);
    g_autofree char *path = sp_join_path(directory, SP_CHANGE_DOT_NAME);
    return sp_make_directory(directory, error) && sp_dot_save(dot, path, error);
}

static bool save_flame(const SpDrawings *drawings, const SpPair *pair, const SpSideProfile *sides,
                       GError **error)
{
    g_autofree char *title = title_of(drawings, pair);
    SpFlameOptions options = {
        .title = title,
        .tree = {sides[SP_NEW].profile, sides[SP_NEW].metric, sides[SP_NEW].n_runs},
        .base = {sides[SP_BASE].profile, sides[SP_BASE].metric, sides[SP_BASE].n_runs},
        .share = drawings->study->flags.compare.share,
    };
    g_autoptr(SpFlame) flame = sp_flame_new(&options, error);
    g_autofree char *read_with = sp_describe_profile_flags(&drawings->study->flags.source, NULL);
    if (flame)
        sp_flame_set_scope(flame, read_with);
    return flame && sp_flame_save(flame, drawings->flags->flame, error);
}

static bool draw_pair(const SpDrawings *drawings, const SpPair *pair, const SpMetric *base,
                      const SpMetric *new, GError **error)
{
    const SpDrawingFlags *flags = drawings->flags;
    if (!drawings->study->flags.compare.share && !sp_metrics_are_alike(base, new))
        return sp_fail(error, "'%s' has profiles of %s and of %s; draw their shares with --share",
                       pair->name, base->name, new->name);
    SpRename rename =
        g_str_equal(base->name, new->name) ? sp_stable_function_name : sp_plain_function_name;
    SpSideProfile sides[SP_SIDES] = {0};
    bool done =
        sum_side(drawings, pair->runs[SP_BASE], rename, &sides[SP_BASE], error) &&
        sum_side(drawings, pair->runs[SP_NEW], rename, &sides[SP_NEW], error) &&
        (!(flags->dot_file || flags->dot_files) || save_dots(drawings, pair, sides, error)) &&
        (!flags->flame || save_flame(drawings, pair, sides, error));
    sp_profile_free(sides[SP_BASE].profile);
    sp_profile_free(sides[SP_NEW].profile);
    return done;
}

bool sp_drawings_save(const SpDrawings *drawings, GError **error)
{
    const SpComparison *result = drawings->study->comparison;
    if (!sp_drawings_are_wanted(drawings->flags))
        return true;
    guint n_drawn = 0;
    for (guint i = 0; i < result->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(result, i);
        const SpMetric *base = find_metric(drawings, pair->runs[SP_BASE]);
        const SpMetric *new = find_metric(drawings, pair->runs[SP_NEW]);
        if (base && new && !draw_pair(drawings, pair, base, new, error))
            return false;
        n_drawn += base && new;
    }
    if (n_drawn == 0)
        return sp_fail(error, "there is nothing to draw: no job has a profile on both sides");
    if (drawings->flags->dot_files)
        sp_say("wrote %s/<job>/" SP_CHANGE_DOT_NAME " for %u of %u jobs", drawings->flags->out_dir,
               n_drawn, result->pairs->len);
    return true;
}
