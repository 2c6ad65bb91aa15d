/* Writes the callgrind format, for KCachegrind and callgrind_annotate. */
#include <inttypes.h>
#include <math.h>

#include "stats/format/callgrind/marks.h"
#include "stats/format/profile_writer.h"
#include "util/chains.h"
#include "util/escape.h"
#include "util/output.h"

/* Each name is spelled out once, and is a number after that. */
typedef struct {
    SpStrings names;
    uint32_t n_spelled;
} Abbreviations;

typedef struct {
    const SpWriting *writing;
    const SpProfile *profile;
    SpCallGraph *graph;
    SpCosts arc_costs;
    bool has_addresses; /* so that a position is an instruction, and not only a line */
    SpChains positions; /* by function */
    SpChains arcs;      /* by caller */
    bool *needs_line;   /* by symbol: another function has its name and file */
    Abbreviations files;
    Abbreviations functions;
    GString *out;
} Writer;

/* The chosen metric is the first event, as tools sort by that. */
static SpMetricId metric_at(const Writer *writer, unsigned event)
{
    SpMetricId chosen = writer->writing->metric;
    return event == 0 ? chosen : event - (event <= chosen);
}

typedef struct {
    SpSymbolId symbol;
    uint64_t address;
    const char *file;
    uint32_t line;
    const SpCosts *costs;
} Position;

static Position position_at(const Writer *writer, uint32_t row)
{
    if (writer->has_addresses) {
        const SpInstructionCosts *all = &writer->profile->instructions;
        const SpInstruction *at = &all->rows[row];
        return (Position){at->symbol, at->address, sp_instruction_file(all, row), at->line,
                          &all->self};
    }
    const SpLineCosts *all = &writer->profile->lines;
    const SpSourceLine *at = &all->rows[row];
    return (Position){at->symbol, 0, sp_strings_text(&all->files, at->file), at->line, &all->self};
}

static void group_by_function(Writer *writer)
{
    const SpProfile *profile = writer->profile;
    uint32_t n_symbols = sp_symbols_count(&profile->symbols);
    writer->has_addresses = profile->instructions.count && profile->instructions.rows[0].address;
    uint32_t n_positions =
        writer->has_addresses ? profile->instructions.count : profile->lines.count;
    writer->positions = sp_chains_new(n_symbols, n_positions);
    for (uint32_t row = n_positions; row-- > 0;)
        sp_chains_prepend(&writer->positions, position_at(writer, row).symbol, row);
    writer->arcs = sp_chains_new(n_symbols, writer->graph->arcs->len);
    for (SpArcId arc = writer->graph->arcs->len; arc-- > 0;)
        sp_chains_prepend(&writer->arcs, sp_call_graph_arc_at(writer->graph, arc).caller, arc);
}

static bool *find_namesakes(const SpSymbols *symbols)
{
    bool *is_namesake = g_new0(bool, sp_symbols_count(symbols));
    g_auto(SpStrings) texts = {0};
    g_auto(SpIntMap) firsts = {0};
    for (SpSymbolId id = 0; symbols->has_files && id < sp_symbols_count(symbols); id++) {
        uint32_t name = sp_strings_add(&texts, sp_span_of(sp_symbols_name(symbols, id)));
        uint32_t file = sp_strings_add(&texts, sp_span_of(sp_symbols_file(symbols, id)));
        SpSymbolId first = sp_int_map_add(&firsts, sp_pair_key(name, file), id);
        if (first != id)
            is_namesake[first] = is_namesake[id] = true;
    }
    return is_namesake;
}

/* The cost of an arc */

/* In this format an arc sums all its calls, even those that recursion nests in each other. */
static void sum_tree_nodes(Writer *writer)
{
    const SpCallTree *tree = &writer->profile->tree;
    for (SpMetricId metric = 0; metric < writer->profile->n_metrics; metric++) {
        g_autofree SpCost *totals = sp_call_tree_totals(tree, metric);
        for (SpNodeId id = 1; id < tree->count; id++) {
            SpNode node = tree->nodes[id];
            uint64_t key = sp_pair_key(tree->nodes[node.parent].symbol, node.symbol);
            if (node.parent != SP_ROOT_NODE)
                sp_costs_add(&writer->arc_costs, sp_int_map_find(&writer->graph->arc_index, key),
                             metric, totals[id]);
        }
    }
}

static void share_by_calls(Writer *writer)
{
    const SpCallGraph *graph = writer->graph;
    g_auto(SpCosts) incoming = {0};
    for (SpArcId id = 0; id < graph->arcs->len; id++) {
        SpArc arc = sp_call_graph_arc_at(graph, id);
        if (arc.caller != arc.callee)
            sp_costs_add_row(&incoming, arc.callee, &graph->arc_calls, id);
    }
    for (SpArcId id = 0; id < graph->arcs->len; id++) {
        SpArc arc = sp_call_graph_arc_at(graph, id);
        SpCost all = sp_costs_get(&incoming, arc.callee, SP_CALLS);
        if (arc.caller == arc.callee || all <= 0)
            continue;
        long double share = (long double)sp_costs_get(&graph->arc_calls, id, SP_CALLS) / all;
        for (SpMetricId metric = 0; metric < writer->profile->n_metrics; metric++)
            sp_costs_add(&writer->arc_costs, id, metric,
                         llroundl(share * sp_costs_get(&graph->total, arc.callee, metric)));
    }
    if (graph->arcs->len)
        sp_notes_add(writer->writing->notes, SP_NOTE_WARNING, NULL, 0,
                     "this profile has no cost for each caller, and callgrind needs one; it is "
                     "estimated from the caller's share of the calls");
}

static bool find_arc_costs(Writer *writer, GError **error)
{
    if (writer->profile->shape == SP_SHAPE_TREE) {
        sum_tree_nodes(writer);
    } else if (writer->graph->has_arc_totals) {
        for (SpArcId id = 0; id < writer->graph->arcs->len; id++)
            sp_costs_add_row(&writer->arc_costs, id, &writer->graph->arc_total, id);
    } else {
        share_by_calls(writer);
    }
    return !writer->arc_costs.overflowed ||
           sp_fail(error, "the costs of nested recursive calls add up to more than 64 bits can "
                          "hold; fold the recursion away with --hide, or write another format");
}

/* The header */

/* One word. Costs are integers, so it has to say what a metric with decimals was multiplied by. */
static char *event_name(const SpMetric *metric)
{
    g_autoptr(GString) name = g_string_new(NULL);
    sp_escape_terminal(name, metric->name);
    g_strdelimit(name->str, " :=", '_');
    if (metric->scale)
        g_string_append_printf(name, "_%s_x1e%u", metric->unit, metric->scale);
    return g_strdelimit(g_strdup(name->str), " ", '_');
}

static void write_header(Writer *writer)
{
    GString *out = writer->out;
    g_string_append(out,
                    "# callgrind format\nversion: 1\ncreator: " SP_CALLGRIND_CREATOR "\ncmd: ");
    sp_escape_terminal(out, writer->writing->title);
    if (!writer->profile->has_calls && writer->graph->arcs->len)
        g_string_append(out, "\ndesc: " SP_CALLGRIND_NO_CALLS);
    g_string_append(out,
                    writer->has_addresses ? "\npositions: instr line\n" : "\npositions: line\n");

    g_autoptr(GString) events = g_string_new("events:");
    for (unsigned i = 0; i < writer->profile->n_metrics; i++) {
        const SpMetric *metric = &writer->profile->metrics[metric_at(writer, i)];
        g_autofree char *event = event_name(metric);
        g_string_append_printf(events, " %s", event);
        g_string_append_printf(out, "event: %s : ", event);
        sp_escape_terminal(out, metric->name);
        g_string_append(out, " (");
        if (metric->scale)
            g_string_append_printf(out, SP_CALLGRIND_SCALE_PREFIX "%u ", metric->scale);
        sp_escape_terminal(out, metric->unit);
        g_string_append(out, ")\n");
    }
    g_string_append_printf(out, "%s\n", events->str);
}

/* The body */

static void append_number(GString *out, SpCost number)
{
    char digits[SP_NUMBER_SIZE];
    g_string_append(out, sp_value_format(digits, sp_value_integer(number)));
}

static void append_position(const Writer *writer, uint64_t address, uint32_t line)
{
    if (writer->has_addresses)
        g_string_append_printf(writer->out, "0x%" PRIx64 " ", address);
    append_number(writer->out, line);
}

static void end_with_costs(Writer *writer, const SpCosts *costs, size_t row)
{
    for (unsigned i = 0; i < writer->profile->n_metrics; i++) {
        SpCost cost = sp_costs_get(costs, row, metric_at(writer, i));
        if (cost < 0)
            sp_notes_add(writer->writing->notes, SP_NOTE_WARNING, NULL, 0,
                         "some costs are negative, which not every reader of callgrind accepts");
        g_string_append_c(writer->out, ' ');
        append_number(writer->out, cost);
    }
    g_string_append_c(writer->out, '\n');
}

static void write_name(GString *out, const char *key, Abbreviations *known, const char *name)
{
    uint32_t id = sp_strings_add(&known->names, sp_span_of(name));
    g_string_append(out, key);
    g_string_append(out, "=(");
    append_number(out, (SpCost)id + 1);
    g_string_append_c(out, ')');
    if (id == known->n_spelled) {
        known->n_spelled++;
        g_string_append_c(out, ' ');
        sp_escape_terminal(out,
                           sp_span_trim(sp_span_of(name)).length ? name : SP_CALLGRIND_NO_FILE);
    }
    g_string_append_c(out, '\n');
}

static const char *file_of(const Writer *writer, SpSymbolId id)
{
    const char *file = sp_symbols_file(&writer->profile->symbols, id);
    uint32_t row = writer->positions.first[id];
    return *file || row == SP_NO_INDEX ? file : position_at(writer, row).file;
}

static void name_function(Writer *writer, SpSymbolId id, bool is_callee)
{
    const SpSymbols *symbols = &writer->profile->symbols;
    const char *name = sp_symbols_name(symbols, id);
    g_autofree char *with_line = writer->needs_line[id]
                                     ? g_strdup_printf("%s:%u", name, sp_symbols_line(symbols, id))
                                     : NULL;
    write_name(writer->out, is_callee ? "cfl" : "fl", &writer->files, file_of(writer, id));
    write_name(writer->out, is_callee ? "cfn" : "fn", &writer->functions,
               with_line ? with_line : name);
}

/* Leaves in its row of `rest` what the function's lines don't account for. */
static void write_lines(Writer *writer, SpSymbolId id, SpCosts *rest)
{
    const char *home = file_of(writer, id);
    const char *current = home;
    sp_costs_add_row(rest, id, &writer->graph->self, id);
    for (uint32_t row = writer->positions.first[id]; row != SP_NO_INDEX;
         row = writer->positions.next[row]) {
        Position position = position_at(writer, row);
        const char *file = position.file;
        if (!g_str_equal(file, current))
            write_name(writer->out, g_str_equal(file, home) ? "fe" : "fi", &writer->files, file);
        current = file;
        append_position(writer, position.address, position.line);
        end_with_costs(writer, position.costs, row);
        for (SpMetricId metric = 0; metric < writer->profile->n_metrics; metric++)
            sp_costs_add(rest, id, metric, -sp_costs_get(position.costs, row, metric));
    }
    if (!g_str_equal(current, home))
        write_name(writer->out, "fe", &writer->files, home);
}

static void write_function(Writer *writer, SpSymbolId id, SpCosts *rest)
{
    const SpSymbols *symbols = &writer->profile->symbols;
    const SpCallGraph *graph = writer->graph;
    GString *out = writer->out;
    g_string_append_c(out, '\n');
    name_function(writer, id, false);
    write_lines(writer, id, rest);

    /* Beside real line costs, one on the function's first line would pass for that line's own. */
    uint32_t line = writer->profile->lines.count ? 0 : sp_symbols_line(symbols, id);
    if (!sp_costs_row_is_zero(rest, id) || writer->positions.first[id] == SP_NO_INDEX) {
        append_position(writer, 0, line);
        end_with_costs(writer, rest, id);
    }
    for (SpArcId arc = writer->arcs.first[id]; arc != SP_NO_INDEX; arc = writer->arcs.next[arc]) {
        SpSymbolId callee = sp_call_graph_arc_at(graph, arc).callee;
        name_function(writer, callee, true);
        /* callgrind_annotate takes the line after calls=0 for a self cost. */
        SpCost calls =
            writer->profile->has_calls ? sp_costs_get(&graph->arc_calls, arc, SP_CALLS) : 1;
        g_string_append_printf(out, "calls=%" PRId64 " ", MAX(calls, 1));
        append_position(writer, 0, sp_symbols_line(symbols, callee));
        g_string_append_c(out, '\n');
        append_position(writer, 0, line);
        end_with_costs(writer, &writer->arc_costs, arc);
    }
}

static void write_body(Writer *writer)
{
    const SpCallGraph *graph = writer->graph;
    g_auto(SpCosts) rest = {0};
    g_auto(SpCosts) totals = {0};
    for (SpSymbolId id = 0; id < sp_symbols_count(&writer->profile->symbols); id++) {
        if (sp_costs_row_is_zero(&graph->self, id) && sp_costs_row_is_zero(&graph->calls, id) &&
            writer->arcs.first[id] == SP_NO_INDEX)
            continue;
        write_function(writer, id, &rest);
        sp_costs_add_row(&totals, 0, &graph->self, id);
        sp_flush_text(writer->out, writer->writing->stream);
    }
    g_string_append(writer->out, "\ntotals:");
    end_with_costs(writer, &totals, 0);
    sp_flush_text(writer->out, writer->writing->stream);
}

static bool write_callgrind(const SpWriting *writing, GError **error)
{
    g_autoptr(SpCallGraph) graph = sp_profile_graph(writing->profile);
    g_autofree bool *needs_line = find_namesakes(&writing->profile->symbols);
    g_autoptr(GString) out = g_string_new(NULL);
    Writer writer = {
        .writing = writing,
        .profile = writing->profile,
        .graph = graph,
        .needs_line = needs_line,
        .out = out,
    };
    group_by_function(&writer);
    bool fits = find_arc_costs(&writer, error);
    if (fits) {
        write_header(&writer);
        write_body(&writer);
    }
    sp_costs_clear(&writer.arc_costs);
    sp_strings_clear(&writer.files.names);
    sp_strings_clear(&writer.functions.names);
    sp_chains_clear(&writer.positions);
    sp_chains_clear(&writer.arcs);
    return fits;
}

const SpProfileWriter sp_callgrind_writer = {"callgrind", "callgrind cachegrind", write_callgrind};
