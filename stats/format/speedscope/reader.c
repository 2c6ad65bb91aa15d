/* Reads speedscope's JSON, as py-spy, rbspy and our own writer make it. Other programs give each
 * thread a "profile"; ours gives each metric one, and marks it with "metricUnit". */
#include "stats/format/speedscope/document.h"
#include "stats/format/split.h"
#include "stats/format/stack_table.h"
#include "stats/format/weights.h"
#include "stats/profile/units.h"

typedef struct {
    const SpSpeedscopeDocument *document;
    SpProfile *model;
    SpParts *parts;
    SpStackTable *stacks;
    GArray *sums; /* of SpWeightSum: part × metric */
} Reader;

static SpMatch detect(const SpSniff *sniff)
{
    SpSpan head = sp_span_trim(sniff->head);
    bool has_keys = sp_span_find(head, "speedscope.app/file-format-schema.json") ||
                    (sp_span_find(head, "\"profiles\"") && sp_span_find(head, "\"startValue\""));
    return sp_span_starts_with(head, "{") && has_keys ? SP_MATCH_SURE : SP_MATCH_NO;
}

/* Threads with the same unit share a metric. */
static SpMetricId metric_for(SpProfile *model, const SpSpeedscopeProfile *profile)
{
    const char *unit = profile->metric_unit;
    const char *name = profile->name ? profile->name : "samples";
    if (!unit) {
        name = profile->unit && !g_str_equal(profile->unit, "none") ? profile->unit : "samples";
        unit = sp_unit_short_name(name);
    }
    SpMetricId metric;
    if (sp_profile_find_metric(model, name, &metric, NULL))
        return metric;
    return sp_profile_add_metric(model, name, unit, 0);
}

static bool add_profile(const Reader *reader, const SpSpeedscopeProfile *profile, GError **error)
{
    const SpReading *reading = reader->parts->reading;
    bool is_split = reading->options->split != NULL;
    if (is_split && profile->metric_unit)
        return sp_fail(error, "--split needs threads, and this file has none");
    uint32_t index = sp_parts_find(reader->parts, is_split && profile->name ? profile->name : "");
    SpProfile *part = reading->profiles->pdata[index];
    SpMetricId metric = metric_for(reader->model, profile);
    unsigned n_metrics = reader->model->n_metrics;
    g_array_set_size(reader->sums, reading->profiles->len * n_metrics);
    SpWeightSum *sum = &g_array_index(reader->sums, SpWeightSum, index * n_metrics + metric);

    const char *text = reader->document->weights->str + profile->first_weight;
    for (size_t i = 0; i < profile->n_samples; i++, text += strlen(text) + 1) {
        SpNodeId stack =
            g_array_index(reader->document->samples, SpNodeId, profile->first_sample + i);
        SpNodeId node;
        SpWeight weight;
        if (!sp_stack_table_place(reader->stacks, part, index, stack, &node, error))
            return false;
        if (!sp_weight_parse(sp_span_of(text), &weight))
            return sp_fail(error, "a weight or time is not a number");
        sp_weight_add(sum, part, node, metric, weight);
    }
    return true;
}

static bool read_speedscope(SpReading *reading, GError **error)
{
    SpSplit split;
    if (!sp_split_parse(reading->options, &split, error))
        return false;
    if (split == SP_SPLIT_PROCESS)
        return sp_fail(error, "a speedscope file has no processes; use --split thread");
    g_auto(SpSpeedscopeDocument) document = {0};
    if (!sp_speedscope_load(&document, reading->input, error))
        return false;

    const SpSpeedscopeProfile *profiles = (const void *)document.profiles->data;
    g_autoptr(SpProfile) model = sp_profile_new(NULL, SP_SHAPE_TREE);
    for (guint i = 0; i < document.profiles->len; i++) {
        if (metric_for(model, &profiles[i]) >= SP_MAX_METRICS)
            return sp_fail(error, "more than the limit of %d metrics", SP_MAX_METRICS);
    }
    if (model->n_metrics > 1 && !profiles[0].metric_unit)
        sp_notes_add(reading->notes, SP_NOTE_HINT, NULL, 0,
                     "the threads have unlike units, such as %s and %s, so each unit is a metric; "
                     "choose with --metric",
                     model->metrics[0].name, model->metrics[1].name);

    g_auto(SpParts) parts = {.reading = reading, .model = model};
    g_auto(SpStackTable) stacks = {.frames = document.stacks.nodes,
                                   .n_frames = document.stacks.count,
                                   .symbols = &document.symbols};
    g_autoptr(GArray) sums = g_array_new(false, true, sizeof(SpWeightSum));
    Reader reader = {&document, model, &parts, &stacks, sums};
    for (guint i = 0; i < document.profiles->len; i++) {
        if (!add_profile(&reader, &profiles[i], error))
            return false;
    }
    return true;
}

const SpFormat sp_speedscope_format = {
    .name = "speedscope", .detect = detect, .read = read_speedscope, .takes_split = true};
