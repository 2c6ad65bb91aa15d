#include "stats/trace/threads.h"

#include "stats/trace/resume.h"

/* gem5's --standard-switch adds a second set of CPUs, whose numbers follow this. */
#define SECOND_SWITCH "switch_cpus_1"
#define DIGITS "0123456789"

/* A CPU that runs again sooner than this was only stalled, not switched out. */
#define LEAST_TICKS_OF_A_TURN 1000000

static void free_ledger(void *ledger)
{
    sp_ledger_free(ledger);
}

static void free_thread(void *data)
{
    SpThread *thread = data;
    sp_stack_clear(&thread->stack);
    g_free(thread);
}

void sp_threads_init(SpThreads *threads, const SpCodeMap *code)
{
    *threads = (SpThreads){
        .ledgers = g_ptr_array_new_with_free_func(free_ledger),
        .threads = g_ptr_array_new_with_free_func(free_thread),
        .code = code,
        .seats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
}

void sp_threads_clear(SpThreads *threads)
{
    g_ptr_array_unref(threads->threads);
    g_ptr_array_unref(threads->ledgers);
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

SpThread *sp_threads_find(SpThreads *threads, const SpExecLine *line)
{
    uint32_t cpu = sp_strings_add(&threads->cpu_names, line->cpu);
    if (cpu == threads->ledgers->len)
        g_ptr_array_add(threads->ledgers, sp_ledger_new(line->cpu, threads->code));

    uint32_t index =
        sp_int_map_add(&threads->index, sp_pair_key(cpu, line->thread), threads->threads->len);
    if (index == threads->threads->len) {
        SpLedger *ledger = threads->ledgers->pdata[cpu];
        SpThread *thread = g_new(SpThread, 1);
        *thread = (SpThread){
            .seat = find_seat(threads, ledger->cpu, line->thread),
            .stack = {.ledger = ledger},
            .function = SP_NO_SYMBOL,
            .line = SP_NO_INDEX,
            .tick = SP_NO_TICK,
            .first_tick = SP_NO_TICK,
        };
        g_ptr_array_add(threads->threads, thread);
    }
    return threads->threads->pdata[index];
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
    if (next->function == SP_FUNCTION_UNKNOWN || next->is_entry)
        return false;
    return flow == SP_FLOW_RETURN
               ? sp_stack_find(&thread->stack, next->function, thread->stack.depth) != 0
               : next->function == thread->function;
}

SpHandover sp_thread_handover(const SpThread *thread, const SpThread *old, const SpPlace *next,
                              uint64_t tick)
{
    const char *name = thread->stack.ledger->cpu;
    const char *old_name = old->stack.ledger->cpu;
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
