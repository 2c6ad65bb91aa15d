#include "stats/study/cost_operands.h"

#include "stats/compare/check_scope.h"
#include "stats/sweep/run_rows.h"

/* What a term asks for, as a check that borrows its name. Its family is stats for most terms. */
static SpCheck check_of(const SpStatsRequest *request, guint index)
{
    char *text = sp_term_at(request->query->terms, index)->text;
    SpFamily family = text ? sp_family_of(text) : SP_FAMILY_STAT;
    return (SpCheck){.family = family,
                     .pattern = text ? text + strlen(sp_family_prefix(family)) : NULL};
}

bool sp_formulas_use(const SpStatsRequest *request, SpFamily family)
{
    for (guint i = 0; i < request->query->terms->len; i++) {
        if (check_of(request, i).family == family)
            return true;
    }
    return false;
}

bool sp_formulas_mix_sources(const SpStatsRequest *request)
{
    const GArray *terms = request->query->terms;
    g_autofree unsigned *sources = g_new0(unsigned, terms->len + 1); /* a bit for each */
    for (guint i = 0; i < terms->len; i++) {
        const SpTerm *term = sp_term_at(terms, i);
        if (sp_term_is_operation(term))
            sources[i] = sources[term->left] | sources[term->right];
        else if (term->kind == SP_TERM_AT)
            sources[i] = sources[term->left];
        else if (term->kind == SP_TERM_STAT || term->kind == SP_TERM_QUANTITY ||
                 sp_term_is_glob(term))
            sources[i] = 1U << sp_family_source(check_of(request, i).family);
        if (sources[i] == (1U << SP_FROM_STATS | 1U << SP_FROM_PROFILES))
            return true;
    }
    return false;
}

/* By names that GLib has interned, as they must outlast the table that they came from. */
static void add_to(GArray *stats, GHashTable *places, const char *name, const char *unit,
                   SpValue value)
{
    name = g_intern_string(name);
    void *place;
    if (g_hash_table_lookup_extended(places, name, NULL, &place)) {
        SpValue *sum = &g_array_index(stats, SpSavedStat, GPOINTER_TO_UINT(place)).value;
        *sum = sp_value_add(*sum, value);
        return;
    }
    g_hash_table_insert(places, (char *)name, GUINT_TO_POINTER(stats->len));
    g_array_append_vals(stats, &(SpSavedStat){name, g_intern_string(unit), value}, 1);
}

void sp_list_cost_operands(GArray *stats, const SpStatsRequest *request, const SpResults *results,
                           const SpRow *row)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    const char *unit = row->record->metric.unit;
    for (guint i = 0; i < request->query->terms->len && sp_row_is_sound(row, SP_FROM_PROFILES);
         i++) {
        SpCheck check = check_of(request, i);
        const char *typed = sp_term_at(request->query->terms, i)->text;
        if (check.family == SP_FAMILY_STAT || g_hash_table_contains(listed, g_intern_string(typed)))
            continue;
        g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
        bool is_glob = sp_check_is_open_ended(&check);
        if (!is_glob && sp_family_omits_zeros(check.family))
            add_to(stats, places, typed, unit, sp_value_integer(0));
        for (guint j = 0; j < row->n_cells; j++) {
            const SpMeasure *measure = sp_results_measure(results, row->columns[j]);
            if (!sp_check_covers_measure(&check, measure))
                continue;
            g_autofree char *name =
                is_glob ? g_strconcat(sp_family_prefix(check.family), measure->subject, NULL)
                        : g_strdup(typed);
            if (!g_hash_table_contains(listed, g_intern_string(name)))
                add_to(stats, places, name, unit, row->values[j]);
        }
        GHashTableIter names;
        void *name;
        for (g_hash_table_iter_init(&names, places); g_hash_table_iter_next(&names, &name, NULL);)
            g_hash_table_add(listed, name);
    }
}

GArray *sp_cost_operands_of_run(const SpSweep *sweep, const SpStatsRequest *request,
                                const SpRun *run)
{
    g_autoptr(SpMeasures) measures = sp_measures_new();
    g_autoptr(SpResults) results = sp_results_new(sweep->jobs, measures);
    g_auto(SpRowFiller) filler = sp_row_filler(results, sweep);
    SpRow *row = sp_results_add_run(results, run->job);
    sp_fill_row(&filler, row, run);
    GArray *stats = g_array_new(false, false, sizeof(SpSavedStat));
    sp_list_cost_operands(stats, request, results, row);
    return stats;
}

bool sp_check_cost_operands(const SpStatsRequest *request, const SpMeasures *measures,
                            GError **error)
{
    for (guint i = 0; i < request->query->terms->len; i++) {
        SpCheck check = check_of(request, i);
        bool is_known = check.family == SP_FAMILY_STAT;
        for (guint j = 0; !is_known && j < measures->list->len; j++)
            is_known = sp_check_covers_measure(&check, sp_measure_at(measures, j));
        if (!is_known)
            return sp_check_fail_unmatched(&check, measures, error);
    }
    return true;
}
