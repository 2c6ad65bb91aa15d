#include "stats/sweep/stats_request.h"

#include "stats/format/stat_formats.h"

SpStatsRequest *sp_stats_request_new(const SpJobSet *jobs, const char *dump, GError **error)
{
    const SpYamlNode *setting = jobs && !dump ? sp_job_set_setting(jobs, "dump") : NULL;
    SpDumpChoice choice;
    if (!sp_dump_choice_parse(&choice, setting ? setting->text : dump, error)) {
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

bool sp_stats_request_uses_cpus(const SpStatsRequest *request)
{
    return sp_stat_query_follows_cpus(request->query);
}

bool sp_stats_request_uses_system(const SpStatsRequest *request)
{
    return request->query->quantities->len > 0;
}

SpStatKind sp_stats_request_kind(const SpStatsRequest *request, const char *name, const char *unit)
{
    return sp_stat_catalog_kind(request->catalog, name, unit);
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

SpEvaluation sp_stats_request_evaluation(const SpStatsRequest *request, const SpJobSet *jobs,
                                         const SpJob *job, SpLazyConfig *config, SpNotes *notes)
{
    const char *system = job && job->system ? job->system : request->system;
    return (SpEvaluation){
        .query = request->query,
        .weighted = request->weighted,
        .keeps_operands = request->keeps_operands,
        .explain = request->explain,
        .want_cpus = request->want_cpus,
        .jobs = jobs,
        .job = job,
        .scope = {system, request->cpu_numbers, config, notes, .n_extras = 0},
    };
}

bool sp_stats_request_evaluate_saved(const SpStatsRequest *request, const SpSavedRun *run,
                                     SpStatRow *row, SpNotes *notes, GError **error)
{
    g_autoptr(SpDump) dump = sp_dump_new(0);
    sp_dump_add_saved(dump, request->catalog, run->stats, run->count);
    SpLazyConfig config = {.config = run->config};
    SpEvaluation evaluation =
        sp_stats_request_evaluation(request, run->jobs, run->job, &config, notes);
    evaluation.dump = dump;
    evaluation.peers = run->peers;
    *row = (SpStatRow){0};
    return sp_stat_evaluate(&evaluation, row, error);
}

bool sp_job_has_stats(SpJob *job, const SpFileGlobs *globs)
{
    char **paths = sp_job_scan(job, globs)->paths[SP_FILE_STATS];
    if (!paths || !job->is_file)
        return paths || job->files.paths[SP_FILE_EXTRA];
    bool is_pipe = g_str_equal(paths[0], "-") || !g_file_test(paths[0], G_FILE_TEST_IS_REGULAR);
    return is_pipe || sp_file_is_statistics(paths[0]);
}
