#include "stats/view/audit_tables.h"

#include "stats/view/table/table.h"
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

static void free_table(void *table)
{
    sp_table_free(table);
}

GPtrArray *sp_audit_tables(const SpAudit *audit, bool for_people)
{
    GPtrArray *tables = g_ptr_array_new_with_free_func(free_table);
    if (for_people) {
        g_ptr_array_add(tables, table_of_parameters(audit));
        g_ptr_array_add(tables, table_of_twins(audit, SP_SAME_CONFIG));
        g_ptr_array_add(tables, table_of_twins(audit, SP_SAME_RESULTS));
    } else {
        g_ptr_array_add(tables, table_of_findings(audit));
    }
    return tables;
}
