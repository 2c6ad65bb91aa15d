#include "stats/view/profile/profile_writers.h"

#include "stats/view/flame/flame.h"
#include "stats/view/graph/dot.h"
#include "stats/view/graph/profile_dot.h"
#include "stats/view/profile/profile_views.h"
#include "util/output.h"
#include "util/path.h"

/* Where a file such as profile.<cpu>.dot goes: beside the input, or under `out_dir`/job/, which is
 * created. The caller frees it. */
static char *path_for_cpu(const SpJob *job, const SpCpuResult *result, const char *out_dir,
                          const char *extension, GError **error)
{
    g_autofree char *name = g_strconcat("profile.", result->cpu, ".", extension, NULL);
    g_strdelimit(name, "/", '_');
    if (!out_dir) {
        g_autofree char *beside = g_path_get_dirname(result->path);
        return sp_join_path(beside, name);
    }
    g_autofree char *below = sp_confined_path(job->name);
    g_autofree char *directory = sp_join_path(out_dir, below);
    return sp_make_directory(directory, error) ? sp_join_path(directory, name) : NULL;
}

static char *usual_path(const SpProfileItem *item, const char *extension, GError **error)
{
    return path_for_cpu(item->run->job, item->result, item->options->out_dir, extension, error);
}

bool sp_write_text_file(const SpProfileItem *item, GError **error)
{
    g_autofree char *path = usual_path(item, "txt", error);
    g_autoptr(SpOutput) output = path ? sp_output_open(path, error) : NULL;
    if (!output)
        return false;
    sp_write_plain_item(sp_output_stream(output), item, 0);
    if (!sp_output_commit(output, error))
        return false;
    sp_print_written(path);
    return true;
}

static char *title_of(const SpProfileItem *item)
{
    return g_strdup_printf("%s, %s", item->run->job->name, item->result->cpu);
}

static GString *draw(const SpProfileItem *item)
{
    const SpProfileOptions *options = item->options;
    const SpCpuResult *result = item->result;
    g_autofree char *name = title_of(item);
    g_autofree char *flags = sp_describe_profile_flags(&options->study.source, NULL);
    g_autofree char *title = g_strconcat(name, *flags ? ", read with " : "", flags, NULL);
    g_autofree SpCategoryId *categories =
        options->categorize ? sp_categorize_rows(item->categorizer, result->profile) : NULL;
    SpDotOptions style = {
        .title = title,
        .metric = result->metric_id,
        .by_path = g_strcmp0(options->dot_style, "tree") == 0,
        .threshold = options->threshold.given ? options->threshold.value : SP_DEFAULT_DOT_THRESHOLD,
        .max_nodes = options->max_nodes.given ? options->max_nodes.value : SP_DEFAULT_DOT_NODES,
        .categories = categories,
        .category_names = categories ? &item->categorizer->rules->categories : NULL,
    };
    return sp_profile_dot(result->profile, &style);
}

bool sp_write_dot_file(const SpProfileItem *item, const char *path, GError **error)
{
    g_autofree char *chosen = path ? g_strdup(path) : usual_path(item, "dot", error);
    if (!chosen)
        return false;
    g_autoptr(GString) dot = draw(item);
    if (!sp_dot_save(dot, chosen, error))
        return false;
    sp_print_written(chosen);
    return true;
}

bool sp_write_flame_file(const SpProfileItem *item, const char *heading, GError **error)
{
    const SpProfileOptions *options = item->options;
    const SpCpuResult *result = item->result;
    g_autofree char *title = title_of(item);
    g_autofree SpCategoryId *categories = sp_categorize_rows(item->categorizer, result->profile);
    SpFlameOptions style = {
        .title = heading ? heading : title,
        .tree = {result->profile, result->metric_id, 1},
        .categories = categories,
        .category_names = &item->categorizer->rules->categories,
    };
    g_autoptr(SpFlame) flame = sp_flame_new(&style, error);
    g_autofree char *flags = sp_describe_profile_flags(&options->study.source, NULL);
    if (flame)
        sp_flame_set_scope(flame, flags);
    if (!flame || !sp_flame_save(flame, options->flame_file, error))
        return false;
    sp_print_written(options->flame_file);
    return true;
}
