#include "stats/format/chrome/samples.h"

#include "stats/format/chrome/microseconds.h"
#include "stats/format/limits.h"

#define STACK_FRAMES SP_NO_INDEX /* the owner of the frames that belong to no V8 recording */
#define V8_ROOT "(root)"

/* One run of V8's profiler. */
typedef struct {
    uint32_t thread;
    uint32_t last_tally; /* whose sample lasts until the next */
    int64_t lag;         /* how far the deltas have gone back, as some are negative */
} Recording;

static uint32_t frame_named(SpChromeSamples *samples, uint32_t owner, SpSpan id)
{
    GString *key = g_string_truncate(samples->key, 0);
    g_string_append_len(key, (const char *)&owner, sizeof owner);
    g_string_append_len(key, id.data, (gssize)id.length);
    uint32_t index = 1 + sp_strings_add(&samples->frame_ids, (SpSpan){key->str, key->len});
    if (index == samples->frames->len)
        g_array_append_vals(samples->frames, &(SpNode){SP_ROOT_NODE, SP_NO_SYMBOL}, 1);
    return index;
}

static SpNode *frame_at(const SpChromeSamples *samples, uint32_t index)
{
    return &g_array_index(samples->frames, SpNode, index);
}

void sp_chrome_samples_init(SpChromeSamples *samples)
{
    *samples = (SpChromeSamples){
        .frames = g_array_new(false, false, sizeof(SpNode)),
        .tallies = g_array_new(false, false, sizeof(SpChromeTally)),
        .recordings = g_array_new(false, false, sizeof(Recording)),
        .key = g_string_new(NULL),
    };
    g_array_append_vals(samples->frames, &(SpNode){SP_ROOT_NODE, SP_NO_SYMBOL}, 1);
}

void sp_chrome_samples_clear(SpChromeSamples *samples)
{
    sp_symbols_clear(&samples->symbols);
    sp_strings_clear(&samples->frame_ids);
    sp_strings_clear(&samples->recording_ids);
    sp_int_map_clear(&samples->tally_index);
    g_array_unref(samples->frames);
    g_array_unref(samples->tallies);
    g_array_unref(samples->recordings);
    g_string_free(samples->key, true);
}

static bool is_within_limits(const SpChromeSamples *samples, GError **error)
{
    if (samples->overflowed)
        return sp_fail(error, "the samples add up to more than 64 bits can hold");
    return sp_names_within_limit(&samples->frame_ids, error) &&
           sp_names_within_limit(&samples->symbols.keys, error) &&
           sp_names_within_limit(&samples->recording_ids, error) &&
           sp_stacks_within_limit(samples->tallies->len, error);
}

static void set_parent(SpChromeSamples *samples, uint32_t owner, uint32_t frame, const SpJson *id)
{
    if (!sp_json_text(id))
        return;
    uint32_t parent = frame_named(samples, owner, sp_json_span(id));
    frame_at(samples, frame)->parent = parent;
}

bool sp_chrome_add_frame(SpChromeSamples *samples, const SpJson *entry, GError **error)
{
    uint32_t frame = frame_named(samples, STACK_FRAMES, sp_span_of(entry->key));
    frame_at(samples, frame)->symbol =
        sp_symbols_add(&samples->symbols, sp_json_span(sp_json_get(entry, "name")));
    set_parent(samples, STACK_FRAMES, frame, sp_json_get(entry, "parent"));
    return is_within_limits(samples, error);
}

/* Returns the tally. */
static uint32_t count_sample(SpChromeSamples *samples, uint32_t thread, uint32_t frame,
                             SpCost count)
{
    GArray *tallies = samples->tallies;
    uint32_t index =
        sp_int_map_add(&samples->tally_index, sp_pair_key(thread, frame), tallies->len);
    if (index == tallies->len)
        g_array_append_vals(tallies, &(SpChromeTally){.thread = thread, .frame = frame}, 1);
    SpCost *sum = &g_array_index(tallies, SpChromeTally, index).count;
    samples->overflowed |= __builtin_add_overflow(*sum, count, sum);
    return index;
}

bool sp_chrome_add_sample(SpChromeSamples *samples, uint32_t thread, const char *frame_id,
                          SpCost count, GError **error)
{
    count_sample(samples, thread, frame_named(samples, STACK_FRAMES, sp_span_of(frame_id)), count);
    return is_within_limits(samples, error);
}

/* A node names its parent in a piece of a profile, and its children in a whole one. */
static void add_v8_node(SpChromeSamples *samples, uint32_t owner, const SpJson *node)
{
    const SpJson *function = sp_json_get(node, "callFrame");
    SpSpan name = sp_json_span(sp_json_get(function, "functionName"));
    uint64_t line_from_zero;
    bool has_line = sp_json_u64(sp_json_get(function, "lineNumber"), &line_from_zero) &&
                    line_from_zero < INT32_MAX;
    uint32_t frame = frame_named(samples, owner, sp_json_span(sp_json_get(node, "id")));
    frame_at(samples, frame)->symbol = sp_symbols_add_at(
        &samples->symbols, name.length ? name : sp_span_of("(anonymous)"),
        sp_json_span(sp_json_get(function, "url")), has_line ? (uint32_t)line_from_zero + 1 : 0);

    set_parent(samples, owner, frame, sp_json_get(node, "parent"));
    SP_JSON_EACH (id, sp_json_get(node, "children")) {
        uint32_t child = frame_named(samples, owner, sp_json_span(id));
        frame_at(samples, child)->parent = frame;
    }
}

/* A delta is the time since the sample before, so it is that one's length. */
static bool pass_time(SpChromeSamples *samples, Recording *recording, const SpJson *delta)
{
    int64_t elapsed;
    if (!sp_chrome_parse_time(delta, SP_CHROME_NANOSECONDS, &elapsed))
        return false;
    samples->has_times = true;
    if (recording->last_tally == SP_NO_INDEX)
        return true;
    elapsed -= recording->lag;
    recording->lag = CLAMP(-elapsed, 0, SP_CHROME_MAX_TIME);
    SpCost *sum = &g_array_index(samples->tallies, SpChromeTally, recording->last_tally).time;
    samples->overflowed |= __builtin_add_overflow(*sum, MAX(elapsed, 0), sum);
    return true;
}

bool sp_chrome_add_v8_piece(SpChromeSamples *samples, const SpV8Piece *piece, GError **error)
{
    uint32_t owner = sp_strings_add(&samples->recording_ids, sp_span_of(piece->id));
    if (owner == samples->recordings->len)
        g_array_append_vals(samples->recordings, &(Recording){piece->thread, SP_NO_INDEX, 0}, 1);
    Recording *recording = &g_array_index(samples->recordings, Recording, owner);
    SP_JSON_EACH (node, piece->nodes)
        add_v8_node(samples, owner, node);

    if (sp_json_count(piece->samples) != sp_json_count(piece->time_deltas))
        return sp_fail(error, "a V8 profile has %zu samples but %zu \"timeDeltas\"",
                       sp_json_count(piece->samples), sp_json_count(piece->time_deltas));
    const SpJson *delta = sp_json_at(piece->time_deltas, 0);
    SP_JSON_EACH (id, piece->samples) {
        if (!pass_time(samples, recording, delta))
            return sp_fail(error, "one of a V8 profile's \"timeDeltas\" is not a time");
        delta++;
        uint32_t frame = frame_named(samples, owner, sp_json_span(id));
        recording->last_tally = count_sample(samples, recording->thread, frame, 1);
    }
    return is_within_limits(samples, error);
}

size_t sp_chrome_samples_finish(SpChromeSamples *samples)
{
    SpSymbolId v8_root = sp_strings_find(&samples->symbols.keys, sp_span_of(V8_ROOT));
    size_t n_undefined = 0;
    for (uint32_t index = SP_ROOT_NODE + 1; index < samples->frames->len; index++) {
        SpNode *frame = frame_at(samples, index);
        if (frame->symbol == SP_NO_SYMBOL) {
            frame->symbol = sp_symbols_add(&samples->symbols, sp_span_of(SP_UNKNOWN_SYMBOL));
            n_undefined++;
        }
        if (samples->has_times && v8_root != SP_NO_SYMBOL &&
            frame_at(samples, frame->parent)->symbol == v8_root)
            frame->parent = SP_ROOT_NODE;
    }
    return n_undefined;
}
