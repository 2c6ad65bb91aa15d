#include "stats/view/stats_explain.h"

#include "stats/measure/stat_query.h"
#include "stats/sweep/run.h"

typedef struct {
    const SpStatCell *cell;
    const char *sources;
    const SpRun *first;
    const SpRun *last;
    int64_t n_runs;
} Origin;

static void add_row_origins(GPtrArray *origins, GHashTable *by_key, const SpRun *run,
                            const SpStatRow *row)
{
    for (size_t i = 0; i < row->n_cells; i++) {
        const SpStatCell *cell = &row->cells[i];
        const char *sources = sp_value_is_absent(cell->value) ? "" : row->sources[i];
        g_autofree char *key = g_strconcat(cell->name, "\n", sources, NULL);
        Origin *origin = g_hash_table_lookup(by_key, key);
        if (!origin) {
            origin = g_memdup2(&(Origin){cell, sources, .first = run}, sizeof *origin);
            g_ptr_array_add(origins, origin);
            g_hash_table_insert(by_key, g_steal_pointer(&key), origin);
        }
        origin->n_runs += origin->last != run;
        origin->last = run;
    }
}

static int compare_items(const void *a, const void *b)
{
    return (int)(*(Origin *const *)a)->cell->item - (int)(*(Origin *const *)b)->cell->item;
}

SpTable *sp_explain_stats(const SpStatsRequest *request, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) origins = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++) {
        const SpRun *run = runs->pdata[i];
        for (guint row = 0; row < run->stat_rows->len; row++)
            add_row_origins(origins, by_key, run, sp_run_stat_row(run, row));
    }
    g_ptr_array_sort(origins, compare_items);

    SpTable *table = sp_table_new();
    sp_table_add_column(table, "column", SP_COLUMN_TEXT);
    sp_table_add_column(table, "formula", SP_COLUMN_TEXT);
    sp_table_add_column(table, "runs", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "first_job", SP_COLUMN_TEXT);
    sp_table_add_column(table, "stats", SP_COLUMN_TEXT);
    for (guint i = 0; i < origins->len; i++) {
        const Origin *origin = origins->pdata[i];
        sp_table_add_text(table, origin->cell->name);
        sp_table_add_text(table, sp_stat_query_item(request->query, origin->cell->item)->formula);
        sp_table_add_value(table, sp_value_integer(origin->n_runs));
        sp_table_add_text(table, origin->first->job->name);
        sp_table_add_text(table, *origin->sources ? origin->sources : NULL);
    }
    return table;
}
