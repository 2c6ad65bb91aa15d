/* The views of `profile` that show categories, and the plain layout. */
#include "stats/view/profile/profile_views.h"
#include "stats/view/table/profile_text.h"

#define EXPLAINED_SYMBOLS_AS_TEXT 10

/* Whether the tables have this category: under -i, `idle` is left out. */
static bool shows_category(const SpProfileItem *item, SpCategoryId category)
{
    return !item->options->study.source.no_idle ||
           !g_str_equal(sp_rules_category(item->categorizer->rules, category), SP_IDLE_CATEGORY);
}

static int by_falling_cost(const void *a, const void *b)
{
    const SpPlainRow *x = a;
    const SpPlainRow *y = b;
    return (x->cost < y->cost) - (x->cost > y->cost);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const SpPlainRow *)a)->name, ((const SpPlainRow *)b)->name);
}

/* An array of SpPlainRow: in the rules' order, unless `ranked` or a flag asks for another. */
static GArray *category_rows(const SpProfileItem *item, bool ranked, size_t limit)
{
    const SpRules *rules = item->categorizer->rules;
    GArray *rows = g_array_sized_new(false, false, sizeof(SpPlainRow), sp_rules_count(rules));
    for (SpCategoryId id = 0; id < sp_rules_count(rules); id++) {
        SpPlainRow row = {sp_rules_category(rules, id), item->result->categories.by_stack[id]};
        if (shows_category(item, id))
            g_array_append_val(rows, row);
    }
    const char *sort = item->options->sort;
    if (ranked || sort || (limit && limit < rows->len))
        g_array_sort(rows, g_strcmp0(sort, "name") == 0 ? by_name : by_falling_cost);
    if (limit && limit < rows->len)
        g_array_set_size(rows, (guint)limit);
    return rows;
}

static void add_metric_cells(SpTable *table, const SpProfileItem *item, const char *category)
{
    SpCategoryId id = sp_rules_find(item->categorizer->rules, category);
    for (guint i = 0; item->result->more && i < sp_cpu_metric_count(item->result); i++) {
        const SpCpuResult *costs = sp_cpu_in_metric(item->result, i);
        sp_table_add_value(table, sp_metric_value(&costs->metric, costs->categories.by_stack[id]));
    }
}

static void add_category_rows(SpTable *table, const SpProfileItem *item)
{
    const SpProfileOptions *options = item->options;
    g_autoptr(GArray) rows = category_rows(item, false, options->limit.value);
    for (guint i = 0; i < rows->len; i++) {
        SpPlainRow row = g_array_index(rows, SpPlainRow, i);
        sp_start_profile_row(table, item);
        sp_table_add_text(table, row.name);
        sp_add_cost(table, item, row.cost);
        sp_add_share(table, item, row.cost);
        add_metric_cells(table, item, row.name);
    }
}

static void fill_category_text(SpTable *table, const SpProfileItem *item)
{
    sp_table_add_column(table, "percent", SP_COLUMN_PERCENT);
    sp_table_add_column(table, "value", SP_COLUMN_NUMBER);
    sp_add_metric_columns(table, item->options);
    sp_table_add_column(table, "category", SP_COLUMN_TEXT);
    g_autoptr(GArray) rows = category_rows(item, true, item->options->limit.value);
    for (guint i = 0; i < rows->len; i++) {
        SpPlainRow row = g_array_index(rows, SpPlainRow, i);
        sp_add_share(table, item, row.cost);
        sp_add_cost(table, item, row.cost);
        add_metric_cells(table, item, row.name);
        sp_table_add_text(table, row.name);
    }
}

static const SpColumn category_columns[] = {
    {"category", SP_COLUMN_TEXT},
    {"value", SP_COLUMN_NUMBER},
    {"percent", SP_COLUMN_PERCENT},
    {0},
};

const SpProfileView sp_categories_view = {category_columns, add_category_rows, fill_category_text};

/* At most `limit` (0 for all) symbols of each category. Only data rows start with the job. */
static void add_claims(SpTable *table, const SpProfileItem *item, size_t limit, bool as_data)
{
    const SpProfile *profile = item->result->profile;
    g_autoptr(GArray) claims =
        sp_explain_categories(item->categorizer, profile, item->result->metric_id);
    size_t rank = 0;
    for (guint i = 0; i < claims->len; i++) {
        const SpClaim *claim = &g_array_index(claims, SpClaim, i);
        rank = i && claim[-1].category == claim->category ? rank + 1 : 0;
        if (limit && rank >= limit) {
            if (!table->footer && !item->options->limit.given)
                table->footer = g_strdup("(a category's costliest symbols; -n 0 shows all)");
            continue;
        }
        if (as_data)
            sp_start_profile_row(table, item);
        sp_table_add_text(table, sp_rules_category(item->categorizer->rules, claim->category));
        sp_table_add_text(table, sp_symbols_label(&profile->symbols, claim->symbol));
        sp_add_cost(table, item, claim->cost);
        sp_add_share(table, item, claim->cost);
        if (claim->rule)
            sp_table_add_printf(table, "%s %s", claim->rule->kind, claim->rule->text);
        else
            sp_table_add_text(table, "default");
    }
}

static const SpColumn claim_columns[] = {
    {"category", SP_COLUMN_TEXT},   {"symbol", SP_COLUMN_TEXT}, {"value", SP_COLUMN_NUMBER},
    {"percent", SP_COLUMN_PERCENT}, {"rule", SP_COLUMN_TEXT},   {0},
};

static void add_claim_rows(SpTable *table, const SpProfileItem *item)
{
    add_claims(table, item, item->options->limit.value, true);
}

static void fill_claim_text(SpTable *table, const SpProfileItem *item)
{
    SpOptionalCount limit = item->options->limit;
    sp_add_columns(table, claim_columns);
    add_claims(table, item, limit.given ? limit.value : EXPLAINED_SYMBOLS_AS_TEXT, false);
}

const SpProfileView sp_explain_view = {claim_columns, add_claim_rows, fill_claim_text};

static GArray *function_rows(const SpProfileItem *item, size_t limit)
{
    const SpFunctionList *list = item->result->functions;
    bool by_total =
        g_strcmp0(item->options->sort, "total") == 0 && item->result->shape != SP_SHAPE_FLAT;
    GArray *rows = g_array_new(false, false, sizeof(SpPlainRow));
    for (size_t i = 0; i < list->count && (limit == 0 || i < limit); i++) {
        SpPlainRow row = {list->rows[i].label, by_total ? list->rows[i].total : list->rows[i].self};
        g_array_append_val(rows, row);
    }
    return rows;
}

void sp_write_plain_item(FILE *stream, const SpProfileItem *item, size_t limit)
{
    const SpCpuResult *result = item->result;
    g_autoptr(GArray) rows =
        result->functions ? function_rows(item, limit) : category_rows(item, true, limit);
    g_autofree char *title =
        g_strjoin(" ", item->run->job->name, item->run->cpus->len > 1 ? result->cpu : NULL, NULL);
    sp_write_plain(stream, title, (const SpPlainRow *)(void *)rows->data, rows->len, result->total);
}
