#include "stats/measure/pivot.h"

#include "stats/measure/partition.h"
#include "util/text.h"

typedef struct {
    const SpResults *from;
    SpResults *to;
    guint axis;
    SpStrings values; /* of the axis, in the order of the columns */
} Pivot;

/* An axis from config.ini that only restates the pivot would give each value a row of its own. */
static SpAxes row_axes(const SpResults *results, guint pivot)
{
    SpAxes pivot_bit = SP_AXIS_BIT(pivot);
    if (pivot_bit & SP_INNER_AXES)
        return results->axes & ~pivot_bit;
    if (pivot == SP_AXIS_JOB)
        return results->axes & SP_INNER_AXES;
    SpAxes axes = results->axes & ~pivot_bit & ~SP_AXIS_BIT(SP_AXIS_JOB);
    for (guint axis = 0; axis < results->jobs->axes->len; axis++) {
        SpAxes bit = SP_AXIS_BIT(axis);
        if ((axes & bit) && sp_job_set_axis(results->jobs, axis)->config_key &&
            sp_count_parts(results->rows, bit) > 1 &&
            sp_count_parts(results->rows, bit | pivot_bit) ==
                sp_count_parts(results->rows, pivot_bit))
            axes &= ~bit;
    }
    return axes;
}

/* A run without dumps has no column of its own. */
static bool has_column(const Pivot *pivot, const SpRow *row)
{
    return !(SP_AXIS_BIT(pivot->axis) & SP_INNER_AXES) || *sp_row_axis(row, pivot->axis);
}

/* In a job file's order, or else in natural order. */
static void list_values(Pivot *pivot)
{
    const SpJobSet *jobs = pivot->from->jobs;
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < pivot->from->rows->len; i++) {
        const SpRow *row = sp_results_row(pivot->from, i);
        if (has_column(pivot, row))
            g_ptr_array_add(values, (char *)sp_row_axis(row, pivot->axis));
    }
    bool is_config = pivot->axis < SP_MAX_AXES && sp_job_set_axis(jobs, pivot->axis)->config_key;
    if (is_config || !sp_job_set_setting(jobs, "groups"))
        sp_natural_sort(values);
    for (guint i = 0; i < values->len; i++)
        sp_strings_add(&pivot->values, sp_span_of(values->pdata[i]));
}

static void spread_columns(const Pivot *pivot, SpMeasures *measures)
{
    static const char *const fixed[] = {"", "job", "status", "dump", "n", NULL};
    guint width = sp_results_width(pivot->from);
    for (guint column = 0; column < width; column++) {
        for (uint32_t i = 0; i < pivot->values.count; i++) {
            SpMeasure measure = *sp_results_measure(pivot->from, column);
            const char *name = measure.name;
            const char *value = sp_strings_text(&pivot->values, i);
            measure.detail = sp_measures_printf(measures, "%u %u", column, i); /* keeps all apart */
            SpMeasure *spread = sp_measure_at(measures, sp_measures_add(measures, measure));
            bool is_plain = width == 1 && !g_strv_contains(fixed, value);
            spread->name = is_plain ? sp_measures_keep(measures, value)
                                    : sp_measures_printf(measures, "%s@%s", name, value);
        }
    }
}

static void take_status(SpRow *row, const GPtrArray *members)
{
    row->status = SP_RUN_OK;
    row->n = 0;
    for (guint i = 0; i < members->len; i++) {
        const SpRow *member = members->pdata[i];
        row->status = MAX(row->status, member->status);
        row->is_partial |= member->is_partial;
        if (member->n && (row->n == 0 || member->n < row->n))
            row->n = member->n;
    }
    if (row->n && row->status != SP_RUN_OK) {
        row->status = SP_RUN_OK;
        row->is_partial = true;
    }
}

static bool add_row(const Pivot *pivot, const GPtrArray *members, GError **error)
{
    SpRow *row = sp_results_add_like(pivot->to, members->pdata[0]);
    row->dump_label = NULL;
    if (!(SP_AXIS_BIT(pivot->axis) & SP_INNER_AXES)) {
        g_free(row->name);
        row->name = sp_row_label(members->pdata[0], pivot->to->axes);
    }
    take_status(row, members);

    g_autofree const SpRow **owners = g_new0(const SpRow *, pivot->values.count);
    g_autoptr(GArray) cells = sp_new_cells();
    for (guint i = 0; i < members->len; i++) {
        const SpRow *member = members->pdata[i];
        if (!has_column(pivot, member))
            continue;
        uint32_t place =
            sp_strings_find(&pivot->values, sp_span_of(sp_row_axis(member, pivot->axis)));
        if (owners[place])
            return sp_fail(error,
                           "--pivot: both '%s' and '%s' belong in one cell; tell them apart with "
                           "another axis, or collapse them with --group-by",
                           owners[place]->name, member->name);
        owners[place] = member;
        for (guint column = 0; column < sp_results_width(pivot->from); column++)
            sp_new_cells_add(cells, column * pivot->values.count + place,
                             sp_row_value(member, column), sp_row_sd(member, column));
    }
    sp_row_take_cells(row, cells);
    return true;
}

SpResults *sp_pivot(SpResults *results, guint axis, GError **error)
{
    if (!sp_results_check_axis(results, axis, error))
        return NULL;
    g_autoptr(SpMeasures) measures = sp_measures_new();
    g_autoptr(SpResults) spread = sp_results_derive(results, measures);
    Pivot pivot = {results, spread, axis, {0}};
    list_values(&pivot);
    spread_columns(&pivot, measures);

    SpAxes axes = row_axes(results, axis);
    spread->axes = axes | SP_AXIS_BIT(SP_AXIS_JOB);
    g_autoptr(GPtrArray) families = sp_partition(results->rows, axes & ~SP_INNER_AXES);
    bool done = true;
    for (guint i = 0; done && i < families->len; i++) {
        g_autoptr(GPtrArray) parts = sp_partition(families->pdata[i], axes & SP_INNER_AXES);
        for (guint j = 0; done && j < parts->len; j++)
            done = add_row(&pivot, parts->pdata[j], error);
    }
    sp_strings_clear(&pivot.values);
    return done ? g_steal_pointer(&spread) : NULL;
}
