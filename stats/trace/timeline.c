#include "stats/trace/timeline.h"

typedef struct {
    SpNodeId node;
    uint64_t start;
    GSList
        *first_callees; /* of SpSlice that began with this call and have ended, outermost first */
} OpenCall;

typedef struct {
    char *name;
    bool is_wanted;
    bool has_slices;
    GArray *open; /* of OpenCall, outermost first */
    uint64_t end;
} Track;

struct SpTimeline {
    const SpSliceSink *sink;
    const SpLedger *ledger;
    GArray *tracks;
    SpIntMap index; /* key → track */
};

static OpenCall *open_call(const Track *track, uint32_t index)
{
    return &g_array_index(track->open, OpenCall, index);
}

static void clear_track(void *data)
{
    Track *track = data;
    for (guint i = 0; i < track->open->len; i++)
        g_slist_free_full(open_call(track, i)->first_callees, g_free);
    g_array_unref(track->open);
    g_free(track->name);
}

SpTimeline *sp_timeline_new(const SpSliceSink *sink, const SpLedger *ledger)
{
    SpTimeline *timeline = g_new(SpTimeline, 1);
    *timeline = (SpTimeline){sink, ledger, g_array_new(false, false, sizeof(Track)), {0}};
    g_array_set_clear_func(timeline->tracks, clear_track);
    return timeline;
}

void sp_timeline_free(SpTimeline *timeline)
{
    if (!timeline)
        return;
    g_array_unref(timeline->tracks);
    sp_int_map_clear(&timeline->index);
    g_free(timeline);
}

static Track *track_at(const SpTimeline *timeline, uint32_t number)
{
    return &g_array_index(timeline->tracks, Track, number);
}

uint32_t sp_timeline_track(SpTimeline *timeline, uint64_t key, const char *name)
{
    uint32_t number = sp_int_map_add(&timeline->index, key, timeline->tracks->len);
    if (number == timeline->tracks->len) {
        Track track = {
            .name = g_strdup(name),
            .is_wanted = timeline->sink->wants_track(name, timeline->sink->data),
            .open = g_array_new(false, false, sizeof(OpenCall)),
        };
        g_array_append_val(timeline->tracks, track);
    }
    return number;
}

void sp_timeline_rename(SpTimeline *timeline, uint64_t key, const char *name)
{
    uint32_t number = sp_int_map_find(&timeline->index, key);
    if (number == SP_NO_INDEX)
        return;
    g_free(track_at(timeline, number)->name);
    track_at(timeline, number)->name = g_strdup(name);
}

static void send_slice(void *slice, void *data)
{
    const SpSliceSink *sink = data;
    sink->add_slice(slice, sink->data);
}

/* Some viewers take the first of two slices with one start for the caller, so a callee that began
 * with its caller waits for it. */
static void end_innermost_call(SpTimeline *timeline, uint32_t number)
{
    Track *track = track_at(timeline, number);
    OpenCall call = *open_call(track, track->open->len - 1);
    g_array_set_size(track->open, track->open->len - 1);
    uint64_t ticks = track->end - call.start;
    if (ticks < MAX(timeline->sink->min_ticks, 1))
        return;

    const SpLedger *ledger = timeline->ledger;
    SpSymbolId function = ledger->tree.nodes[call.node].symbol;
    SpSlice slice = {number, sp_code_map_name(ledger->code, function), call.start, ticks};
    track->has_slices = true;
    OpenCall *caller = track->open->len ? open_call(track, track->open->len - 1) : NULL;
    if (caller && caller->start == call.start) {
        caller->first_callees =
            g_slist_prepend(call.first_callees, g_memdup2(&slice, sizeof slice));
        return;
    }
    send_slice(&slice, (void *)timeline->sink);
    g_slist_foreach(call.first_callees, send_slice, (void *)timeline->sink);
    g_slist_free_full(call.first_callees, g_free);
}

static void end_calls(SpTimeline *timeline, uint32_t number, uint32_t n_kept)
{
    while (track_at(timeline, number)->open->len > n_kept)
        end_innermost_call(timeline, number);
}

void sp_timeline_add(SpTimeline *timeline, uint32_t number, SpNodeId node, uint64_t start,
                     uint64_t end)
{
    Track *track = track_at(timeline, number);
    if (!track->is_wanted)
        return;
    const SpLedger *ledger = timeline->ledger;
    bool goes_on = track->open->len && start == track->end;
    SpNodeId before = goes_on ? open_call(track, track->open->len - 1)->node : SP_ROOT_NODE;
    uint32_t n_kept = sp_ledger_depth(ledger, sp_ledger_common_caller(ledger, before, node));
    end_calls(timeline, number, n_kept);

    g_array_set_size(track->open, sp_ledger_depth(ledger, node));
    for (uint32_t depth = track->open->len; depth > n_kept; depth--) {
        *open_call(track, depth - 1) = (OpenCall){node, start, NULL};
        node = ledger->tree.nodes[node].parent;
    }
    track->end = end;
}

void sp_timeline_finish(SpTimeline *timeline)
{
    for (guint number = 0; number < timeline->tracks->len; number++)
        end_calls(timeline, number, 0);
    for (guint number = 0; number < timeline->tracks->len; number++) {
        const Track *track = track_at(timeline, number);
        if (track->has_slices)
            timeline->sink->name_track(number, track->name, timeline->sink->data);
    }
}
