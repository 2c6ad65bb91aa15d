#include "stats/measure/results.h"

static const char *const extra_axes[SP_AXES] = {
    [SP_AXIS_JOB] = "job",
    [SP_AXIS_DUMP] = "dump",
    [SP_AXIS_CPU] = "cpu",
    [SP_AXIS_TICK] = "tick",
};

static void free_row(void *row)
{
    sp_row_free(row);
}

static void free_record(void *record)
{
    sp_run_record_free(record);
}

/* Takes all but the rows from `model`. */
static SpResults *new_like(const SpResults *model, SpMeasures *measures)
{
    SpResults *results = g_rc_box_new(SpResults);
    *results = *model;
    results->measures = sp_measures_ref(measures);
    results->rows = g_ptr_array_new_with_free_func(free_row);
    results->records = g_ptr_array_new_with_free_func(free_record);
    results->operands = g_ptr_array_new_with_free_func(g_free);
    return results;
}

SpResults *sp_results_new(const SpJobSet *jobs, SpMeasures *measures)
{
    SpAxes axes = (SP_AXIS_BIT(jobs->axes->len) - 1) | SP_AXIS_BIT(SP_AXIS_JOB);
    return new_like(&(SpResults){.jobs = jobs, .axes = axes}, measures);
}

SpResults *sp_results_derive(SpResults *parent, SpMeasures *measures)
{
    SpResults *results = new_like(parent, measures ? measures : parent->measures);
    results->parent = sp_results_ref(parent);
    return results;
}

SpResults *sp_results_ref(SpResults *results)
{
    return g_rc_box_acquire(results);
}

static void clear_results(void *data)
{
    SpResults *results = data;
    g_ptr_array_unref(results->rows);
    g_ptr_array_unref(results->records);
    g_ptr_array_unref(results->operands);
    sp_measures_unref(results->measures);
    sp_results_unref(results->parent);
}

void sp_results_unref(SpResults *results)
{
    if (results)
        g_rc_box_release_full(results, clear_results);
}

bool sp_results_advance(SpResults **results, SpResults *next)
{
    sp_results_unref(*results);
    *results = next;
    return next != NULL;
}

SpRow *sp_results_add_run(SpResults *results, const SpJob *job)
{
    SpRow blank = {
        .name = job->name,
        .job = job,
        .faults[SP_FROM_STATS] = {"has no statistics", job, SP_RUN_MISSING, .is_unread = true},
        .faults[SP_FROM_PROFILES] = {"has no profile", job, SP_RUN_MISSING, .is_unread = true},
        .status = SP_RUN_MISSING,
        .record = g_new0(SpRunRecord, 1),
    };
    g_ptr_array_add(results->records, blank.record);
    return sp_results_add_like(results, &blank);
}

SpRow *sp_results_add_like(SpResults *results, const SpRow *model)
{
    SpRow *row = g_memdup2(model, sizeof *model);
    row->name = g_strdup(model->name);
    row->members = model->members ? g_ptr_array_ref(model->members) : NULL;
    row->n_cells = 0;
    row->columns = NULL;
    row->values = row->sds = NULL;
    g_ptr_array_add(results->rows, row);
    return row;
}

void sp_results_settle(const SpResults *results, SpRow *row)
{
    SpRunStatus worst = SP_RUN_OK;
    bool has_values = false;
    bool has_doubts = false;
    for (SpSource source = 0; source < SP_SOURCES; source++) {
        if (!results->needs[source])
            continue;
        worst = MAX(worst, row->faults[source].status);
        has_values |= sp_row_is_sound(row, source);
        has_doubts |= row->doubts[source].text != NULL;
    }
    row->status = has_values ? SP_RUN_OK : worst;
    row->is_partial = has_values && (has_doubts || worst != SP_RUN_OK);
    row->n = has_values ? MAX(row->n, 1) : 0;
}

SpValue sp_results_value(const SpResults *results, const SpRow *row, guint column)
{
    SpValue value = sp_row_value(row, column);
    bool is_zero = sp_value_is_absent(value) && sp_row_is_sound(row, SP_FROM_PROFILES) &&
                   sp_family_omits_zeros(sp_results_measure(results, column)->family);
    return is_zero ? sp_value_integer(0) : value;
}

void sp_results_forget_steps(SpResults *results)
{
    if (!results || results->is_grouped)
        return;
    /* Rows also borrow texts from the measures of earlier tables. */
    while (results->parent && results->parent->parent &&
           results->parent->measures == results->parent->parent->measures)
        sp_results_advance(&results->parent, sp_results_ref(results->parent->parent));
}

SpResults *sp_results_copy(SpResults *results)
{
    SpResults *copy = sp_results_derive(results, NULL);
    g_autoptr(GArray) cells = sp_new_cells();
    for (guint i = 0; i < results->rows->len; i++) {
        sp_row_list_cells(sp_results_row(results, i), cells);
        sp_row_take_cells(sp_results_add_like(copy, sp_results_row(results, i)), cells);
    }
    return copy;
}

SpResults *sp_results_select(SpResults *results, const GArray *columns)
{
    g_autoptr(SpMeasures) measures = sp_measures_new();
    g_autoptr(GArray) distinct = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < columns->len; i++) {
        guint column = g_array_index(columns, guint, i);
        SpMeasure measure = *sp_results_measure(results, column);
        measure.unit = results->baseline && !measure.is_share ? SP_RATIO_UNIT : measure.unit;
        if (sp_measures_add(measures, measure) == distinct->len)
            g_array_append_val(distinct, column);
    }
    SpResults *selected = sp_results_derive(results, measures);
    g_autoptr(GArray) cells = sp_new_cells();
    for (guint i = 0; i < results->rows->len; i++) {
        const SpRow *row = sp_results_row(results, i);
        for (guint place = 0; place < distinct->len; place++) {
            guint column = g_array_index(distinct, guint, place);
            sp_new_cells_add(cells, place, sp_results_value(results, row, column),
                             sp_row_sd(row, column));
        }
        sp_row_take_cells(sp_results_add_like(selected, row), cells);
    }
    return selected;
}

SpAxes sp_results_name_axes(const SpResults *results)
{
    SpAxes axes = 0;
    for (guint axis = 0; axis < results->jobs->axes->len; axis++)
        axes |= sp_job_set_axis(results->jobs, axis)->config_key ? 0 : SP_AXIS_BIT(axis);
    return axes & results->axes;
}

bool sp_find_axis(const SpJobSet *jobs, const char *name, guint *axis, GError **error)
{
    if (sp_job_set_find_axis(jobs, name, axis, NULL))
        return true;
    for (*axis = SP_AXIS_JOB; *axis < SP_AXES; (*axis)++) {
        if (g_strcmp0(name, extra_axes[*axis]) == 0)
            return true;
    }
    return sp_job_set_find_axis(jobs, name, axis, error);
}

const char *sp_axis_name(const SpJobSet *jobs, guint axis)
{
    return axis < SP_MAX_AXES ? sp_job_set_axis(jobs, axis)->name : extra_axes[axis];
}

bool sp_results_check_axis(const SpResults *results, guint axis, GError **error)
{
    static const char *const needs[SP_AXES] = {
        [SP_AXIS_DUMP] = "--dump all",
        [SP_AXIS_CPU] = "profile -b",
        [SP_AXIS_TICK] = "profile -b --interval",
    };
    const char *name = sp_axis_name(results->jobs, axis);
    if (sp_results_has_axis(results, axis))
        return true;
    if (needs[axis])
        return sp_fail(error, "the axis '%s' needs %s", name, needs[axis]);
    return sp_fail(error, "the axis '%s' was collapsed; name it in --group-by to keep it", name);
}

bool sp_results_find_axis(const SpResults *results, const char *name, guint *axis, GError **error)
{
    return sp_find_axis(results->jobs, name, axis, error) &&
           sp_results_check_axis(results, *axis, error);
}
