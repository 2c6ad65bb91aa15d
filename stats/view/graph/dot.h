/* Writes a directed graph in Graphviz's language, and has Graphviz render it. */
#pragma once

#include "stats/view/palette.h"
#include "util/error.h"

typedef struct {
    uint32_t id;        /* nodes are numbered, as Graphviz rejects very long strings */
    const char *name;   /* shortened if need be */
    const char *suffix; /* on the name's line; may be NULL */
    const char *detail; /* more lines; may be NULL */
    SpColour fill;
    double emphasis; /* from 0 to 1: the size of its text */
} SpDotNode;

typedef struct {
    uint32_t from;
    uint32_t to;
    const char *label; /* may be NULL */
    double weight;     /* from 0 to 1: its width, and how straight it is kept */
    bool indirect;     /* it stands for a path through nodes that aren't shown */
} SpDotEdge;

/* Call these in this order. Text may have several lines, and is escaped here. */
GString *sp_dot_begin(const char *title);
void sp_dot_add_node(GString *dot, const SpDotNode *node);
void sp_dot_add_edge(GString *dot, const SpDotEdge *edge);
void sp_dot_add_legend(GString *dot, const char *const *names, const SpColour *fills, size_t count);
void sp_dot_end(GString *dot);

/* Fails unless `path` is "-" or ends in .dot, .gv, .svg, .png or .pdf. */
bool sp_dot_check_path(const char *path, GError **error);

/* Writes the graph in the form that the extension of `path` names. */
bool sp_dot_save(const GString *dot, const char *path, GError **error);
