/* What a chart needs before it can be laid out: its range of values, and its legends. */
#pragma once

#include "stats/view/chart/drawing.h"
#include "stats/view/chart/legend.h"

/* Turns the drawing to one panel of its chart. */
void sp_turn_to_panel(SpDrawing *drawing, size_t panel);

/* The series, the last first if `reversed`, as beside a stack. */
SpLegend sp_series_legend(const SpDrawing *drawing, bool reversed);

/* The special marks that the chart has. */
SpLegend sp_marks_legend(const SpDrawing *drawing);
