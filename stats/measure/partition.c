#include "stats/measure/partition.h"

char *sp_row_key(const SpRow *row, SpAxes axes)
{
    GString *key = g_string_new(NULL);
    for (guint axis = 0; axis < SP_AXES; axis++) {
        if (!(axes & SP_AXIS_BIT(axis)) || (axis >= row->job->n_values && axis < SP_MAX_AXES))
            continue;
        g_autofree char *rest =
            axis == SP_AXIS_UNNAMED ? sp_job_name_without(row->job, (uint64_t)~axes) : NULL;
        const char *value = rest ? rest : sp_row_axis(row, axis);
        g_string_append_printf(key, "%zu:%s", strlen(value), value);
    }
    return g_string_free(key, false);
}

static void free_array(void *array)
{
    g_ptr_array_unref(array);
}

GPtrArray *sp_partition(const GPtrArray *rows, SpAxes axes)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(free_array);
    g_auto(SpStrings) keys = {0};
    for (guint i = 0; i < rows->len; i++) {
        g_autofree char *key = sp_row_key(rows->pdata[i], axes);
        guint part = sp_strings_add(&keys, sp_span_of(key));
        if (part == parts->len)
            g_ptr_array_add(parts, g_ptr_array_new());
        g_ptr_array_add(parts->pdata[part], rows->pdata[i]);
    }
    return parts;
}

guint sp_count_parts(const GPtrArray *rows, SpAxes axes)
{
    g_autoptr(GPtrArray) parts = sp_partition(rows, axes);
    return parts->len;
}

SpColumnWalk sp_column_walk(const SpResults *results, const SpRow *const *rows, guint n_rows,
                            SpSource source)
{
    return (SpColumnWalk){
        .values = g_new(SpValue, n_rows),
        .measures = results->measures,
        .rows = rows,
        .n_rows = n_rows,
        .source = source,
        .next_cells = g_new0(guint, n_rows),
    };
}

static guint next_column(const SpColumnWalk *walk, guint index)
{
    const SpRow *row = walk->rows[index];
    guint cell = walk->next_cells[index];
    return cell < row->n_cells ? row->columns[cell] : G_MAXUINT;
}

bool sp_column_walk_next(SpColumnWalk *walk)
{
    do {
        walk->column = G_MAXUINT;
        for (guint i = 0; i < walk->n_rows; i++)
            walk->column = MIN(walk->column, next_column(walk, i));
        if (walk->column == G_MAXUINT)
            return false;
        walk->measure = sp_measure_at(walk->measures, walk->column);
        for (guint i = 0; i < walk->n_rows; i++) {
            if (next_column(walk, i) == walk->column)
                walk->values[i] = walk->rows[i]->values[walk->next_cells[i]++];
            else
                walk->values[i] =
                    sp_family_omits_zeros(walk->measure->family) ? sp_value_integer(0) : SP_ABSENT;
        }
    } while (sp_family_source(walk->measure->family) != walk->source);
    return true;
}

void sp_column_walk_clear(SpColumnWalk *walk)
{
    g_free(walk->values);
    g_free(walk->next_cells);
}
