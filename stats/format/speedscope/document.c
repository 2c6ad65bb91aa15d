#include "stats/format/speedscope/document.h"

#include "stats/format/limits.h"
#include "util/json.h"

#define EVENT_DECIMALS 6 /* of the difference between two times, which are doubles */

typedef struct {
    SpSpeedscopeDocument *document;
    SpSpeedscopeProfile profile;
    size_t n_weights;
    size_t n_events;
    SpNodeId open_frame;
    double previous_time;
} Loader;

void sp_speedscope_clear(SpSpeedscopeDocument *document)
{
    sp_strings_clear(&document->texts);
    sp_symbols_clear(&document->symbols);
    g_array_unref(document->frames);
    g_array_unref(document->profiles);
    sp_call_tree_clear(&document->stacks);
    g_array_unref(document->samples);
    g_string_free(document->weights, true);
}

static bool enter_frame(SpCallTree *stacks, const SpJson *number, SpNodeId *node, GError **error)
{
    uint64_t index;
    if (!sp_json_u64(number, &index) || index >= SP_MAX_NAMES)
        return sp_fail(error, "frame %.20s is not in \"shared\"", sp_json_span(number).data);
    *node = sp_call_tree_child(stacks, *node, (SpSymbolId)index);
    return sp_stacks_within_limit(stacks->count - 1, error);
}

static bool add_sample(Loader *loader, SpNodeId node, GError **error)
{
    GArray *samples = loader->document->samples;
    g_array_append_val(samples, node);
    loader->profile.n_samples++;
    return sp_within_limit(samples->len, SP_MAX_RECORDS, "samples", error);
}

static bool add_weight(Loader *loader, const char *text, GError **error)
{
    GString *weights = loader->document->weights;
    g_string_append_len(weights, text, (gssize)strlen(text) + 1);
    loader->n_weights++;
    return sp_within_limit(loader->n_weights, SP_MAX_RECORDS, "weights", error) &&
           sp_within_limit(weights->len >> 20, SP_MAX_NAME_MIB, "MiB of weights", error);
}

static bool use_sample(const SpJson *stack, void *data, GError **error)
{
    Loader *loader = data;
    SpNodeId node = SP_ROOT_NODE;
    SP_JSON_EACH (frame, stack) {
        if (!enter_frame(&loader->document->stacks, frame, &node, error))
            return false;
    }
    return add_sample(loader, node, error);
}

static bool use_weight(const SpJson *weight, void *loader, GError **error)
{
    return add_weight(loader, sp_json_span(weight).data, error);
}

static bool use_event(const SpJson *event, void *data, GError **error)
{
    Loader *loader = data;
    SpCallTree *stacks = &loader->document->stacks;
    bool is_first = ++loader->n_events == 1;
    double at;
    if (!sp_parse_double(sp_json_span(sp_json_get(event, "at")), &at) ||
        (!is_first && at < loader->previous_time))
        return sp_fail(error, "event %zu has no time, or is out of order", loader->n_events);
    char elapsed[SP_NUMBER_SIZE];
    sp_format_fixed(elapsed, at - loader->previous_time, EVENT_DECIMALS);
    loader->previous_time = at;
    bool is_inside = loader->open_frame != SP_ROOT_NODE;
    if (is_inside &&
        !(add_sample(loader, loader->open_frame, error) && add_weight(loader, elapsed, error)))
        return false;

    if (sp_span_is(sp_json_span(sp_json_get(event, "type")), "O"))
        return enter_frame(stacks, sp_json_get(event, "frame"), &loader->open_frame, error);
    if (!is_inside)
        return sp_fail(error, "event %zu closes a frame, and none is open", loader->n_events);
    loader->open_frame = stacks->nodes[loader->open_frame].parent;
    return true;
}

static bool take_text(Loader *loader, SpJsonReader *json, const char **text, GError **error)
{
    const SpJson *value = sp_json_take(json, error);
    if (sp_json_text(value))
        *text = sp_strings_keep(&loader->document->texts, sp_json_span(value));
    return value && sp_names_within_limit(&loader->document->texts, error);
}

static bool visit_field(SpJsonReader *json, const char *key, void *data, GError **error)
{
    Loader *loader = data;
    bool is_list = sp_json_peek(json) == '[';
    if (is_list && g_strcmp0(key, "samples") == 0)
        return sp_json_each(json, use_sample, loader, error);
    if (is_list && g_strcmp0(key, "weights") == 0)
        return sp_json_each(json, use_weight, loader, error);
    if (is_list && g_strcmp0(key, "events") == 0)
        return sp_json_each(json, use_event, loader, error);
    if (g_strcmp0(key, "name") == 0)
        return take_text(loader, json, &loader->profile.name, error);
    if (g_strcmp0(key, "unit") == 0)
        return take_text(loader, json, &loader->profile.unit, error);
    if (g_strcmp0(key, "metricUnit") == 0)
        return take_text(loader, json, &loader->profile.metric_unit, error);
    return sp_json_skip(json, error);
}

static bool visit_profile(SpJsonReader *json, const char *key G_GNUC_UNUSED, void *data,
                          GError **error)
{
    SpSpeedscopeDocument *document = data;
    Loader loader = {
        .document = document,
        .profile = {.first_sample = document->samples->len, .first_weight = document->weights->len},
    };
    if (!sp_json_visit(json, visit_field, &loader, error))
        return false;
    if (loader.profile.n_samples != loader.n_weights)
        return sp_json_fail(json, error, "a profile has %zu samples but %zu weights",
                            loader.profile.n_samples, loader.n_weights);
    if (loader.open_frame != SP_ROOT_NODE)
        return sp_json_fail(json, error, "a frame is never closed");
    g_array_append_val(document->profiles, loader.profile);
    return sp_within_limit(document->profiles->len, SP_MAX_PARTS, "profiles", error);
}

static bool use_frame(const SpJson *entry, void *data, GError **error)
{
    SpSpeedscopeDocument *document = data;
    uint64_t line;
    if (!sp_parse_u64(sp_json_span(sp_json_get(entry, "line")), &line))
        line = 0;
    SpSymbolId frame =
        sp_symbols_add_at(&document->symbols, sp_json_span(sp_json_get(entry, "name")),
                          sp_json_span(sp_json_get(entry, "file")), (uint32_t)MIN(line, INT32_MAX));
    g_array_append_val(document->frames, frame);
    return sp_within_limit(document->frames->len, SP_MAX_NAMES, "frames", error) &&
           sp_names_within_limit(&document->symbols.keys, error);
}

static bool visit_shared(SpJsonReader *json, const char *key, void *document, GError **error)
{
    if (g_strcmp0(key, "frames") == 0 && sp_json_peek(json) == '[')
        return sp_json_each(json, use_frame, document, error);
    return sp_json_skip(json, error);
}

static bool visit_section(SpJsonReader *json, const char *key, void *document, GError **error)
{
    int next = sp_json_peek(json);
    if (next == '{' && g_strcmp0(key, "shared") == 0)
        return sp_json_visit(json, visit_shared, document, error);
    if (next == '[' && g_strcmp0(key, "profiles") == 0)
        return sp_json_visit(json, visit_profile, document, error);
    return sp_json_skip(json, error);
}

bool sp_speedscope_load(SpSpeedscopeDocument *document, SpInput *input, GError **error)
{
    *document = (SpSpeedscopeDocument){
        .frames = g_array_new(false, false, sizeof(SpSymbolId)),
        .profiles = g_array_new(false, false, sizeof(SpSpeedscopeProfile)),
        .samples = g_array_new(false, false, sizeof(SpNodeId)),
        .weights = g_string_new(NULL),
    };
    sp_call_tree_init(&document->stacks);
    g_auto(SpJsonReader) json = {.input = input};
    if (!sp_json_visit(&json, visit_section, document, error) || !sp_json_end(&json, error))
        return false;
    if (document->profiles->len == 0 || document->frames->len == 0)
        return sp_fail_empty(error, sp_input_path(input), "holds no samples");
    for (SpNodeId node = SP_ROOT_NODE + 1; node < document->stacks.count; node++) {
        SpSymbolId frame = document->stacks.nodes[node].symbol;
        if (frame >= document->frames->len)
            return sp_fail(error, "frame %u is not in \"shared\"", frame);
        document->stacks.nodes[node].symbol = g_array_index(document->frames, SpSymbolId, frame);
    }
    return true;
}
