#include "stats/measure/cost_steps.h"

#include "stats/profile/plain_name.h"

/* What the runs say about one function name, or about that name in one file. */
typedef struct {
    const SpRow *last_row;
    guint n_rows;
    bool is_shared;       /* one run has the name in two files */
    bool lacks_file;      /* some run doesn't say */
    guint most_in_a_file; /* the most runs that agree on a file */
} Sightings;

typedef struct {
    SpMeasures *measures;
    guint *plain;       /* for each symbol's column, that of its name without a file */
    Sightings *by_name; /* by the plain column */
    guint *rows_with;   /* by column */
    const char *metric; /* of the first run */
    bool has_many_metrics;
    bool lacks_stacks;
} Census;

static void count_row(Census *census, const SpRow *row)
{
    if (!sp_row_is_sound(row, SP_FROM_PROFILES))
        return;
    census->metric = census->metric ? census->metric : row->record->metric.name;
    census->has_many_metrics |= !g_str_equal(census->metric, row->record->metric.name);
    census->lacks_stacks |= !row->record->has_stacks;
    for (guint i = 0; i < row->n_cells; i++) {
        guint column = row->columns[i];
        const SpMeasure *measure = sp_measure_at(census->measures, column);
        if (measure->family != SP_FAMILY_SYMBOL)
            continue;
        Sightings *name = &census->by_name[census->plain[column]];
        name->is_shared |= name->last_row == row;
        name->n_rows += name->last_row != row;
        name->last_row = row;
        name->lacks_file |= !*measure->detail;
        census->rows_with[column]++;
        name->most_in_a_file = MAX(name->most_in_a_file, census->rows_with[column]);
    }
}

static guint matched_column(const Census *census, guint column, bool across_profilers)
{
    SpMeasure measure = *sp_measure_at(census->measures, column);
    bool is_function = sp_family_omits_zeros(measure.family);
    if (is_function && across_profilers && census->has_many_metrics) {
        g_autofree char *plain = sp_plain_function_name(measure.subject);
        measure.subject = plain;
        measure.detail = measure.family == SP_FAMILY_SYMBOL ? NULL : measure.detail;
        return sp_measures_add(census->measures, measure);
    }
    if (measure.family == SP_FAMILY_SYMBOL) {
        const Sightings *name = &census->by_name[census->plain[column]];
        bool needs_file =
            name->is_shared && !name->lacks_file && name->most_in_a_file == name->n_rows;
        return needs_file ? column : census->plain[column];
    }
    if (measure.family == SP_FAMILY_OWN_CATEGORY)
        measure.family = SP_FAMILY_CATEGORY;
    return sp_measures_add(census->measures, measure);
}

static SpResults *move_cells(SpResults *results, const guint *places, bool by_own_symbol)
{
    SpResults *matched = sp_results_derive(results, NULL);
    g_autoptr(GArray) cells = sp_new_cells();
    for (guint i = 0; i < results->rows->len; i++) {
        const SpRow *row = sp_results_row(results, i);
        bool takes_own = by_own_symbol && row->record->has_stacks;
        for (guint j = 0; j < row->n_cells; j++) {
            SpFamily family = sp_results_measure(results, row->columns[j])->family;
            bool is_by_stack = family == SP_FAMILY_CATEGORY || family == SP_FAMILY_CLAIM;
            if (takes_own ? !is_by_stack : family != SP_FAMILY_OWN_CATEGORY)
                sp_new_cells_add(cells, places[row->columns[j]], row->values[j], SP_ABSENT);
        }
        sp_row_add_cells(sp_results_add_like(matched, row), cells);
    }
    return matched;
}

void sp_match_costs(SpResults **tables, guint n_tables, bool across_profilers)
{
    SpMeasures *measures = tables[n_tables - 1]->measures;
    guint width = measures->list->len;
    g_autofree guint *plain = g_new0(guint, width);
    for (guint column = 0; column < width; column++) {
        SpMeasure measure = *sp_measure_at(measures, column);
        measure.detail = NULL;
        if (measure.family == SP_FAMILY_SYMBOL)
            plain[column] = sp_measures_add(measures, measure);
    }
    g_autofree Sightings *by_name = g_new0(Sightings, measures->list->len);
    g_autofree guint *rows_with = g_new0(guint, width);
    Census census = {measures, plain, by_name, .rows_with = rows_with};
    for (guint i = 0; i < n_tables; i++) {
        for (guint j = 0; tables[i] && j < tables[i]->rows->len; j++)
            count_row(&census, sp_results_row(tables[i], j));
    }
    if (!census.metric)
        return;

    g_autofree guint *places = g_new(guint, width);
    for (guint column = 0; column < width; column++)
        places[column] = matched_column(&census, column, across_profilers);
    for (guint i = 0; i < n_tables; i++) {
        if (tables[i])
            sp_results_advance(
                &tables[i], move_cells(tables[i], places, across_profilers && census.lacks_stacks));
    }
}

SpResults *sp_only_costs(SpResults *results)
{
    SpResults *costs = sp_results_derive(results, NULL);
    g_autoptr(GArray) cells = sp_new_cells();
    for (guint i = 0; i < results->rows->len; i++) {
        const SpRow *row = sp_results_row(results, i);
        for (guint j = 0; row->record->metric.name && j < row->n_cells; j++) {
            if (sp_results_measure(results, row->columns[j])->family != SP_FAMILY_STAT)
                sp_new_cells_add(cells, row->columns[j], row->values[j], SP_ABSENT);
        }
        sp_row_take_cells(sp_results_add_like(costs, row), cells);
    }
    return costs;
}

static SpValue share_of(SpValue part, SpValue whole)
{
    double total = sp_value_to_double(whole);
    if (sp_value_is_absent(part) || sp_value_is_absent(whole) || total == 0)
        return SP_ABSENT;
    double cost = sp_value_to_double(part);
    return sp_value_real(cost == total ? 100 : 100 * cost / total);
}

SpResults *sp_add_shares(SpResults *results)
{
    guint width = sp_results_width(results);
    g_autofree guint *places = g_new(guint, width);
    g_autofree guint *totals = g_new(guint, width);
    for (guint column = 0; column < width; column++) {
        SpMeasure share = *sp_results_measure(results, column);
        bool is_part = share.family != SP_FAMILY_STAT && share.family != SP_FAMILY_TOTAL;
        share.is_share = true;
        share.unit = "%";
        places[column] = is_part ? sp_measures_add(results->measures, share) : column;
        totals[column] = sp_measures_total_in(results->measures, share.metric);
    }

    SpResults *with_shares = sp_results_derive(results, NULL);
    g_autoptr(GArray) cells = sp_new_cells();
    for (guint i = 0; i < results->rows->len; i++) {
        const SpRow *row = sp_results_row(results, i);
        sp_row_list_cells(row, cells);
        for (guint j = 0; j < row->n_cells; j++) {
            guint column = row->columns[j];
            if (places[column] != column)
                sp_new_cells_add(cells, places[column],
                                 share_of(row->values[j], sp_row_value(row, totals[column])),
                                 SP_ABSENT);
        }
        sp_row_take_cells(sp_results_add_like(with_shares, row), cells);
    }
    return with_shares;
}
