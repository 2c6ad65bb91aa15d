#include "stats/trace/threads.h"

/* gem5's --standard-switch adds a second set of CPUs, whose numbers follow this. */
#define SECOND_SWITCH "switch_cpus_1"
#define DIGITS "0123456789"

/* A CPU that runs again sooner than this was only stalled, not switched out. */
#define LEAST_TICKS_OF_A_TURN 1000000

static void free_cpu(void *cpu)
{
    sp_cpu_free(cpu);
}

static void free_thread(void *data)
{
    SpThread *thread = data;
    sp_stack_clear(&thread->stack);
    g_free(thread->in_flight);
    g_free(thread);
}

static void free_guest(void *guest)
{
    sp_guest_clear(guest);
    g_free(guest);
}

void sp_threads_init(SpThreads *threads, SpLedger *ledger)
{
    *threads = (SpThreads){
        .cpus = g_ptr_array_new_with_free_func(free_cpu),
        .threads = g_ptr_array_new_with_free_func(free_thread),
        .tasks = sp_task_array_new(),
        .guests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_guest),
        .ledger = ledger,
        .seats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
}

void sp_threads_clear(SpThreads *threads)
{
    g_ptr_array_unref(threads->threads);
    g_ptr_array_unref(threads->cpus);
    g_hash_table_unref(threads->guests);
    g_ptr_array_unref(threads->tasks);
    g_hash_table_unref(threads->seats);
    sp_strings_clear(&threads->cpu_names);
    sp_int_map_clear(&threads->index);
}

/* The last number that ends a part of the name, or 0. */
static uint64_t cpu_number(const char *name)
{
    const char *second = strstr(name, SECOND_SWITCH);
    const char *at = second ? second + strlen(SECOND_SWITCH) : name + strcspn(name, ".");
    uint64_t number = 0;
    while (*(at += strcspn(at, DIGITS))) {
        SpSpan digits = {at, strspn(at, DIGITS)};
        at = sp_span_end(digits);
        if (*at == '.' || *at == '\0')
            sp_parse_u64(digits, &number);
    }
    return number;
}

static SpSeat *find_seat(SpThreads *threads, const char *cpu, uint32_t thread)
{
    g_autofree char *key = g_strdup_printf("%.*s %" G_GUINT64_FORMAT " %u", (int)strcspn(cpu, "."),
                                           cpu, cpu_number(cpu), thread);
    SpSeat *seat = g_hash_table_lookup(threads->seats, key);
    if (!seat) {
        seat = g_new0(SpSeat, 1);
        g_hash_table_insert(threads->seats, g_steal_pointer(&key), seat);
    }
    return seat;
}

static SpGuest *find_guest(SpThreads *threads, const char *cpu)
{
    g_autofree char *system = g_strndup(cpu, strcspn(cpu, "."));
    SpGuest *guest = g_hash_table_lookup(threads->guests, system);
    if (!guest) {
        guest = g_new0(SpGuest, 1);
        guest->tasks = threads->tasks;
        guest->system = system;
        threads->n_named_systems += *system != '\0';
        g_hash_table_insert(threads->guests, g_steal_pointer(&system), guest);
    }
    return guest;
}

static void add_thread(SpThreads *threads, SpCpu *cpu, uint32_t number)
{
    SpThread *thread = g_new(SpThread, 1);
    *thread = (SpThread){
        .cpu = cpu,
        .seat = find_seat(threads, cpu->name, number),
        .function = SP_NO_SYMBOL,
        .meter = {.tick = SP_NO_TICK,
                  .row = SP_NO_INDEX,
                  .is_in_range = true,
                  .first_tick = SP_NO_TICK},
        .stack = {.ledger = threads->ledger},
        .guest = find_guest(threads, cpu->name),
        .index = threads->threads->len,
        .number = number,
    };
    cpu->n_threads++;
    g_ptr_array_add(threads->threads, thread);
}

SpThread *sp_threads_find(SpThreads *threads, const SpExecLine *line)
{
    SpThread *last = threads->last_found;
    const SpInterned *name = last ? &threads->cpu_names.items[last->cpu->index] : NULL;
    if (last && last->number == line->thread &&
        sp_span_equal(line->cpu, (SpSpan){name->text, name->length}))
        return last;

    uint32_t cpu = sp_strings_add(&threads->cpu_names, line->cpu);
    if (cpu == threads->cpus->len)
        g_ptr_array_add(threads->cpus, sp_cpu_new(line->cpu, cpu));

    uint32_t index =
        sp_int_map_add(&threads->index, sp_pair_key(cpu, line->thread), threads->threads->len);
    if (index == threads->threads->len)
        add_thread(threads, threads->cpus->pdata[cpu], line->thread);
    threads->last_found = threads->threads->pdata[index];
    return threads->last_found;
}

/* Whether two names first differ in a part that one of them calls "switch". */
static bool are_named_as_pair(const char *a, const char *b)
{
    SpSpan rest_a = sp_span_of(a);
    SpSpan rest_b = sp_span_of(b);
    while (rest_a.length || rest_b.length) {
        SpSpan part_a = sp_span_take(&rest_a, '.');
        SpSpan part_b = sp_span_take(&rest_b, '.');
        if (!sp_span_equal(part_a, part_b))
            return sp_span_find(part_a, "switch") || sp_span_find(part_b, "switch");
    }
    return false;
}

/* The cores of two clusters share a seat too, but a CPU's successor has the same parent. */
static bool are_siblings(const char *a, const char *b)
{
    const char *dot_a = strrchr(a, '.');
    const char *dot_b = strrchr(b, '.');
    return dot_a && dot_b && sp_span_equal(sp_span_between(a, dot_a), sp_span_between(b, dot_b));
}

/* Whether the thread's latest instruction could have led to `next`. */
static bool may_lead_to(const SpThread *thread, const SpPlace *next)
{
    SpFlow flow = thread->step.flow;
    if (flow < SP_FLOW_JUMP)
        return sp_step_precedes(thread->step, next->pc, SP_MAX_INSTRUCTION_SIZE);
    if (next->function == SP_FUNCTION_START)
        return false;
    if (flow == SP_FLOW_CALL && next->is_entry)
        return true;
    if (sp_function_is_unnamed(next->function) || next->is_entry)
        return false;
    return flow == SP_FLOW_RETURN
               ? sp_stack_find(&thread->stack, next->function, thread->stack.depth) != 0
               : next->function == thread->function;
}

SpHandover sp_thread_handover(const SpThread *thread, const SpThread *old, const SpPlace *next,
                              uint64_t tick)
{
    const char *name = thread->cpu->name;
    const char *old_name = old->cpu->name;
    bool is_new = !sp_thread_has_run(thread);
    if (!is_new && !thread->has_switched)
        return SP_HANDOVER_NONE;
    if (are_named_as_pair(name, old_name))
        return SP_HANDOVER_SWITCH;

    /* Other names need proof from the addresses. */
    if (!are_siblings(name, old_name))
        return SP_HANDOVER_NONE;
    bool follows_old = may_lead_to(old, next);
    if (is_new)
        return follows_old ? SP_HANDOVER_SWITCH : SP_HANDOVER_NONE;
    bool is_soon = tick - thread->tick_at_switch < LEAST_TICKS_OF_A_TURN;
    if (may_lead_to(thread, next) && (is_soon || !follows_old))
        return SP_HANDOVER_MISTAKEN;
    bool may_have_branched_here = old->step.flow >= SP_FLOW_JUMP && old->has_switched;
    return follows_old || may_have_branched_here ? SP_HANDOVER_SWITCH : SP_HANDOVER_NONE;
}
