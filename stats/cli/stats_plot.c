#include "stats/cli/stats_plot.h"

#include "stats/view/chart/grid_chart.h"

#define AT(field) offsetof(SpPlotFlags, field)

const SpFlag sp_plot_flags[] = {
    {"plot", 0, SP_FLAG_TEXT, AT(path), "FILE", "Draw a chart, as .svg, .pdf or .png"},
    {"x", 0, SP_FLAG_TEXT, AT(choice.x), "AXIS,...",
     "What runs along the bottom; also job, dump or stat"},
    {"series", 0, SP_FLAG_TEXT, AT(choice.series), "AXIS,...",
     "What the colours stand for (default: what --x leaves)"},
    {"kind", 0, SP_FLAG_TEXT, AT(choice.kind), "bar|stacked|line",
     "The kind of chart (default: line over dumps, else bar)"},
    {"overall", 0, SP_FLAG_TEXT, AT(choice.overall), "geomean|mean|hmean|none",
     "A last group that averages the bars (default: geomean after --normalize)"},
    {0},
};

static const char *first_given(const SpPlotChoice *choice)
{
    if (choice->x)
        return "--x";
    if (choice->series)
        return "--series";
    if (choice->kind)
        return "--kind";
    return choice->overall ? "--overall" : NULL;
}

bool sp_check_plot_flags(const SpPlotFlags *flags, GError **error)
{
    if (!flags->path && first_given(&flags->choice))
        return sp_fail(error, "%s is for a chart; add --plot FILE", first_given(&flags->choice));
    return sp_check_chart_flags(&flags->look, flags->path, "--plot FILE", error);
}

static GStrv split_names(const char *names)
{
    return g_strsplit(names ? names : "", ",", -1);
}

void sp_plot_keep_axes(const SpPlotFlags *flags, SpShaping *shaping, const SpJobSet *jobs)
{
    const char *lists[] = {flags->choice.x, flags->choice.series};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_auto(GStrv) names = split_names(lists[i]);
        for (char **name = names; *name; name++)
            sp_shaping_keep(shaping, jobs, *name);
    }
}

bool sp_plot_grid(const SpResults *results, const SpPlotFlags *flags, const char *pivot,
                  GError **error)
{
    SpPlotChoice choice = flags->choice;
    g_auto(GStrv) x = split_names(choice.x);
    if (pivot && !choice.series && !g_strv_contains((const char *const *)x, pivot))
        choice.series = pivot;
    g_auto(SpNotes) notes = {0};
    g_autoptr(SpPlotPlan) plan = sp_plot_plan_new(results, &choice, &notes, error);
    if (!plan)
        return false;
    if (plan->has_panels && flags->look.ylabel)
        return sp_fail(error, "each stat has a panel here, so one --ylabel can't fit them all; "
                              "name each with -s LABEL=STAT");
    g_autoptr(SpChart) chart = sp_grid_chart(plan, error);
    sp_notes_print(&notes, NULL);
    return chart && sp_save_chart(chart, &flags->look, flags->path, error);
}
