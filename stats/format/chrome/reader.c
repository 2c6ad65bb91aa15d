/* Reads Chrome trace events, as browsers, clang -ftime-trace, TensorFlow and PyTorch write them. */
#include <inttypes.h>

#include "stats/format/chrome/nesting.h"
#include "stats/format/chrome/pairing.h"
#include "stats/format/split.h"
#include "stats/format/stack_table.h"
#include "stats/format/weights.h"

#define ASYNC_TIME "async_time"
#define TENSORFLOW_STREAM "/stream:"
#define TENSORFLOW_ALL_STREAMS "/stream:all"
#define TENSORFLOW_ALL_COPIES "/memcpy"

typedef struct {
    SpChromeTrace *trace;
    SpReading *reading;
    SpSplit split;
    SpMetricId samples;
    SpMetricId sampled_time;

    /* For threads, and for asynchronous events. */
    SpChromeTarget targets[2];
    SpChromeMisfits misfits[2];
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

/* TensorFlow lists each GPU stream's work again, under "stream:all" or "memcpy". */
static void drop_repeated_streams(SpChromeTrace *trace)
{
    bool has_single_streams = false;
    for (guint i = 0; i < trace->threads->len; i++) {
        SpChromeThread *thread = sp_chrome_thread(trace, i);
        const char *name = process_name(trace, thread);
        has_single_streams |= thread->has_timed_events && strstr(name, TENSORFLOW_STREAM) &&
                              !strstr(name, TENSORFLOW_ALL_STREAMS);
    }
    for (guint i = 0; has_single_streams && i < trace->threads->len; i++) {
        SpChromeThread *thread = sp_chrome_thread(trace, i);
        const char *name = process_name(trace, thread);
        if (strstr(name, TENSORFLOW_ALL_STREAMS) || strstr(name, TENSORFLOW_ALL_COPIES)) {
            trace->has_summaries |= thread->has_timed_events;
            thread->has_timed_events = false;
        }
    }
}

/* Hermes puts an event of no length on each sampled thread; `time` would then be all zeros. */
static void drop_lone_markers(SpChromeTrace *trace)
{
    for (guint i = 0; i < trace->threads->len; i++) {
        SpChromeThread *thread = sp_chrome_thread(trace, i);
        if (!thread->takes_time && trace->samples.tallies->len)
            thread->has_timed_events = false;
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

static uint32_t part_of(const Reader *reader, SpParts *parts, SpChromeThread *thread)
{
    if (thread->part == SP_NO_INDEX) {
        g_autofree char *name = part_name(reader, thread);
        thread->part = sp_parts_find(parts, name);
    }
    return thread->part;
}

static bool add_samples(const Reader *reader, SpParts *parts, GError **error)
{
    SpChromeSamples *samples = &reader->trace->samples;
    size_t n_undefined = sp_chrome_samples_finish(samples);
    if (n_undefined)
        sp_notes_add(reader->reading->notes, SP_NOTE_DAMAGE, sp_input_path(reader->reading->input),
                     0, "stack frames that are used but never defined are 'unknown': %zu",
                     n_undefined);
    g_auto(SpStackTable) stacks = {
        .frames = (const void *)samples->frames->data,
        .n_frames = samples->frames->len,
        .symbols = &samples->symbols,
    };
    for (guint i = 0; i < samples->tallies->len; i++) {
        SpChromeTally tally = g_array_index(samples->tallies, SpChromeTally, i);
        uint32_t part = part_of(reader, parts, sp_chrome_thread(reader->trace, tally.thread));
        SpProfile *profile = reader->reading->profiles->pdata[part];
        SpNodeId node;
        if (!sp_parts_within_limit(parts, error) ||
            !sp_stack_table_place(&stacks, profile, part, tally.frame, &node, error))
            return false;
        sp_costs_add(&profile->tree.self, node, reader->samples, tally.count);
        if (samples->has_times)
            sp_costs_add(&profile->tree.self, node, reader->sampled_time, tally.time);
    }
    return true;
}

/* Most tracers write whole microseconds, and tables read better without ".000". */
static void drop_unused_decimals(SpProfile *profile)
{
    for (SpMetricId metric = 0; metric < profile->n_metrics; metric++) {
        bool is_whole = profile->metrics[metric].scale > 0;
        SpCost microsecond = (SpCost)sp_power_of_ten(profile->metrics[metric].scale);
        for (SpNodeId node = 0; is_whole && node < profile->tree.count; node++)
            is_whole = sp_costs_get(&profile->tree.self, node, metric) % microsecond == 0;
        if (is_whole)
            sp_lower_scale(profile, metric, 0);
    }
}

static void note_misfits(const SpReading *reading, SpChromeMisfits misfits)
{
    const char *path = sp_input_path(reading->input);
    if (misfits.stray_ends)
        sp_notes_add(reading->notes, SP_NOTE_WARNING, path, 0,
                     "E events that end no B event are left out: %" PRIu64, misfits.stray_ends);
    if (misfits.unfinished)
        sp_notes_add(reading->notes, SP_NOTE_WARNING, path, 0,
                     "events that never end are counted to their thread's last event: %" PRIu64,
                     misfits.unfinished);
    if (misfits.overlaps)
        sp_notes_add(reading->notes, SP_NOTE_WARNING, path, 0,
                     "events that overlap a later one without containing it end where that "
                     "begins: %" PRIu64,
                     misfits.overlaps);
}

static void add_notes(const Reader *reader)
{
    SpNotes *notes = reader->reading->notes;
    note_misfits(reader->reading, reader->misfits[0]);
    uint64_t n_halves = reader->misfits[1].stray_ends + reader->misfits[1].unfinished;
    if (n_halves)
        sp_notes_add(
            notes, SP_NOTE_HINT, NULL, 0,
            "async_time lacks the operations that began before the trace or ended after it");
    if (reader->trace->has_summaries)
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "tracks that repeat other events are left out (clang's 'Total', TensorFlow's "
                     "'stream:all' and 'memcpy', PyTorch's whole span)");
}

/* Asynchronous operations overlap each other and the threads' work, so their time is kept apart. */
static SpProfile *new_model(Reader *reader)
{
    const SpChromeTrace *trace = reader->trace;
    bool has_times = false;
    bool has_async = false;
    for (guint i = 0; i < trace->threads->len; i++) {
        has_times |= sp_chrome_thread(trace, i)->has_timed_events;
        has_async |= sp_chrome_thread(trace, i)->has_async_events;
    }
    SpProfile *model = sp_profile_new(NULL, SP_SHAPE_TREE);
    if (has_times)
        sp_profile_add_metric(model, "time", "us", trace->unit.scale);
    if (trace->samples.tallies->len)
        reader->samples = sp_profile_add_metric(model, "samples", "samples", 0);
    if (trace->samples.has_times)
        reader->sampled_time =
            sp_profile_add_metric(model, "sampled_time", "us", SP_CHROME_NANOSECONDS.scale);
    SpMetricId async =
        has_async ? sp_profile_add_metric(model, ASYNC_TIME, "us", trace->unit.scale) : 0;
    bool counts_async =
        has_async && (async == 0 || g_strcmp0(reader->reading->options->metric, ASYNC_TIME) == 0);
    model->has_calls = has_times || counts_async;
    reader->targets[0] = (SpChromeTarget){0, !counts_async, &reader->misfits[0]};
    reader->targets[1] = (SpChromeTarget){async, counts_async, &reader->misfits[1]};
    return model;
}

static bool add_threads(Reader *reader, GError **error)
{
    SpChromeTrace *trace = reader->trace;
    g_autoptr(SpProfile) model = new_model(reader);
    g_auto(SpParts) parts = {.reading = reader->reading, .model = model};
    for (guint i = 0; i < trace->threads->len; i++) {
        SpChromeThread *thread = sp_chrome_thread(trace, i);
        if (thread->has_timed_events || thread->has_async_events)
            part_of(reader, &parts, thread);
        if (!sp_parts_within_limit(&parts, error))
            return false;
    }
    return sp_chrome_pair(trace, reader->misfits, error) &&
           sp_chrome_nest(trace, reader->reading->profiles, reader->targets, error) &&
           add_samples(reader, &parts, error);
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
        return sp_fail_empty(
            error, sp_input_path(reading->input),
            "holds no events with a duration (X, B and E, or b and e), and no samples");
    return true;
}

const SpFormat sp_chrome_format = {
    .name = "chrome", .detect = detect, .read = read_chrome, .takes_split = true};
