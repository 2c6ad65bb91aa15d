/* The numbers of `stats` as a figure wants them, and that figure. The table and the chart always
 * show the same values. */
#pragma once

#include "stats/study/study.h"
#include "stats/view/chart/plot_plan.h"

/* As typed. */
typedef struct {
    SpPlotChoice choice;
    const char *sort_by;
    bool percent;
} SpFigureFlags;

typedef struct {
    SpPlotChoice choice;
    const SpFigureFlags *flags;
    const SpStudy *study;
    guint sort_item; /* of the request, if it is read only to sort by; else SP_NO_ITEM */
} SpFigure;

/* Before the study is read: asks for the stats that the flags name, and keeps their axes. */
bool sp_figure_open(SpFigure *figure, const SpFigureFlags *flags, SpStudy *study, GError **error);

/* After it was read: the table, shaped, scaled and sorted. */
SpResults *sp_figure_results(const SpFigure *figure, SpNotes *notes, GError **error);

SpChart *sp_figure_chart(const SpFigure *figure, const SpResults *results, SpNotes *notes,
                         GError **error);
