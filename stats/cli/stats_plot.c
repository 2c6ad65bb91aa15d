#include "stats/cli/stats_plot.h"

#define AT(field) offsetof(SpPlotFlags, field)

const SpFlag sp_sort_flags[] = {
    {"sort-by", 0, SP_FLAG_TEXT, AT(figure.sort_by), "STAT|-STAT",
     "Order rows and bars by this stat: rising, or with a minus falling"},
    {0},
};

const SpFlag sp_figures_flags[] = {
    {"figures", 0, SP_FLAG_TEXT, AT(figures), "DIR",
     "Draw all of the job file's 'figures' into this directory"},
    {0},
};

const SpFlag sp_plot_flags[] = {
    {"plot", 0, SP_FLAG_TEXT, AT(path), "FILE", "Draw a chart, as .svg, .pdf or .png"},
    {"x", 0, SP_FLAG_TEXT, AT(figure.choice.x), "AXIS,...",
     "What runs along the bottom; also job, dump or stat, and in a scatter plot a stat's name"},
    {"series", 0, SP_FLAG_TEXT, AT(figure.choice.series), "AXIS,...",
     "What the colours, or a heat map's rows, stand for (default: what --x leaves)"},
    {"kind", 0, SP_FLAG_TEXT, AT(figure.choice.kind),
     "bar|stacked|line|scatter|heatmap|histogram|cdf",
     "The kind of chart (default: line over dumps, else bar)"},
    {"percent", 0, SP_FLAG_SWITCH, AT(figure.percent), NULL,
     "Stacks and histograms as shares; after --normalize, of the baseline's total"},
    {"overall", 0, SP_FLAG_TEXT, AT(figure.choice.overall), "geomean|mean|hmean|none",
     "A last group that averages the bars (default: geomean after --normalize)"},
    {0},
};

bool sp_save_figure(const SpFigure *figure, const SpResults *results, const SpPlotFlags *flags,
                    GError **error)
{
    g_auto(SpNotes) notes = {0};
    g_autoptr(SpChart) chart = sp_figure_chart(figure, results, &notes, error);
    if (!chart)
        return false;
    if (sp_chart_has_panels(chart) && flags->look.ylabel)
        return sp_fail(error, "each stat has a panel here, so one --ylabel can't fit them all; "
                              "name each with -s LABEL=STAT");
    sp_notes_print(&notes, NULL);
    return sp_save_chart(chart, &flags->look, flags->path, error);
}
