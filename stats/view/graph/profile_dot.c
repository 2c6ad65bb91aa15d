#include "stats/view/graph/profile_dot.h"

#include <math.h>
#include <stdlib.h>

#include "stats/format/profile_writer.h"
#include "stats/view/graph/dot.h"
#include "stats/view/table/profile_text.h"

/* An arc that is less than this part of both of its ends is clutter. */
#define LEAST_ARC_FRACTION 0.02
#define HEAT_GAMMA 0.7 /* below 1, so that small costs show too */
#define CATEGORY_TINT 0.25

/* A function or a call path. Its id is that of its symbol or node. */
typedef struct {
    uint32_t id;
    SpCost self;
    SpCost total;
} Candidate;

typedef struct {
    const SpProfile *profile;
    const SpDotOptions *options;
    SpCost whole;
    GArray *shown; /* of Candidate */
    bool *is_shown;
    SpCost largest_self;
    bool *category_used;
    GString *dot;
} Drawing;

static double share(const Drawing *drawing, SpCost cost)
{
    return drawing->whole ? (double)cost / (double)drawing->whole : 0;
}

/* A parent never costs less than its child, and wins a tie, so a tree stays connected. */
static int compare_candidates(const void *a, const void *b)
{
    const Candidate *x = a;
    const Candidate *y = b;
    if (x->total != y->total)
        return llabs(x->total) > llabs(y->total) ? -1 : 1;
    return x->id < y->id ? -1 : 1;
}

static void offer(Drawing *drawing, Candidate candidate)
{
    double percent = 100 * fabs(share(drawing, candidate.total));
    if (percent >= drawing->options->threshold)
        g_array_append_val(drawing->shown, candidate);
}

/* Settles which of `n_ids` are shown, and starts the graph. */
static void begin(Drawing *drawing, uint32_t n_ids, uint32_t n_possible, const char *noun)
{
    const SpDotOptions *options = drawing->options;
    g_array_sort(drawing->shown, compare_candidates);
    if (options->max_nodes && drawing->shown->len > options->max_nodes)
        g_array_set_size(drawing->shown, (guint)options->max_nodes);
    drawing->is_shown = g_new0(bool, n_ids + 1);
    for (guint i = 0; i < drawing->shown->len; i++) {
        const Candidate *node = &g_array_index(drawing->shown, Candidate, i);
        drawing->is_shown[node->id] = true;
        drawing->largest_self = MAX(drawing->largest_self, llabs(node->self));
    }

    g_autofree char *amount =
        sp_describe_total(&drawing->profile->metrics[options->metric], drawing->whole,
                          sp_profile_untraced(drawing->profile, options->metric));
    g_autofree char *title = g_strdup_printf("%s\n%s; %u of %u %s, shaded by %s", options->title,
                                             amount, drawing->shown->len, n_possible, noun,
                                             options->categories ? "category" : "self cost");
    drawing->dot = sp_dot_begin(title);
}

static SpColour category_fill(uint32_t category)
{
    return sp_blend_colours(sp_series_colour(category), 0xffffff, CATEGORY_TINT);
}

static void add_node(Drawing *drawing, SpDotNode node, SpCost self, uint32_t category)
{
    double heat = drawing->largest_self ? (double)llabs(self) / (double)drawing->largest_self : 0;
    node.emphasis = sqrt(heat);
    node.fill = sp_heat_colour(pow(heat, HEAT_GAMMA));
    if (drawing->options->categories) {
        node.fill = category_fill(category);
        drawing->category_used[category] = true;
    }
    sp_dot_add_node(drawing->dot, &node);
}

static void draw_paths(Drawing *drawing)
{
    const SpCallTree *tree = &drawing->profile->tree;
    const SpDotOptions *options = drawing->options;
    g_autofree SpCost *totals = sp_call_tree_totals(tree, options->metric);
    for (SpNodeId id = 1; id < tree->count; id++)
        offer(drawing, (Candidate){id, sp_costs_get(&tree->self, id, options->metric), totals[id]});
    begin(drawing, tree->count, tree->count - 1, "call paths");

    for (guint i = 0; i < drawing->shown->len; i++) {
        Candidate path = g_array_index(drawing->shown, Candidate, i);
        SpNode node = tree->nodes[path.id];
        g_autofree char *suffix = g_strdup_printf(" %.2f%%", 100 * share(drawing, path.total));
        const char *name = sp_symbols_label(&drawing->profile->symbols, node.symbol);
        add_node(drawing, (SpDotNode){.id = path.id, .name = name, .suffix = suffix}, path.self,
                 options->categories ? options->categories[path.id] : 0);
        SpDotEdge edge = {.from = node.parent, .to = path.id, .weight = share(drawing, path.total)};
        if (drawing->is_shown[node.parent])
            sp_dot_add_edge(drawing->dot, &edge);
    }
}

/* A function in a tree has a category on each of its paths; this takes its costliest path's. */
static uint32_t *function_categories(const Drawing *drawing)
{
    const SpProfile *profile = drawing->profile;
    const uint32_t *by_row = drawing->options->categories;
    uint32_t n_symbols = sp_symbols_count(&profile->symbols);
    uint32_t *categories = g_new0(uint32_t, n_symbols + 1);
    if (!by_row)
        return categories;
    if (profile->shape != SP_SHAPE_TREE)
        return memcpy(categories, by_row, n_symbols * sizeof *by_row);

    g_autofree SpCost *totals = sp_call_tree_totals(&profile->tree, drawing->options->metric);
    g_autofree SpCost *best = g_new0(SpCost, n_symbols);
    for (SpNodeId node = 1; node < profile->tree.count; node++) {
        SpSymbolId symbol = profile->tree.nodes[node].symbol;
        if (llabs(totals[node]) >= best[symbol]) {
            best[symbol] = llabs(totals[node]);
            categories[symbol] = by_row[node];
        }
    }
    return categories;
}

static char *function_detail(const Drawing *drawing, const SpCallGraph *graph, Candidate function)
{
    GString *detail = g_string_new(NULL);
    if (drawing->profile->shape != SP_SHAPE_FLAT)
        g_string_append_printf(detail, "%.2f%% ", 100 * share(drawing, function.total));
    g_string_append_printf(detail, "(self %.2f%%)", 100 * share(drawing, function.self));
    int64_t calls = sp_costs_get(&graph->calls, function.id, SP_CALLS);
    if (calls) {
        g_autofree char *count =
            sp_describe_calls(calls, sp_costs_get(&graph->calls, function.id, SP_PRIMITIVE_CALLS));
        g_string_append_printf(detail, "\n%s %s", count, calls == 1 ? "call" : "calls");
    }
    return g_string_free(detail, false);
}

static bool is_clutter(const Drawing *drawing, const SpCallGraph *graph, SpArc arc, SpCost cost)
{
    SpMetricId metric = drawing->options->metric;
    double smaller_end = fmin(fabs((double)sp_costs_get(&graph->total, arc.caller, metric)),
                              fabs((double)sp_costs_get(&graph->total, arc.callee, metric)));
    return drawing->options->max_nodes && fabs((double)cost) < smaller_end * LEAST_ARC_FRACTION;
}

/* Marks the callee of each arc that it draws in `has_caller`. */
static void draw_arcs(Drawing *drawing, const SpCallGraph *graph, bool *has_caller)
{
    for (SpArcId id = 0; id < graph->arcs->len; id++) {
        SpArc arc = sp_call_graph_arc_at(graph, id);
        SpCost cost = sp_costs_get(&graph->arc_total, id, drawing->options->metric);
        if (!drawing->is_shown[arc.caller] || !drawing->is_shown[arc.callee] ||
            (graph->has_arc_totals && is_clutter(drawing, graph, arc, cost)))
            continue;
        g_autoptr(GString) label = g_string_new(NULL);
        if (graph->has_arc_totals)
            g_string_append_printf(label, "%.2f%%", 100 * share(drawing, cost));
        int64_t calls = sp_costs_get(&graph->arc_calls, id, SP_CALLS);
        if (calls > 1 || !graph->has_arc_totals)
            g_string_append_printf(label, "%s%" G_GINT64_FORMAT "×", label->len ? "\n " : "",
                                   calls);
        SpDotEdge edge = {arc.caller, arc.callee, label->str, fabs(share(drawing, cost)), false};
        sp_dot_add_edge(drawing->dot, &edge);
        has_caller[arc.callee] |= arc.caller != arc.callee;
    }
}

/* Ties a function whose callers were all left out to the nearest shown one on its costliest path.
 */
static void draw_bridges(Drawing *drawing, const bool *has_caller)
{
    const SpCallTree *tree = &drawing->profile->tree;
    uint32_t n_symbols = sp_symbols_count(&drawing->profile->symbols);
    g_autofree SpCost *totals = sp_call_tree_totals(tree, drawing->options->metric);
    g_autofree SpNodeId *shown_above = g_new0(SpNodeId, tree->count);
    g_autofree SpNodeId *costliest = g_new0(SpNodeId, n_symbols + 1);
    for (SpNodeId id = 1; id < tree->count; id++) {
        SpNode node = tree->nodes[id];
        bool parent_shown = node.parent && drawing->is_shown[tree->nodes[node.parent].symbol];
        shown_above[id] = parent_shown ? node.parent : shown_above[node.parent];
        if (!costliest[node.symbol] || totals[id] > totals[costliest[node.symbol]])
            costliest[node.symbol] = id;
    }
    for (guint i = 0; i < drawing->shown->len; i++) {
        SpSymbolId symbol = g_array_index(drawing->shown, Candidate, i).id;
        SpNodeId above = shown_above[costliest[symbol]];
        if (!has_caller[symbol] && above != SP_ROOT_NODE)
            sp_dot_add_edge(
                drawing->dot,
                &(SpDotEdge){.from = tree->nodes[above].symbol, .to = symbol, .indirect = true});
    }
}

static void draw_functions(Drawing *drawing)
{
    const SpProfile *profile = drawing->profile;
    SpMetricId metric = drawing->options->metric;
    uint32_t n_symbols = sp_symbols_count(&profile->symbols);
    g_autoptr(SpCallGraph) graph = sp_profile_graph(profile);
    const SpCosts *totals = profile->shape == SP_SHAPE_FLAT ? &graph->self : &graph->total;
    uint32_t n_possible = 0;
    for (SpSymbolId id = 0; id < n_symbols; id++) {
        Candidate function = {id, sp_costs_get(&graph->self, id, metric),
                              sp_costs_get(totals, id, metric)};
        n_possible += function.total != 0;
        if (function.total)
            offer(drawing, function);
    }
    begin(drawing, n_symbols, n_possible, "functions");

    g_autofree uint32_t *categories = function_categories(drawing);
    for (guint i = 0; i < drawing->shown->len; i++) {
        Candidate function = g_array_index(drawing->shown, Candidate, i);
        g_autofree char *detail = function_detail(drawing, graph, function);
        const char *name = sp_symbols_label(&profile->symbols, function.id);
        add_node(drawing, (SpDotNode){.id = function.id, .name = name, .detail = detail},
                 function.self, categories[function.id]);
    }
    g_autofree bool *has_caller = g_new0(bool, n_symbols + 1);
    draw_arcs(drawing, graph, has_caller);
    if (profile->shape == SP_SHAPE_TREE)
        draw_bridges(drawing, has_caller);
}

static void draw_legend(const Drawing *drawing)
{
    const SpStrings *all = drawing->options->category_names;
    g_autofree const char **names = g_new(const char *, all->count);
    g_autofree SpColour *fills = g_new(SpColour, all->count);
    size_t count = 0;
    for (uint32_t category = 0; category < all->count; category++) {
        if (drawing->category_used[category]) {
            names[count] = sp_strings_text(all, category);
            fills[count++] = category_fill(category);
        }
    }
    sp_dot_add_legend(drawing->dot, names, fills, count);
}

GString *sp_profile_dot(const SpProfile *profile, const SpDotOptions *options)
{
    g_autoptr(GArray) shown = g_array_new(false, false, sizeof(Candidate));
    g_autofree bool *used = g_new0(bool, options->categories ? options->category_names->count : 1);
    Drawing drawing = {
        .profile = profile,
        .options = options,
        .whole = sp_profile_total(profile, options->metric),
        .shown = shown,
        .category_used = used,
    };
    if (options->by_path && profile->shape == SP_SHAPE_TREE)
        draw_paths(&drawing);
    else
        draw_functions(&drawing);
    if (options->categories)
        draw_legend(&drawing);
    sp_dot_end(drawing.dot);
    g_free(drawing.is_shown);
    return drawing.dot;
}

static bool write_dot(const SpWriting *writing, G_GNUC_UNUSED GError **error)
{
    SpDotOptions options = {
        .title = writing->title,
        .metric = writing->metric,
        .threshold = SP_DEFAULT_DOT_THRESHOLD,
        .max_nodes = SP_DEFAULT_DOT_NODES,
    };
    g_autoptr(GString) dot = sp_profile_dot(writing->profile, &options);
    fputs(dot->str, writing->stream);
    return true;
}

const SpProfileWriter sp_dot_writer = {"dot", "dot gv", write_dot};
