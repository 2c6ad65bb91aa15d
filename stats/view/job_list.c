#include "stats/view/job_list.h"

#include "stats/measure/run_status.h"
#include "util/path.h"

/* An empty ftrace beside a trace is common and harmless, so only the files that are read count. */
static SpRunStatus listed_status(const SpRunFiles *files)
{
    char **stats = files->paths[SP_FILE_STATS];
    char **profiles = sp_run_files_profiles(files);
    if (stats && profiles == files->paths[SP_FILE_FTRACE])
        profiles = NULL;
    if (!stats && !profiles)
        return SP_RUN_MISSING;
    bool empty = stats && sp_is_empty_file(stats[0]);
    for (size_t i = 0; profiles && profiles[i]; i++)
        empty |= sp_is_empty_file(profiles[i]);
    return empty ? SP_RUN_EMPTY : SP_RUN_OK;
}

static char *list_files(const SpJob *job)
{
    GString *list = g_string_new(NULL);
    for (SpFileKind kind = job->is_file ? SP_FILE_STATS : 0; kind < SP_FILE_KINDS; kind++) {
        for (char **path = job->files.paths[kind]; path && *path; path++) {
            g_autofree char *name = g_path_get_basename(*path);
            g_string_append_printf(list, "%s%s", list->len ? " " : "", name);
        }
    }
    return g_string_free(list, false);
}

static SpRunStatus add_row(SpTable *table, SpJob *job, const SpFileGlobs *globs)
{
    SpRunStatus status = listed_status(sp_job_scan(job, globs));
    g_autofree char *files = list_files(job);
    sp_table_add_job(table, job);
    sp_table_add_text(table, job->system);
    sp_table_add_text(table, job->dir);
    sp_table_add_text(table, *files ? files : NULL);
    sp_table_add_text(table, sp_run_status_name(status));
    sp_table_set_tone(table, status == SP_RUN_OK ? SP_TONE_PLAIN : SP_TONE_BAD);
    return status;
}

SpTable *sp_job_list_table(const SpJobSet *jobs, guint *n_failed)
{
    SpTable *table = sp_table_new();
    sp_table_add_job_columns(table, jobs);
    static const char *const columns[] = {"system", "dir", "files", "status"};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        sp_table_add_column(table, columns[i], SP_COLUMN_TEXT);

    *n_failed = 0;
    for (guint i = 0; i < jobs->jobs->len; i++)
        *n_failed += add_row(table, sp_job_set_job(jobs, i), &jobs->globs) != SP_RUN_OK;
    return table;
}
