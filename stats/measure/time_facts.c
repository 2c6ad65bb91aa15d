#include "stats/measure/time_facts.h"

#include <math.h>

#include "stats/measure/core_formulas.h"
#include "stats/measure/machine_cpus.h"
#include "stats/measure/stat_query.h"

typedef struct {
    const SpYamlNode *node;
    const char *cause;
    guint amount; /* these two are terms */
    guint per;
} ClueRule;

struct SpTimeReader {
    SpStatQuery *query;
    SpStatCatalog *catalog;
    SpYaml *config;
    SpCoreFormulas *formulas;
    GArray *rules; /* of ClueRule */
};

SpTimeReader *sp_time_reader_new(void)
{
    SpTimeReader *reader = g_new(SpTimeReader, 1);
    reader->query = sp_stat_query_new(NULL);
    sp_stat_query_learn_all_roles(reader->query);
    reader->catalog = sp_stat_catalog_new(sp_stat_query_tag, reader->query);
    reader->config = sp_stat_config_load("causes.yaml");
    reader->formulas = sp_core_formulas_new(reader->query->roles, NULL);
    reader->rules = g_array_new(false, false, sizeof(ClueRule));

    const SpYamlNode *causes = sp_yaml_root(reader->config);
    for (guint i = 0; i < causes->count; i++) {
        const SpYamlNode *clues = sp_yaml_get(causes->items[i], "clues");
        for (guint j = 0; j < clues->count; j++) {
            ClueRule rule = {.node = clues->items[j], .cause = causes->keys[i]->text};
            rule.amount =
                sp_core_formulas_add(reader->formulas, sp_yaml_get(rule.node, "stat")->text);
            rule.per = sp_core_formulas_add(reader->formulas, sp_yaml_get(rule.node, "per")->text);
            g_array_append_val(reader->rules, rule);
        }
    }
    return reader;
}

void sp_time_reader_free(SpTimeReader *reader)
{
    if (!reader)
        return;
    g_array_unref(reader->rules);
    sp_core_formulas_free(reader->formulas);
    sp_yaml_free(reader->config);
    sp_stat_catalog_free(reader->catalog);
    sp_stat_query_free(reader->query);
    g_free(reader);
}

static SpRoleId role_of(const SpTimeReader *reader, const char *name)
{
    const SpStatTag *tag = sp_stat_catalog_add(reader->catalog, sp_span_of(name))->tag;
    return tag ? tag->role.id : SP_ROLE_NONE;
}

bool sp_time_reader_needs(const SpTimeReader *reader, const char *name)
{
    return role_of(reader, name) != SP_ROLE_NONE;
}

SpValue sp_time_reader_ticks(const SpTimeReader *reader, const SpSavedStat *stats, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (role_of(reader, stats[i].name) == SP_ROLE_TICKS)
            return stats[i].value;
    }
    return SP_ABSENT;
}

const SpYamlNode *sp_time_reader_cause(const SpTimeReader *reader, const char *name)
{
    return sp_yaml_get(sp_yaml_root(reader->config), name);
}

static GArray *find_clues(const SpTimeReader *reader, SpMachine *machine, const SpPart *cpu)
{
    GArray *clues = g_array_new(false, false, sizeof(SpClue));
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    machine->sources = sources;
    g_autoptr(SpCoreValues) values = sp_core_values_new(reader->formulas, machine, cpu);
    for (guint i = 0; i < reader->rules->len; i++) {
        const ClueRule *rule = &g_array_index(reader->rules, ClueRule, i);
        g_ptr_array_set_size(sources, 0);
        sp_core_values_list_sources(values, rule->amount);
        SpClue clue = {
            .rule = rule->node,
            .cause = rule->cause,
            .stat = sources->len ? sources->pdata[0] : NULL,
            .is_sum = sources->len > 1,
            .amount = sp_core_value(values, rule->amount),
        };
        clue.rate = clue.amount / sp_core_value(values, rule->per);
        g_array_append_val(clues, clue);
    }
    machine->sources = NULL;
    return clues;
}

/* Of the CPUs that took turns on a core. */
static const SpPart *longest_running(const GPtrArray *core)
{
    const SpPart *longest = core->pdata[0];
    for (guint i = 1; i < core->len; i++) {
        if (sp_part_amount(core->pdata[i], SP_ROLE_CYCLES) >
            sp_part_amount(longest, SP_ROLE_CYCLES))
            longest = core->pdata[i];
    }
    return longest;
}

/* A CPU counts no cycles while it sleeps, and at the end of a run it may count one too many. */
static void fill_the_time(SpCpiStack *stack, double cycles)
{
    SpCpiPart largest = 0;
    for (SpCpiPart part = 0; part < SP_CPI_PARTS; part++) {
        cycles -= stack->cycles[part];
        largest = stack->cycles[part] > stack->cycles[largest] ? part : largest;
    }
    stack->cycles[cycles > 0 ? SP_CPI_IDLE : largest] += cycles;
}

static void read_time(SpTimeFacts *facts, const SpTimeReader *reader, SpMachine *machine,
                      const GPtrArray *core)
{
    const SpRoleFinder *roles = reader->query->roles;
    SpValue cycles = sp_cpus_sum(machine, core, SP_ROLE_CYCLES);
    facts->ticks = sp_machine_read_all(machine, SP_ROLE_TICKS);
    facts->frequency =
        sp_value_to_double(sp_machine_read_all(machine, sp_role_named(roles, "frequency")));
    facts->period = sp_cpu_period(machine, longest_running(core));
    if (sp_value_is_absent(facts->ticks)) {
        facts->ticks = cycles;
        facts->counts_cycles = true;
        facts->frequency = NAN;
        facts->period = 1;
    } else if (isnan(facts->period)) { /* a period is a whole number of ticks */
        double sleep = sp_part_amount(longest_running(core), SP_ROLE_SLEEP);
        double longest = sp_value_to_double(facts->ticks) / (sp_value_to_double(cycles) + sleep);
        facts->period = fabs(round(longest) / longest - 1) < 0.001 ? round(longest) : longest;
    }
}

bool sp_time_facts_read(SpTimeFacts *facts, SpTimeReader *reader, const SpSavedStat *stats,
                        size_t count, const SpMachineScope *scope)
{
    *facts = (SpTimeFacts){0};
    g_autoptr(SpDump) dump = sp_dump_new(0);
    sp_dump_add_saved(dump, reader->catalog, stats, count);
    g_autoptr(SpMachine) machine = sp_machine_new(dump, scope);
    if (sp_machine_ran_virtually(machine) || !(sp_value_to_double(sp_machine_cycles(machine)) > 0))
        return false;

    const GPtrArray *core = sp_machine_busiest_core(machine);
    facts->cpu = longest_running(core)->owner->name;
    facts->n_cores = sp_machine_cores(machine)->len;
    read_time(facts, reader, machine, core);
    facts->has_stack =
        sp_cpi_stack(reader->query->models, machine, core, SP_CPI_PARTS, &facts->stack);
    fill_the_time(&facts->stack, sp_value_to_double(facts->ticks) / facts->period);

    facts->insts = sp_value_to_double(sp_cpus_sum(machine, core, SP_ROLE_INSTS));
    facts->clues = find_clues(reader, machine, longest_running(core));
    double ticks = sp_value_to_double(facts->ticks);
    return facts->insts > 0 && isfinite(facts->insts) && ticks > 0 && isfinite(ticks) &&
           facts->period > 0;
}

void sp_time_facts_clear(SpTimeFacts *facts)
{
    g_clear_pointer(&facts->clues, g_array_unref);
}
