/* Writes what Python's `pstats` loads, in marshal types that both Python 2 and 3 know. */
#include "stats/format/profile_writer.h"
#include "util/chains.h"
#include "util/escape.h"
#include "util/output.h"

#define LONG_DIGIT_BITS 15

/* Python prints a function of this file by its name alone. */
#define NO_FILE "~"

typedef struct {
    const SpProfile *profile;
    const SpCallGraph *graph;
    SpMetricId metric;
    long double costs_a_second;
    SpChains callers;
    GString *out;
} Writer;

static void put_bits(GString *out, uint64_t bits, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        g_string_append_c(out, (char)(bits >> 8 * i));
}

/* A type, and a length or value of 32 bits. */
static void put_head(GString *out, char type, uint64_t number)
{
    g_string_append_c(out, type);
    put_bits(out, number, 4);
}

static void put_count(GString *out, uint64_t count)
{
    if (count <= INT32_MAX) {
        put_head(out, 'i', count);
        return;
    }
    unsigned n_digits = (g_bit_storage(count) + LONG_DIGIT_BITS - 1) / LONG_DIGIT_BITS;
    put_head(out, 'l', n_digits);
    for (; count; count >>= LONG_DIGIT_BITS)
        put_bits(out, count % (1U << LONG_DIGIT_BITS), 2);
}

static void put_text(GString *out, const char *text)
{
    g_autoptr(GString) valid = g_string_new(NULL);
    if (g_utf8_validate(text, -1, NULL))
        g_string_append(valid, text);
    else
        sp_escape_terminal(valid, text);
    put_head(out, 'u', valid->len);
    g_string_append_len(out, valid->str, (gssize)valid->len);
}

static void put_time(const Writer *writer, const SpCosts *costs, size_t row)
{
    double seconds = (double)(sp_costs_get(costs, row, writer->metric) / writer->costs_a_second);
    uint64_t bits;
    memcpy(&bits, &seconds, sizeof bits);
    g_string_append_c(writer->out, 'g');
    put_bits(writer->out, bits, sizeof bits);
}

static void put_calls(const Writer *writer, const SpCosts *calls, size_t row, unsigned column)
{
    put_count(writer->out,
              writer->profile->has_calls ? (uint64_t)sp_costs_get(calls, row, column) : 0);
}

static void put_key(const Writer *writer, SpSymbolId id)
{
    const SpSymbols *symbols = &writer->profile->symbols;
    put_head(writer->out, '(', 3);
    put_text(writer->out, symbols->has_files ? sp_symbols_file(symbols, id) : NO_FILE);
    put_count(writer->out, sp_symbols_line(symbols, id));
    put_text(writer->out, sp_symbols_name(symbols, id));
}

/* The two counts come the other way round here, as cProfile has them. */
static void put_caller(const Writer *writer, SpArcId arc)
{
    const SpCallGraph *graph = writer->graph;
    put_key(writer, sp_call_graph_arc_at(graph, arc).caller);
    if (graph->has_arc_totals)
        put_head(writer->out, '(', 4);
    put_calls(writer, &graph->arc_calls, arc, SP_CALLS);
    if (!graph->has_arc_totals)
        return;
    put_calls(writer, &graph->arc_calls, arc, SP_PRIMITIVE_CALLS);
    put_time(writer, graph->has_arc_self ? &graph->arc_self : &(SpCosts){0}, arc);
    put_time(writer, &graph->arc_total, arc);
}

static void put_function(const Writer *writer, SpSymbolId id)
{
    const SpCallGraph *graph = writer->graph;
    bool is_flat = writer->profile->shape == SP_SHAPE_FLAT;
    put_key(writer, id);
    put_head(writer->out, '(', 5);
    put_calls(writer, &graph->calls, id, SP_PRIMITIVE_CALLS);
    put_calls(writer, &graph->calls, id, SP_CALLS);
    put_time(writer, &graph->self, id);
    put_time(writer, is_flat ? &graph->self : &graph->total, id);
    g_string_append_c(writer->out, '{');
    for (SpArcId arc = writer->callers.first[id]; arc != SP_NO_INDEX;
         arc = writer->callers.next[arc])
        put_caller(writer, arc);
    g_string_append_c(writer->out, '0');
}

/* A unit that is no time is written as it is. */
static long double costs_a_second(const SpMetric *metric, SpNotes *notes)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    long double costs = sp_power_of_ten(metric->scale);
    for (unsigned i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_str_equal(metric->unit, units[i]))
            return costs * sp_power_of_ten(3 * i);
    }
    sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                 "pstats has no units: where Python says seconds, read %s", metric->unit);
    return costs;
}

/* Which symbols are worth an entry: a filter, or gem5's PC samples, leave others in the table. */
static bool *find_functions(const Writer *writer)
{
    const SpCallGraph *graph = writer->graph;
    uint32_t n_symbols = sp_symbols_count(&writer->profile->symbols);
    bool *is_function = g_new(bool, n_symbols + 1);
    for (SpSymbolId id = 0; id < n_symbols; id++)
        is_function[id] = writer->profile->shape == SP_SHAPE_GRAPH ||
                          sp_costs_get(&graph->self, id, writer->metric) ||
                          sp_costs_get(&graph->calls, id, SP_CALLS);
    for (SpArcId id = 0; id < graph->arcs->len; id++) {
        SpArc arc = sp_call_graph_arc_at(graph, id);
        is_function[arc.caller] = is_function[arc.callee] = true;
    }
    return is_function;
}

static bool write_pstats(const SpWriting *writing, GError **error)
{
    const SpProfile *profile = writing->profile;
    uint32_t n_symbols = sp_symbols_count(&profile->symbols);
    g_autoptr(SpCallGraph) graph = sp_profile_graph(profile);
    g_autoptr(GString) out = g_string_new("{");
    g_auto(SpChains) callers = sp_chains_new(n_symbols, graph->arcs->len);
    for (SpArcId arc = graph->arcs->len; arc-- > 0;)
        sp_chains_prepend(&callers, sp_call_graph_arc_at(graph, arc).callee, arc);
    long double rate = costs_a_second(&profile->metrics[writing->metric], writing->notes);
    Writer writer = {profile, graph, writing->metric, rate, callers, out};

    g_autofree bool *is_function = find_functions(&writer);
    if (!memchr(is_function, true, n_symbols))
        return sp_fail(error, "no function is left, and Python refuses an empty profile");
    if (graph->has_arc_totals && !graph->has_arc_self)
        sp_notes_add(writing->notes, SP_NOTE_WARNING, NULL, 0,
                     "this profile doesn't split a function's self cost by caller, so that column "
                     "of Python's print_callers() is 0");
    for (SpSymbolId id = 0; id < n_symbols; id++) {
        if (is_function[id])
            put_function(&writer, id);
        sp_flush_text(out, writing->stream);
    }
    fputc('0', writing->stream);
    return true;
}

const SpProfileWriter sp_pstats_writer = {"pstats", "pstats prof", write_pstats};
