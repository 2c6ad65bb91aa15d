#include "stats/view/chart/plot_words.h"

#include "stats/view/chart/job_labels.h"
#include "stats/view/chart/stat_titles.h"

/* More stats than this are named only in the legend. */
#define MOST_NAMES_IN_TITLE 3

static void add_value_axis(SpStatWords *words, const SpPlotPlan *plan, const char *title,
                           const SpMeasure *column)
{
    const char *baseline = plan->results->baseline;
    bool is_percent = column->is_share || g_str_equal(column->unit, "%");
    if (!baseline) {
        g_ptr_array_add(words->titles, g_strdup(title));
        g_ptr_array_add(words->units, is_percent ? g_strdup("%")
                                                 : sp_stat_unit_title(column->name, column->unit));
        return;
    }
    g_auto(GStrv) sides = g_strsplit(baseline, "=", 2);
    g_autofree char *what =
        g_str_equal(sides[0], "job") ? g_strdup(sides[1]) : g_strjoinv(" = ", sides);
    g_ptr_array_add(words->titles,
                    g_strconcat(title, *title ? " relative to " : "Relative to ", what, NULL));
    g_ptr_array_add(words->units, g_strdup(is_percent ? "%" : ""));
}

/* The words that several names all end with, such as "miss rate"; NULL if there are none. */
static const char *shared_ending(const GPtrArray *names)
{
    const char *ending = names->len > 1 ? strchr(names->pdata[0], ' ') : NULL;
    for (guint i = 1; i < names->len; i++) {
        while (ending && !g_str_has_suffix(names->pdata[i], ending))
            ending = strchr(ending + 1, ' ');
    }
    return ending ? ending + 1 : NULL;
}

/* Takes "CPI: " off names that all start with it, and returns whether they did. */
static bool take_cpi_prefix(GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++) {
        if (!g_str_has_prefix(names->pdata[i], SP_CPI_PART))
            return false;
    }
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        memmove(name, name + strlen(SP_CPI_PART), strlen(name) - strlen(SP_CPI_PART) + 1);
    }
    return true;
}

static char *shared_title(GPtrArray *names)
{
    if (names->len > 1 && take_cpi_prefix(names))
        return g_strdup("CPI");
    g_autofree char *stem = names->len > 1 ? sp_take_shared_stem(names) : NULL;
    if (g_strcmp0(stem, "category") == 0 || g_strcmp0(stem, "symbol") == 0)
        return g_strdup("Cost");
    if (stem && *stem)
        return g_steal_pointer(&stem);
    const char *ending = shared_ending(names);
    if (ending)
        return g_strdup(ending);
    GString *title = g_string_new(NULL);
    for (guint i = 0; names->len <= MOST_NAMES_IN_TITLE && i < names->len; i++)
        g_string_append_printf(title, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    return g_string_free(title, false);
}

SpStatWords sp_plot_stat_words(const SpPlotPlan *plan)
{
    SpStatWords words = {
        .names = g_ptr_array_new_with_free_func(g_free),
        .titles = g_ptr_array_new_with_free_func(g_free),
        .units = g_ptr_array_new_with_free_func(g_free),
    };
    for (guint i = 0; i < plan->columns->len; i++) {
        const SpMeasure *column = sp_plot_column(plan, i);
        char *name = sp_stat_title(column->name);
        /* Names are what tells the stats apart, even where one has another's title for a label. */
        bool is_taken = g_ptr_array_find_with_equal_func(words.names, name, g_str_equal, NULL);
        g_ptr_array_add(words.names,
                        is_taken ? g_strdup_printf("%s (%u)", name, i + 1) : g_strdup(name));
        if (plan->has_panels)
            add_value_axis(&words, plan, name, column);
        g_free(name);
    }
    if (!plan->has_panels) {
        g_autofree char *title = shared_title(words.names);
        add_value_axis(&words, plan, title, sp_plot_column(plan, 0));
    }
    return words;
}

void sp_stat_words_clear(SpStatWords *words)
{
    g_ptr_array_unref(words->names);
    g_ptr_array_unref(words->titles);
    g_ptr_array_unref(words->units);
}

char *sp_plot_place_title(const SpPlotPlan *plan, const GArray *axes, const char *const *values,
                          guint from, guint to)
{
    GString *text = g_string_new(NULL);
    for (guint i = from; i < to; i++) {
        guint axis = sp_plot_nth(axes, i);
        g_autofree char *value =
            axis < SP_MAX_AXES
                ? sp_axis_value_title(sp_job_set_axis(plan->results->jobs, axis), values[i])
                : g_strdup(values[i]);
        g_string_append_printf(text, "%s%s", i > from ? ", " : "", *value ? value : "?");
    }
    return g_string_free(text, false);
}

static void append_axes(GString *text, const SpPlotPlan *plan, const GArray *axes, guint from,
                        guint to)
{
    const char *separator = text->len ? ", by " : "";
    for (guint i = from; i < to; i++) {
        guint axis = sp_plot_nth(axes, i);
        if (axis == SP_AXIS_JOB || axis == SP_AXIS_STAT)
            continue;
        const char *name = sp_axis_name(plan->results->jobs, axis);
        g_string_append_printf(text, "%s%s", separator, sp_axis_title(plan->results->jobs, name));
        separator = ", ";
    }
}

char *sp_plot_axes_title(const SpPlotPlan *plan, const GArray *axes, guint n_outer)
{
    GString *title = g_string_new(NULL);
    append_axes(title, plan, axes, n_outer, axes->len);
    append_axes(title, plan, axes, 0, n_outer);
    return g_string_free(title, false);
}

static bool shows_spread(const SpPlotPlan *plan)
{
    static const char *const middles[] = {"mean", "geomean", "hmean", "median", NULL};
    const char *summary = plan->results->summary;
    bool has_room = plan->kind == SP_CHART_BARS || plan->kind == SP_CHART_LINES ||
                    plan->kind == SP_CHART_SCATTER;
    return has_room && summary && g_strv_contains(middles, summary);
}

static void describe_groups(GString *note, const SpPlotPlan *plan)
{
    guint fewest = G_MAXUINT;
    guint most = 0;
    bool has_sd = false;
    for (guint i = 0; i < plan->results->rows->len; i++) {
        const SpRow *row = sp_results_row(plan->results, i);
        fewest = row->n ? MIN(fewest, row->n) : fewest;
        most = MAX(most, row->n);
        for (guint column = 0; column < plan->columns->len; column++)
            has_sd |= !sp_value_is_absent(sp_row_sd(row, sp_plot_nth(plan->columns, column)));
    }
    const char *summary = plan->results->summary;
    if (!summary || most < 2)
        return;
    g_string_append_printf(note, "%c%s of n = ", g_ascii_toupper(*summary), summary + 1);
    if (fewest < most)
        g_string_append_printf(note, "%u to ", fewest);
    g_string_append_printf(note, "%u. ", most);
    if (has_sd && shows_spread(plan))
        g_string_append(note, "Error bars: ±1 s.d. ");
}

char *sp_plot_small_print(const SpPlotPlan *plan, guint n_averaged, guint n_categories)
{
    GString *note = g_string_new(NULL);
    describe_groups(note, plan);
    if (n_averaged < n_categories)
        g_string_append_printf(note, "The %s is of the %u of %u groups that lack no bar.",
                               plan->overall, n_averaged, n_categories);
    return g_strchomp(g_string_free(note, false));
}

char *sp_title_with_unit(const char *title, const char *unit)
{
    return *unit ? g_strdup_printf("%s (%s)", title, unit) : g_strdup(title);
}

char *sp_plot_stat_axis_title(const SpResults *results, guint column)
{
    g_autoptr(SpPlotPlan) plan = sp_plot_plan_blank(results, SP_CHART_BARS);
    g_array_append_val(plan->columns, column);
    g_auto(SpStatWords) words = sp_plot_stat_words(plan);
    return sp_title_with_unit(words.titles->pdata[0], words.units->pdata[0]);
}

char *sp_plot_row_title(const SpRow *row)
{
    const char *dump = sp_row_axis(row, SP_AXIS_DUMP);
    return g_strconcat(row->name, *dump ? ", dump " : "", dump, NULL);
}

void sp_plot_add_series(SpChart *chart, const SpPlotPlan *plan, const SpPlotPlaces *places)
{
    for (guint i = 0; i < places->places->len; i++) {
        g_autofree char *name =
            sp_plot_place_title(plan, plan->series, places->places->pdata[i], 0, plan->series->len);
        sp_chart_add_series(chart, name);
    }
}

void sp_plot_add_aliases(SpChart *chart, const SpPlotPlan *plan, const SpStatWords *words)
{
    const SpJobSet *jobs = plan->results->jobs;
    for (guint i = 0; i < plan->columns->len; i++)
        sp_chart_add_alias(chart, sp_plot_column(plan, i)->name, words->names->pdata[i]);
    for (guint index = 0; index < jobs->axes->len; index++) {
        const SpAxis *axis = sp_job_set_axis(jobs, index);
        sp_chart_add_alias(chart, axis->name, sp_axis_title(jobs, axis->name));
        for (guint i = 0; axis->config_key && i < jobs->jobs->len; i++) {
            const char *value = sp_job_value(sp_job_set_job(jobs, i), index);
            g_autofree char *title = sp_axis_value_title(axis, value);
            sp_chart_add_alias(chart, value, title);
        }
    }
}

void sp_plot_set_point(SpChart *chart, size_t series, size_t category, const SpPlotPlan *plan,
                       const SpRow *row, guint column)
{
    double value = sp_value_to_double(sp_row_value(row, column));
    double sd = sp_value_to_double(sp_row_sd(row, column));
    g_autofree char *note = NULL;
    if (row->status != SP_RUN_OK)
        note = g_strdup(sp_row_status(row));
    else if (plan->results->is_grouped)
        note = g_strdup_printf("n = %u%s", row->n, row->is_partial ? ", partial" : "");
    SpChartPoint point = {
        .value = sp_row_value(row, column),
        .has_interval = shows_spread(plan) && sd > 0,
        .low = value - sd,
        .high = value + sd,
        .on_front = row->is_on_front,
        .note = note,
    };
    sp_chart_set(chart, series, category, point);
}
