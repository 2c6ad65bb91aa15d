/* Reads a chart's SVG back as shapes, so that tests can measure it. */
#pragma once

#include "stats/view/chart/chart.h"

typedef struct {
    char *element;
    char *role;  /* its class */
    char *text;  /* "" if it has none */
    char *hover; /* the same */
    char *path;  /* a path's data; else NULL */
    bool in_legend;

    /* A mark's box is its centre. A text's is level, and is turned by `angle` around the pivot. */
    double left;
    double top;
    double right;
    double bottom;
    double angle;
    double pivot_x;
    double pivot_y;
} SpShapeSeen;

typedef struct {
    GString *svg;
    double width;
    double height;
    GPtrArray *shapes;
    SpNotes notes;
} SpPicture;

/* SVG that isn't well formed fails the test. */
SpPicture *sp_test_draw(const SpChart *chart, SpChartStyle style);
void sp_picture_free(SpPicture *picture);

/* Legends aside, the shapes of one class. */
size_t sp_picture_count(const SpPicture *picture, const char *role);
const SpShapeSeen *sp_picture_shape(const SpPicture *picture, const char *role, size_t index);

/* The texts of one class, with "|" between them. The caller frees it. */
char *sp_picture_texts(const SpPicture *picture, const char *role);

/* What is outside the picture, or which labels overlap; NULL if all is well. The caller frees it.
 */
char *sp_picture_fault(const SpPicture *picture);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpPicture, sp_picture_free)
