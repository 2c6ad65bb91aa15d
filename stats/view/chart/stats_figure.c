#include "stats/view/chart/stats_figure.h"

#include "stats/measure/arrange.h"
#include "stats/study/tables.h"
#include "stats/view/chart/grid_chart.h"
#include "stats/view/chart/scatter_chart.h"
#include "stats/view/chart/spread_chart.h"

static bool is_kind(const SpFigure *figure, const char *kind)
{
    return g_strcmp0(figure->choice.kind, kind) == 0;
}

static bool shows_spread(const SpFigure *figure)
{
    return is_kind(figure, "histogram") || is_kind(figure, "cdf");
}

static bool lists(const char *names, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(names ? names : "", ",", -1);
    return g_strv_contains((const char *const *)parts, name);
}

static bool check_choice(const SpFigure *figure, GError **error)
{
    const SpPlotChoice *choice = &figure->choice;
    if (figure->flags->percent && !is_kind(figure, "stacked") && !is_kind(figure, "histogram"))
        return sp_fail(error, "--percent is for --kind stacked or histogram");
    if (shows_spread(figure) && choice->x)
        return sp_fail(error, "the stat itself runs along the bottom of a %s; leave out --x",
                       choice->kind);
    if (choice->overall && (shows_spread(figure) || is_kind(figure, "scatter")))
        return sp_fail(error, "--overall is for bars; add --kind bar");
    return true;
}

/* An axis of repeats that --x or --series names is not averaged. */
static void keep_axes(const SpPlotChoice *choice, SpStudy *study)
{
    for (guint axis = 0; axis < study->jobs->axes->len; axis++) {
        const char *name = sp_job_set_axis(study->jobs, axis)->name;
        if (lists(choice->x, name) || lists(choice->series, name))
            sp_shaping_keep(&study->sides[SP_NEW].shaping, study->jobs, name);
    }
}

/* Sets `*item` only if no column was asked for by that name. Costs have to be named with -s. */
static bool also_read(SpStudy *study, const char *name, guint *item, GError **error)
{
    guint before = sp_stats_request_item_count(study->stats);
    guint added;
    if (!study->reads_stats || sp_family_of(name) != SP_FAMILY_STAT)
        return true;
    for (guint i = 0; i < before; i++) {
        if (g_pattern_match_simple(sp_stats_request_item_name(study->stats, i), name))
            return true;
    }
    if (!sp_stats_request_add(study->stats, name, NULL, &added, error))
        return false;
    *item = added >= before ? added : *item;
    return true;
}

static const char *sort_name(const SpFigure *figure)
{
    const char *text = figure->flags->sort_by;
    return text + (*text == '-');
}

bool sp_figure_open(SpFigure *figure, const SpFigureFlags *flags, SpStudy *study, GError **error)
{
    *figure = (SpFigure){flags->choice, flags, study, SP_NO_ITEM};
    SpPlotChoice *choice = &figure->choice;
    const char *pivot = study->flags.shape.pivot;
    if (flags->percent && !choice->kind)
        choice->kind = "stacked";
    if (pivot && !choice->series && !lists(choice->x, pivot))
        choice->series = pivot;
    choice->is_sorted = flags->sort_by != NULL;
    keep_axes(choice, study);

    guint unused = SP_NO_ITEM;
    bool x_is_stat = is_kind(figure, "scatter") && choice->x &&
                     !sp_find_axis(study->jobs, choice->x, &unused, NULL);
    return check_choice(figure, error) &&
           (!x_is_stat || also_read(study, choice->x, &unused, error)) &&
           (!flags->sort_by || also_read(study, sort_name(figure), &figure->sort_item, error));
}

static bool is_only_for_sorting(const SpFigure *figure, const SpMeasure *measure)
{
    return figure->sort_item != SP_NO_ITEM && measure->item == figure->sort_item;
}

static bool sort(const SpFigure *figure, SpResults **results, GError **error)
{
    const char *text = figure->flags->sort_by;
    guint column;
    if (!text)
        return true;
    if (!sp_find_column(*results, "--sort-by", sort_name(figure), &column, error))
        return false;
    const SpBaselineRule *rule = &figure->study->sides[SP_NEW].shaping.normalize;
    sp_results_advance(results, sp_sort_rows(*results, column, *text == '-', rule));
    return true;
}

static void drop_sort_column(const SpFigure *figure, SpResults **results)
{
    g_autoptr(GArray) shown = g_array_new(false, false, sizeof(guint));
    for (guint column = 0; column < sp_results_width(*results); column++) {
        if (!is_only_for_sorting(figure, sp_results_measure(*results, column)))
            g_array_append_val(shown, column);
    }
    if (shown->len < sp_results_width(*results))
        sp_results_advance(results, sp_results_select(*results, shown));
}

/* Every part is divided by the baseline's total, and only then are the rows grouped. */
static SpResults *stacks_over_baseline(const SpFigure *figure, SpNotes *notes, GError **error)
{
    SpShaping shaping = figure->study->sides[SP_NEW].shaping;
    if (shaping.summary && !g_str_equal(shaping.summary, "mean")) {
        sp_fail(error, "only the means of parts add up; use --summary mean");
        return NULL;
    }
    shaping.summary = "mean";
    shaping.with_shares = false;
    g_autoptr(SpResults) results = sp_study_table(figure->study, SP_AVERAGED, notes, error);
    bool sorts_first = figure->sort_item != SP_NO_ITEM;
    if (!results || (sorts_first && !sort(figure, &results, error)))
        return NULL;
    drop_sort_column(figure, &results);
    g_autoptr(GArray) parts = sp_parts_of_stack(results, notes);
    if (!sp_results_advance(&results, sp_normalize_stacks(results, parts, &shaping.normalize,
                                                          figure->flags->percent, notes, error)))
        return NULL;
    sp_results_advance(&results, sp_shape_groups(results, &shaping, notes));
    return sorts_first || sort(figure, &results, error) ? g_steal_pointer(&results) : NULL;
}

static SpResults *stacks_as_shares(const SpFigure *figure, SpResults *results, SpNotes *notes,
                                   GError **error)
{
    g_auto(SpNotes) said_below = {0};
    g_autoptr(SpPlotPlan) plan = sp_plot_plan_new(results, &figure->choice, &said_below, error);
    if (!plan)
        return NULL;
    if (plan->series->len == 0 || sp_plot_lists(plan->x, SP_AXIS_STAT)) {
        sp_fail(error, "--percent needs stacks of several parts; name several stats, or an axis "
                       "with --series");
        return NULL;
    }
    SpAxes axes = 0;
    for (guint i = 0; i < plan->x->len; i++)
        axes |= SP_AXIS_BIT(sp_plot_nth(plan->x, i));
    g_autoptr(GArray) parts = sp_parts_of_stack(results, notes);
    return sp_shares_of_stacks(results, parts, axes, notes);
}

SpResults *sp_figure_results(const SpFigure *figure, SpNotes *notes, GError **error)
{
    bool is_stack = is_kind(figure, "stacked");
    if (is_stack && figure->study->flags.shape.normalize)
        return stacks_over_baseline(figure, notes, error);
    g_autoptr(SpResults) results = sp_study_table(figure->study, SP_SHAPED, notes, error);
    bool takes_shares = is_stack && figure->flags->percent;
    bool sorts_first = figure->sort_item != SP_NO_ITEM || !takes_shares;
    if (!results || (sorts_first && !sort(figure, &results, error)))
        return NULL;
    drop_sort_column(figure, &results);
    if (takes_shares &&
        !sp_results_advance(&results, stacks_as_shares(figure, results, notes, error)))
        return NULL;
    return sorts_first || sort(figure, &results, error) ? g_steal_pointer(&results) : NULL;
}

SpChart *sp_figure_chart(const SpFigure *figure, const SpResults *results, SpNotes *notes,
                         GError **error)
{
    if (sp_results_width(results) == 0) {
        sp_fail(error, "there is no stat to draw; name one with -s");
        return NULL;
    }
    if (is_kind(figure, "scatter"))
        return sp_scatter_chart(results, &figure->choice, error);
    if (shows_spread(figure))
        return sp_spread_chart(results, &figure->choice, figure->flags->percent, error);
    g_autoptr(SpPlotPlan) plan = sp_plot_plan_new(results, &figure->choice, notes, error);
    return plan ? sp_grid_chart(plan, error) : NULL;
}
