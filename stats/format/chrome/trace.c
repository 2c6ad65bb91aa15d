#include "stats/format/chrome/trace.h"

#include "stats/format/limits.h"
#include "util/json.h"

#define MAX_THREADS (UINT16_MAX + 1)

#define OUR_CREATOR "\"creator\":\"stats-profile"
#define CREATOR_REACH 256

typedef struct {
    SpChromeTrace *trace;
    SpReading *reading;
    int64_t n_events;
    uint32_t last_thread;
    bool found_events;

    /* A V8 .cpuprofile has these three at its top. */
    SpJson *nodes;
    SpJson *samples;
    SpJson *time_deltas;
} Loader;

/* An event, and the members that nearly all have, found in one pass. Any may be NULL. */
typedef struct {
    const SpJson *whole;
    const SpJson *phase;
    const SpJson *name;
    const SpJson *pid;
    const SpJson *tid;
    const SpJson *start;
    const SpJson *duration;
} Event;

void sp_chrome_trace_clear(SpChromeTrace *trace)
{
    sp_strings_clear(&trace->names);
    sp_strings_clear(&trace->ids);
    sp_int_map_clear(&trace->thread_index);
    sp_int_map_clear(&trace->begun_names);
    g_array_unref(trace->threads);
    g_hash_table_unref(trace->process_names);
    sp_chrome_queue_free(trace->marks);
    sp_chrome_queue_free(trace->spans);
    sp_chrome_samples_clear(&trace->samples);
}

/* Quicker than strcmp() for keys of a few letters. */
static inline bool is_key(const char *key, const char *wanted)
{
    for (; *wanted; key++, wanted++) {
        if (*key != *wanted)
            return false;
    }
    return *key == '\0';
}

static Event event_of(const SpJson *whole)
{
    Event event = {.whole = whole};
    SP_JSON_EACH (member, sp_json_is(whole, SP_JSON_OBJECT) ? whole : NULL) {
        if (is_key(member->key, "ph"))
            event.phase = member;
        else if (is_key(member->key, "name"))
            event.name = member;
        else if (is_key(member->key, "pid"))
            event.pid = member;
        else if (is_key(member->key, "tid"))
            event.tid = member;
        else if (is_key(member->key, "ts"))
            event.start = member;
        else if (is_key(member->key, "dur"))
            event.duration = member;
    }
    return event;
}

static uint32_t thread_of(Loader *loader, const Event *event)
{
    SpChromeTrace *trace = loader->trace;
    if (trace->threads->len) {
        const SpChromeThread *last = sp_chrome_thread(trace, loader->last_thread);
        if (is_key(sp_json_span(event->tid).data, last->tid) &&
            is_key(sp_json_span(event->pid).data, last->pid))
            return loader->last_thread;
    }
    uint32_t pid = sp_strings_add(&trace->ids, sp_json_span(event->pid));
    uint32_t tid = sp_strings_add(&trace->ids, sp_json_span(event->tid));
    loader->last_thread =
        sp_int_map_add(&trace->thread_index, sp_pair_key(pid, tid), trace->threads->len);
    if (loader->last_thread == trace->threads->len) {
        SpChromeThread thread = {
            .pid = sp_strings_text(&trace->ids, pid),
            .tid = sp_strings_text(&trace->ids, tid),
            .name = "",
            .last_time = INT64_MIN,
            .part = SP_NO_INDEX,
        };
        g_array_append_val(trace->threads, thread);
    }
    return loader->last_thread;
}

static void skip_event(const Loader *loader, const Event *event, const char *reason)
{
    sp_notes_add(loader->reading->notes, SP_NOTE_DAMAGE, sp_input_path(loader->reading->input),
                 event->whole->line, "skipped event %" G_GINT64_FORMAT ", as %s", loader->n_events,
                 reason);
}

/* clang ends with a "Total X" for each kind of event, and PyTorch has a span for the whole run. */
static bool is_summary(const Event *event)
{
    SpSpan name = sp_json_span(event->name);
    if (sp_span_starts_with(name, "Total "))
        return sp_json_get(sp_json_get(event->whole, "args"), "avg ms") != NULL;
    return sp_span_starts_with(name, "PyTorch Profiler (");
}

static bool strictly_contains(const SpChromeEvent *outer, const SpChromeEvent *inner)
{
    return outer->start <= inner->start && outer->rank <= inner->rank &&
           (outer->start != inner->start || outer->rank != inner->rank);
}

static SpChromeThread *note_time(SpChromeTrace *trace, const SpChromeEvent *timed, int64_t time)
{
    SpChromeThread *thread = sp_chrome_thread(trace, timed->thread);
    thread->has_timed_events = true;
    thread->takes_time |= timed->kind != SP_CHROME_SPAN || time != timed->start;
    thread->last_time = MAX(thread->last_time, time);
    return thread;
}

static void add_span(SpChromeTrace *trace, SpChromeEvent *span, int64_t end)
{
    SpChromeThread *thread = note_time(trace, span, end);
    span->rank = -end;
    if (thread->previous_span.order)
        thread->callee_first += strictly_contains(span, &thread->previous_span) -
                                strictly_contains(&thread->previous_span, span);
    thread->previous_span = *span;
    sp_chrome_queue_add(trace->spans, span);
}

static void add_mark(SpChromeTrace *trace, SpChromeEvent *mark, SpChromeEventKind kind)
{
    mark->kind = (uint16_t)kind;
    SpChromeThread *thread = note_time(trace, mark, mark->start);
    if (kind != SP_CHROME_UNFINISHED) {
        const SpChromeEvent *previous = &thread->previous_mark;
        bool goes_on = previous->order && previous->start <= mark->start;
        mark->rank = goes_on ? previous->rank : mark->start;
        thread->previous_mark = *mark;
        thread->surplus += kind == SP_CHROME_BEGIN ? 1 : -1;
    }
    if (kind == SP_CHROME_BEGIN)
        sp_int_map_add(&trace->begun_names, sp_pair_key(mark->thread, mark->name), 0);
    sp_chrome_queue_add(trace->marks, mark);
}

static void add_complete_event(const Loader *loader, const Event *event, SpChromeEvent *span)
{
    const SpJson *given =
        sp_json_text(event->duration) ? event->duration : sp_json_get(event->whole, "tdur");
    SpChromeUnit unit = loader->trace->unit;
    int64_t not_ended = -unit.microsecond; /* as tracers write it */
    int64_t duration = not_ended;
    if (sp_json_text(given) && (!sp_chrome_parse_time(given, unit, &duration) ||
                                span->start + duration > SP_CHROME_MAX_TIME))
        skip_event(loader, event, "its \"dur\" is not a time in microseconds");
    else if (is_summary(event))
        loader->trace->has_summaries = true;
    else if (duration == not_ended)
        add_mark(loader->trace, span, SP_CHROME_UNFINISHED);
    else if (duration < 0)
        skip_event(loader, event, "its \"dur\" is negative");
    else
        add_span(loader->trace, span, span->start + duration);
}

/* Events with the same category, scope and id are one operation. The id holds within a process,
 * unless it is global; in the old S and F events, it holds for one name. */
static int64_t async_track(const Event *event, bool is_old)
{
    const SpJson *scoped_id = sp_json_get(event->whole, "id2");
    const SpJson *identity[] = {
        sp_json_get(event->whole, "cat"),
        sp_json_get(event->whole, "scope"),
        sp_json_count(scoped_id) ? scoped_id + 1 : sp_json_get(event->whole, "id"),
        sp_json_get(scoped_id, "global") ? NULL : event->pid,
        is_old ? event->name : NULL,
    };
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(identity); i++)
        hash = sp_hash_mix(hash + i, sp_hash_span(sp_json_span(identity[i])));
    return -1 - (int64_t)(hash >> 1);
}

static void add_timed_event(Loader *loader, const Event *event, char phase)
{
    SpChromeTrace *trace = loader->trace;
    uint32_t thread = thread_of(loader, event);
    SpChromeEvent timed = {
        .track = thread,
        .order = loader->n_events,
        .name = sp_strings_add(&trace->names, sp_json_span(event->name)),
        .thread = (uint16_t)thread,
    };
    if (!sp_chrome_parse_time(event->start, trace->unit, &timed.start)) {
        skip_event(loader, event, "its \"ts\" is missing or not a time in microseconds");
    } else if (phase == 'X') {
        add_complete_event(loader, event, &timed);
    } else if (phase == 'B' || phase == 'E') {
        add_mark(trace, &timed, phase == 'B' ? SP_CHROME_BEGIN : SP_CHROME_END);
    } else {
        bool begins = phase == 'b' || phase == 'S';
        timed.kind = begins ? SP_CHROME_BEGIN : SP_CHROME_END;
        timed.track = async_track(event, phase == 'S' || phase == 'F');
        sp_chrome_thread(trace, thread)->has_async_events |= begins;
        sp_chrome_queue_add(trace->marks, &timed);
    }
}

static void add_metadata(Loader *loader, const Event *event)
{
    SpChromeTrace *trace = loader->trace;
    bool is_for_thread = sp_span_is(sp_json_span(event->name), "thread_name");
    if (!is_for_thread && !sp_span_is(sp_json_span(event->name), "process_name"))
        return;
    const SpJson *given = sp_json_get(sp_json_get(event->whole, "args"), "name");
    const char *name = sp_strings_keep(&trace->ids, sp_json_span(given));
    SpChromeThread *thread = sp_chrome_thread(trace, thread_of(loader, event));
    if (is_for_thread)
        thread->name = name;
    else
        g_hash_table_insert(trace->process_names, (char *)thread->pid, (char *)name);
}

static bool add_sample(Loader *loader, const Event *event, GError **error)
{
    const char *frame = sp_json_text(sp_json_get(event->whole, "sf"));
    const char *weight = sp_json_text(sp_json_get(event->whole, "weight"));
    SpCost count = 1;
    if (!frame || (weight && !sp_parse_i64(sp_span_of(weight), &count))) {
        skip_event(loader, event, "a sample needs an \"sf\", and a whole number as any \"weight\"");
        return true;
    }
    return sp_chrome_add_sample(&loader->trace->samples, thread_of(loader, event), frame, count,
                                error);
}

/* V8 writes a "Profile" on the sampled thread, and then its "ProfileChunk"s on another.
 * Before Chrome 69, one "CpuProfile" event held it all. */
static bool add_v8_event(Loader *loader, const Event *event, GError **error)
{
    SpSpan name = sp_json_span(event->name);
    bool is_whole = sp_span_is(name, "CpuProfile");
    if (!is_whole && !sp_span_is(name, "Profile") && !sp_span_is(name, "ProfileChunk"))
        return true;
    const SpJson *data = sp_json_get(sp_json_get(event->whole, "args"), "data");
    const SpJson *profile = sp_json_get(data, "cpuProfile");
    g_autofree char *id = g_strdup_printf("%s %s %" G_GINT64_FORMAT, sp_json_span(event->pid).data,
                                          sp_json_span(sp_json_get(event->whole, "id")).data,
                                          is_whole ? loader->n_events : 0);
    SpV8Piece piece = {
        .id = id,
        .thread = thread_of(loader, event),
        .nodes = sp_json_get(profile, "nodes"),
        .samples = sp_json_get(profile, "samples"),
        .time_deltas = sp_json_get(is_whole ? profile : data, "timeDeltas"),
    };
    return sp_chrome_add_v8_piece(&loader->trace->samples, &piece, error);
}

static bool is_within_limits(const SpChromeTrace *trace, GError **error)
{
    return sp_names_within_limit(&trace->names, error) &&
           sp_names_within_limit(&trace->ids, error) &&
           sp_within_limit(trace->threads->len, MAX_THREADS, "threads", error) &&
           sp_stacks_within_limit(trace->begun_names.count, error);
}

static bool use_event(const SpJson *whole, void *data, GError **error)
{
    Loader *loader = data;
    Event event = event_of(whole);
    char phase = sp_json_span(event.phase).data[0];
    bool added = true;
    loader->n_events++;
    switch (phase) {
    case '\0':
        /* Some tracers end the list with {}, to be rid of the last comma. */
        if (!sp_json_is(whole, SP_JSON_OBJECT) || sp_json_count(whole))
            skip_event(loader, &event, "it has no \"ph\"");
        break;
    case 'X':
    case 'B':
    case 'E':
    case 'b':
    case 'e':
    case 'S':
    case 'F':
        add_timed_event(loader, &event, phase);
        break;
    case 'M':
        add_metadata(loader, &event);
        break;
    case 'P':
        added = sp_json_get(whole, "sf") ? add_sample(loader, &event, error)
                                         : add_v8_event(loader, &event, error);
        break;
    case 'I':
        added = add_v8_event(loader, &event, error);
        break;
    default:
        break;
    }
    return added && is_within_limits(loader->trace, error);
}

static bool use_sample(const SpJson *whole, void *data, GError **error)
{
    Loader *loader = data;
    Event event = event_of(whole);
    loader->n_events++;
    return add_sample(loader, &event, error) && is_within_limits(loader->trace, error);
}

static bool use_frame(const SpJson *entry, void *samples, GError **error)
{
    return sp_chrome_add_frame(samples, entry, error);
}

static bool keep_value(SpJsonReader *json, SpJson **kept, GError **error)
{
    g_free(*kept);
    *kept = sp_json_copy(sp_json_take(json, error));
    return *kept != NULL;
}

static bool visit_section(SpJsonReader *json, const char *key, void *data, GError **error)
{
    Loader *loader = data;
    int next = sp_json_peek(json);
    if (next == '[' && g_strcmp0(key, "traceEvents") == 0) {
        loader->found_events = true;
        return sp_json_each(json, use_event, loader, error);
    }
    if (next == '[' && g_strcmp0(key, "samples") == 0)
        return loader->nodes ? keep_value(json, &loader->samples, error)
                             : sp_json_each(json, use_sample, loader, error);
    if (next == '{' && g_strcmp0(key, "stackFrames") == 0)
        return sp_json_each(json, use_frame, &loader->trace->samples, error);
    if (next == '[' && g_strcmp0(key, "nodes") == 0)
        return keep_value(json, &loader->nodes, error);
    if (next == '[' && g_strcmp0(key, "timeDeltas") == 0)
        return keep_value(json, &loader->time_deltas, error);
    return sp_json_skip(json, error);
}

/* A bare array may be left unclosed, so that a tracer need never finish it. */
static bool load_document(Loader *loader, SpJsonReader *json, GError **error)
{
    bool is_array = sp_json_peek(json) == '[';
    loader->found_events = is_array;
    g_autoptr(GError) cause = NULL;
    if (is_array ? sp_json_each(json, use_event, loader, &cause)
                 : sp_json_visit(json, visit_section, loader, &cause))
        return true;
    if (!json->is_cut || !loader->found_events) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (!is_array || json->is_cut_in_value)
        sp_notes_add(loader->reading->notes, SP_NOTE_DAMAGE, sp_input_path(json->input),
                     sp_json_line(json), "the JSON is cut short; the events before are used");
    return true;
}

static bool load(Loader *loader, GError **error)
{
    SpChromeSamples *samples = &loader->trace->samples;
    g_auto(SpJsonReader) json = {.input = loader->reading->input,
                                 .threads = loader->reading->options->threads};
    if (!load_document(loader, &json, error))
        return false;
    if (loader->samples) {
        SpV8Piece profile = {"", thread_of(loader, &(Event){0}), loader->nodes, loader->samples,
                             loader->time_deltas};
        if (!sp_chrome_add_v8_piece(samples, &profile, error))
            return false;
    }
    if (!loader->found_events && samples->frame_ids.count == 0)
        return sp_fail(error, "this JSON has no \"traceEvents\", so it is no Chrome trace");
    if (sp_json_peek(&json) != EOF)
        return sp_json_fail(&json, error,
                            "more follows the end of the trace; give each trace as its own file");
    return true;
}

bool sp_chrome_trace_load(SpChromeTrace *trace, SpReading *reading, GError **error)
{
    SpSpan head = sp_input_peek(reading->input, CREATOR_REACH);
    bool is_ours = sp_span_find((SpSpan){head.data, MIN(head.length, CREATOR_REACH)}, OUR_CREATOR);
    *trace = (SpChromeTrace){
        .unit = is_ours ? SP_CHROME_PICOSECONDS : SP_CHROME_NANOSECONDS,
        .threads = g_array_new(false, false, sizeof(SpChromeThread)),
        .process_names = g_hash_table_new(NULL, NULL),
        .marks = sp_chrome_queue_new(),
        .spans = sp_chrome_queue_new(),
    };
    sp_chrome_samples_init(&trace->samples);
    sp_strings_add(&trace->names, sp_span_of(""));
    Loader loader = {.trace = trace, .reading = reading};
    bool loaded = load(&loader, error);
    g_free(loader.nodes);
    g_free(loader.samples);
    g_free(loader.time_deltas);
    return loaded;
}
