#include "stats/measure/machine.h"

#include <math.h>

#include "jobs/cpus.h"
#include "stats/measure/formula.h"

/* The sum of an owner's stats of one kind and one rank. */
typedef struct {
    SpValue value;
    int rank;
} Tally;

typedef struct {
    const SpOwner *owner;
    Tally tallies[SP_ROLE_COUNT];
} Part;

typedef struct {
    const Part *part;
    const SpRole *role;
    const char *name;
} Source;

struct SpMachine {
    const char *system;
    Part whole;
    GPtrArray *parts; /* in the file's order */
    GHashTable *by_owner;
    GArray *sources;
    GPtrArray *cpus; /* the parts that ran; NULL until needed */
};

typedef struct Question Question;

typedef struct {
    const char *name;
    SpValue (*answer)(const Question *question);
    SpRoleKind role;
    SpCacheLevel level;
} Quantity;

struct Question {
    SpMachine *machine;
    const Quantity *quantity;
    GPtrArray *sources;
    SpNotes *notes;
};

SpMachine *sp_machine_new(const char *system)
{
    SpMachine *machine = g_new0(SpMachine, 1);
    machine->system = system;
    machine->parts = g_ptr_array_new_with_free_func(g_free);
    machine->by_owner = g_hash_table_new(NULL, NULL);
    machine->sources = g_array_new(false, false, sizeof(Source));
    return machine;
}

void sp_machine_free(SpMachine *machine)
{
    if (!machine)
        return;
    g_ptr_array_unref(machine->parts);
    g_hash_table_unref(machine->by_owner);
    g_array_unref(machine->sources);
    g_clear_pointer(&machine->cpus, g_ptr_array_unref);
    g_free(machine);
}

static Part *part_of(SpMachine *machine, const SpOwner *owner)
{
    Part *part = g_hash_table_lookup(machine->by_owner, owner);
    if (!part) {
        part = g_new0(Part, 1);
        part->owner = owner;
        g_ptr_array_add(machine->parts, part);
        g_hash_table_insert(machine->by_owner, (void *)owner, part);
    }
    return part;
}

void sp_machine_add(SpMachine *machine, const SpRole *role, const char *name, SpValue value)
{
    if (sp_value_is_absent(value) || (role->owner && !sp_system_owns(machine->system, name)))
        return;
    Part *part = role->owner ? part_of(machine, role->owner) : &machine->whole;
    Tally *tally = &part->tallies[role->kind];
    if (sp_value_is_absent(tally->value) || role->rank < tally->rank)
        *tally = (Tally){sp_value_integer(0), role->rank};
    if (role->rank == tally->rank && role->counts) {
        tally->value = sp_value_add(tally->value, value);
        g_array_append_vals(machine->sources, &(Source){part, role, name}, 1);
    }
}

static bool has(const Part *part, SpRoleKind kind)
{
    return !sp_value_is_absent(part->tallies[kind].value);
}

static bool is_positive(const Part *part, SpRoleKind kind)
{
    return sp_value_to_double(part->tallies[kind].value) > 0;
}

/* A part's value, which becomes a source of the answer. */
static SpValue use(const Question *question, const Part *part, SpRoleKind kind)
{
    const GArray *known = question->machine->sources;
    for (guint i = 0; question->sources && i < known->len; i++) {
        const Source *source = &g_array_index(known, Source, i);
        if (source->part == part && source->role->kind == kind &&
            source->role->rank == part->tallies[kind].rank)
            g_ptr_array_add(question->sources, (char *)source->name);
    }
    return part->tallies[kind].value;
}

static SpSpan system_of(const Part *part)
{
    return (SpSpan){part->owner->name, strcspn(part->owner->name, ".")};
}

static bool note_if_systems_differ(const Question *question, const Part *a, const Part *b)
{
    if (sp_span_equal(system_of(a), system_of(b)))
        return false;
    bool is_in_order = strcmp(a->owner->name, b->owner->name) < 0;
    SpSpan first = system_of(is_in_order ? a : b);
    SpSpan second = system_of(is_in_order ? b : a);
    sp_notes_add(
        question->notes, SP_NOTE_HINT, NULL, 0,
        "the ready formulas add up the systems '%.*s' and '%.*s'; choose one with --system",
        SP_SPAN_EXCERPT(first), SP_SPAN_EXCERPT(second));
    return true;
}

/* CPUs of two families may be big and little cores, or may have been switched under other names. */
static void note_if_cpus_differ(const Question *question, const Part *a, const Part *b)
{
    if (!note_if_systems_differ(question, a, b) && !a->owner->switched && !b->owner->switched &&
        !g_str_equal(a->owner->family, b->owner->family))
        sp_notes_add(question->notes, SP_NOTE_HINT, NULL, 0,
                     "the ready formulas take the CPUs %s and %s to run side by side; if one took "
                     "over from the other, choose a dump that only one ran in, or write a formula",
                     a->owner->family, b->owner->family);
}

/* The CPUs that committed instructions, or all of them if none did. */
static const GPtrArray *running_cpus(const Question *question)
{
    SpMachine *machine = question->machine;
    if (machine->cpus)
        return machine->cpus;
    machine->cpus = g_ptr_array_new();
    for (int pass = 0; pass < 2 && machine->cpus->len == 0; pass++) {
        for (guint i = 0; i < machine->parts->len; i++) {
            Part *part = machine->parts->pdata[i];
            bool is_cpu = has(part, SP_ROLE_CYCLES) || part->owner->named_like_cpu;
            if (is_cpu && (pass > 0 || is_positive(part, SP_ROLE_INSTS)))
                g_ptr_array_add(machine->cpus, part);
        }
    }
    for (guint i = 1; i < machine->cpus->len; i++)
        note_if_cpus_differ(question, machine->cpus->pdata[0], machine->cpus->pdata[i]);
    return machine->cpus;
}

static SpValue of_whole(const Question *question)
{
    return use(question, &question->machine->whole, question->quantity->role);
}

static SpValue of_only_cpu(const Question *question)
{
    const GPtrArray *cpus = running_cpus(question);
    SpValue value =
        cpus->len == 1 ? use(question, cpus->pdata[0], question->quantity->role) : SP_ABSENT;
    return isnan(sp_value_to_double(value)) ? SP_ABSENT : value;
}

static SpValue sum_over_cpus(const Question *question)
{
    const GPtrArray *cpus = running_cpus(question);
    SpValue sum = cpus->len ? sp_value_integer(0) : SP_ABSENT;
    for (guint i = 0; i < cpus->len; i++)
        sum = sp_value_add(sum, use(question, cpus->pdata[i], question->quantity->role));
    return sum;
}

static SpValue sum_over_predictors(const Question *question)
{
    const GPtrArray *cpus = running_cpus(question);
    const GPtrArray *parts = question->machine->parts;
    SpRoleKind kind = question->quantity->role;
    SpValue sum = sum_over_cpus(question);
    for (guint i = 0; sp_value_is_absent(sum) && i < parts->len; i++) {
        const Part *part = parts->pdata[i];
        if (!has(part, kind))
            continue;
        if (cpus->len == 1 && !has(part, SP_ROLE_CYCLES)) /* in 2006, it belonged to no CPU */
            return use(question, part, kind);
        if (is_positive(part, SP_ROLE_INSTS))
            sp_notes_add(question->notes, SP_NOTE_HINT, NULL, 0,
                         "the branch formulas are empty where only some of the CPUs that ran have "
                         "a predictor");
    }
    return sum;
}

static bool is_same_core(const Part *a, const Part *b)
{
    return sp_span_equal(system_of(a), system_of(b)) && a->owner->number == b->owner->number;
}

/* A CPU's cycles with those of the CPUs that took turns with it. */
static SpValue cycles_of_core(const Question *question, const Part *cpu)
{
    const GPtrArray *cpus = running_cpus(question);
    SpValue cycles = use(question, cpu, SP_ROLE_CYCLES);
    for (guint i = 0; i < cpus->len; i++) {
        const Part *other = cpus->pdata[i];
        if (other == cpu || !other->owner->switched || !is_same_core(cpu, other))
            continue;
        cycles = sp_value_add(cycles, other->tallies[SP_ROLE_CYCLES].value);
        sp_notes_add(question->notes, SP_NOTE_HINT, NULL, 0,
                     "a dump spans a switch of CPUs, so the cycles before and after it are added");
    }
    return cycles;
}

static SpValue most_cycles(const Question *question)
{
    const GPtrArray *cpus = running_cpus(question);
    SpValue most = cpus->len ? sp_value_integer(0) : SP_ABSENT;
    for (guint i = 0; i < cpus->len; i++) {
        const Part *cpu = cpus->pdata[i];
        if (is_positive(cpu, SP_ROLE_INSTS) && !is_positive(cpu, SP_ROLE_CYCLES)) {
            sp_notes_add(question->notes, SP_NOTE_HINT, NULL, 0,
                         "cycles, ipc and cpi are empty where a CPU ran without counting cycles, "
                         "as a KVM CPU does");
            return SP_ABSENT;
        }
        most = sp_term_apply(SP_TERM_MAX, most, cycles_of_core(question, cpu));
    }
    return most;
}

/* Whether two caches are of one design, like big.l2 and little.l2, but unlike cpu0.l2 and l2. */
static bool are_peers(const Part *a, const Part *b)
{
    g_auto(GStrv) x = g_strsplit(a->owner->family, ".", -1);
    g_auto(GStrv) y = g_strsplit(b->owner->family, ".", -1);
    guint depth = g_strv_length(x);
    return depth == g_strv_length(y) && g_str_equal(x[depth - 1], y[depth - 1]);
}

static SpValue sum_over_caches(const Question *question)
{
    const GPtrArray *parts = question->machine->parts;
    const Quantity *quantity = question->quantity;
    const Part *first = NULL;
    SpValue sum = sp_value_integer(0);
    for (guint i = 0; i < parts->len; i++) {
        const Part *cache = parts->pdata[i];
        if (cache->owner->level != quantity->level ||
            !(has(cache, SP_ROLE_MISSES) || has(cache, SP_ROLE_ACCESSES)))
            continue;
        first = first ? first : cache;
        note_if_systems_differ(question, first, cache);
        if (quantity->level == SP_LEVEL_L2 && !are_peers(first, cache)) {
            sp_notes_add(question->notes, SP_NOTE_HINT, NULL, 0,
                         "both %s and %s look like the L2, so the l2 formulas are empty there; "
                         "write a formula for the one that you mean",
                         first->owner->name, cache->owner->name);
            return SP_ABSENT;
        }
        /* gem5 leaves out the misses of a cache that had none. */
        if (has(cache, quantity->role) || quantity->role != SP_ROLE_MISSES)
            sum = sp_value_add(sum, use(question, cache, quantity->role));
    }
    return first ? sum : SP_ABSENT;
}

static const Quantity quantities[] = {
    {"ticks", of_whole, SP_ROLE_TICKS, SP_LEVEL_OTHER},
    {"frequency", of_whole, SP_ROLE_FREQUENCY, SP_LEVEL_OTHER},
    {"insts", sum_over_cpus, SP_ROLE_INSTS, SP_LEVEL_OTHER},
    {"cycles", most_cycles, SP_ROLE_CYCLES, SP_LEVEL_OTHER},
    {"printed_ipc", of_only_cpu, SP_ROLE_PRINTED_IPC, SP_LEVEL_OTHER},
    {"printed_cpi", of_only_cpu, SP_ROLE_PRINTED_CPI, SP_LEVEL_OTHER},
    {"branch_misses", sum_over_predictors, SP_ROLE_BRANCH_MISSES, SP_LEVEL_OTHER},
    {"branches", sum_over_predictors, SP_ROLE_BRANCHES, SP_LEVEL_OTHER},
    {"l1d_misses", sum_over_caches, SP_ROLE_MISSES, SP_LEVEL_L1D},
    {"l1d_accesses", sum_over_caches, SP_ROLE_ACCESSES, SP_LEVEL_L1D},
    {"l1i_misses", sum_over_caches, SP_ROLE_MISSES, SP_LEVEL_L1I},
    {"l1i_accesses", sum_over_caches, SP_ROLE_ACCESSES, SP_LEVEL_L1I},
    {"l2_misses", sum_over_caches, SP_ROLE_MISSES, SP_LEVEL_L2},
    {"l2_accesses", sum_over_caches, SP_ROLE_ACCESSES, SP_LEVEL_L2},
};

guint sp_quantity_named(const char *name)
{
    for (guint i = 0; i < G_N_ELEMENTS(quantities); i++) {
        if (g_str_equal(quantities[i].name, name))
            return i;
    }
    g_assert_not_reached();
}

bool sp_quantity_is_printed(guint quantity)
{
    return quantities[quantity].answer == of_only_cpu;
}

SpValue sp_machine_quantity(SpMachine *machine, guint quantity, GPtrArray *sources, SpNotes *notes)
{
    Question question = {machine, &quantities[quantity], sources, notes};
    return question.quantity->answer(&question);
}
