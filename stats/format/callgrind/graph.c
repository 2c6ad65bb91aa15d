#include "stats/format/callgrind/graph.h"

#include "stats/profile/cycles.h"

typedef struct {
    const SpCallgrindGraph *from;
    SpCallGraph *to;
    uint32_t n_functions;
    uint32_t n_described; /* the symbols after these were only called */
    bool *is_inner;       /* by function: it is a recursion level */
    bool has_levels;
} Builder;

SpCallgrindId sp_callgrind_function(SpCallgrindGraph *graph, uint32_t name, uint32_t file)
{
    uint32_t count = (uint32_t)graph->index.count;
    SpCallgrindId id = sp_int_map_add(&graph->index, sp_pair_key(name, file), count);
    if (id < count)
        return id;
    if (count == graph->capacity) {
        graph->capacity = MAX(graph->capacity * 2, 256);
        graph->functions = g_renew(SpCallgrindFunction, graph->functions, graph->capacity);
    }
    graph->functions[id] = (SpCallgrindFunction){
        sp_strings_text(&graph->names, name), sp_strings_text(&graph->names, file), SP_NO_SYMBOL};
    return id;
}

/* "fib" for "fib'2". */
static SpSpan without_level(const char *name)
{
    const char *mark = strrchr(name, '\'');
    uint64_t level;
    if (mark && mark != name && sp_parse_u64(sp_span_of(mark + 1), &level) && level > 1)
        return sp_span_between(name, mark);
    return sp_span_of(name);
}

/* pprof calls "f [1/2]" what it describes as "f". */
static SpSpan without_copy_number(SpSpan name)
{
    const char *bracket =
        sp_span_ends_with(name, "]") ? memrchr(name.data, '[', name.length) : NULL;
    if (!bracket || !memchr(bracket, '/', (size_t)(sp_span_end(name) - bracket)))
        return name;
    return sp_span_trim(sp_span_between(name.data, bracket));
}

SpSymbolId sp_callgrind_describe(SpCallgrindGraph *graph, SpCallgrindId id, SpSymbols *symbols)
{
    SpCallgrindFunction *function = &graph->functions[id];
    if (function->symbol == SP_NO_SYMBOL)
        function->symbol = sp_symbols_add_at(symbols, without_level(function->name),
                                             sp_span_of(function->file), 0);
    return function->symbol;
}

/* Many writers are careless about a callee's file. So a callee that is never described is the one
 * function of its name, if there is just one. */
static void resolve_callees(SpCallgrindGraph *graph, SpSymbols *symbols)
{
    g_auto(SpStrings) names = {0};
    g_autofree SpSymbolId *only = g_new(SpSymbolId, sp_symbols_count(symbols) + 1);
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        uint32_t known = names.count;
        uint32_t name = sp_strings_add(&names, sp_span_of(sp_symbols_name(symbols, id)));
        only[name] = name == known ? id : SP_NO_SYMBOL;
    }
    for (SpCallgrindId id = 0; id < graph->index.count; id++) {
        SpCallgrindFunction *function = &graph->functions[id];
        if (function->symbol != SP_NO_SYMBOL)
            continue;
        uint32_t name = sp_strings_find(&names, without_copy_number(without_level(function->name)));
        if (name != SP_NO_INDEX)
            function->symbol = only[name];
        sp_callgrind_describe(graph, id, symbols);
    }
}

/* The outermost level of a function already includes the inner ones, so only it adds to a total. */
static void add_functions(Builder *builder)
{
    const SpCosts *self = &builder->from->costs->self;
    for (SpCallgrindId id = 0; id < builder->n_functions; id++) {
        const SpCallgrindFunction *function = &builder->from->functions[id];
        builder->is_inner[id] = without_level(function->name).length < strlen(function->name);
        builder->has_levels |= builder->is_inner[id];
        sp_costs_add_row(&builder->to->self, function->symbol, self, id);
        if (!builder->is_inner[id])
            sp_costs_add_row(&builder->to->total, function->symbol, self, id);
    }
    builder->to->self.overflowed |= self->overflowed;
}

static void add_arc(Builder *builder, SpArcId id)
{
    const SpCallGraph *from = builder->from->costs;
    SpCallGraph *to = builder->to;
    SpArc named = sp_call_graph_arc_at(from, id);
    SpSymbolId caller = builder->from->functions[named.caller].symbol;
    SpSymbolId callee = builder->from->functions[named.callee].symbol;
    bool from_inner = builder->is_inner[named.caller];
    bool to_inner = builder->is_inner[named.callee];
    bool is_nested = from_inner && caller == callee;

    SpArcId arc = sp_call_graph_arc(to, caller, callee);
    SpCost calls = sp_costs_get(&from->arc_calls, id, SP_CALLS);
    sp_costs_add(&to->arc_calls, arc, SP_CALLS, calls);
    sp_costs_add(&to->calls, callee, SP_CALLS, calls);
    if (!is_nested) {
        sp_costs_add(&to->arc_calls, arc, SP_PRIMITIVE_CALLS, calls);
        sp_costs_add_row(&to->arc_total, arc, &from->arc_total, id);
    }
    if (!to_inner && caller != callee)
        sp_costs_add(&to->calls, callee, SP_PRIMITIVE_CALLS, calls);
    if (!from_inner && (to_inner || caller != callee))
        sp_costs_add_row(&to->total, caller, &from->arc_total, id);
    if (callee >= builder->n_described)
        sp_costs_add_row(&to->total, callee, &from->arc_total, id);
}

static void set_cost(SpCosts *costs, size_t row, SpMetricId metric, SpCost cost)
{
    sp_costs_reserve(costs, row + 1, metric + 1);
    costs->columns[metric][row] = cost;
}

/* The cost of each cycle as a whole, which its members can't exceed. */
static SpCosts cycle_totals(const Builder *builder, const SpSymbolId *leaders)
{
    const SpCallGraph *graph = builder->to;
    SpCosts totals = {0};
    for (SpSymbolId id = 0; id < builder->n_described; id++)
        sp_costs_add_row(&totals, leaders[id], &graph->self, id);
    for (SpArcId id = 0; id < graph->arcs->len; id++) {
        SpArc arc = sp_call_graph_arc_at(graph, id);
        if (leaders[arc.caller] != leaders[arc.callee])
            sp_costs_add_row(&totals, leaders[arc.caller], &graph->arc_total, id);
    }
    return totals;
}

static void limit_totals(const Builder *builder, const SpProfile *profile,
                         const SpSymbolId *leaders)
{
    SpCallGraph *graph = builder->to;
    g_auto(SpCosts) cycles = cycle_totals(builder, leaders);
    graph->total.overflowed |= cycles.overflowed;
    for (SpMetricId metric = 0; metric < profile->n_metrics; metric++) {
        SpCost whole = sp_profile_total(profile, metric);
        for (SpSymbolId id = 0; id < sp_symbols_count(&profile->symbols); id++) {
            SpCost total = MIN(sp_costs_get(&graph->total, id, metric), whole);
            if (id < builder->n_described)
                total = MIN(total, sp_costs_get(&cycles, leaders[id], metric));
            set_cost(&graph->total, id, metric, MAX(total, sp_costs_get(&graph->self, id, metric)));
        }
        for (SpArcId id = 0; id < graph->arcs->len; id++) {
            SpArc arc = sp_call_graph_arc_at(graph, id);
            SpCost most = sp_costs_get(&graph->total, arc.caller, metric);
            if (leaders[arc.caller] == leaders[arc.callee])
                most = MIN(most, sp_costs_get(&graph->total, arc.callee, metric));
            if (sp_costs_get(&graph->arc_total, id, metric) > most)
                set_cost(&graph->arc_total, id, metric, most);
        }
    }
}

bool sp_callgrind_build(SpCallgrindGraph *graph, SpProfile *profile)
{
    g_autofree bool *is_inner = g_new(bool, graph->index.count);
    Builder builder = {
        .from = graph,
        .to = profile->graph,
        .n_functions = (uint32_t)graph->index.count,
        .n_described = sp_symbols_count(&profile->symbols),
        .is_inner = is_inner,
    };
    resolve_callees(graph, &profile->symbols);
    add_functions(&builder);
    for (SpArcId id = 0; id < graph->costs->arcs->len; id++)
        add_arc(&builder, id);
    builder.to->arc_total.overflowed |= graph->costs->arc_total.overflowed;
    builder.to->arc_calls.overflowed |= graph->costs->arc_calls.overflowed;
    builder.to->has_arc_totals = true;

    uint32_t n_symbols = sp_symbols_count(&profile->symbols);
    g_autofree SpSymbolId *leaders = sp_call_graph_cycles(builder.to, n_symbols);
    limit_totals(&builder, profile, leaders);
    bool has_cycles = false;
    for (SpSymbolId id = 0; id < n_symbols; id++)
        has_cycles |= leaders[id] != id;
    return builder.has_levels || !has_cycles;
}

void sp_callgrind_graph_clear(SpCallgrindGraph *graph)
{
    sp_strings_clear(&graph->names);
    sp_int_map_clear(&graph->index);
    g_free(graph->functions);
    sp_call_graph_unref(graph->costs);
}
