#include "stats/profile/profile.h"

SpProfile *sp_profile_new(const char *cpu, SpShape shape)
{
    SpProfile *profile = g_new0(SpProfile, 1);
    profile->cpu = g_strdup(cpu);
    profile->shape = shape;
    if (shape == SP_SHAPE_TREE)
        sp_call_tree_init(&profile->tree);
    else
        profile->graph = sp_call_graph_new();
    return profile;
}

void sp_profile_free(SpProfile *profile)
{
    if (!profile)
        return;
    for (SpMetricId metric = 0; metric < profile->n_metrics; metric++)
        sp_metric_clear(&profile->metrics[metric]);
    g_free(profile->metrics);
    g_free(profile->cpu);
    sp_symbols_clear(&profile->symbols);
    sp_call_tree_clear(&profile->tree);
    sp_call_graph_unref(profile->graph);
    sp_costs_clear(&profile->samples);
    sp_line_costs_clear(&profile->lines);
    sp_instruction_costs_clear(&profile->instructions);
    sp_op_records_clear(&profile->ops);
    g_free(profile);
}

static void free_element(void *profile)
{
    sp_profile_free(profile);
}

GPtrArray *sp_profile_array_new(void)
{
    return g_ptr_array_new_with_free_func(free_element);
}

SpProfile *sp_profile_new_like(const SpProfile *model, SpShape shape)
{
    SpProfile *profile = sp_profile_new(model->cpu, shape);
    profile->tick = model->tick;
    profile->untraced = model->untraced;
    profile->has_calls = model->has_calls;
    for (SpMetricId i = 0; i < model->n_metrics; i++) {
        const SpMetric *metric = &model->metrics[i];
        sp_profile_add_metric(profile, metric->name, metric->unit, metric->scale);
    }
    for (SpSymbolId id = 0; id < sp_symbols_count(&model->symbols); id++)
        sp_strings_add_interned(&profile->symbols.keys, &model->symbols.keys.items[id]);
    profile->symbols.has_files = model->symbols.has_files;
    sp_symbols_assign_labels(&profile->symbols);
    return profile;
}

SpMetricId sp_profile_add_metric(SpProfile *profile, const char *name, const char *unit,
                                 unsigned scale)
{
    profile->metrics = g_renew(SpMetric, profile->metrics, profile->n_metrics + 1);
    profile->metrics[profile->n_metrics] = (SpMetric){g_strdup(name), g_strdup(unit), scale};
    return profile->n_metrics++;
}

void sp_profile_raise_scale(SpProfile *profile, SpMetricId metric, unsigned scale)
{
    SpCost factor = (SpCost)sp_power_of_ten(scale - profile->metrics[metric].scale);
    profile->metrics[metric].scale = scale;
    sp_costs_multiply(&profile->tree.self, metric, factor);
    sp_costs_multiply(&profile->samples, metric, factor);
    sp_costs_multiply(&profile->lines.self, metric, factor);
    sp_costs_multiply(&profile->instructions.self, metric, factor);
    if (profile->graph) {
        sp_costs_multiply(&profile->graph->self, metric, factor);
        sp_costs_multiply(&profile->graph->total, metric, factor);
        sp_costs_multiply(&profile->graph->arc_self, metric, factor);
        sp_costs_multiply(&profile->graph->arc_total, metric, factor);
    }
}

bool sp_profile_find_metric(const SpProfile *profile, const char *name, SpMetricId *metric,
                            GError **error)
{
    for (*metric = 0; *metric < profile->n_metrics; (*metric)++) {
        if (!name || g_str_equal(profile->metrics[*metric].name, name))
            return true;
    }
    if (!error)
        return false;
    g_autoptr(GString) names = g_string_new(NULL);
    for (SpMetricId i = 0; i < profile->n_metrics; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", profile->metrics[i].name);
    return sp_fail(error, "no metric '%s'; this profile has: %s", name, names->str);
}

bool sp_profile_choose_metric(const SpProfile *profile, const char *typed, SpMetricId *metric,
                              GError **error)
{
    if (sp_profile_find_metric(profile, typed, metric, NULL))
        return true;
    g_autofree char *prefix = g_strconcat(typed, ":", NULL);
    unsigned n_found = 0;
    for (SpMetricId i = 0; i < profile->n_metrics; i++) {
        if (g_str_has_prefix(profile->metrics[i].name, prefix)) {
            *metric = i;
            n_found++;
        }
    }
    return n_found == 1 || sp_profile_find_metric(profile, typed, metric, error);
}

bool sp_profile_is_of_trace(const SpProfile *profile)
{
    SpMetricId metric;
    return sp_profile_find_metric(profile, "ticks", &metric, NULL) &&
           sp_profile_find_metric(profile, "insts", &metric, NULL);
}

static bool graph_fits(const SpCallGraph *graph)
{
    return sp_costs_can_be_summed(&graph->self) && !graph->total.overflowed &&
           !graph->calls.overflowed && !graph->arc_calls.overflowed &&
           !graph->arc_self.overflowed && !graph->arc_total.overflowed;
}

bool sp_profile_finish(SpProfile *profile, GError **error)
{
    bool fits = sp_costs_can_be_summed(&profile->tree.self) &&
                sp_costs_can_be_summed(&profile->tree.calls) &&
                sp_costs_can_be_summed(&profile->samples) &&
                sp_costs_can_be_summed(&profile->lines.self) &&
                sp_costs_can_be_summed(&profile->instructions.self) &&
                (!profile->graph || graph_fits(profile->graph));
    if (!fits)
        return sp_fail(error, "the costs add up to more than 64 bits can hold (overflow)");
    sp_symbols_assign_labels(&profile->symbols);
    return true;
}

const SpCosts *sp_profile_self_costs(const SpProfile *profile)
{
    return profile->graph ? &profile->graph->self : &profile->tree.self;
}

SpCost sp_profile_total(const SpProfile *profile, SpMetricId metric)
{
    return sp_costs_sum(sp_profile_self_costs(profile), metric);
}

SpCost sp_profile_untraced(const SpProfile *profile, SpMetricId metric)
{
    return g_str_equal(profile->metrics[metric].name, "ticks") ? profile->untraced : 0;
}

SpCallGraph *sp_profile_graph(const SpProfile *profile)
{
    return profile->graph ? sp_call_graph_ref(profile->graph)
                          : sp_call_graph_from_tree(&profile->tree, true);
}

SpCallGraph *sp_profile_function_costs(const SpProfile *profile)
{
    return profile->graph ? sp_call_graph_ref(profile->graph)
                          : sp_call_graph_from_tree(&profile->tree, false);
}

SpMetric sp_metric_copy(const SpMetric *metric)
{
    return (SpMetric){g_strdup(metric->name), g_strdup(metric->unit), metric->scale};
}

void sp_metric_clear(SpMetric *metric)
{
    g_free(metric->name);
    g_free(metric->unit);
}
