#include "stats/view/table/timing_tables.h"

#define TITLE_DECIMALS 5

static size_t apply_limit(SpTable *table, size_t count, size_t limit)
{
    if (limit == 0 || count <= limit)
        return count;
    table->footer = g_strdup_printf("(%zu more; -n 0 shows all)", count - limit);
    return limit;
}

SpTable *sp_timing_names_table(const SpTimingSummary *summary, size_t limit)
{
    SpTable *table = sp_table_new();
    char total[SP_NUMBER_SIZE];
    sp_format_fixed(total, sp_value_to_double(sp_timing_ms(summary->total)), TITLE_DECIMALS);
    size_t n_entries = summary->log->count;
    if (n_entries == 1)
        table->title = g_strdup_printf("1 entry: %s ms", total);
    else if (summary->only_slow)
        table->title = g_strdup_printf("The slowest %u of %zu entries: %s ms", summary->used->len,
                                       n_entries, total);
    else
        table->title = g_strdup_printf("All %zu entries: %s ms", n_entries, total);
    sp_table_add_column(table, "name", SP_COLUMN_TEXT);
    sp_table_add_column(table, "count", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "total_ms", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "mean_ms", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "max_ms", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "percent", SP_COLUMN_PERCENT);
    size_t count = apply_limit(table, summary->rows->len, limit);
    for (size_t i = 0; i < count; i++) {
        const SpTimingRow *row = &g_array_index(summary->rows, SpTimingRow, i);
        sp_table_add_text(table, row->name);
        sp_table_add_value(table, sp_value_integer(row->count));
        sp_table_add_value(table, sp_timing_ms(row->total));
        sp_table_add_value(table, sp_timing_mean_ms(row));
        sp_table_add_value(table, sp_timing_ms(row->longest));
        sp_table_add_value(table, sp_value_percent(row->total, summary->total));
    }
    return table;
}

SpTable *sp_timing_entries_table(const SpTimingSummary *summary, size_t limit)
{
    const SpTimingLog *log = summary->log;
    SpTable *table = sp_table_new();
    char quantile[SP_NUMBER_SIZE];
    char threshold[SP_NUMBER_SIZE];
    table->title = g_strdup_printf(
        "The %s quantile is %s ms; %u %s it", sp_format_double(quantile, summary->quantile),
        sp_format_fixed(threshold, summary->threshold_ms, TITLE_DECIMALS), summary->slow->len,
        summary->slow->len == 1 ? "entry reaches" : "entries reach");
    sp_table_add_column(table, "name", SP_COLUMN_TEXT);
    sp_table_add_column(table, "ms", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "line", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "file", SP_COLUMN_TEXT);
    size_t count = apply_limit(table, summary->slow->len, limit);
    for (size_t i = 0; i < count; i++) {
        const SpTiming *entry = summary->slow->pdata[i];
        sp_table_add_text(table, sp_strings_text(&log->names, entry->name));
        sp_table_add_value(table, sp_timing_ms(entry->time));
        sp_table_add_value(table, sp_value_integer((int64_t)entry->line));
        sp_table_add_text(table, sp_strings_text(&log->paths, entry->path));
    }
    return table;
}
