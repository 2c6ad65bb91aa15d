#include "stats/measure/pareto.h"

#include <math.h>

#include "stats/measure/arrange.h"
#include "stats/measure/partition.h"

/* Where a goal's values are. */
typedef struct {
    bool is_axis; /* such as a cache's size */
    guint index;
} Source;

typedef struct {
    const SpResults *results;
    const GArray *goals;
    const Source *sources; /* by goal */
} Contest;

static void clear_goal(void *goal)
{
    g_free(((SpGoal *)goal)->measure);
}

GArray *sp_parse_goals(const char *text, GError **error)
{
    g_autoptr(GArray) goals = g_array_new(false, false, sizeof(SpGoal));
    g_array_set_clear_func(goals, clear_goal);
    SpSpan rest = sp_span_of(text);
    do {
        SpSpan goal = sp_span_trim(sp_span_take(&rest, ','));
        SpSpan name = goal;
        SpSpan way = sp_span_trim(sp_span_take(&name, ':'));
        name = sp_span_trim(name);
        if (name.length == 0 || !(sp_span_is(way, "max") || sp_span_is(way, "min"))) {
            sp_fail(error, "--pareto takes goals such as max:ipc,min:area, not '%.*s'",
                    SP_SPAN_EXCERPT(goal));
            return NULL;
        }
        g_array_append_vals(
            goals, &(SpGoal){g_strndup(name.data, name.length), sp_span_is(way, "max")}, 1);
    } while (rest.length);
    return g_steal_pointer(&goals);
}

static SpValue value_of(const SpResults *results, const SpRow *row, Source source)
{
    return source.is_axis ? sp_value_of_amount(sp_row_axis(row, source.index))
                          : sp_results_value(results, row, source.index);
}

static bool has_value(const SpResults *results, const SpRow *row, Source source)
{
    return row->status == SP_RUN_OK && !isnan(sp_value_to_double(value_of(results, row, source)));
}

static bool find_source(const SpResults *results, const char *name, Source *source, GError **error)
{
    source->is_axis = sp_job_set_find_axis(results->jobs, name, &source->index, NULL);
    if (source->is_axis && !sp_results_has_axis(results, source->index))
        return sp_fail(error, "--pareto: the groups collapse the axis '%s'; name it in --group-by",
                       name);
    if (!source->is_axis && !sp_find_column(results, "--pareto", name, &source->index, error))
        return false;
    for (guint i = 0; i < results->rows->len; i++) {
        if (has_value(results, sp_results_row(results, i), *source))
            return true;
    }
    return sp_fail(error, "--pareto: no row has a value for '%s'", name);
}

/* Above 0 if `a` is the better. */
static int compare_on(const Contest *contest, guint goal, const SpRow *a, const SpRow *b)
{
    int order = sp_value_compare(value_of(contest->results, a, contest->sources[goal]),
                                 value_of(contest->results, b, contest->sources[goal]));
    return g_array_index(contest->goals, SpGoal, goal).wants_most ? order : -order;
}

static int best_first(const void *a, const void *b, void *data)
{
    const Contest *contest = data;
    int order = 0;
    for (guint goal = 0; order == 0 && goal < contest->goals->len; goal++)
        order = compare_on(contest, goal, *(SpRow *const *)b, *(SpRow *const *)a);
    return order;
}

static bool beats(const Contest *contest, const SpRow *a, const SpRow *b)
{
    bool is_better = false;
    for (guint goal = 0; goal < contest->goals->len; goal++) {
        int order = compare_on(contest, goal, a, b);
        if (order < 0)
            return false;
        is_better |= order > 0;
    }
    return is_better;
}

static bool can_compete(const Contest *contest, const SpRow *row)
{
    for (guint goal = 0; goal < contest->goals->len; goal++) {
        if (!has_value(contest->results, row, contest->sources[goal]))
            return false;
    }
    return true;
}

/* Once they are sorted, a row can only be beaten by an earlier one that is on the front. With two
 * goals, the last of those is the best on the second. */
static void mark_front(const Contest *contest, GPtrArray *rows)
{
    for (guint i = rows->len; i--;) {
        if (!can_compete(contest, rows->pdata[i]))
            g_ptr_array_remove_index_fast(rows, i);
    }
    g_ptr_array_sort_with_data(rows, best_first, (void *)contest);
    g_autoptr(GPtrArray) front = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        SpRow *row = rows->pdata[i];
        guint first_rival = contest->goals->len <= 2 && front->len ? front->len - 1 : 0;
        row->is_on_front = true;
        for (guint j = front->len; row->is_on_front && j > first_rival; j--)
            row->is_on_front = !beats(contest, front->pdata[j - 1], row);
        if (row->is_on_front)
            g_ptr_array_add(front, row);
    }
}

SpResults *sp_mark_pareto_front(SpResults *results, const GArray *goals, GError **error)
{
    g_autofree Source *sources = g_new(Source, goals->len);
    for (guint i = 0; i < goals->len; i++) {
        if (!find_source(results, g_array_index(goals, SpGoal, i).measure, &sources[i], error))
            return NULL;
    }
    SpResults *marked = sp_results_copy(results);
    marked->has_front = true;
    g_autoptr(GPtrArray) parts = sp_partition(marked->rows, marked->axes & SP_INNER_AXES);
    for (guint i = 0; i < parts->len; i++)
        mark_front(&(Contest){marked, goals, sources}, parts->pdata[i]);
    return marked;
}
