#include "stats/sweep/audit_runs.h"

static bool audit_run(SpRun *run, void *audit, G_GNUC_UNUSED GError **error)
{
    if (run->config && run->config->count)
        sp_audit_add_config(audit, run->job, run->config);
    if (run->stats_status == SP_RUN_OK)
        sp_audit_add_results(audit, run->job, run->stat_rows, run->n_dumps);
    return true;
}

SpAudit *sp_audit_runs(SpSweep sweep, const char *dump, GError **error)
{
    g_autoptr(SpStatsRequest) request =
        sp_stats_request_for(sweep.jobs, (char *[]){SP_EVERY_STAT, NULL}, dump, error);
    if (!request)
        return NULL;
    request->optional = sweep.damage != SP_DAMAGE_FAILS;
    if (request->optional)
        sweep.damage = SP_DAMAGE_IS_DATA;

    g_autoptr(SpAudit) audit = sp_audit_new();
    sweep.stats = request;
    sweep.want_config = true;
    sweep.deliver = audit_run;
    sweep.data = audit;
    if (!sp_sweep_run(&sweep, error))
        return NULL;
    if (sp_audit_job_count(audit, SP_SAME_CONFIG) || sp_audit_job_count(audit, SP_SAME_RESULTS))
        return g_steal_pointer(&audit);
    sp_fail(error, "nothing to audit: no run has a config.ini or statistics");
    return NULL;
}
