#include "stats/measure/likeness.h"

#define NEARLY_ALL 0.9
#define HALF 0.5

static bool is_no_name(const char *symbol)
{
    static const char *const stand_ins[] = {SP_UNKNOWN_SYMBOL, "[unknown]", "???", "user",
                                            "kernel",          NULL};
    return g_strv_contains(stand_ins, symbol) || g_str_has_prefix(symbol, "0x");
}

static bool is_unresolved(const char *symbol)
{
    return g_str_equal(symbol, SP_UNRESOLVED_SYMBOL);
}

/* The part of a profile's cost that such symbols have, from 0 to 1. */
static double part_of(SpMeasures *measures, const SpRow *run, bool (*is_such)(const char *symbol))
{
    double sum = 0;
    for (guint i = 0; i < run->n_cells; i++) {
        const SpMeasure *measure = sp_measure_at(measures, run->columns[i]);
        if (measure->family == SP_FAMILY_SYMBOL && !measure->is_share && !measure->metric &&
            is_such(measure->subject))
            sum += sp_value_to_double(run->values[i]);
    }
    return sum / sp_value_to_double(sp_row_value(run, sp_measures_total(measures)));
}

const char *sp_why_made_unlike(SpMeasures *measures, const SpRow *first, const SpRow *second)
{
    const char *a = first->record->reduced_with;
    const char *b = second->record->reduced_with;
    /* Two profilers are expected to differ, and only their shares are compared. */
    if (!g_str_equal(first->record->metric.name, second->record->metric.name))
        return NULL;
    if (a && b && !g_str_equal(a, b))
        return sp_measures_printf(measures,
                                  "one profile was reduced %s and another %s; reduce both alike, "
                                  "or give that option here too",
                                  *a ? a : b, *a && *b ? b : "without that");
    const SpRow *inexact = first->record->has_commit_times ? second : first;
    if (first->record->has_commit_times != second->record->has_commit_times &&
        part_of(measures, inexact, is_unresolved) > 0)
        return "one trace has commit times, and another leaves some time 'unresolved'; trace both "
               "with the same flags";
    double parts[] = {part_of(measures, first, is_no_name), part_of(measures, second, is_no_name)};
    double most = fmax(parts[0], parts[1]);
    if (most >= NEARLY_ALL && fabs(parts[0] - parts[1]) >= HALF)
        return sp_measures_printf(measures,
                                  "one profile has no symbols for %.0f%% of its cost, and another "
                                  "has them; give --binary, or a program that isn't stripped",
                                  100 * most);
    return NULL;
}

/* Where the old run's model is not known, the new run may show that it is O3. */
static bool is_misplaced_beside(SpMeasures *measures, const SpRow *old, const SpRow *new)
{
    if (new->record->attribution != SP_BY_CPU_MODEL)
        return false;
    if (old->record->attribution == SP_PERHAPS_MISPLACED)
        return new->record->has_commit_times || part_of(measures, new, is_unresolved) > 0;
    return old->record->attribution == SP_MISPLACED;
}

const char *sp_why_attributed_unlike(SpMeasures *measures, const SpRow *first, const SpRow *second)
{
    if (!is_misplaced_beside(measures, first, second) &&
        !is_misplaced_beside(measures, second, first))
        return NULL;
    return "one profile has O3's or Minor's ticks as release 1.0.0 attributed them; save the "
           "baseline again, or reduce the trace again";
}
