/* Writes folded stacks: one line a stack, with one metric. */
#include "stats/format/stacks.h"
#include "util/escape.h"

static void append_name(GString *stack, const char *name)
{
    size_t start = stack->len;
    sp_escape_terminal(stack, name);
    g_strdelimit(stack->str + start, ";", ':');
}

static bool ends_in_number(const char *name)
{
    const char *space = strrchr(name, ' ');
    double number;
    return space && sp_parse_double(sp_span_of(space + 1), &number);
}

/* Lines that all end like "worker 2 15" would be read back as a differential file. */
static bool looks_differential(const SpProfile *stacks, SpMetricId metric)
{
    for (SpNodeId node = 1; node < stacks->tree.count; node++) {
        const char *name = sp_symbols_name(&stacks->symbols, stacks->tree.nodes[node].symbol);
        if (sp_costs_get(&stacks->tree.self, node, metric) && !ends_in_number(name))
            return false;
    }
    return true;
}

static bool write_folded(const SpWriting *writing, GError **error)
{
    g_autoptr(SpProfile) stacks = sp_stacks_to_write(writing, "folded", error);
    if (!stacks)
        return false;
    const SpMetric *metric = &stacks->metrics[writing->metric];
    const char *gap = looks_differential(stacks, writing->metric) ? "  " : " ";

    g_autoptr(GString) stack = g_string_new(NULL);
    g_autofree size_t *lengths = g_new0(size_t, stacks->tree.count); /* of each node's stack */
    g_auto(SpTreeWalk) walk = sp_stacks_walk(stacks);
    while (sp_tree_walk_next(&walk)) {
        if (!walk.entering)
            continue;
        SpNode node = stacks->tree.nodes[walk.node];
        const char *name = sp_symbols_name(&stacks->symbols, node.symbol);
        g_string_truncate(stack, lengths[node.parent]);
        if (walk.depth > 1)
            g_string_append_c(stack, ';');
        else if (name[0] == '#')
            g_string_append_c(stack, ' '); /* so that it is no comment */
        append_name(stack, name);
        lengths[walk.node] = stack->len;

        char number[SP_NUMBER_SIZE];
        SpCost cost = sp_costs_get(&stacks->tree.self, walk.node, writing->metric);
        if (cost)
            fprintf(writing->stream, "%s%s%s\n", stack->str, gap,
                    sp_value_format(number, sp_metric_value(metric, cost)));
    }
    return true;
}

const SpProfileWriter sp_folded_writer = {"folded", "folded collapsed", write_folded};
