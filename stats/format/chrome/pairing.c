#include "stats/format/chrome/pairing.h"

#include "stats/format/limits.h"

/* Spans that were paired come before X events with the same times. */
#define FIRST_ORDER (INT64_MIN / 2)
#define MAX_OPEN 1000000

typedef struct {
    SpChromeEvent span;
    uint32_t previous; /* the open event of the same name before it, or SP_NO_INDEX */
    bool has_ended;
} Begun;

typedef struct {
    int64_t track; /* that the rest is about */
    uint32_t newest;
    bool has_stray_end;
    int64_t stray_end; /* when the latest end came that nothing had begun */
} Name;

/* It works on one track at a time. */
typedef struct {
    SpChromeTrace *trace;
    SpChromeMisfits *misfits;
    GArray *open; /* of Begun, newest last; the last has not ended */
    Name *names;
    int64_t track;
    int64_t surplus;
    int64_t last_time;
    int64_t order;
} Pairing;

static Name *name_of(Pairing *pairing, uint32_t id)
{
    Name *name = &pairing->names[id];
    if (name->track != pairing->track)
        *name = (Name){.track = pairing->track, .newest = SP_NO_INDEX};
    return name;
}

static void add_span(Pairing *pairing, SpChromeEvent span, int64_t end)
{
    span.kind = SP_CHROME_SPAN;
    span.rank = -end;
    sp_chrome_queue_add(pairing->trace->spans, &span);
}

/* `index` is the newest open event of its name. */
static void end_event(Pairing *pairing, uint32_t index, int64_t time)
{
    GArray *open = pairing->open;
    Begun *begun = &g_array_index(open, Begun, index);
    add_span(pairing, begun->span, time);
    begun->has_ended = true;
    name_of(pairing, begun->span.name)->newest = begun->previous;
    while (open->len && g_array_index(open, Begun, open->len - 1).has_ended)
        g_array_set_size(open, open->len - 1);
}

/* An end is for the newest event of its name. It needn't have a name, or one that any B has. */
static void pair_end(Pairing *pairing, const SpChromeEvent *mark)
{
    Name *name = name_of(pairing, mark->name);
    bool has_name = mark->name != SP_CHROME_NO_NAME;
    uint64_t key = sp_pair_key(mark->thread, mark->name);
    bool goes_by_name =
        has_name && (sp_chrome_is_async(mark) ||
                     sp_int_map_find(&pairing->trace->begun_names, key) != SP_NO_INDEX);
    bool is_spare = has_name && !goes_by_name && pairing->surplus < 0;
    uint32_t newest = pairing->open->len ? pairing->open->len - 1 : SP_NO_INDEX;
    uint32_t index = goes_by_name ? name->newest : newest;
    if (!is_spare && index != SP_NO_INDEX) {
        end_event(pairing, index, mark->start);
        return;
    }
    pairing->misfits->stray_ends++;
    name->has_stray_end = goes_by_name;
    name->stray_end = mark->start;
}

static void pair_begin(Pairing *pairing, SpChromeEvent mark)
{
    Name *name = name_of(pairing, mark.name);
    mark.order = pairing->order++;
    if (name->has_stray_end && name->stray_end == mark.start && pairing->surplus == 0 &&
        !sp_chrome_is_async(&mark)) {
        /* It took no time, and its two halves came in the wrong order. */
        add_span(pairing, mark, mark.start);
        name->has_stray_end = false;
        pairing->misfits->stray_ends--;
        return;
    }
    g_array_append_vals(pairing->open, &(Begun){.span = mark, .previous = name->newest}, 1);
    name->newest = pairing->open->len - 1;
}

/* What is unfinished ends at the track's last moment. */
static void finish_track(Pairing *pairing)
{
    while (pairing->open->len) {
        end_event(pairing, pairing->open->len - 1, pairing->last_time);
        pairing->misfits->unfinished++;
    }
}

static void start_track(Pairing *pairing, const SpChromeEvent *mark, SpChromeMisfits misfits[2])
{
    const SpChromeThread *thread = sp_chrome_thread(pairing->trace, mark->thread);
    bool is_async = sp_chrome_is_async(mark);
    pairing->track = mark->track;
    pairing->misfits = &misfits[is_async];
    pairing->surplus = is_async ? 0 : thread->surplus;
    pairing->last_time = is_async ? mark->start : thread->last_time;
}

bool sp_chrome_pair(SpChromeTrace *trace, SpChromeMisfits misfits[2], GError **error)
{
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Begun));
    g_autofree Name *names = g_new0(Name, trace->names.count);
    for (uint32_t id = 0; id < trace->names.count; id++)
        names[id].track = INT64_MAX;
    Pairing pairing = {.trace = trace,
                       .misfits = misfits,
                       .open = open,
                       .names = names,
                       .track = INT64_MAX,
                       .order = FIRST_ORDER};

    for (SpChromeEvent mark; sp_chrome_queue_next(trace->marks, &mark);) {
        if (!sp_chrome_is_async(&mark) && !sp_chrome_thread(trace, mark.thread)->has_timed_events)
            continue;
        if (mark.track != pairing.track) {
            finish_track(&pairing);
            start_track(&pairing, &mark, misfits);
        }
        pairing.last_time = MAX(pairing.last_time, mark.start);
        if (mark.kind == SP_CHROME_END) {
            pair_end(&pairing, &mark);
        } else if (mark.kind == SP_CHROME_BEGIN) {
            pair_begin(&pairing, mark);
        } else {
            add_span(&pairing, mark, pairing.last_time);
            pairing.misfits->unfinished++;
        }
        if (!sp_within_limit(open->len, MAX_OPEN, "events open at once", error))
            return false;
    }
    finish_track(&pairing);
    return sp_chrome_queue_check(trace->marks, error);
}
