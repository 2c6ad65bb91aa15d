/* What the views share, and the table of functions. */
#include "stats/view/profile/profile_views.h"

#include "stats/view/table/profile_text.h"

void sp_start_profile_row(SpTable *table, const SpProfileItem *item)
{
    sp_table_add_job(table, item->run->job);
    sp_table_add_text(table, item->result->cpu);
    if (item->result->tick.given)
        sp_table_add_value(
            table, (SpValue){.kind = SP_VALUE_EXACT, .magnitude = item->result->tick.value});
}

void sp_add_columns(SpTable *table, const SpColumn *columns)
{
    for (; columns->name; columns++)
        sp_table_add_column(table, columns->name, columns->kind);
}

void sp_add_metric_columns(SpTable *table, const SpProfileOptions *options)
{
    for (char *const *name = sp_several_metrics(&options->study.source); name && *name; name++)
        sp_table_add_column(table, *name, SP_COLUMN_NUMBER);
}

static void free_index(void *index)
{
    g_hash_table_unref(index);
}

/* For each of several metrics, a table from a label to its SpFunctionCost. With one, it is empty.
 */
static GPtrArray *index_metrics(const SpCpuResult *cpu)
{
    GPtrArray *indexes = g_ptr_array_new_with_free_func(free_index);
    for (guint metric = 0; cpu->more && metric < sp_cpu_metric_count(cpu); metric++) {
        const SpFunctionList *list = sp_cpu_in_metric(cpu, metric)->functions;
        GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < list->count; i++)
            g_hash_table_insert(index, (char *)list->rows[i].label, &list->rows[i]);
        g_ptr_array_add(indexes, index);
    }
    return indexes;
}

static void add_metric_cells(SpTable *table, const SpCpuResult *cpu, const GPtrArray *indexes,
                             const char *label)
{
    for (guint metric = 0; metric < indexes->len; metric++) {
        const SpFunctionCost *row = g_hash_table_lookup(indexes->pdata[metric], label);
        sp_table_add_value(
            table, sp_metric_value(&sp_cpu_in_metric(cpu, metric)->metric, row ? row->self : 0));
    }
}

void sp_add_cost(SpTable *table, const SpProfileItem *item, SpCost cost)
{
    sp_table_add_value(table, sp_metric_value(&item->result->metric, cost));
}

void sp_add_share(SpTable *table, const SpProfileItem *item, SpCost cost)
{
    sp_table_add_value(table, sp_value_percent(cost, item->result->total));
}

/* It is in no total, so it has no share. */
static void add_untraced_row(SpTable *table, const SpProfileItem *item)
{
    sp_start_profile_row(table, item);
    sp_table_add_text(table, SP_UNTRACED_SYMBOL);
    sp_add_cost(table, item, item->result->untraced);
    while (table->cells->len % table->columns->len)
        sp_table_add_value(table, SP_ABSENT);
}

static void add_function_rows(SpTable *table, const SpProfileItem *item)
{
    const SpCpuResult *result = item->result;
    bool has_totals = result->shape != SP_SHAPE_FLAT;
    g_autoptr(GPtrArray) metrics = index_metrics(result);
    for (size_t i = 0; i < result->functions->count; i++) {
        const SpFunctionCost *row = &result->functions->rows[i];
        sp_start_profile_row(table, item);
        sp_table_add_text(table, row->label);
        sp_add_cost(table, item, row->self);
        sp_table_add_value(table,
                           has_totals ? sp_metric_value(&result->metric, row->total) : SP_ABSENT);
        sp_add_share(table, item, row->self);
        sp_table_add_value(table,
                           has_totals ? sp_value_percent(row->total, result->total) : SP_ABSENT);
        sp_table_add_value(table, result->has_calls ? sp_value_integer(row->calls) : SP_ABSENT);
        add_metric_cells(table, result, metrics, row->label);
    }
    if (result->untraced)
        add_untraced_row(table, item);
}

static bool is_time(const SpMetric *metric)
{
    static const char *const units[] = {"s", "ms", "us", "ns", NULL};
    return g_strv_contains(units, metric->unit);
}

static void add_quotient(SpTable *table, SpValue amount, int64_t count)
{
    double quotient = count ? sp_value_to_double(amount) / (double)count : 0;
    sp_table_add_value(table, count ? sp_value_real(quotient) : SP_ABSENT);
}

/* Which of the optional columns a profile's text has. */
typedef struct {
    bool totals;
    bool calls;
    bool per_call;
    bool instructions;
    bool states;
    const GPtrArray *metrics; /* from index_metrics() */
} Extras;

static void add_function_line(SpTable *table, const SpProfileItem *item, const SpFunctionCost *row,
                              Extras extras)
{
    const SpMetric *metric = &item->result->metric;
    sp_add_share(table, item, row->self);
    sp_add_cost(table, item, row->self);
    if (extras.totals) {
        sp_add_share(table, item, row->total);
        sp_add_cost(table, item, row->total);
    }
    if (extras.calls) {
        g_autofree char *calls = sp_describe_calls(row->calls, row->primitive_calls);
        sp_table_add_text(table, calls);
    }
    if (extras.per_call)
        add_quotient(table, sp_metric_value(metric, row->self), row->calls);
    if (extras.per_call && extras.totals)
        add_quotient(table, sp_metric_value(metric, row->total), row->primitive_calls);
    if (extras.instructions) {
        sp_table_add_value(table, sp_value_integer(row->instructions));
        add_quotient(table, sp_metric_value(metric, row->self), row->instructions);
    }
    for (size_t i = 0; extras.states && i < SP_N_STATES; i++)
        sp_table_add_value(table, sp_value_percent(row->states[i], row->self));
    add_metric_cells(table, item->result, extras.metrics, row->label);
    sp_table_add_text(table, row->label);
}

static void fill_function_text(SpTable *table, const SpProfileItem *item)
{
    const SpCpuResult *result = item->result;
    const SpFunctionList *list = result->functions;
    g_autoptr(GPtrArray) metrics = index_metrics(result);
    Extras extras = {
        .totals = result->shape != SP_SHAPE_FLAT,
        .calls = result->has_calls,
        .per_call = result->has_calls && is_time(&result->metric),
        .instructions = list->has_instructions && !result->more,
        .states = list->has_states && !result->more,
        .metrics = metrics,
    };
    sp_table_add_column(table, "self%", SP_COLUMN_PERCENT);
    sp_table_add_column(table, "self", SP_COLUMN_NUMBER);
    if (extras.totals) {
        sp_table_add_column(table, "total%", SP_COLUMN_PERCENT);
        sp_table_add_column(table, "total", SP_COLUMN_NUMBER);
    }
    if (extras.calls)
        sp_table_add_column(table, "calls", SP_COLUMN_NUMBER);
    if (extras.per_call)
        sp_table_add_column(table, "self/call", SP_COLUMN_NUMBER);
    if (extras.per_call && extras.totals)
        sp_table_add_column(table, "total/call", SP_COLUMN_NUMBER);
    if (extras.instructions) {
        sp_table_add_column(table, "insts", SP_COLUMN_NUMBER);
        sp_table_add_column(table, "ticks/inst", SP_COLUMN_RATIO);
    }
    for (size_t i = 0; extras.states && i < SP_N_STATES; i++)
        sp_table_add_column(table, sp_state_names[i], SP_COLUMN_PERCENT);
    sp_add_metric_columns(table, item->options);
    sp_table_add_column(table, "symbol", SP_COLUMN_TEXT);

    for (size_t i = 0; i < list->count; i++)
        add_function_line(table, item, &list->rows[i], extras);
    if (list->n_left_out && !item->options->limit.given)
        table->footer = g_strdup_printf("(%zu more; -n 0 shows all)", list->n_left_out);
}

static const SpColumn function_columns[] = {
    {"symbol", SP_COLUMN_TEXT},
    {"self", SP_COLUMN_NUMBER},
    {"total", SP_COLUMN_NUMBER},
    {"self_pct", SP_COLUMN_PERCENT},
    {"total_pct", SP_COLUMN_PERCENT},
    {"calls", SP_COLUMN_NUMBER},
    {0},
};

const SpProfileView sp_functions_view = {function_columns, add_function_rows, fill_function_text};
