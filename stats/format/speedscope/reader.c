/* Reads speedscope's JSON, as py-spy, rbspy and our own writer make it. Other programs give each
 * thread a "profile"; ours gives each metric one, and marks it with "metricUnit". */
#include "stats/format/json_walk.h"
#include "stats/format/split.h"
#include "stats/format/weights.h"
#include "stats/profile/units.h"

#define EVENT_DECIMALS 6 /* of the difference between two times, which are doubles */

typedef struct {
    json_object *frames;
    SpProfile *part;
    SpMetricId metric;
    SpWeightSum *sum;
    SpSymbolId *symbols; /* by frame, plus 1; 0 until it is used */
} Target;

static SpMatch detect(const SpSniff *sniff)
{
    SpSpan head = sp_span_trim(sniff->head);
    bool has_keys = sp_span_find(head, "speedscope.app/file-format-schema.json") ||
                    (sp_span_find(head, "\"profiles\"") && sp_span_find(head, "\"startValue\""));
    return sp_span_starts_with(head, "{") && has_keys ? SP_MATCH_SURE : SP_MATCH_NO;
}

static size_t length_of(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static const char *text_or(json_object *object, const char *key, const char *otherwise)
{
    const char *text = sp_json_member_text(object, key);
    return text ? text : otherwise;
}

static bool enter_frame(const Target *target, json_object *number, SpNodeId *node, GError **error)
{
    int64_t index = json_object_is_type(number, json_type_int) ? json_object_get_int64(number) : -1;
    if (index < 0 || (uint64_t)index >= length_of(target->frames))
        return sp_fail(error, "frame %.20s is not in \"shared\"",
                       json_object_to_json_string(number));
    if (!target->symbols[index]) {
        json_object *frame = json_object_array_get_idx(target->frames, (size_t)index);
        int32_t line = json_object_get_int(json_object_object_get(frame, "line"));
        target->symbols[index] =
            1 + sp_symbols_add_at(&target->part->symbols, sp_span_of(text_or(frame, "name", "")),
                                  sp_span_of(text_or(frame, "file", "")), (uint32_t)MAX(line, 0));
    }
    *node = sp_call_tree_child(&target->part->tree, *node, target->symbols[index] - 1);
    return true;
}

static bool add_weight(const Target *target, SpNodeId node, const char *text, GError **error)
{
    SpWeight weight;
    if (!text || !sp_weight_parse(sp_span_of(text), &weight))
        return sp_fail(error, "a weight or time is not a number");
    sp_weight_add(target->sum, target->part, node, target->metric, weight);
    return true;
}

static bool add_sampled(const Target *target, json_object *profile, GError **error)
{
    json_object *samples = json_object_object_get(profile, "samples");
    json_object *weights = json_object_object_get(profile, "weights");
    if (length_of(samples) != length_of(weights))
        return sp_fail(error, "a profile has %zu samples but %zu weights", length_of(samples),
                       length_of(weights));
    for (size_t i = 0; i < length_of(samples); i++) {
        json_object *stack = json_object_array_get_idx(samples, i);
        SpNodeId node = SP_ROOT_NODE;
        for (size_t depth = 0; depth < length_of(stack); depth++) {
            if (!enter_frame(target, json_object_array_get_idx(stack, depth), &node, error))
                return false;
        }
        if (node == SP_ROOT_NODE) {
            SpSymbolId unknown =
                sp_symbols_add(&target->part->symbols, sp_span_of(SP_UNKNOWN_SYMBOL));
            node = sp_call_tree_child(&target->part->tree, node, unknown);
        }
        if (!add_weight(target, node, sp_json_text(json_object_array_get_idx(weights, i)), error))
            return false;
    }
    return true;
}

static bool add_evented(const Target *target, json_object *profile, GError **error)
{
    json_object *events = json_object_object_get(profile, "events");
    SpNodeId node = SP_ROOT_NODE;
    double previous = 0;
    for (size_t i = 0; i < length_of(events); i++) {
        json_object *event = json_object_array_get_idx(events, i);
        double at;
        if (!sp_parse_double(sp_span_of(text_or(event, "at", "")), &at) || (i && at < previous))
            return sp_fail(error, "event %zu has no time, or is out of order", i + 1);
        char elapsed[SP_NUMBER_SIZE];
        sp_format_fixed(elapsed, at - previous, EVENT_DECIMALS);
        previous = at;
        if (node != SP_ROOT_NODE && !add_weight(target, node, elapsed, error))
            return false;

        bool opens = g_str_equal(text_or(event, "type", ""), "O");
        if (opens && !enter_frame(target, json_object_object_get(event, "frame"), &node, error))
            return false;
        if (!opens && node == SP_ROOT_NODE)
            return sp_fail(error, "event %zu closes a frame, and none is open", i + 1);
        if (!opens)
            node = target->part->tree.nodes[node].parent;
    }
    return node == SP_ROOT_NODE || sp_fail(error, "a frame is never closed");
}

/* Threads with the same unit share a metric. */
static SpMetricId metric_for(SpProfile *model, json_object *profile)
{
    const char *unit = sp_json_member_text(profile, "metricUnit");
    const char *name = text_or(profile, "name", "samples");
    if (!unit) {
        name = text_or(profile, "unit", "none");
        name = g_str_equal(name, "none") ? "samples" : name;
        unit = sp_unit_short_name(name);
    }
    SpMetricId metric;
    if (sp_profile_find_metric(model, name, &metric, NULL))
        return metric;
    return sp_profile_add_metric(model, name, unit, 0);
}

static bool add_profiles(json_object *profiles, json_object *frames, SpParts *parts,
                         SpProfile *model, GError **error)
{
    g_autoptr(GArray) sums = g_array_new(false, true, sizeof(SpWeightSum)); /* part × metric */
    for (size_t i = 0; i < length_of(profiles); i++) {
        json_object *profile = json_object_array_get_idx(profiles, i);
        bool is_split = parts->reading->options->split != NULL;
        if (is_split && sp_json_member_text(profile, "metricUnit"))
            return sp_fail(error, "--split needs threads, and this file has none");
        uint32_t part = sp_parts_find(parts, is_split ? text_or(profile, "name", "") : "");
        SpMetricId metric = metric_for(model, profile);
        g_array_set_size(sums, parts->reading->profiles->len * model->n_metrics);
        g_autofree SpSymbolId *symbols = g_new0(SpSymbolId, length_of(frames) + 1);
        Target target = {
            .frames = frames,
            .part = parts->reading->profiles->pdata[part],
            .metric = metric,
            .sum = &g_array_index(sums, SpWeightSum, part * model->n_metrics + metric),
            .symbols = symbols,
        };
        bool is_evented = g_str_equal(text_or(profile, "type", ""), "evented");
        if (!(is_evented ? add_evented : add_sampled)(&target, profile, error))
            return false;
    }
    return true;
}

static bool read_speedscope(SpReading *reading, GError **error)
{
    SpSplit split;
    g_auto(SpJsonWalk) walk = sp_json_walk_start(reading->input);
    g_autoptr(json_object) document = NULL;
    if (!sp_split_parse(reading->options, &split, error) || !sp_json_take(&walk, &document, error))
        return false;
    if (sp_json_peek(&walk) != EOF)
        return sp_json_fail(&walk, error, "more follows the end of the JSON");
    if (split == SP_SPLIT_PROCESS)
        return sp_fail(error, "a speedscope file has no processes; use --split thread");

    json_object *profiles = json_object_object_get(document, "profiles");
    json_object *frames =
        json_object_object_get(json_object_object_get(document, "shared"), "frames");
    if (length_of(profiles) == 0 || length_of(frames) == 0)
        return sp_fail_empty(error, sp_input_path(reading->input), "holds no samples");
    g_autoptr(SpProfile) model = sp_profile_new(NULL, SP_SHAPE_TREE);
    for (size_t i = 0; i < length_of(profiles); i++) {
        if (metric_for(model, json_object_array_get_idx(profiles, i)) >= SP_MAX_METRICS)
            return sp_fail(error, "more than the limit of %d metrics", SP_MAX_METRICS);
    }
    if (model->n_metrics > 1 &&
        !sp_json_member_text(json_object_array_get_idx(profiles, 0), "metricUnit"))
        sp_notes_add(reading->notes, SP_NOTE_HINT, NULL, 0,
                     "the threads have unlike units, such as %s and %s, so each unit is a metric; "
                     "choose with --metric",
                     model->metrics[0].name, model->metrics[1].name);
    g_auto(SpParts) parts = {.reading = reading, .model = model};
    return add_profiles(profiles, frames, &parts, model, error);
}

const SpFormat sp_speedscope_format = {
    .name = "speedscope", .detect = detect, .read = read_speedscope, .takes_split = true};
