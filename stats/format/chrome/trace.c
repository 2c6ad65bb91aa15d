#include "stats/format/chrome/trace.h"

#include "util/json.h"

/* Half of the range, so that the difference of two times fits. */
#define MAX_TIME (INT64_MAX / 2)

typedef struct {
    SpChromeTrace *trace;
    SpReading *reading;
    uint64_t line; /* where the current event starts */
    uint64_t n_events;
    bool found_events;
} Loader;

static void free_thread(void *data)
{
    SpChromeThread *thread = data;
    g_array_unref(thread->spans);
    g_array_unref(thread->marks);
    g_array_unref(thread->samples);
    g_free(thread);
}

void sp_chrome_trace_clear(SpChromeTrace *trace)
{
    sp_strings_clear(&trace->names);
    sp_strings_clear(&trace->ids);
    sp_strings_clear(&trace->frame_ids);
    sp_int_map_clear(&trace->thread_index);
    g_ptr_array_unref(trace->threads);
    g_hash_table_unref(trace->process_names);
    g_array_unref(trace->frames);
}

static const char *text_of(const SpJson *object, const char *key)
{
    return sp_json_text(sp_json_get(object, key));
}

static uint32_t intern(SpStrings *strings, const SpJson *object, const char *key)
{
    const char *text = text_of(object, key);
    return sp_strings_add(strings, sp_span_of(text ? text : ""));
}

static SpChromeThread *thread_of(SpChromeTrace *trace, const SpJson *event)
{
    uint32_t pid = intern(&trace->ids, event, "pid");
    uint32_t tid = intern(&trace->ids, event, "tid");
    uint32_t index =
        sp_int_map_add(&trace->thread_index, sp_pair_key(pid, tid), trace->threads->len);
    if (index == trace->threads->len) {
        SpChromeThread *thread = g_new(SpChromeThread, 1);
        *thread = (SpChromeThread){
            .pid = sp_strings_text(&trace->ids, pid),
            .tid = sp_strings_text(&trace->ids, tid),
            .name = "",
            .spans = g_array_new(false, false, sizeof(SpChromeEvent)),
            .marks = g_array_new(false, false, sizeof(SpChromeEvent)),
            .samples = g_array_new(false, false, sizeof(SpChromeSample)),
        };
        g_ptr_array_add(trace->threads, thread);
    }
    return trace->threads->pdata[index];
}

static void skip_event(const Loader *loader, const char *reason)
{
    sp_notes_add(loader->reading->notes, SP_NOTE_DAMAGE, sp_input_path(loader->reading->input),
                 loader->line, "skipped event %" G_GUINT64_FORMAT ", as %s", loader->n_events,
                 reason);
}

static bool parse_time(const char *text, int64_t *time)
{
    return text && sp_parse_scaled(sp_span_of(text), SP_CHROME_SCALE, time) && *time >= -MAX_TIME &&
           *time <= MAX_TIME;
}

/* clang ends with a "Total X" for each kind of event, and PyTorch has a span for the whole run. */
static bool is_summary(const SpJson *event)
{
    const char *name = text_of(event, "name");
    if (name && g_str_has_prefix(name, "Total "))
        return text_of(sp_json_get(event, "args"), "avg ms") != NULL;
    return name && g_str_has_prefix(name, "PyTorch Profiler (");
}

static void add_span(const Loader *loader, const SpJson *event, SpChromeEvent span)
{
    const char *text = text_of(event, "dur");
    if (!text)
        text = text_of(event, "tdur");
    int64_t duration = -1; /* as tracers write for an event that had not ended */
    if (text && (!parse_time(text, &duration) || span.start + duration > MAX_TIME)) {
        skip_event(loader, "its \"dur\" is not a time in microseconds");
    } else if (is_summary(event)) {
        loader->trace->has_summaries = true;
    } else {
        span.end = duration < 0 ? SP_CHROME_NO_END : span.start + duration;
        g_array_append_val(thread_of(loader->trace, event)->spans, span);
    }
}

static void add_timed_event(const Loader *loader, const SpJson *event, char phase)
{
    SpChromeEvent timed = {
        .end = SP_CHROME_NO_END,
        .name = intern(&loader->trace->names, event, "name"),
        .is_end = phase == 'E',
    };
    if (!parse_time(text_of(event, "ts"), &timed.start))
        skip_event(loader, "its \"ts\" is missing or not a time in microseconds");
    else if (phase == 'X')
        add_span(loader, event, timed);
    else
        g_array_append_val(thread_of(loader->trace, event)->marks, timed);
}

static void add_metadata(SpChromeTrace *trace, const SpJson *event)
{
    const char *kind = text_of(event, "name");
    uint32_t id = intern(&trace->ids, sp_json_get(event, "args"), "name");
    const char *name = sp_strings_text(&trace->ids, id);
    if (g_strcmp0(kind, "thread_name") == 0)
        thread_of(trace, event)->name = name;
    if (g_strcmp0(kind, "process_name") == 0)
        g_hash_table_insert(trace->process_names, (char *)thread_of(trace, event)->pid,
                            (char *)name);
}

static uint32_t frame_named(SpChromeTrace *trace, const char *id)
{
    uint32_t index = sp_strings_add(&trace->frame_ids, sp_span_of(id));
    g_array_set_size(trace->frames, trace->frame_ids.count);
    return index;
}

static void add_sample(const Loader *loader, const SpJson *event)
{
    const char *frame = text_of(event, "sf");
    const char *weight = text_of(event, "weight");
    SpChromeSample sample = {.weight = 1};
    if (!frame || (weight && !sp_parse_i64(sp_span_of(weight), &sample.weight))) {
        skip_event(loader, "a sample needs an \"sf\", and a whole number as any \"weight\"");
        return;
    }
    sample.frame = frame_named(loader->trace, frame);
    g_array_append_val(thread_of(loader->trace, event)->samples, sample);
}

static bool visit_event(const SpJson *event, void *data, GError **error G_GNUC_UNUSED)
{
    Loader *loader = data;
    loader->line = event->line;
    loader->n_events++;
    const char *phase = text_of(event, "ph");
    if (!phase || !*phase) {
        /* Some tracers end the list with {}, to be rid of the last comma. */
        if (!sp_json_is(event, SP_JSON_OBJECT) || sp_json_count(event))
            skip_event(loader, "it has no \"ph\"");
    } else if (strchr("BEX", *phase)) {
        add_timed_event(loader, event, *phase);
    } else if (*phase == 'M') {
        add_metadata(loader->trace, event);
    } else if (*phase == 'P' && text_of(event, "sf")) {
        add_sample(loader, event);
    } else if (strchr("bSP", *phase)) {
        loader->trace->has_async_events = true;
    }
    return true;
}

static bool visit_sample(const SpJson *sample, void *data, GError **error)
{
    if (!sp_json_is(sample, SP_JSON_OBJECT))
        return sp_fail(error, "these \"samples\" are not those of a Chrome trace; if this is a V8 "
                              ".cpuprofile, open it in speedscope and export it from there");
    add_sample(data, sample);
    return true;
}

static bool visit_frame(const SpJson *entry, void *data, GError **error G_GNUC_UNUSED)
{
    SpChromeTrace *trace = ((Loader *)data)->trace;
    const char *parent = text_of(entry, "parent");
    SpChromeFrame frame = {
        .is_defined = true,
        .name = intern(&trace->names, entry, "name"),
        .parent = parent ? frame_named(trace, parent) : SP_NO_INDEX,
    };
    uint32_t index = frame_named(trace, entry->key);
    g_array_index(trace->frames, SpChromeFrame, index) = frame;
    return true;
}

static bool visit_section(SpJsonReader *walk, const char *key, void *data, GError **error)
{
    Loader *loader = data;
    int next = sp_json_peek(walk);
    if (next == '[' && g_str_equal(key, "traceEvents")) {
        loader->found_events = true;
        return sp_json_each(walk, visit_event, loader, error);
    }
    if (next == '[' && g_str_equal(key, "samples"))
        return sp_json_each(walk, visit_sample, loader, error);
    if (next == '{' && g_str_equal(key, "stackFrames"))
        return sp_json_each(walk, visit_frame, loader, error);
    return sp_json_skip(walk, error);
}

/* A bare array may be left unclosed, so that a tracer need never finish it. */
static bool load_document(Loader *loader, SpJsonReader *walk, GError **error)
{
    bool is_array = sp_json_peek(walk) == '[';
    loader->found_events |= is_array;
    g_autoptr(GError) cause = NULL;
    if (is_array ? sp_json_each(walk, visit_event, loader, &cause)
                 : sp_json_visit(walk, visit_section, loader, &cause))
        return true;
    if (!walk->is_cut || !loader->found_events) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (!is_array || walk->is_cut_in_value)
        sp_notes_add(loader->reading->notes, SP_NOTE_DAMAGE, sp_input_path(walk->input),
                     sp_json_line(walk), "the JSON is cut short; the events before are used");
    return true;
}

bool sp_chrome_trace_load(SpChromeTrace *trace, SpReading *reading, GError **error)
{
    *trace = (SpChromeTrace){
        .threads = g_ptr_array_new_with_free_func(free_thread),
        .process_names = g_hash_table_new(NULL, NULL),
        .frames = g_array_new(false, true, sizeof(SpChromeFrame)),
    };
    sp_strings_add(&trace->names, sp_span_of(""));
    Loader loader = {.trace = trace, .reading = reading};
    g_auto(SpJsonReader) walk = {.input = reading->input};
    if (!load_document(&loader, &walk, error))
        return false;
    if (!loader.found_events && trace->frames->len == 0)
        return sp_fail(error, "this JSON has no \"traceEvents\", so it is no Chrome trace");
    if (sp_json_peek(&walk) != EOF)
        return sp_json_fail(&walk, error,
                            "more follows the end of the trace; give each trace as its own file");
    return true;
}
