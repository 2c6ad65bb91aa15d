/* Reads Chrome trace events, as browsers, clang -ftime-trace, TensorFlow and PyTorch write them. */
#include <inttypes.h>

#include "stats/format/chrome/nesting.h"
#include "stats/format/split.h"
#include "stats/format/weights.h"

#define TENSORFLOW_STREAM "/stream:"
#define TENSORFLOW_ALL_STREAMS "/stream:all"
#define TENSORFLOW_ALL_COPIES "/memcpy"

typedef struct {
    SpChromeTrace *trace;
    SpReading *reading;
    SpSplit split;
    SpMetricId sample_metric;
    SpIntMap sample_nodes; /* (part, frame) → node */
    SpChromeMisfits misfits;
} Reader;

static SpMatch detect(const SpSniff *sniff)
{
    SpSpan head = sp_span_trim(sniff->head);
    if (head.length == 0)
        return SP_MATCH_NO;
    SpSpan inside = sp_span_trim(sp_span_skip(head, 1));
    if (head.data[0] == '{' && sp_span_starts_with(inside, "\""))
        return sp_span_find(head, "\"traceEvents\"") ? SP_MATCH_SURE : SP_MATCH_MAYBE;
    if (head.data[0] == '[' && sp_span_starts_with(inside, "{") && sp_span_find(head, "\"ph\""))
        return SP_MATCH_SURE;
    return head.data[0] == '[' && sp_span_is(inside, "]") ? SP_MATCH_MAYBE : SP_MATCH_NO;
}

static const char *process_name(const SpChromeTrace *trace, const SpChromeThread *thread)
{
    const char *name = g_hash_table_lookup(trace->process_names, thread->pid);
    return name ? name : "";
}

static bool has_timed_events(const SpChromeThread *thread)
{
    return thread->spans->len || thread->marks->len;
}

/* TensorFlow lists each GPU stream's work again, under "stream:all" or "memcpy". */
static void drop_repeated_streams(SpChromeTrace *trace)
{
    bool has_single_streams = false;
    for (guint i = 0; i < trace->threads->len; i++) {
        const SpChromeThread *thread = trace->threads->pdata[i];
        const char *name = process_name(trace, thread);
        has_single_streams |= has_timed_events(thread) && strstr(name, TENSORFLOW_STREAM) &&
                              !strstr(name, TENSORFLOW_ALL_STREAMS);
    }
    for (guint i = 0; has_single_streams && i < trace->threads->len; i++) {
        const SpChromeThread *thread = trace->threads->pdata[i];
        const char *name = process_name(trace, thread);
        if (strstr(name, TENSORFLOW_ALL_STREAMS) || strstr(name, TENSORFLOW_ALL_COPIES)) {
            trace->has_summaries |= has_timed_events(thread);
            g_array_set_size(thread->spans, 0);
            g_array_set_size(thread->marks, 0);
        }
    }
}

/* Hermes puts an event of no length on each sampled thread; `time` would then be all zeros. */
static void drop_lone_markers(SpChromeTrace *trace)
{
    for (guint i = 0; i < trace->threads->len; i++) {
        const SpChromeThread *thread = trace->threads->pdata[i];
        bool takes_time = thread->marks->len > 0;
        for (guint j = 0; j < thread->spans->len && !takes_time; j++) {
            SpChromeEvent span = g_array_index(thread->spans, SpChromeEvent, j);
            takes_time = span.end != span.start;
        }
        if (!takes_time && trace->frames->len)
            g_array_set_size(thread->spans, 0);
    }
}

/* The caller frees it. Thread ids need only be unique in their process. */
static char *part_name(const Reader *reader, const SpChromeThread *thread)
{
    if (reader->split == SP_SPLIT_NONE)
        return g_strdup("");
    char *process = sp_part_name(process_name(reader->trace, thread), thread->pid);
    if (reader->split == SP_SPLIT_PROCESS)
        return process;
    g_autofree char *prefix = process;
    g_autofree char *own = sp_part_name(thread->name, thread->tid);
    return sp_part_name(prefix, own);
}

static bool find_sample_node(Reader *reader, uint32_t part, uint32_t frame, SpNodeId *node,
                             GError **error)
{
    const SpChromeTrace *trace = reader->trace;
    g_autoptr(GArray) chain = g_array_new(false, false, sizeof(uint32_t));
    *node = SP_ROOT_NODE;
    while (frame != SP_NO_INDEX) {
        SpNodeId known = sp_int_map_find(&reader->sample_nodes, sp_pair_key(part, frame));
        if (known != SP_NO_INDEX) {
            *node = known;
            break;
        }
        SpChromeFrame entry = g_array_index(trace->frames, SpChromeFrame, frame);
        if (!entry.is_defined || chain->len == trace->frames->len)
            return sp_fail(error, "the stack frame '%s' is %s",
                           sp_strings_text(&trace->frame_ids, frame),
                           entry.is_defined ? "its own caller" : "not in \"stackFrames\"");
        g_array_append_val(chain, frame);
        frame = entry.parent;
    }

    SpProfile *profile = reader->reading->profiles->pdata[part];
    for (guint i = chain->len; i > 0; i--) {
        frame = g_array_index(chain, uint32_t, i - 1);
        uint32_t name = g_array_index(trace->frames, SpChromeFrame, frame).name;
        SpSymbolId symbol =
            sp_symbols_add(&profile->symbols, sp_span_of(sp_strings_text(&trace->names, name)));
        *node = sp_call_tree_child(&profile->tree, *node, symbol);
        sp_int_map_add(&reader->sample_nodes, sp_pair_key(part, frame), *node);
    }
    return true;
}

static bool add_thread(Reader *reader, SpParts *parts, SpChromeThread *thread, GError **error)
{
    if (!has_timed_events(thread) && thread->samples->len == 0)
        return true;
    g_autofree char *name = part_name(reader, thread);
    uint32_t part = sp_parts_find(parts, name);
    SpProfile *profile = reader->reading->profiles->pdata[part];
    sp_chrome_nest(thread, &reader->trace->names, profile, &reader->misfits);
    for (guint i = 0; i < thread->samples->len; i++) {
        SpChromeSample sample = g_array_index(thread->samples, SpChromeSample, i);
        SpNodeId node;
        if (!find_sample_node(reader, part, sample.frame, &node, error))
            return false;
        sp_costs_add(&profile->tree.self, node, reader->sample_metric, sample.weight);
    }
    return true;
}

/* Most tracers write whole microseconds, and tables read better without ".000". */
static void drop_unused_decimals(SpProfile *profile)
{
    SpCost factor = (SpCost)sp_power_of_ten(SP_CHROME_SCALE);
    if (profile->metrics[0].scale == 0)
        return;
    for (SpNodeId node = 0; node < profile->tree.count; node++) {
        if (sp_costs_get(&profile->tree.self, node, 0) % factor)
            return;
    }
    sp_lower_scale(profile, 0, 0);
}

static void add_notes(const Reader *reader)
{
    SpNotes *notes = reader->reading->notes;
    const char *path = sp_input_path(reader->reading->input);
    SpChromeMisfits misfits = reader->misfits;
    if (misfits.stray_ends)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "E events that end no B event are left out: %" PRIu64, misfits.stray_ends);
    if (misfits.unfinished)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "events that never end are counted to their thread's last event: %" PRIu64,
                     misfits.unfinished);
    if (misfits.overlaps)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "events that overlap a later one without containing it end where that "
                     "begins: %" PRIu64,
                     misfits.overlaps);
    if (reader->trace->has_summaries)
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "tracks that repeat other events are left out (clang's 'Total', TensorFlow's "
                     "'stream:all' and 'memcpy', PyTorch's whole span)");
    if (reader->trace->has_async_events)
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "a Chrome trace's asynchronous events and V8 profiles are left out");
}

static SpProfile *new_model(Reader *reader)
{
    bool has_times = false;
    bool has_samples = false;
    for (guint i = 0; i < reader->trace->threads->len; i++) {
        const SpChromeThread *thread = reader->trace->threads->pdata[i];
        has_times |= has_timed_events(thread);
        has_samples |= thread->samples->len > 0;
    }
    SpProfile *model = sp_profile_new(NULL, SP_SHAPE_TREE);
    model->has_calls = has_times;
    if (has_times)
        sp_profile_add_metric(model, "time", "us", SP_CHROME_SCALE);
    if (has_samples)
        reader->sample_metric = sp_profile_add_metric(model, "samples", "samples", 0);
    return model;
}

static bool add_threads(Reader *reader, GError **error)
{
    g_autoptr(SpProfile) model = new_model(reader);
    g_auto(SpParts) parts = {.reading = reader->reading, .model = model};
    bool added = true;
    for (guint i = 0; added && i < reader->trace->threads->len; i++)
        added = add_thread(reader, &parts, reader->trace->threads->pdata[i], error);
    sp_int_map_clear(&reader->sample_nodes);
    return added;
}

static bool read_chrome(SpReading *reading, GError **error)
{
    SpSplit split;
    if (!sp_split_parse(reading->options, &split, error))
        return false;
    g_auto(SpChromeTrace) trace = {0};
    if (!sp_chrome_trace_load(&trace, reading, error))
        return false;
    drop_repeated_streams(&trace);
    drop_lone_markers(&trace);
    Reader reader = {.trace = &trace, .reading = reading, .split = split};
    if (!add_threads(&reader, error))
        return false;
    add_notes(&reader);

    GPtrArray *profiles = reading->profiles;
    for (guint i = profiles->len; i > 0; i--) {
        SpProfile *profile = profiles->pdata[i - 1];
        if (profile->tree.count == 1) /* it had only stray ends */
            g_ptr_array_remove_index(profiles, i - 1);
        else
            drop_unused_decimals(profile);
    }
    if (profiles->len == 0)
        return sp_fail_empty(error, sp_input_path(reading->input),
                             "holds no events with a duration (X, or B and E), and no samples");
    return true;
}

const SpFormat sp_chrome_format = {
    .name = "chrome", .detect = detect, .read = read_chrome, .takes_split = true};
