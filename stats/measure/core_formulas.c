#include "stats/measure/core_formulas.h"

#include <math.h>

#include "stats/measure/formula.h"
#include "stats/measure/machine_caches.h"
#include "stats/measure/machine_cpus.h"

typedef enum {
    FROM_CPU,
    FROM_CACHE,
    FROM_ALL,
    FROM_PERIOD,
    FROM_WIDTH,
    FROM_CALLER,
} Origin;

typedef struct {
    Origin origin;
    SpCacheLevel level;
    SpRoleId role;
    guint term;
} Operand;

struct SpCoreFormulas {
    const SpRoleFinder *finder;
    const SpYamlNode *width;
    GArray *terms;
    GArray *operands;
    GHashTable *by_name; /* to the number of a term */
};

struct SpCoreValues {
    const SpCoreFormulas *formulas;
    SpMachine *machine;
    const SpPart *cpu;
    SpValue *values; /* of each term */
};

SpCoreFormulas *sp_core_formulas_new(const SpRoleFinder *finder, const SpYamlNode *width)
{
    SpCoreFormulas *formulas = g_new(SpCoreFormulas, 1);
    *formulas = (SpCoreFormulas){
        .finder = finder,
        .width = width,
        .terms = sp_terms_new(),
        .operands = g_array_new(false, false, sizeof(Operand)),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return formulas;
}

void sp_core_formulas_free(SpCoreFormulas *formulas)
{
    g_array_unref(formulas->terms);
    g_array_unref(formulas->operands);
    g_hash_table_unref(formulas->by_name);
    g_free(formulas);
}

static Operand operand_named(const SpRoleFinder *finder, const char *name)
{
    static const struct {
        const char *start;
        Operand operand;
    } forms[] = {
        {"period", {.origin = FROM_PERIOD}},
        {"width", {.origin = FROM_WIDTH}},
        {"left", {.origin = FROM_CALLER}},
        {"all.", {.origin = FROM_ALL}},
        {"l1d.", {.origin = FROM_CACHE, .level = SP_LEVEL_L1D}},
        {"l1i.", {.origin = FROM_CACHE, .level = SP_LEVEL_L1I}},
        {"l2.", {.origin = FROM_CACHE, .level = SP_LEVEL_L2}},
        {"l3.", {.origin = FROM_CACHE, .level = SP_LEVEL_L3}},
        {"llc.", {.origin = FROM_CACHE, .level = SP_LEVEL_LAST}},
        {"", {.origin = FROM_CPU}},
    };
    size_t i = 0;
    while (!g_str_has_prefix(name, forms[i].start))
        i++;
    Operand operand = forms[i].operand;
    const char *role = name + strlen(forms[i].start);
    operand.role = sp_role_named(finder, role);
    g_assert(operand.role || !*role);
    return operand;
}

static guint resolve(const char *name, void *data)
{
    SpCoreFormulas *formulas = data;
    void *known;
    if (g_hash_table_lookup_extended(formulas->by_name, name, NULL, &known))
        return GPOINTER_TO_UINT(known);
    Operand operand = operand_named(formulas->finder, name);
    operand.term = sp_terms_add(formulas->terms, (SpTerm){.kind = SP_TERM_QUANTITY});
    g_array_append_val(formulas->operands, operand);
    g_hash_table_insert(formulas->by_name, g_strdup(name), GUINT_TO_POINTER(operand.term));
    return operand.term;
}

guint sp_core_formulas_add(SpCoreFormulas *formulas, const char *text)
{
    guint term;
    GError *error = NULL;
    sp_formula_parse(formulas->terms, text, 0, resolve, formulas, &term, &error);
    g_assert_no_error(error);
    return term;
}

void sp_core_formulas_define(SpCoreFormulas *formulas, const SpYamlNode *definitions)
{
    for (guint i = 0; definitions && i < definitions->count; i++) {
        guint term = sp_core_formulas_add(formulas, definitions->items[i]->text);
        g_hash_table_insert(formulas->by_name, g_strdup(definitions->keys[i]->text),
                            GUINT_TO_POINTER(term));
    }
}

/* Without a clock, the CPU is taken to have run all the time. */
static double find_period(SpMachine *machine, const SpPart *cpu)
{
    double period = sp_cpu_period(machine, cpu);
    if (!isnan(period))
        return period;
    return sp_value_to_double(sp_machine_read_all(machine, SP_ROLE_TICKS)) /
           (sp_part_amount(cpu, SP_ROLE_CYCLES) + sp_part_amount(cpu, SP_ROLE_SLEEP));
}

/* Stats that come from a table or a baseline are not in the file's order. */
static bool is_last_bucket(const SpPart *cpu, const SpRole *role)
{
    for (guint i = cpu->stats->len; i-- > 0;) {
        const SpRole *other = sp_part_stat(cpu, i)->role;
        if (other->id == role->id && other->rank == role->rank && other->bucket > role->bucket)
            return false;
    }
    return true;
}

/* Of the stages' histograms, which differ in rank, the last bucket that has the lowest number. */
static double narrowest_histogram(SpMachine *machine, const SpPart *cpu)
{
    const SpRoleStat *narrowest = NULL;
    for (guint i = 0; i < cpu->stats->len; i++) {
        const SpRoleStat *stat = sp_part_stat(cpu, i);
        if (stat->role->id == SP_ROLE_WIDTHS && stat->role->bucket > 0 &&
            (!narrowest || stat->role->bucket < narrowest->role->bucket) &&
            is_last_bucket(cpu, stat->role))
            narrowest = stat;
    }
    if (narrowest && machine->sources)
        g_ptr_array_add(machine->sources, (char *)narrowest->name);
    return narrowest ? (double)narrowest->role->bucket : NAN;
}

static double find_width(const SpYamlNode *rule, SpMachine *machine, const SpPart *cpu)
{
    double width = narrowest_histogram(machine, cpu);
    if (!rule)
        return width;
    const SpYamlNode *keys = sp_yaml_get(rule, "parameters");
    for (guint i = 0; i < keys->count; i++) {
        const char *text = sp_machine_parameter(machine, cpu->owner, keys->items[i]->text);
        uint64_t number;
        if (text && sp_parse_u64(sp_span_of(text), &number) && number > 0)
            width = fmin(width, (double)number);
    }
    return isnan(width) ? g_ascii_strtod(sp_yaml_get(rule, "default")->text, NULL) : width;
}

static double read_cache(SpMachine *machine, const SpPart *cpu, const Operand *operand)
{
    g_autoptr(GPtrArray) cpus = g_ptr_array_new();
    g_ptr_array_add(cpus, (void *)cpu);
    SpNotes *notes = g_steal_pointer(&machine->scope.notes); /* they speak of other formulas */
    SpValue sum = sp_caches_sum(machine, operand->level, operand->role, cpus);
    machine->scope.notes = notes;
    return sp_value_to_double(sum);
}

static double read_operand(const SpCoreValues *values, const Operand *operand)
{
    SpMachine *machine = values->machine;
    switch (operand->origin) {
    case FROM_CPU:
        return sp_value_to_double(sp_machine_read(machine, values->cpu, operand->role));
    case FROM_CACHE:
        return read_cache(machine, values->cpu, operand);
    case FROM_ALL:
        return sp_value_to_double(sp_machine_read_all(machine, operand->role));
    case FROM_PERIOD:
        return fmax(find_period(machine, values->cpu), 1);
    case FROM_WIDTH:
        return find_width(values->formulas->width, machine, values->cpu);
    default:
        return 0;
    }
}

static const Operand *operand_at(const SpCoreFormulas *formulas, guint index)
{
    return &g_array_index(formulas->operands, Operand, index);
}

SpCoreValues *sp_core_values_new(const SpCoreFormulas *formulas, SpMachine *machine,
                                 const SpPart *cpu)
{
    SpCoreValues *values = g_new(SpCoreValues, 1);
    *values = (SpCoreValues){formulas, machine, cpu, g_new0(SpValue, formulas->terms->len)};
    GPtrArray *sources = g_steal_pointer(&machine->sources);
    for (guint i = 0; i < formulas->operands->len; i++) {
        const Operand *operand = operand_at(formulas, i);
        double amount = read_operand(values, operand);
        values->values[operand->term] = sp_value_real(isfinite(amount) ? amount : 0);
    }
    machine->sources = sources;
    sp_formulas_compute(formulas->terms, values->values);
    return values;
}

void sp_core_values_free(SpCoreValues *values)
{
    g_free(values->values);
    g_free(values);
}

void sp_core_values_set_left(SpCoreValues *values, double left)
{
    const SpCoreFormulas *formulas = values->formulas;
    for (guint i = 0; i < formulas->operands->len; i++) {
        if (operand_at(formulas, i)->origin == FROM_CALLER) {
            values->values[operand_at(formulas, i)->term] = sp_value_real(left);
            sp_formulas_compute(formulas->terms, values->values);
        }
    }
}

double sp_core_value(const SpCoreValues *values, guint term)
{
    return sp_value_to_double(values->values[term]);
}

void sp_core_values_list_sources(const SpCoreValues *values, guint term)
{
    const SpCoreFormulas *formulas = values->formulas;
    g_autofree bool *used = g_new0(bool, formulas->terms->len);
    used[term] = true;
    sp_formulas_mark_used(formulas->terms, values->values, used);
    for (guint i = 0; i < formulas->operands->len; i++) {
        if (used[operand_at(formulas, i)->term])
            read_operand(values, operand_at(formulas, i));
    }
}
