#include "stats/sweep/run.h"

static void free_cpu(void *data)
{
    SpCpuResult *result = data;
    sp_metric_clear(&result->metric);
    sp_breakdown_clear(&result->categories);
    g_clear_pointer(&result->claims, g_array_unref);
    sp_function_list_free(result->functions);
    sp_function_list_free(result->instructions);
    sp_profile_free(result->profile);
    g_clear_pointer(&result->more, g_ptr_array_unref);
    g_free(result->cpu);
    g_free(result->path);
    g_free(result);
}

GPtrArray *sp_cpu_results_new(void)
{
    return g_ptr_array_new_with_free_func(free_cpu);
}

static void clear_row(void *row)
{
    sp_stat_row_clear(row);
}

SpRun *sp_run_new(SpJob *job)
{
    SpRun *run = g_atomic_rc_box_new0(SpRun);
    run->job = job;
    run->cpus = sp_cpu_results_new();
    run->stat_rows = g_array_new(false, false, sizeof(SpStatRow));
    g_array_set_clear_func(run->stat_rows, clear_row);
    return run;
}

SpRun *sp_run_ref(SpRun *run)
{
    return g_atomic_rc_box_acquire(run);
}

static void clear_run(void *data)
{
    SpRun *run = data;
    sp_notes_clear(&run->notes);
    g_free(run->reduced_with);
    g_ptr_array_unref(run->cpus);
    g_array_unref(run->stat_rows);
    g_clear_error(&run->refusal);
    g_free(run->dump_choice);
    g_clear_pointer(&run->extra_stats, g_array_unref);
    sp_config_free(run->config);
}

void sp_run_unref(SpRun *run)
{
    if (run)
        g_atomic_rc_box_release_full(run, clear_run);
}

bool sp_run_has_results(const SpRun *run)
{
    return run->cpus->len > 0 || (run->stat_rows->len > 0 && !sp_run_stat_row(run, 0)->cut);
}

SpRunStatus sp_run_status_of(const GError *error, const char *path)
{
    if (g_error_matches(error, SP_ERROR, SP_ERROR_EMPTY))
        return SP_RUN_EMPTY;
    bool exists = g_str_equal(path, "-") || g_file_test(path, G_FILE_TEST_EXISTS);
    return exists ? SP_RUN_TRUNCATED : SP_RUN_MISSING;
}
