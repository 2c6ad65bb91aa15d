#include "stats/measure/cpi_stack.h"

#include <math.h>

#include "stats/measure/core_formulas.h"
#include "stats/measure/stat_names.h"

/* Cycles that a part asks for. */
typedef struct {
    SpCpiPart part;
    guint term;
    guint step; /* those of one step shrink alike */
} Claim;

typedef struct {
    const SpYamlNode *node;
    SpCoreFormulas *formulas;
    guint when;
    GArray *claims; /* of Claim, by step */
    SpCpiPart rest;
} Model;

struct SpCpiModels {
    SpYaml *config;
    Model *models;
    guint count;
};

static const char *const part_names[SP_CPI_PARTS] = {
    "cpi_base", "cpi_branch", "cpi_fetch", "cpi_memory", "cpi_core", "cpi_idle",
};

const char *sp_cpi_part_name(SpCpiPart part)
{
    return part_names[part];
}

SpCpiPart sp_cpi_part_named(const char *name)
{
    SpCpiPart part = 0;
    while (part < SP_CPI_PARTS && !g_str_equal(part_names[part], name))
        part++;
    return part;
}

static Model load_model(const SpYamlNode *root, const SpYamlNode *node, const SpRoleFinder *finder)
{
    Model model = {
        .node = node,
        .formulas = sp_core_formulas_new(finder, sp_yaml_get(node, "width")),
        .claims = g_array_new(false, false, sizeof(Claim)),
        .rest = sp_cpi_part_named(sp_yaml_get(node, "rest")->text),
    };
    sp_core_formulas_define(model.formulas, sp_yaml_get(root, "let"));
    sp_core_formulas_define(model.formulas, sp_yaml_get(node, "let"));
    model.when = sp_core_formulas_add(model.formulas, sp_yaml_get(node, "when")->text);

    const SpYamlNode *steps = sp_yaml_get(node, "claims");
    for (guint step = 0; step < steps->count; step++) {
        const SpYamlNode *claims = steps->items[step];
        for (guint i = 0; i < claims->count; i++) {
            Claim claim = {sp_cpi_part_named(claims->keys[i]->text),
                           sp_core_formulas_add(model.formulas, claims->items[i]->text), step};
            g_array_append_val(model.claims, claim);
        }
    }
    return model;
}

SpCpiModels *sp_cpi_models_new(SpRoleFinder *finder)
{
    SpCpiModels *models = g_new(SpCpiModels, 1);
    models->config = sp_stat_config_load("cpi.yaml");
    const SpYamlNode *root = sp_yaml_root(models->config);
    sp_role_finder_learn(finder, sp_yaml_get(root, "roles"));

    const SpYamlNode *nodes = sp_yaml_get(root, "models");
    models->count = nodes->count;
    models->models = g_new(Model, nodes->count);
    for (guint i = 0; i < nodes->count; i++)
        models->models[i] = load_model(root, nodes->items[i], finder);
    return models;
}

void sp_cpi_models_free(SpCpiModels *models)
{
    if (!models)
        return;
    for (guint i = 0; i < models->count; i++) {
        sp_core_formulas_free(models->models[i].formulas);
        g_array_unref(models->models[i].claims);
    }
    g_free(models->models);
    sp_yaml_free(models->config);
    g_free(models);
}

static const Claim *claim_at(const Model *model, guint index)
{
    return &g_array_index(model->claims, Claim, index);
}

static double asked_for(const Claim *claim, const SpCoreValues *values)
{
    double cycles = sp_core_value(values, claim->term);
    return isfinite(cycles) && cycles > 0 ? cycles : 0;
}

static void meet_claims(const Model *model, SpCoreValues *values, double left, SpCpiStack *stack)
{
    for (guint first = 0, end = 0; first < model->claims->len; first = end) {
        sp_core_values_set_left(values, left);
        double asked = 0;
        while (end < model->claims->len &&
               claim_at(model, end)->step == claim_at(model, first)->step)
            asked += asked_for(claim_at(model, end++), values);

        double scale = asked > left ? left / asked : 1;
        for (guint i = first; i < end; i++) {
            double granted = fmin(round(scale * asked_for(claim_at(model, i), values)), left);
            stack->cycles[claim_at(model, i)->part] += granted;
            left -= granted;
        }
    }
    stack->cycles[model->rest] += left;
}

/* What is left over comes from every claim. */
static void list_sources(const Model *model, const SpCoreValues *values, SpCpiPart part)
{
    for (guint i = 0; i < model->claims->len; i++) {
        if (claim_at(model, i)->part == part || model->rest == part)
            sp_core_values_list_sources(values, claim_at(model, i)->term);
    }
}

static bool add_cpu(const SpCpiModels *models, SpMachine *machine, const SpPart *cpu,
                    SpCpiPart explained, SpCpiStack *stack)
{
    for (guint i = 0; i < models->count; i++) {
        const Model *model = &models->models[i];
        g_autoptr(SpCoreValues) values = sp_core_values_new(model->formulas, machine, cpu);
        if (!(sp_core_value(values, model->when) > 0))
            continue;
        meet_claims(model, values, fmax(sp_part_amount(cpu, SP_ROLE_CYCLES), 0), stack);
        if (machine->sources)
            list_sources(model, values, explained);

        const SpYamlNode *estimates = sp_yaml_get(model->node, "estimates");
        for (guint j = 0; estimates && j < estimates->count; j++)
            stack->is_estimate[sp_cpi_part_named(estimates->items[j]->text)] = true;
        stack->model = sp_yaml_get(model->node, "name")->text;
        return true;
    }
    return false;
}

bool sp_cpi_stack(const SpCpiModels *models, SpMachine *machine, const GPtrArray *core,
                  SpCpiPart explained, SpCpiStack *stack)
{
    *stack = (SpCpiStack){0};
    for (guint i = 0; i < core->len; i++) {
        if (!add_cpu(models, machine, core->pdata[i], explained, stack))
            return false;
    }
    return true;
}
