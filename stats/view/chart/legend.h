/* Legends: a grid of swatches with their names. */
#pragma once

#include "stats/view/chart/canvas.h"

typedef enum {
    SP_SWATCH_NONE, /* a heading */
    SP_SWATCH_BAR,
    SP_SWATCH_LINE, /* with its mark */
    SP_SWATCH_LINE_ALONE,
    SP_SWATCH_MARK,
} SpSwatch;

typedef struct {
    const char *text;
    SpSwatch swatch;
    SpMarkKind mark;
    size_t series;
} SpLegendEntry;

typedef struct {
    GArray *entries; /* of SpLegendEntry */
    double size;     /* of its text */

    /* Set by sp_legend_arrange(). */
    guint shown;
    guint columns;
    double room; /* for one name */
    double width;
    double height;
} SpLegend;

SpLegend sp_legend_new(double size);
void sp_legend_clear(SpLegend *legend);

/* Borrows the entry's text. */
void sp_legend_add(SpLegend *legend, SpLegendEntry entry);

/* Takes as few rows as it can in at most `most_columns`. Entries that don't fit are left out. */
void sp_legend_arrange(SpLegend *legend, double width, double height, guint most_columns);

void sp_legend_draw(const SpLegend *legend, SpCanvas *canvas, double left, double top);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpLegend, sp_legend_clear)
