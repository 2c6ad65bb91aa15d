/* gem5's stats.json (--stats-file=json://stats.json), from v21 on: groups inside groups, with
 * statistics as their leaves. Each dump replaces the file, so it holds only the last. */
#include "stats/format/stat_format.h"
#include "stats/format/stats_json/cache_sums.h"
#include "stats/format/stats_json/values.h"
#include "util/json.h"

#define LOOKAHEAD 1024
#define TICKS_PER_SECOND 1000000000000 /* gem5's default */

typedef struct {
    SpStatSink *sink;
    SpCacheSums *cache_sums;
    unsigned depth;

    SpValue begin_tick;
    SpValue end_tick;
    SpValue frequency; /* absent before v24, as are all of the root's own stats */
} Reading;

static bool detect(SpSpan head)
{
    return sp_span_starts_with(sp_span_trim(head), "{") &&
           (sp_span_find(head, "\"time_conversion\"") || sp_span_find(head, "\"datatype\""));
}

static void add_members(Reading *reading, const SpJson *group);

static void add_object(Reading *reading, const char *name, const SpJson *object)
{
    const SpJson *list = sp_json_get_as(object, "value", SP_JSON_ARRAY);
    if (g_strcmp0(sp_json_string(sp_json_get(object, "type")), "SimObjectVector") == 0) {
        SP_JSON_EACH (item, list) {
            const char *own_name = sp_json_string(sp_json_get(item, "name"));
            add_object(reading, own_name ? own_name : name, item);
        }
        return;
    }
    size_t mark = sp_sink_enter(reading->sink, ".", sp_span_of(name));
    if (sp_gem5_put_statistic(reading->sink, object))
        sp_cache_sums_add(reading->cache_sums, sp_sink_name(reading->sink), object);
    else
        add_members(reading, object);
    sp_sink_leave(reading->sink, mark);
}

static void add_members(Reading *reading, const SpJson *group)
{
    SP_JSON_EACH (member, group) {
        if (member->key && sp_json_is(member, SP_JSON_OBJECT))
            add_object(reading, member->key, member);
    }
}

/* gem5 writes a group's type first. A whole system may be too large to hold, so it is walked. */
static bool group_comes_next(SpJsonReader *reader)
{
    if (sp_json_peek(reader) != '{')
        return false;
    SpSpan ahead = sp_input_peek(reader->input, LOOKAHEAD);
    ahead.length = MIN(ahead.length, LOOKAHEAD);
    SpSpan first_member = sp_span_trim(sp_span_take(&ahead, ','));
    return sp_span_ends_with(first_member, "\"Group\"") ||
           sp_span_ends_with(first_member, "\"SimObject\"");
}

static void note_root_member(Reading *reading, const char *key, const SpJson *value)
{
    if (g_str_equal(key, "simulated_begin_time"))
        reading->begin_tick = sp_gem5_number(value);
    else if (g_str_equal(key, "simulated_end_time"))
        reading->end_tick = sp_gem5_number(value);
    else if (g_str_equal(key, "simFreq"))
        reading->frequency = sp_gem5_number(sp_json_get(value, "value"));
}

static bool visit_member(SpJsonReader *reader, const char *key, void *data, GError **error)
{
    Reading *reading = data;
    g_autofree char *name = g_strdup(key);
    if (group_comes_next(reader)) {
        size_t mark = sp_sink_enter(reading->sink, ".", sp_span_of(name));
        reading->depth++;
        bool was_read = sp_json_visit(reader, visit_member, reading, error);
        reading->depth--;
        sp_sink_leave(reading->sink, mark);
        return was_read;
    }
    const SpJson *value = sp_json_take(reader, error);
    if (!value)
        return false;
    if (reading->depth == 0)
        note_root_member(reading, name, value);
    if (sp_json_is(value, SP_JSON_OBJECT))
        add_object(reading, name, value);
    return sp_sink_check(reading->sink, error) ||
           sp_error_place(error, sp_input_path(reader->input), value->line);
}

static void put_times(const Reading *reading)
{
    SpStatSink *sink = reading->sink;
    SpValue ticks = sp_value_subtract(reading->end_tick, reading->begin_tick);
    SpValue frequency = reading->frequency;
    if (sp_value_is_absent(ticks))
        return;
    if (sp_value_is_absent(frequency)) {
        frequency = sp_value_integer(TICKS_PER_SECOND);
        sp_sink_put_as(sink, ".", "simTicks", ticks, "Tick");
        sp_sink_put_as(sink, ".", "finalTick", reading->end_tick, "Tick");
        sp_sink_put_as(sink, ".", "simFreq", frequency, "Tick/Second");
    }
    double seconds = sp_value_to_double(ticks) / sp_value_to_double(frequency);
    sp_sink_put_as(sink, ".", "simSeconds", sp_value_real(seconds), "Second");
}

static bool read_stats(SpInput *input, SpStatSink *sink, GError **error)
{
    g_auto(SpJsonReader) reader = {.input = input};
    g_autoptr(SpCacheSums) cache_sums = sp_cache_sums_new();
    Reading reading = {.sink = sink, .cache_sums = cache_sums};
    if (!sp_json_visit(&reader, visit_member, &reading, error) || !sp_json_end(&reader, error))
        return false;
    put_times(&reading);
    sp_sink_leave(sink, 0); /* the caches' names are whole */
    sp_cache_sums_put(cache_sums, sink);
    return true;
}

const SpStatFormat sp_stats_json_format = {.detect = detect, .read = read_stats};
