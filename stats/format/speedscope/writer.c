/* Writes speedscope's JSON: the frames, then one sampled profile for each metric. */
#include "stats/format/stacks.h"
#include "stats/profile/units.h"
#include "util/escape.h"
#include "util/output.h"

#define SCHEMA "https://www.speedscope.app/file-format-schema.json"

static void write_frames(const SpSymbols *symbols, GString *text, FILE *stream)
{
    for (SpSymbolId symbol = 0; symbol < sp_symbols_count(symbols); symbol++) {
        g_string_append(text, symbol ? ",\n{\"name\":" : "\n{\"name\":");
        sp_escape_json(text, sp_symbols_name(symbols, symbol));
        if (*sp_symbols_file(symbols, symbol)) {
            g_string_append(text, ",\"file\":");
            sp_escape_json(text, sp_symbols_file(symbols, symbol));
        }
        if (sp_symbols_line(symbols, symbol))
            g_string_append_printf(text, ",\"line\":%u", sp_symbols_line(symbols, symbol));
        g_string_append_c(text, '}');
        sp_flush_text(text, stream);
    }
}

/* Writes the stacks that have a cost, and collects their weights. */
static void write_samples(const SpProfile *stacks, SpMetricId metric, GString *weights,
                          FILE *stream)
{
    g_autoptr(GString) stack = g_string_new(NULL);
    g_autofree size_t *lengths = g_new0(size_t, stacks->tree.count); /* of each node's stack */
    g_auto(SpTreeWalk) walk = sp_stacks_walk(stacks);
    while (sp_tree_walk_next(&walk)) {
        if (!walk.entering)
            continue;
        SpNode node = stacks->tree.nodes[walk.node];
        g_string_truncate(stack, lengths[node.parent]);
        g_string_append_printf(stack, "%s%u", walk.depth > 1 ? "," : "", node.symbol);
        lengths[walk.node] = stack->len;

        SpCost cost = sp_costs_get(&stacks->tree.self, walk.node, metric);
        if (cost == 0)
            continue;
        char number[SP_NUMBER_SIZE];
        const char *comma = weights->len ? "," : "";
        fprintf(stream, "%s\n[%s]", comma, stack->str);
        g_string_append(weights, comma);
        g_string_append(weights,
                        sp_value_format(number, sp_metric_value(&stacks->metrics[metric], cost)));
    }
}

static void write_profile(const SpProfile *stacks, SpMetricId id, GString *text, FILE *stream)
{
    const SpMetric *metric = &stacks->metrics[id];
    const char *unit = sp_unit_long_name(metric->unit, 0);
    char total[SP_NUMBER_SIZE];
    sp_value_format(total, sp_metric_value(metric, sp_profile_total(stacks, id)));
    g_string_append(text, "\n{\"type\":\"sampled\",\"name\":");
    sp_escape_json(text, metric->name);
    g_string_append_printf(text, ",\"unit\":\"%s\",\"metricUnit\":", unit ? unit : "none");
    sp_escape_json(text, metric->unit); /* ours, as speedscope knows only time and bytes */
    g_string_append_printf(text, ",\"startValue\":0,\"endValue\":%s,\"samples\":[", total);
    sp_flush_text(text, stream);

    g_autoptr(GString) weights = g_string_new(NULL);
    write_samples(stacks, id, weights, stream);
    fprintf(stream, "],\n\"weights\":[%s]}", weights->str);
}

static bool has_negative_cost(const SpProfile *stacks, SpMetricId metric)
{
    for (SpNodeId node = 0; node < stacks->tree.count; node++) {
        if (sp_costs_get(&stacks->tree.self, node, metric) < 0)
            return true;
    }
    return false;
}

static bool write_speedscope(const SpWriting *writing, GError **error)
{
    g_autoptr(SpProfile) stacks = sp_stacks_to_write(writing, "speedscope", error);
    if (!stacks)
        return false;
    for (SpMetricId metric = 0; metric < stacks->n_metrics; metric++) {
        if (has_negative_cost(stacks, metric))
            return sp_fail(error, "speedscope can't show the negative costs in %s; use --to pprof",
                           stacks->metrics[metric].name);
    }

    g_autoptr(GString) text = g_string_new(
        "{\"$schema\":\"" SCHEMA "\",\n\"exporter\":\"stats-profile@" SP_VERSION "\",\"name\":");
    sp_escape_json(text, writing->title ? writing->title : "profile");
    g_string_append(text, ",\"activeProfileIndex\":0,\n\"shared\":{\"frames\":[");
    write_frames(&stacks->symbols, text, writing->stream);
    g_string_append(text, "]},\n\"profiles\":[");
    for (unsigned place = 0; place < stacks->n_metrics; place++) {
        g_string_append(text, place ? "," : "");
        write_profile(stacks, sp_metric_at_place(writing, place), text, writing->stream);
    }
    fputs("]}\n", writing->stream);
    return true;
}

const SpProfileWriter sp_speedscope_writer = {"speedscope", "speedscope.json speedscope json",
                                              write_speedscope};
