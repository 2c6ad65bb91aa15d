#include "stats/format/chrome/nesting.h"

#include "stats/format/limits.h"

typedef struct {
    SpNodeId node;
    int64_t end;
} Frame;

/* The symbol that a name was last given. */
typedef struct {
    const SpProfile *profile;
    SpSymbolId id;
} Symbol;

/* It works on one track at a time. */
typedef struct {
    const SpChromeTrace *trace;
    Symbol *symbols; /* by name */
    int64_t track;
    SpProfile *profile;
    SpChromeTarget target;
    bool has_callees_first;
    GArray *stack; /* of Frame, and never shortened */
    guint depth;
    GArray *twins; /* of SpChromeEvent: X events with the same times, yet to be nested */
    size_t n_stacks;
} Nesting;

static Frame *frame_at(const Nesting *nesting, guint depth)
{
    return &g_array_index(nesting->stack, Frame, depth);
}

/* Time in a node is taken from its caller's own. */
static void add_time(const Nesting *nesting, SpNodeId node, int64_t time)
{
    SpCallTree *tree = &nesting->profile->tree;
    sp_costs_add(&tree->self, node, nesting->target.metric, time);
    if (tree->nodes[node].parent != SP_ROOT_NODE)
        sp_costs_add(&tree->self, tree->nodes[node].parent, nesting->target.metric, -time);
}

/* Mends a rounding error without losing time: only the outermost frame can grow. */
static void fit_inside(const Nesting *nesting, int64_t *end)
{
    Frame *outermost = frame_at(nesting, 0);
    if (*end > outermost->end) {
        add_time(nesting, outermost->node, *end - outermost->end);
        outermost->end = *end;
    }
    *end = MIN(*end, frame_at(nesting, nesting->depth - 1)->end);
}

/* Pops the frames that don't contain a span, and returns the node of the one that does. */
static SpNodeId find_caller(Nesting *nesting, int64_t start, int64_t *end)
{
    /* Tracers round a start and a duration apart, so a callee may seem to outlast its caller. */
    int64_t rounding = nesting->trace->unit.microsecond;
    for (; nesting->depth; nesting->depth--) {
        Frame top = *frame_at(nesting, nesting->depth - 1);
        int64_t shared = top.end - start;
        int64_t beyond = *end - top.end;
        if (shared <= 0)
            continue;
        if (beyond <= MIN(rounding, shared)) {
            fit_inside(nesting, end);
            return top.node;
        }
        add_time(nesting, top.node, -shared);
        nesting->target.misfits->overlaps += shared > rounding;
    }
    return SP_ROOT_NODE;
}

/* The same for an asynchronous span. One that outlasts another has no caller, so that both count in
 * full and take no time twice from a caller. */
static SpNodeId find_async_caller(Nesting *nesting, int64_t start, int64_t end)
{
    bool overlaps = false;
    for (; nesting->depth; nesting->depth--) {
        Frame top = *frame_at(nesting, nesting->depth - 1);
        if (top.end > start && top.end >= end)
            return overlaps ? SP_ROOT_NODE : top.node;
        overlaps |= top.end > start;
    }
    return SP_ROOT_NODE;
}

static SpSymbolId symbol_of(const Nesting *nesting, uint32_t name)
{
    Symbol *symbol = &nesting->symbols[name];
    if (symbol->profile != nesting->profile) {
        SpSpan text = sp_span_of(sp_strings_text(&nesting->trace->names, name));
        *symbol = (Symbol){nesting->profile, sp_symbols_add(&nesting->profile->symbols, text)};
    }
    return symbol->id;
}

static void nest(Nesting *nesting, const SpChromeEvent *span)
{
    SpProfile *profile = nesting->profile;
    Frame frame = {.end = sp_chrome_span_end(span)};
    SpNodeId caller = sp_chrome_is_async(span) ? find_async_caller(nesting, span->start, frame.end)
                                               : find_caller(nesting, span->start, &frame.end);
    uint32_t n_nodes = profile->tree.count;
    frame.node = sp_call_tree_child(&profile->tree, caller, symbol_of(nesting, span->name));
    nesting->n_stacks += profile->tree.count - n_nodes;

    add_time(nesting, frame.node, frame.end - span->start);
    sp_costs_add(&profile->tree.calls, frame.node, 0, nesting->target.counts_calls);
    if (nesting->depth == nesting->stack->len)
        g_array_set_size(nesting->stack, nesting->depth + 1);
    *frame_at(nesting, nesting->depth++) = frame;
}

static void nest_twins(Nesting *nesting)
{
    for (guint i = nesting->twins->len; i > 0; i--)
        nest(nesting, &g_array_index(nesting->twins, SpChromeEvent, i - 1));
    g_array_set_size(nesting->twins, 0);
}

static bool is_twin(const Nesting *nesting, const SpChromeEvent *span)
{
    const SpChromeEvent *first = &g_array_index(nesting->twins, SpChromeEvent, 0);
    return span->track == first->track && span->start == first->start && span->rank == first->rank;
}

/* Of two X events with the same times, the caller comes first from Chrome, which writes an event
 * as it begins, but last from clang, which writes it as it ends. The other events show which. */
static bool may_precede_its_caller(const Nesting *nesting, const SpChromeEvent *span)
{
    bool is_x_event = span->order > 0;
    return nesting->has_callees_first && is_x_event && span->start != sp_chrome_span_end(span);
}

bool sp_chrome_nest(SpChromeTrace *trace, GPtrArray *profiles, const SpChromeTarget targets[2],
                    GError **error)
{
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(Frame));
    g_autoptr(GArray) twins = g_array_new(false, false, sizeof(SpChromeEvent));
    g_autofree Symbol *symbols = g_new0(Symbol, trace->names.count);
    Nesting nesting = {.trace = trace, .symbols = symbols, .stack = stack, .twins = twins};
    for (SpChromeEvent span; sp_chrome_queue_next(trace->spans, &span);) {
        const SpChromeThread *thread = sp_chrome_thread(trace, span.thread);
        bool is_async = sp_chrome_is_async(&span);
        if (!is_async && !thread->has_timed_events)
            continue;
        if (nesting.profile && twins->len && !is_twin(&nesting, &span))
            nest_twins(&nesting);
        if (!nesting.profile || span.track != nesting.track) {
            nesting.track = span.track;
            nesting.profile = profiles->pdata[thread->part];
            nesting.target = targets[is_async];
            nesting.has_callees_first = thread->callee_first > 0;
            nesting.depth = 0;
        }
        if (may_precede_its_caller(&nesting, &span))
            g_array_append_val(twins, span);
        else
            nest(&nesting, &span);
        if (!sp_stacks_within_limit(nesting.n_stacks + twins->len, error))
            return false;
    }
    if (nesting.profile)
        nest_twins(&nesting);
    return sp_chrome_queue_check(trace->spans, error);
}
