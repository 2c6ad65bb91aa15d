#include "stats/format/chrome/nesting.h"

/* Tracers round a start and a duration apart, so a callee may seem to outlast its caller. */
#define ROUNDING_NS 1000

static SpChromeEvent *event_at(GArray *events, guint index)
{
    return &g_array_index(events, SpChromeEvent, index);
}

static int compare_starts(const void *a, const void *b)
{
    const SpChromeEvent *left = a;
    const SpChromeEvent *right = b;
    return (left->start > right->start) - (left->start < right->start);
}

static int compare_outer_first(const void *a, const void *b)
{
    const SpChromeEvent *left = a;
    const SpChromeEvent *right = b;
    int order = compare_starts(a, b);
    return order ? order : (left->end < right->end) - (left->end > right->end);
}

static bool strictly_contains(const SpChromeEvent *outer, const SpChromeEvent *inner)
{
    return outer->start <= inner->start && inner->end <= outer->end &&
           inner->end != SP_CHROME_NO_END && compare_outer_first(outer, inner) != 0;
}

/* Of two X events with the same times, the caller comes first from Chrome, which writes an event
 * as it begins, but last from clang, which writes it as it ends. The other events show which. */
static void put_callers_first(GArray *spans)
{
    int64_t votes = 0;
    for (guint i = 1; i < spans->len; i++) {
        votes += strictly_contains(event_at(spans, i), event_at(spans, i - 1));
        votes -= strictly_contains(event_at(spans, i - 1), event_at(spans, i));
    }
    for (guint i = 0; votes > 0 && i < spans->len / 2; i++) {
        SpChromeEvent first = *event_at(spans, i);
        *event_at(spans, i) = *event_at(spans, spans->len - 1 - i);
        *event_at(spans, spans->len - 1 - i) = first;
    }
}

typedef struct {
    GArray *open; /* of guint: the B events with this name, newest last; some may have ended */
    bool has_stray_end;
    int64_t stray_end; /* when the latest E came that no B had opened */
} Name;

typedef struct {
    GArray *marks;
    GArray *open;      /* like a name's, for every name */
    GHashTable *names; /* those that some B event has */
    int64_t surplus;   /* of B over E events */
    SpChromeMisfits *misfits;
} Pairing;

static void free_name(void *data)
{
    g_array_unref(((Name *)data)->open);
    g_free(data);
}

static Name *name_of(const Pairing *pairing, const SpChromeEvent *mark)
{
    return g_hash_table_lookup(pairing->names, GUINT_TO_POINTER(mark->name));
}

static bool end_newest(const Pairing *pairing, GArray *open, int64_t time)
{
    while (open->len) {
        SpChromeEvent *begin = event_at(pairing->marks, g_array_index(open, guint, open->len - 1));
        g_array_set_size(open, open->len - 1);
        if (begin->end == SP_CHROME_NO_END) {
            begin->end = time;
            return true;
        }
    }
    return false;
}

/* An E event ends the newest B of its name. It needn't have a name, or one that any B has. */
static void pair_end(const Pairing *pairing, const SpChromeEvent *mark)
{
    Name *name = mark->name == SP_CHROME_NO_NAME ? NULL : name_of(pairing, mark);
    bool is_spare = !name && mark->name != SP_CHROME_NO_NAME && pairing->surplus < 0;
    if (!is_spare && end_newest(pairing, name ? name->open : pairing->open, mark->start))
        return;
    pairing->misfits->stray_ends++;
    if (name) {
        name->has_stray_end = true;
        name->stray_end = mark->start;
    }
}

static void pair_begin(const Pairing *pairing, guint index)
{
    SpChromeEvent *mark = event_at(pairing->marks, index);
    Name *name = name_of(pairing, mark);
    if (name->has_stray_end && name->stray_end == mark->start && pairing->surplus == 0) {
        /* It took no time, and its two halves came in the wrong order. */
        mark->end = mark->start;
        name->has_stray_end = false;
        pairing->misfits->stray_ends--;
        return;
    }
    g_array_append_val(name->open, index);
    g_array_append_val(pairing->open, index);
}

static int compare_starts_then_ends(const void *a, const void *b)
{
    const SpChromeEvent *left = a;
    const SpChromeEvent *right = b;
    int order = compare_starts(a, b);
    return order ? order : (left->end > right->end) - (left->end < right->end);
}

/* Tracers flush their buffers out of order. So of two marks at one time, the first is that whose
 * stretch of rising times began earlier, and then, as the sort is stable, the file's first. */
static void sort_marks(GArray *marks)
{
    for (guint i = 0; i < marks->len; i++) {
        SpChromeEvent *mark = event_at(marks, i);
        bool goes_on = i > 0 && mark[-1].start <= mark->start;
        mark->end = goes_on ? mark[-1].end : mark->start; /* for now, its stretch's start */
    }
    g_array_sort(marks, compare_starts_then_ends);
    for (guint i = 0; i < marks->len; i++)
        event_at(marks, i)->end = SP_CHROME_NO_END;
}

/* Gives B events their ends. */
static void pair_marks(GArray *marks, SpChromeMisfits *misfits)
{
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(guint));
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, free_name);
    Pairing pairing = {.marks = marks, .open = open, .names = names, .misfits = misfits};
    sort_marks(marks);
    for (guint i = 0; i < marks->len; i++) {
        const SpChromeEvent *mark = event_at(marks, i);
        pairing.surplus += mark->is_end ? -1 : 1;
        if (!mark->is_end && !name_of(&pairing, mark)) {
            Name *name = g_new0(Name, 1);
            name->open = g_array_new(false, false, sizeof(guint));
            g_hash_table_insert(names, GUINT_TO_POINTER(mark->name), name);
        }
    }
    for (guint i = 0; i < marks->len; i++) {
        if (event_at(marks, i)->is_end)
            pair_end(&pairing, event_at(marks, i));
        else
            pair_begin(&pairing, i);
    }
}

/* Drops the E events, and ends what is unfinished at the thread's last moment. */
static void keep_spans(GArray *events, SpChromeMisfits *misfits)
{
    int64_t last = INT64_MIN;
    for (guint i = 0; i < events->len; i++)
        last = MAX(last, MAX(event_at(events, i)->start, event_at(events, i)->end));
    guint kept = 0;
    for (guint i = 0; i < events->len; i++) {
        SpChromeEvent event = *event_at(events, i);
        if (event.is_end)
            continue;
        if (event.end == SP_CHROME_NO_END) {
            event.end = last;
            misfits->unfinished++;
        }
        *event_at(events, kept++) = event;
    }
    g_array_set_size(events, kept);
}

typedef struct {
    SpNodeId node;
    int64_t end;
} Frame;

/* Time in a node is taken from its caller's own. */
static void add_time(SpCallTree *tree, SpNodeId node, int64_t time)
{
    sp_costs_add(&tree->self, node, 0, time);
    if (tree->nodes[node].parent != SP_ROOT_NODE)
        sp_costs_add(&tree->self, tree->nodes[node].parent, 0, -time);
}

/* Mends a rounding error without losing time: only the outermost frame can grow. */
static void fit_inside(GArray *stack, SpChromeEvent *span, SpCallTree *tree)
{
    Frame *outermost = &g_array_index(stack, Frame, 0);
    if (span->end > outermost->end) {
        add_time(tree, outermost->node, span->end - outermost->end);
        outermost->end = span->end;
    }
    span->end = MIN(span->end, g_array_index(stack, Frame, stack->len - 1).end);
}

/* Pops the frames that don't contain `span`, and returns the node of the one that does. */
static SpNodeId find_caller(GArray *stack, SpChromeEvent *span, SpCallTree *tree,
                            SpChromeMisfits *misfits)
{
    for (; stack->len; g_array_set_size(stack, stack->len - 1)) {
        Frame top = g_array_index(stack, Frame, stack->len - 1);
        int64_t shared = top.end - span->start;
        int64_t beyond = span->end - top.end;
        if (shared <= 0)
            continue;
        if (beyond <= MIN(ROUNDING_NS, shared)) {
            fit_inside(stack, span, tree);
            return top.node;
        }
        add_time(tree, top.node, -shared);
        misfits->overlaps += shared > ROUNDING_NS;
    }
    return SP_ROOT_NODE;
}

void sp_chrome_nest(SpChromeThread *thread, const SpStrings *names, SpProfile *profile,
                    SpChromeMisfits *misfits)
{
    GArray *events = thread->marks;
    pair_marks(events, misfits);
    put_callers_first(thread->spans);
    g_array_append_vals(events, thread->spans->data, thread->spans->len);
    g_free(g_array_steal(thread->spans, NULL));
    keep_spans(events, misfits);
    g_array_sort(events, compare_outer_first);

    SpCallTree *tree = &profile->tree;
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(Frame));
    for (guint i = 0; i < events->len; i++) {
        SpChromeEvent *span = event_at(events, i);
        SpNodeId caller = find_caller(stack, span, tree, misfits);
        SpSpan name = sp_span_of(sp_strings_text(names, span->name));
        Frame frame = {sp_call_tree_child(tree, caller, sp_symbols_add(&profile->symbols, name)),
                       span->end};
        add_time(tree, frame.node, span->end - span->start);
        sp_costs_add(&tree->calls, frame.node, 0, 1);
        g_array_append_val(stack, frame);
    }
    g_free(g_array_steal(events, NULL));
}
