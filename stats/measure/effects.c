#include "stats/measure/effects.h"

#include <math.h>

/* The rows that some columns have values in, and the axes that vary among those. */
typedef struct {
    const SpResults *results;
    GPtrArray *rows;
    GPtrArray *names; /* of the factors */
    GArray *levels;   /* of guint: factor × row */
} Design;

static void clear_effect(void *effect)
{
    g_free(((SpEffect *)effect)->name);
}

static void clear_column(void *column)
{
    g_clear_pointer(&((SpColumnEffects *)column)->effects, g_array_unref);
}

static bool is_usable(const SpResults *results, const SpRow *row, guint column)
{
    return row->status == SP_RUN_OK &&
           isfinite(sp_value_to_double(sp_results_value(results, row, column)));
}

/* Levels are numbered as they first appear, so axes that move together get the same numbers. No
 * analysis can tell those apart, and they make one factor. */
static void add_factor(Design *design, guint axis)
{
    guint n_rows = design->rows->len;
    g_auto(SpStrings) values = {0};
    g_autofree guint *levels = g_new(guint, n_rows);
    for (guint i = 0; i < n_rows; i++)
        levels[i] = sp_strings_add(&values, sp_span_of(sp_row_axis(design->rows->pdata[i], axis)));
    if (values.count < 2)
        return;
    const char *name = sp_axis_name(design->results->jobs, axis);
    for (guint factor = 0; factor < design->names->len; factor++) {
        if (memcmp(levels, &g_array_index(design->levels, guint, factor * n_rows),
                   n_rows * sizeof *levels) == 0) {
            g_autofree char *earlier = design->names->pdata[factor];
            design->names->pdata[factor] = g_strconcat(earlier, "+", name, NULL);
            return;
        }
    }
    g_ptr_array_add(design->names, g_strdup(name));
    g_array_append_vals(design->levels, levels, n_rows);
}

/* Less the first, which is exact, and so keeps the last digits of large counts. */
static void take_values(const Design *design, guint column, double *values)
{
    SpValue first = sp_results_value(design->results, design->rows->pdata[0], column);
    for (guint i = 0; i < design->rows->len; i++) {
        SpValue value = sp_results_value(design->results, design->rows->pdata[i], column);
        values[i] = sp_value_to_double(sp_value_subtract(value, first));
    }
}

static char *name_term(const Design *design, const SpAnovaTerm *term)
{
    if (term->factors[0] == SP_NO_FACTOR)
        return g_strdup(SP_RESIDUAL_TERM);
    const char *first = design->names->pdata[term->factors[0]];
    if (term->factors[1] == SP_NO_FACTOR)
        return g_strdup(first);
    return g_strconcat(first, ":", design->names->pdata[term->factors[1]], NULL);
}

static int largest_first(const void *a, const void *b)
{
    const SpAnovaTerm *x = &((const SpEffect *)a)->figures;
    const SpAnovaTerm *y = &((const SpEffect *)b)->figures;
    int order = (x->factors[0] == SP_NO_FACTOR) - (y->factors[0] == SP_NO_FACTOR);
    return order ? order : (x->sum_sq < y->sum_sq) - (x->sum_sq > y->sum_sq);
}

static GArray *list_effects(const Design *design, const SpAnovaTerm *terms, const double *values)
{
    double total = sp_total_sum_sq(values, design->rows->len);
    GArray *effects = g_array_new(false, false, sizeof(SpEffect));
    g_array_set_clear_func(effects, clear_effect);
    for (guint i = 0; i < sp_anova_count_terms(design->names->len); i++) {
        SpEffect effect = {name_term(design, &terms[i]), terms[i],
                           total > 0 ? 100 * terms[i].sum_sq / total : NAN};
        g_array_append_val(effects, effect);
    }
    g_array_sort(effects, largest_first);
    return effects;
}

/* `columns` have values in the same rows, and so share the costly part of the work. */
static bool analyse(const SpResults *results, SpAxes axes, const GArray *columns, GArray *found,
                    GError **error)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < results->rows->len; i++) {
        if (is_usable(results, sp_results_row(results, i), g_array_index(columns, guint, 0)))
            g_ptr_array_add(rows, sp_results_row(results, i));
    }
    if (rows->len == 0)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) levels = g_array_new(false, false, sizeof(guint));
    Design design = {results, rows, names, levels};
    for (guint axis = 0; axis < SP_AXES; axis++) {
        if (axes & SP_AXIS_BIT(axis))
            add_factor(&design, axis);
    }

    size_t n_rows = rows->len;
    g_autofree double *values = g_new(double, n_rows * columns->len);
    for (guint i = 0; i < columns->len; i++)
        take_values(&design, g_array_index(columns, guint, i), values + i * n_rows);
    SpAnovaData data = {n_rows, names->len, (const void *)levels->data, columns->len, values};
    g_autofree SpAnovaTerm *terms = sp_anova(&data, error);
    for (size_t i = 0; terms && i < columns->len; i++) {
        guint column = g_array_index(columns, guint, i);
        const SpAnovaTerm *own = terms + i * sp_anova_count_terms(names->len);
        g_array_index(found, SpColumnEffects, column) =
            (SpColumnEffects){sp_results_measure(results, column), rows->len,
                              list_effects(&design, own, values + i * n_rows)};
    }
    return terms != NULL;
}

static void free_array(void *array)
{
    g_array_unref(array);
}

/* Arrays of the columns that have values in the same rows. */
static GPtrArray *group_columns(const SpResults *results)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(free_array);
    g_auto(SpStrings) patterns = {0};
    g_autofree char *pattern = g_malloc(results->rows->len + 1);
    for (guint column = 0; column < sp_results_width(results); column++) {
        for (guint i = 0; i < results->rows->len; i++)
            pattern[i] = (char)is_usable(results, sp_results_row(results, i), column);
        guint group = sp_strings_add(&patterns, (SpSpan){pattern, results->rows->len});
        if (group == groups->len)
            g_ptr_array_add(groups, g_array_new(false, false, sizeof(guint)));
        g_array_append_val(groups->pdata[group], column);
    }
    return groups;
}

GArray *sp_find_effects(const SpResults *results, SpAxes axes, GError **error)
{
    g_autoptr(GArray) found = g_array_new(false, true, sizeof(SpColumnEffects));
    g_array_set_clear_func(found, clear_column);
    g_array_set_size(found, sp_results_width(results));
    g_autoptr(GPtrArray) groups = group_columns(results);
    for (guint i = 0; i < groups->len; i++) {
        if (!analyse(results, axes, groups->pdata[i], found, error))
            return NULL;
    }
    for (guint column = found->len; column--;) {
        if (!g_array_index(found, SpColumnEffects, column).effects)
            g_array_remove_index(found, column);
    }
    return g_steal_pointer(&found);
}
