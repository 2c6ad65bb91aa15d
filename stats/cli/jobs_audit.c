#include "stats/cli/jobs_audit.h"

#include "stats/measure/audit.h"
#include "util/text.h"

#define VALUES_WIDTH 100

static const struct {
    const char *finding;
    const char *subject;
    const char *source;
} likenesses[] = {
    [SP_SAME_CONFIG] = {"same_config", "configuration", "a config.ini"},
    [SP_SAME_RESULTS] = {"same_results", "results", "statistics"},
};

static bool audit_run(SpRun *run, void *audit, G_GNUC_UNUSED GError **error)
{
    if (run->config && run->config->count)
        sp_audit_add_config(audit, run->job, run->config);
    if (run->stats_status == SP_RUN_OK)
        sp_audit_add_results(audit, run->job, run->stat_rows, run->n_dumps);
    return true;
}

static char *join(const GPtrArray *texts)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < texts->len; i++)
        g_string_append_printf(list, "%s%s", i ? " | " : "", (const char *)texts->pdata[i]);
    return g_string_free(list, false);
}

static char *list_values(const SpAuditedParameter *parameter)
{
    g_autoptr(GPtrArray) values = g_ptr_array_copy(parameter->values, NULL, NULL);
    sp_natural_sort(values);
    return join(values);
}

static void add_finding(SpTable *table, const char *finding, const char *parameter, size_t n_jobs,
                        const char *values, const char *jobs)
{
    sp_table_add_text(table, finding);
    sp_table_add_text(table, parameter);
    sp_table_add_value(table, sp_value_integer((int64_t)n_jobs));
    sp_table_add_text(table, values);
    sp_table_add_text(table, jobs);
}

/* For programs, every finding is a row of one table. */
static SpTable *table_of_findings(const SpAudit *audit)
{
    SpTable *table = sp_table_new();
    sp_table_add_column(table, "finding", SP_COLUMN_TEXT);
    sp_table_add_column(table, "parameter", SP_COLUMN_TEXT);
    sp_table_add_column(table, "n", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "values", SP_COLUMN_TEXT);
    sp_table_add_column(table, "jobs", SP_COLUMN_TEXT);

    g_autoptr(GPtrArray) varying = sp_audit_varying(audit);
    for (guint i = 0; i < varying->len; i++) {
        const SpAuditedParameter *parameter = varying->pdata[i];
        g_autofree char *values = list_values(parameter);
        add_finding(table, parameter->values->len > 1 ? "varies" : "only_in_some", parameter->name,
                    parameter->n_jobs, values, NULL);
    }
    for (SpLikeness likeness = 0; likeness < G_N_ELEMENTS(likenesses); likeness++) {
        g_autoptr(GPtrArray) twins = sp_audit_twins(audit, likeness);
        for (guint i = 0; i < twins->len; i++) {
            const GPtrArray *names = twins->pdata[i];
            g_autofree char *jobs = join(names);
            add_finding(table, likenesses[likeness].finding, NULL, names->len, NULL, jobs);
        }
    }
    return table;
}

static SpTable *table_of_parameters(const SpAudit *audit)
{
    SpTable *table = sp_table_new();
    sp_table_add_column(table, "parameter", SP_COLUMN_TEXT);
    sp_table_add_column(table, "n", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "values", SP_COLUMN_TEXT);
    g_autoptr(GPtrArray) varying = sp_audit_varying(audit);
    guint n_in_some = 0;
    for (guint i = 0; i < varying->len; i++) {
        const SpAuditedParameter *parameter = varying->pdata[i];
        if (parameter->values->len == 1) {
            n_in_some++;
            continue;
        }
        g_autofree char *values = list_values(parameter);
        g_autofree char *shortened = sp_text_shorten(values, VALUES_WIDTH);
        sp_table_add_text(table, parameter->name);
        sp_table_add_value(table, sp_value_integer((int64_t)parameter->n_jobs));
        sp_table_add_text(table, shortened);
    }
    table->title =
        g_strdup_printf("Parameters that vary, among the %zu jobs with a config.ini: %u",
                        sp_audit_job_count(audit, SP_SAME_CONFIG), varying->len - n_in_some);
    if (n_in_some)
        table->footer = g_strdup_printf(
            "... and %u that only some jobs have; --format csv lists those too", n_in_some);
    return table;
}

static SpTable *table_of_twins(const SpAudit *audit, SpLikeness likeness)
{
    SpTable *table = sp_table_new();
    sp_table_add_column(table, "set", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "job", SP_COLUMN_TEXT);
    g_autoptr(GPtrArray) twins = sp_audit_twins(audit, likeness);
    for (guint i = 0; i < twins->len; i++) {
        const GPtrArray *names = twins->pdata[i];
        for (guint j = 0; j < names->len; j++) {
            sp_table_add_value(table, sp_value_integer(i + 1));
            sp_table_add_text(table, names->pdata[j]);
        }
    }
    table->title = g_strdup_printf(
        "Sets with identical %s, among the %zu jobs with %s: %u", likenesses[likeness].subject,
        sp_audit_job_count(audit, likeness), likenesses[likeness].source, twins->len);
    return table;
}

static bool print_audit(const SpAudit *audit, const SpOutputFlags *output, GError **error)
{
    if (!sp_output_is_text(output)) {
        g_autoptr(SpTable) findings = table_of_findings(audit);
        return sp_print_table(findings, output, error);
    }
    g_autoptr(SpTable) parameters = table_of_parameters(audit);
    g_autoptr(SpTable) configs = table_of_twins(audit, SP_SAME_CONFIG);
    g_autoptr(SpTable) results = table_of_twins(audit, SP_SAME_RESULTS);
    const SpTable *const tables[] = {parameters, configs, results};
    return sp_print_tables(tables, G_N_ELEMENTS(tables), output, error);
}

bool sp_audit_jobs(const SpJobSet *jobs, const SpRunFlags *runs, const SpOutputFlags *output,
                   GError **error)
{
    g_autoptr(SpStatsRequest) request =
        sp_stats_request_for(jobs, (char *[]){SP_EVERY_STAT, NULL}, runs->dump, error);
    if (!request)
        return false;
    request->optional = !runs->strict;

    g_autoptr(SpAudit) audit = sp_audit_new();
    SpSweep sweep = sp_sweep_for(runs, jobs);
    sweep.damage = runs->strict ? SP_DAMAGE_FAILS : SP_DAMAGE_IS_DATA;
    sweep.stats = request;
    sweep.want_config = true;
    sweep.deliver = audit_run;
    sweep.data = audit;
    if (!sp_sweep_run(&sweep, error))
        return false;
    if (!sp_audit_job_count(audit, SP_SAME_CONFIG) && !sp_audit_job_count(audit, SP_SAME_RESULTS))
        return sp_fail(error, "nothing to audit: no run has a config.ini or statistics");
    return print_audit(audit, output, error);
}
