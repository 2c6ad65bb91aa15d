#include "stats/sweep/stats_request.h"

#include "stats/format/stats_txt/reader.h"
#include "stats/measure/stat_evaluate.h"

static bool parse_dump(SpDumpChoice *choice, const char *text, GError **error)
{
    *choice = (SpDumpChoice){SP_DUMP_NUMBER, -1, text};
    if (!text || g_str_equal(text, "last"))
        return true;
    if (g_str_equal(text, "all"))
        choice->kind = SP_DUMP_ALL;
    else if (g_str_equal(text, "first"))
        choice->number = 1;
    else if (!sp_parse_i64(sp_span_of(text), &choice->number))
        choice->kind = SP_DUMP_LABEL;
    if (!*text || choice->number == 0)
        return sp_fail(error,
                       "there is no dump '%s'; use last, first, all, a label, or a number that "
                       "counts from 1, or back from -1",
                       text);
    return true;
}

SpStatsRequest *sp_stats_request_new(const SpJobSet *jobs, const char *dump, GError **error)
{
    const SpYamlNode *setting = jobs && !dump ? sp_job_set_setting(jobs, "dump") : NULL;
    SpDumpChoice choice;
    if (!parse_dump(&choice, setting ? setting->text : dump, error)) {
        if (setting)
            sp_yaml_place_error(setting, error);
        return NULL;
    }
    SpStatsRequest *request = g_new0(SpStatsRequest, 1);
    request->query = sp_stat_query_new(jobs);
    request->catalog = sp_stat_catalog_new(sp_stat_query_tag, request->query);
    request->dump = choice;
    return request;
}

SpStatsRequest *sp_stats_request_for(const SpJobSet *jobs, char *const *texts, const char *dump,
                                     GError **error)
{
    g_autoptr(SpStatsRequest) request = sp_stats_request_new(jobs, dump, error);
    if (!request || (!texts && !sp_stats_request_add_job_file(request, jobs, error)))
        return NULL;
    for (char *const *text = texts; text && *text; text++) {
        if (!sp_stats_request_add(request, *text, NULL, NULL, error))
            return NULL;
    }
    request->has_default_columns = request->query->items->len == 0;
    if (request->has_default_columns)
        sp_stat_query_add_defaults(request->query);
    return g_steal_pointer(&request);
}

void sp_stats_request_free(SpStatsRequest *request)
{
    if (!request)
        return;
    sp_stat_catalog_free(request->catalog);
    sp_stat_query_free(request->query);
    g_free(request);
}

bool sp_stats_request_add(SpStatsRequest *request, const char *text, const SpYamlNode *origin,
                          guint *item, GError **error)
{
    guint unused;
    return sp_stat_query_add(request->query, text, origin, item ? item : &unused, error);
}

bool sp_stats_request_add_job_file(SpStatsRequest *request, const SpJobSet *jobs, GError **error)
{
    if (!jobs || !jobs->job_file)
        return true;
    g_autoptr(GPtrArray) nodes = sp_yaml_get_scalars(sp_yaml_root(jobs->job_file), "stats", error);
    for (guint i = 0; nodes && i < nodes->len; i++) {
        const SpYamlNode *node = nodes->pdata[i];
        if (!sp_stats_request_add(request, node->text, node, NULL, error))
            return false;
    }
    return nodes != NULL;
}

guint sp_stats_request_item_count(const SpStatsRequest *request)
{
    return request->query->items->len;
}

const char *sp_stats_request_item_text(const SpStatsRequest *request, guint item)
{
    return sp_stat_query_item(request->query, item)->text;
}

const char *sp_stats_request_item_name(const SpStatsRequest *request, guint item)
{
    return sp_stat_query_item(request->query, item)->name;
}

bool sp_stats_request_check_item(const SpStatsRequest *request, guint item, GError **error)
{
    g_autoptr(GPtrArray) names = sp_stat_catalog_names(request->catalog);
    g_auto(SpNotes) unsaid = {0};
    return sp_stat_query_check(request->query, item, names, &unsaid, error);
}

bool sp_stats_request_check(const SpStatsRequest *request, GError **error)
{
    g_autoptr(GPtrArray) names = sp_stat_catalog_names(request->catalog);
    g_auto(SpNotes) notes = {0};
    for (guint i = 0; names->len && i < request->query->items->len; i++) {
        if (!sp_stat_query_check(request->query, i, names, &notes, error))
            return false;
    }
    sp_notes_print(&notes, NULL);
    return true;
}

SpStatRow sp_stats_request_evaluate(const SpStatsRequest *request, const SpJobSet *jobs,
                                    const SpJob *job, const SpSavedStat *stats, size_t count,
                                    SpNotes *notes)
{
    g_autoptr(SpDump) dump = sp_dump_new(0);
    for (size_t i = 0; i < count; i++) {
        SpStat stat = {sp_stat_catalog_add(request->catalog, sp_span_of(stats[i].name)),
                       stats[i].value};
        if (!stat.info->tag)
            continue;
        SpSpan unit = sp_span_of(stats[i].unit ? stats[i].unit : "");
        stat.info = sp_stat_catalog_describe(request->catalog, stat.info, sp_span_of(""), unit);
        g_array_append_val(dump->stats, stat);
    }
    SpEvaluation evaluation = {
        .query = request->query, .dump = dump, .jobs = jobs, .job = job, .notes = notes};
    SpStatRow row = {0};
    sp_stat_evaluate(&evaluation, &row, NULL);
    return row;
}

bool sp_job_has_stats(SpJob *job, const SpFileGlobs *globs)
{
    char **paths = sp_job_scan(job, globs)->paths[SP_FILE_STATS];
    if (!paths || !job->is_file)
        return paths != NULL;
    bool is_pipe = g_str_equal(paths[0], "-") || !g_file_test(paths[0], G_FILE_TEST_IS_REGULAR);
    return is_pipe || sp_file_holds_stats(paths[0]);
}
