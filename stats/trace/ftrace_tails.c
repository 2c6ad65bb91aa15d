#include "stats/trace/ftrace_tails.h"

/* One instruction can wait for its fetch and then for its data, and hardly for more. */
#define LONGEST_WAIT 200000

/* A function keeps all its time if no more than this share of it is in doubt. */
#define TOLERATED_PERCENT 10

typedef struct {
    SpSymbolId function;
    SpSymbolId next;
    uint64_t n_visits;
    uint64_t ticks; /* with no visit longer than LONGEST_WAIT */
} Step;

void sp_visit_tails_add(SpVisitTails *tails, SpSymbolId function, SpSymbolId next, uint64_t ticks)
{
    if (!tails->steps)
        tails->steps = g_array_new(false, false, sizeof(Step));
    uint32_t index = sp_int_map_add(&tails->index, sp_pair_key(function, next), tails->steps->len);
    if (index == tails->steps->len)
        g_array_append_vals(tails->steps, &(Step){.function = function, .next = next}, 1);
    Step *step = &g_array_index(tails->steps, Step, index);
    step->n_visits++;
    step->ticks += MIN(ticks, LONGEST_WAIT);
}

/* By function: the wait for it is at most the shortest mean visit of any function before it. */
static uint64_t *bound_waits(const GArray *steps, uint32_t n_functions)
{
    uint64_t *waits = g_new(uint64_t, n_functions);
    memset(waits, 0xff, n_functions * sizeof *waits);
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        waits[step->next] = MIN(waits[step->next], step->ticks / step->n_visits);
    }
    return waits;
}

SpCost sp_visit_tails_take(const SpVisitTails *tails, SpCosts *self, uint32_t n_functions)
{
    if (!tails->steps)
        return 0;
    g_autofree uint64_t *waits = bound_waits(tails->steps, n_functions);
    g_autofree SpCost *doubts = g_new0(SpCost, n_functions);
    for (guint i = 0; i < tails->steps->len; i++) {
        const Step *step = &g_array_index(tails->steps, Step, i);
        doubts[step->function] += (SpCost)(waits[step->next] * step->n_visits);
    }
    SpCost taken = 0;
    for (SpSymbolId id = 0; id < n_functions; id++) {
        if (doubts[id] <= sp_costs_get(self, id, 0) / 100 * TOLERATED_PERCENT)
            continue;
        sp_costs_add(self, id, 0, -doubts[id]);
        taken += doubts[id];
    }
    return taken;
}

void sp_visit_tails_clear(SpVisitTails *tails)
{
    g_clear_pointer(&tails->steps, g_array_unref);
    sp_int_map_clear(&tails->index);
}
