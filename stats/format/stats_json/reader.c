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

    SpValue begin_tick;
    SpValue end_tick;
    SpValue frequency;    /* absent before v24, as are all of the root's own stats */
    bool has_lost_groups; /* v24.0 writes those that are no SimObject with nothing in them */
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
    reading->has_lost_groups |=
        sp_json_get(object, "time_conversion") && !sp_json_get(object, "type");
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

/* gem5 writes a group's type first. Even one CPU takes megabytes, so groups are not held whole. */
static bool type_comes_next(SpJsonReader *reader, const char *quoted_type)
{
    if (sp_json_peek(reader) != '{')
        return false;
    SpSpan ahead = sp_input_peek(reader->input, LOOKAHEAD);
    ahead.length = MIN(ahead.length, LOOKAHEAD);
    return sp_span_ends_with(sp_span_trim(sp_span_take(&ahead, ',')), quoted_type);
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

/* A group that is being walked. */
typedef struct {
    Reading *reading;
    const char *key; /* NULL for the root */
    size_t mark;     /* of the sink, before the group's name */
    bool is_item;    /* of a SimObjectVector, so its own name, such as cpu1, replaces the key */
} Group;

static bool visit_member(SpJsonReader *reader, const char *key, void *data, GError **error);

static bool walk_group(SpJsonReader *reader, Group group, GError **error)
{
    group.mark = sp_sink_enter(group.reading->sink, ".", sp_span_of(group.key));
    bool was_read = sp_json_visit(reader, visit_member, &group, error);
    sp_sink_leave(group.reading->sink, group.mark);
    return was_read;
}

static bool visit_item(SpJsonReader *reader, G_GNUC_UNUSED const char *key, void *item,
                       GError **error)
{
    return walk_group(reader, *(Group *)item, error);
}

static bool visit_vector(SpJsonReader *reader, const char *key, void *item, GError **error)
{
    return g_strcmp0(key, "value") == 0 ? sp_json_visit(reader, visit_item, item, error)
                                        : sp_json_skip(reader, error);
}

static bool visit_member(SpJsonReader *reader, const char *key, void *data, GError **error)
{
    const Group *group = data;
    Reading *reading = group->reading;
    g_autofree char *name = g_strdup(key ? key : "");
    if (type_comes_next(reader, "\"Group\"") || type_comes_next(reader, "\"SimObject\""))
        return walk_group(reader, (Group){.reading = reading, .key = name}, error);
    if (type_comes_next(reader, "\"SimObjectVector\""))
        return sp_json_visit(reader, visit_vector, &(Group){reading, name, .is_item = true}, error);

    const SpJson *value = sp_json_take(reader, error);
    if (!value)
        return false;
    if (!group->key)
        note_root_member(reading, name, value);
    if (group->is_item && g_str_equal(name, "name") && sp_json_string(value)) {
        sp_sink_leave(reading->sink, group->mark);
        sp_sink_enter(reading->sink, ".", sp_json_span(value));
    }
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
    Group root = {.reading = &reading};
    if (!sp_json_visit(&reader, visit_member, &root, error) || !sp_json_end(&reader, error))
        return false;
    put_times(&reading);
    sp_sink_leave(sink, 0); /* the caches' names are whole */
    if (reading.has_lost_groups && !sp_value_is_absent(reading.frequency))
        sp_sink_hint(sink, "gem5 v24 leaves most counts of CPUs and caches out of stats.json, and "
                           "its stats.txt has them; simInsts is there for formulas");
    sp_cache_sums_put(cache_sums, sink);
    return true;
}

const SpStatFormat sp_stats_json_format = {.detect = detect, .read = read_stats};
