#include "stats/view/table/cause_tables.h"

#include <math.h>

#include "stats/view/table/change_text.h"
#include "stats/view/table/time_tables.h"
#include "util/text.h"

/* After the first few rows, a cost that moved by this little beside the first is clutter. */
#define FEWEST_ROWS 3
#define LEAST_FRACTION 0.02

static double delta_of(const GArray *changes, guint index)
{
    return sp_value_to_double(sp_change_delta(sp_change_at(changes, index)));
}

static size_t count_notable(const GArray *changes, size_t most)
{
    guint count = FEWEST_ROWS;
    while (count < changes->len &&
           fabs(delta_of(changes, count)) >= LEAST_FRACTION * fabs(delta_of(changes, 0)))
        count++;
    return MIN(count, most);
}

static guint count_shown(SpTable *table, guint count, size_t most)
{
    if (!most || count <= most)
        return count;
    table->footer = g_strdup_printf("and %zu more", count - most);
    return (guint)most;
}

/* `sum` is what the changes add up to; it has no name if that is unknown. */
static SpTable *cost_table(const SpChange *sum, const GArray *changes, const char *noun,
                           const char *heading, size_t most)
{
    const SpChange *first = sp_change_at(changes, 0);
    double whole = sum->name ? sum->difference : 0;
    bool has_parts = whole != 0 && first->share == sum->share;

    SpTable *table = sp_table_new();
    table->title = g_strdup_printf("%s, %s%s", heading, first->share ? "as shares" : "in ",
                                   first->share ? "" : first->unit);
    sp_table_add_column(table, noun, SP_COLUMN_TEXT);
    sp_table_add_change_columns(table);
    if (has_parts)
        sp_table_add_column(table, "of the difference", SP_COLUMN_PERCENT);
    guint shown = count_shown(table, changes->len, count_notable(changes, most));
    for (guint i = 0; i < shown; i++) {
        const SpChange *change = sp_change_at(changes, i);
        sp_table_add_name(table, change->name);
        sp_table_add_change(table, change);
        if (has_parts)
            sp_table_add_value(table, sp_value_real(100 * delta_of(changes, i) / whole));
    }
    return table;
}

static SpTable *settings_table(const GArray *settings, size_t most)
{
    SpTable *table = sp_table_new();
    table->title = g_strdup("Parameters of config.ini");
    sp_table_add_column(table, "parameter", SP_COLUMN_TEXT);
    sp_table_add_column(table, "base", SP_COLUMN_TEXT);
    sp_table_add_column(table, "new", SP_COLUMN_TEXT);
    guint shown = count_shown(table, settings->len, most);
    for (guint i = 0; i < shown; i++) {
        const SpSettingChange *setting = &g_array_index(settings, SpSettingChange, i);
        g_autofree char *name = sp_setting_label(setting);
        sp_table_add_text(table, name);
        for (SpSide side = 0; side < SP_SIDES; side++)
            sp_table_add_name(table, setting->value[side] ? setting->value[side] : "(absent)");
    }
    return table;
}

static void free_table(void *table)
{
    sp_table_free(table);
}

static bool changed_in_time(const SpPair *pair)
{
    return pair->causes && pair->causes->time && sp_time_account_delta(pair->causes->time) != 0;
}

const SpPair *sp_pair_with_account(const SpComparison *comparison)
{
    g_autoptr(GPtrArray) pairs = sp_changed_pairs(comparison);
    const SpPair *first = pairs->len ? pairs->pdata[0] : NULL;
    return first && changed_in_time(first) && !first->causes->is_of_category ? first : NULL;
}

char *sp_describe_pair_time(const SpComparison *comparison, const SpPair *pair)
{
    if (!changed_in_time(pair))
        return NULL;
    /* Two runs that were named one by one are known by whatever their directories are called. */
    bool is_named = comparison->pairs->len > 1 || pair->results->jobs->axes->len > 0;
    return sp_describe_time(pair->causes->time, is_named ? pair->name : "The new run");
}

static GPtrArray *list_tables(const SpPair *pair, size_t most, bool is_brief)
{
    const SpCauses *causes = pair->causes;
    GPtrArray *tables = g_ptr_array_new_with_free_func(free_table);
    if (changed_in_time(pair))
        g_ptr_array_add(tables, sp_time_table(causes->time));
    for (guint i = 0; i < causes->by_category->len; i++) {
        const SpCategoryCauses *category = &g_array_index(causes->by_category, SpCategoryCauses, i);
        g_autofree char *heading =
            g_strdup_printf("Functions of the category %s", category->change.name);
        g_ptr_array_add(
            tables, cost_table(&category->change, category->functions, "function", heading, most));
    }
    /* The functions of other categories would pass for the cause. */
    if (causes->functions->len && !(causes->is_of_category && causes->by_category->len))
        g_ptr_array_add(tables, cost_table(&causes->total, causes->functions, "function",
                                           "Functions' own costs", most));

    /* Where the rules claim nothing, the one category only repeats the total. */
    const GArray *categories = causes->categories;
    bool tell_more = categories->len > 1 ||
                     (categories->len && !g_str_equal(sp_change_at(categories, 0)->name, "other"));
    if (tell_more && !is_brief)
        g_ptr_array_add(tables,
                        cost_table(&causes->total, categories, "category", "Categories", most));
    if (is_brief ? !sp_time_table_shows_all(causes->time, causes->settings) : causes->settings->len)
        g_ptr_array_add(tables, settings_table(causes->settings, most));
    return tables;
}

GPtrArray *sp_cause_tables(const SpPair *pair, size_t most)
{
    return list_tables(pair, most, false);
}

GPtrArray *sp_brief_cause_tables(const SpPair *pair)
{
    return list_tables(pair, FEWEST_ROWS, true);
}

/* The first of `functions` that moved in the way that their sum did. */
static guint find_leader(const GArray *functions, double whole)
{
    guint first = 0;
    while (first + 1 < functions->len && (delta_of(functions, first) > 0) != (whole > 0))
        first++;
    return first;
}

static char *describe_category(const SpCategoryCauses *causes)
{
    double whole = sp_value_to_double(sp_change_delta(&causes->change));
    guint first = find_leader(causes->functions, whole);
    g_autofree char *name =
        sp_text_shorten(sp_change_at(causes->functions, first)->name, SP_MAX_SHOWN_NAME);
    return g_strdup_printf("%s accounts for %.0f%% of the difference in the category %s.", name,
                           100 * delta_of(causes->functions, first) / whole, causes->change.name);
}

char *sp_describe_causes(const SpCauses *causes)
{
    if (causes->is_of_category)
        return causes->by_category->len
                   ? describe_category(&g_array_index(causes->by_category, SpCategoryCauses, 0))
                   : NULL;
    const GArray *functions = causes->functions;
    double whole = causes->total.name ? sp_value_to_double(sp_change_delta(&causes->total)) : 0;
    if (whole == 0 || functions->len == 0 || sp_change_at(functions, 0)->share)
        return NULL;
    guint first = find_leader(functions, whole);
    SpChange total = causes->total;
    total.name = total.unit;
    g_autofree char *change = sp_describe_change(&total);
    g_autofree char *name =
        sp_text_shorten(sp_change_at(functions, first)->name, SP_MAX_SHOWN_NAME);
    return g_strdup_printf("%s accounts for %.0f%% of the difference in the profile, whose %s.",
                           name, 100 * delta_of(functions, first) / whole, change);
}

static void add_cost_rows(SpTable *table, const SpPair *pair, const char *kind,
                          const GArray *changes)
{
    for (guint i = 0; i < changes->len; i++) {
        const SpChange *change = sp_change_at(changes, i);
        sp_table_add_text(table, pair->name);
        sp_table_add_text(table, kind);
        sp_table_add_text(table, change->name);
        sp_table_add_text(table, change->unit);
        sp_table_add_value(table, change->mean[SP_BASE]);
        sp_table_add_value(table, change->mean[SP_NEW]);
        sp_table_add_value(table, sp_change_delta(change));
    }
}

SpTable *sp_all_causes_table(const SpComparison *comparison)
{
    static const SpColumn columns[] = {
        {"job", SP_COLUMN_TEXT},     {"kind", SP_COLUMN_TEXT},   {"name", SP_COLUMN_TEXT},
        {"unit", SP_COLUMN_TEXT},    {"base", SP_COLUMN_NUMBER}, {"new", SP_COLUMN_NUMBER},
        {"delta", SP_COLUMN_NUMBER},
    };
    SpTable *table = sp_table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        sp_table_add_column(table, columns[i].name, columns[i].kind);
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(comparison, i);
        if (!pair->causes)
            continue;
        add_cost_rows(table, pair, "symbol", pair->causes->functions);
        add_cost_rows(table, pair, "category", pair->causes->categories);
        for (guint j = 0; j < pair->causes->by_category->len; j++) {
            const SpCategoryCauses *category =
                &g_array_index(pair->causes->by_category, SpCategoryCauses, j);
            g_autofree char *kind = sp_change_label(&category->change);
            add_cost_rows(table, pair, kind, category->functions);
        }
        for (guint j = 0; j < pair->causes->settings->len; j++) {
            const SpSettingChange *setting =
                &g_array_index(pair->causes->settings, SpSettingChange, j);
            const char *cells[] = {pair->name,
                                   "config",
                                   setting->name,
                                   NULL,
                                   setting->value[SP_BASE],
                                   setting->value[SP_NEW],
                                   NULL};
            for (size_t cell = 0; cell < G_N_ELEMENTS(cells); cell++)
                sp_table_add_text(table, cells[cell]);
        }
        if (pair->causes->time)
            sp_table_add_time_rows(table, pair->name, pair->causes->time);
    }
    return table;
}
