#include "stats/view/graph/dot.h"

#include <math.h>

#include "util/escape.h"
#include "util/output.h"
#include "util/path.h"
#include "util/process.h"
#include "util/text.h"

#define MAX_NAME_LENGTH 60
#define MAX_LINE_LENGTH 200

static void append_shortened(GString *dot, const char *text, size_t most)
{
    g_autofree char *shortened = sp_text_shorten(text, most);
    sp_escape_dot(dot, shortened);
}

static void append_lines(GString *dot, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_string_append(dot, line == lines ? "" : "\\n");
        append_shortened(dot, *line, MAX_LINE_LENGTH);
    }
}

GString *sp_dot_begin(const char *title)
{
    GString *dot = g_string_new("digraph profile {\n  graph [label=\"");
    append_lines(dot, title);
    g_string_append(dot, "\\n\", labelloc=t, fontname=\"Helvetica\", fontsize=20, "
                         "nodesep=0.2, ranksep=0.3, pad=0.2];\n"
                         "  node [shape=box, style=\"filled,rounded\", color=\"#666666\", "
                         "fontname=\"Helvetica\", height=0.3, margin=\"0.1,0.05\"];\n"
                         "  edge [fontname=\"Helvetica\", fontsize=10, arrowsize=0.7];\n");
    return dot;
}

static double unit_range(double value)
{
    return fmin(fmax(value, 0), 1);
}

void sp_dot_add_node(GString *dot, const SpDotNode *node)
{
    g_string_append_printf(dot, "  n%u [label=\"", node->id);
    append_shortened(dot, node->name, MAX_NAME_LENGTH);
    if (node->suffix)
        append_lines(dot, node->suffix);
    if (node->detail) {
        g_string_append(dot, "\\n");
        append_lines(dot, node->detail);
    }
    g_string_append_printf(dot, "\", fillcolor=\"#%06x\", fontcolor=\"#%06x\", fontsize=%ld];\n",
                           node->fill, sp_ink_on(node->fill),
                           11 + lround(13 * unit_range(node->emphasis)));
}

void sp_dot_add_edge(GString *dot, const SpDotEdge *edge)
{
    double weight = unit_range(edge->weight);
    g_string_append_printf(dot, "  n%u -> n%u [penwidth=%.2f, weight=%ld, color=\"#%06x\"",
                           edge->from, edge->to, 0.7 + 5 * weight, 1 + lround(20 * weight),
                           sp_blend_colours(0x999999, 0x333333, sqrt(weight)));
    if (edge->indirect)
        g_string_append(dot, ", style=dashed");
    if (edge->label) {
        g_string_append(dot, ", label=\"   "); /* the spaces clear a thick edge */
        append_lines(dot, edge->label);
        g_string_append_c(dot, '"');
    }
    g_string_append(dot, "];\n");
}

void sp_dot_add_legend(GString *dot, const char *const *names, const SpColour *fills, size_t count)
{
    if (count == 0)
        return;
    g_string_append(dot, "  legend [shape=plain, style=solid, fontsize=14, "
                         "label=<<table border=\"0\" cellspacing=\"2\" cellpadding=\"3\">\n");
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = sp_text_shorten(names[i], MAX_NAME_LENGTH);
        g_string_append_printf(dot, "    <tr><td bgcolor=\"#%06x\"><font color=\"#%06x\"> ",
                               fills[i], sp_ink_on(fills[i]));
        sp_escape_xml(dot, name);
        g_string_append(dot, " </font></td></tr>\n");
    }
    g_string_append(dot, "  </table>>];\n");
}

void sp_dot_end(GString *dot)
{
    g_string_append(dot, "}\n");
}

static const char *picture_type(const char *path)
{
    static const char *const types[] = {"svg", "png", "pdf"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (sp_has_extension(path, types[i]))
            return types[i];
    }
    return NULL;
}

bool sp_dot_check_path(const char *path, GError **error)
{
    if (picture_type(path) || sp_has_extension(path, "dot") || sp_has_extension(path, "gv") ||
        g_str_equal(path, "-") || g_str_has_prefix(path, "/dev/"))
        return true;
    return sp_fail_at(error, path, 0, "a graph's name must end in .dot, .svg, .png or .pdf");
}

bool sp_dot_save(const GString *dot, const char *path, GError **error)
{
    SpSpan text = {dot->str, dot->len};
    const char *type = picture_type(path);
    if (!type)
        return sp_output_write_file(path, text, error);
    return sp_process_run_to_file((const char *[]){"dot", "-T", type, NULL}, text, "Graphviz", path,
                                  error);
}
