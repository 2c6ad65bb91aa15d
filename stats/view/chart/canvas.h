/* The SVG elements that charts are made of. Ink is currentColor; lengths are pixels. */
#pragma once

#include "stats/view/chart/chart.h"

#define SP_TITLE_SIZE 14.0
#define SP_AXIS_TITLE_SIZE 12.0
#define SP_LABEL_SIZE 11.0
#define SP_NOTE_SIZE 10.0
#define SP_VALUE_SIZE 9.0
#define SP_SMALLEST_SIZE 8.0
#define SP_LEADING 1.25 /* the height of a line of text, over its size */
#define SP_GAP 6.0      /* between things that belong together */
#define SP_MARK_RADIUS 3.2

typedef struct {
    GString *svg;
    const char *id; /* the start of every id */
    const SpChartColours *colours;
    bool is_seamless; /* bars touch, and are to read as one area */
    unsigned n_clips;
    unsigned hatches; /* a bit for each that has been defined */
    GString *hover;   /* the next mark's hover text, which drawing it empties */
} SpCanvas;

typedef struct {
    double left;
    double top;
    double right;
    double bottom;
} SpBox;

typedef enum {
    SP_ANCHOR_START,
    SP_ANCHOR_MIDDLE,
    SP_ANCHOR_END,
} SpAnchor;

typedef struct {
    const char *role; /* its class */
    double x;
    double y; /* of the middle of its height */
    double size;
    SpAnchor anchor;
    int angle; /* degrees anticlockwise, around (x, y) */
} SpTextPlace;

typedef enum {
    SP_RULE_GRID,
    SP_RULE_AXIS,
    SP_RULE_REFERENCE,
    SP_RULE_DIVIDER,
    SP_RULE_FRONT,
} SpRuleStyle;

typedef enum {
    SP_MARK_POINT,     /* in its series' shape and colour */
    SP_MARK_NOISE,     /* the same, hollow */
    SP_MARK_HIDDEN,    /* only there to be hovered over */
    SP_MARK_MISSING,   /* a cross */
    SP_MARK_OFF_SCALE, /* a hollow wedge: zero or less, on a log axis */
    SP_MARK_ZERO,      /* a ring, where a bar has no length */
    SP_MARK_ABOVE,     /* an arrowhead in its series' colour: beyond the end of the axis */
    SP_MARK_BELOW,
    SP_MARK_LEFT,
    SP_MARK_RIGHT,
} SpMarkKind;

typedef struct {
    SpMarkKind kind;
    size_t series;
    double x;
    double y;
    double radius;
} SpMark;

/* An upright or level error bar between the corners of `ends`. */
typedef struct {
    SpBox ends;
    double cap; /* to each side */
    bool faint;
    SpColour colour; /* 0 for ink */
} SpWhisker;

static inline double sp_box_width(SpBox box)
{
    return box.right - box.left;
}

static inline double sp_box_height(SpBox box)
{
    return box.bottom - box.top;
}

/* The colours of a series: of its bars, and of its lines and dots. */
SpColour sp_fill_of(const SpCanvas *canvas, size_t series);
SpColour sp_stroke_of(const SpCanvas *canvas, size_t series);

void sp_draw_text(SpCanvas *canvas, SpTextPlace place, const char *text);

/* In black or white, whichever reads better on `fill`. */
void sp_draw_text_on(SpCanvas *canvas, SpTextPlace place, const char *text, SpColour fill);

/* Makes room for a centred text on a bar of this series, if that is hatched. */
void sp_clear_hatching(SpCanvas *canvas, size_t series, SpTextPlace place, double width);

/* Lines of text, from `place.y` as their top edge. */
void sp_draw_lines_of_text(SpCanvas *canvas, SpTextPlace place, const GPtrArray *lines);

/* A straight line from one corner of `ends` to the other. */
void sp_draw_rule(SpCanvas *canvas, SpRuleStyle style, SpBox ends);

/* A box in the series' fill. Its corners may come in any order. */
void sp_draw_bar(SpCanvas *canvas, const char *role, size_t series, SpBox box);

/* A box of one colour. */
void sp_draw_cell(SpCanvas *canvas, const char *role, SpColour fill, SpBox box);

/* Two slanted strokes across a bar from one corner of `ends` to the other, where it is cut short.
 */
void sp_draw_break(SpCanvas *canvas, SpBox ends);

/* What is drawn between these two shows only inside `box`. */
void sp_begin_clip(SpCanvas *canvas, SpBox box);
void sp_end_clip(SpCanvas *canvas);

/* A faint background. */
void sp_draw_shade(SpCanvas *canvas, SpBox box);

void sp_draw_whisker(SpCanvas *canvas, SpWhisker whisker);

/* Draws the part of an upright error bar that lies on a dark `bar` again, in white. */
void sp_lighten_whisker(SpCanvas *canvas, SpWhisker whisker, size_t series, SpBox bar);

void sp_draw_mark(SpCanvas *canvas, SpMark mark);

/* Adds a point to the path data in `path`, joined to the last one or not. */
void sp_path_add(GString *path, bool joined, double x, double y);

/* A path in the series' colour and dashes. */
void sp_draw_curve(SpCanvas *canvas, const char *role, size_t series, const GString *path,
                   bool dense);
