#include "stats/compare/idle_cpus.h"

#include "stats/measure/stat_glob.h"

/* Caches and TLBs sit under the first CPU's name, but serve whichever CPU has taken over. */
static bool belongs_to(const char *stat, const char *cpu)
{
    static const char *const shared[] = {"cache", "mmu", "tlb", "dtb", "itb", "bus", "workload"};
    if (!g_str_has_prefix(stat, cpu) || stat[strlen(cpu)] != '.')
        return false;
    const char *rest = stat + strlen(cpu) + 1;
    g_autofree char *part = g_ascii_strdown(rest, (gssize)strcspn(rest, "."));
    for (size_t i = 0; strchr(rest, '.') && i < G_N_ELEMENTS(shared); i++) {
        if (strstr(part, shared[i]))
            return false;
    }
    return true;
}

static const char *explain(SpMeasures *texts, const SpRunRecord *record, const char *stat)
{
    bool any_ran = record->busy_cpus && record->busy_cpus[0];
    for (char **cpu = record->idle_cpus; cpu && *cpu; cpu++) {
        if (any_ran && belongs_to(stat, *cpu)) {
            g_autofree char *busy = g_strjoinv(", ", record->busy_cpus);
            return sp_measures_printf(
                texts,
                "%s never ran in this dump, and %s did; limit that, or a ready formula such as ipc",
                *cpu, busy);
        }
        if (!any_ran && (belongs_to(stat, *cpu) || !strchr(stat, '.')))
            return "no CPU counted an instruction in this dump, as under KVM; limit seconds "
                   "instead";
    }
    return NULL;
}

/* What follows the CPU's name in a glob that covers its stats, from the dot on; else NULL. */
static const char *rest_of_glob(const char *glob, const char *cpu)
{
    for (const char *dot = strchr(glob, '.'); dot; dot = strchr(dot + 1, '.')) {
        g_autofree char *head = g_strndup(glob, (size_t)(dot - glob));
        if (sp_stat_glob_matches(head, cpu))
            return dot;
    }
    return NULL;
}

static const char *explain_glob(SpMeasures *texts, const SpRunRecord *record, const char *glob)
{
    for (char **cpu = record->busy_cpus; cpu && *cpu; cpu++) {
        if (rest_of_glob(glob, *cpu))
            return NULL;
    }
    for (char **cpu = record->idle_cpus; cpu && *cpu; cpu++) {
        const char *rest = rest_of_glob(glob, *cpu);
        g_autofree char *stat = rest ? g_strconcat(*cpu, rest, NULL) : NULL;
        if (stat)
            return explain(texts, record, stat);
    }
    return NULL;
}

/* For the stats that the formula in a column names. */
static const char *explain_operands(SpMeasures *texts, const SpRunRecord *record, guint column,
                                    const SpStatQuery *query)
{
    guint index = sp_measure_at(texts, column)->item;
    const SpStatItem *item = index < query->items->len ? sp_stat_query_item(query, index) : NULL;
    if (!item || !item->formula)
        return NULL;
    const char *reason = NULL;
    for (guint i = item->first_term; !reason && i <= item->term; i++) {
        const SpTerm *term = sp_term_at(query->terms, i);
        if (term->kind == SP_TERM_STAT && strchr(term->text, '.'))
            reason = explain(texts, record, term->text);
        else if (term->kind >= SP_TERM_GLOB_SUM && term->kind <= SP_TERM_MEAN_SUM)
            reason = explain_glob(texts, record, term->text);
    }
    return reason;
}

bool sp_is_ipc(const char *name)
{
    return g_str_equal(name, "ipc") || g_str_has_suffix(name, ".ipc");
}

const char *sp_why_idle(const SpComparison *comparison, const SpPair *pair, const SpChange *change,
                        const SpStatQuery *query)
{
    const char *reason = NULL;
    for (SpSide side = SP_SIDES; !reason && side-- > 0;) {
        double value = sp_value_to_double(change->mean[side]);
        if (!pair->rows[side] || (isfinite(value) && value != 0))
            continue;
        for (guint i = 0; !reason && i < pair->runs[side]->len; i++) {
            const SpRunRecord *record = sp_pair_run(pair, side, i)->record;
            reason = explain(comparison->measures, record, change->name);
            if (!reason)
                reason = explain_operands(comparison->measures, record, change->column, query);
        }
    }
    bool stayed_zero = sp_value_to_double(change->mean[SP_NEW]) == 0 &&
                       !(sp_value_to_double(change->mean[SP_BASE]) > 0);
    bool is_total = g_str_equal(change->name, "simInsts") || g_str_equal(change->name, "sim_insts");
    if (!reason && stayed_zero && is_total)
        return "it is 0, so no CPU counted an instruction, as under KVM; limit seconds instead";
    if (!reason && stayed_zero && sp_is_ipc(change->name))
        return "it is 0, so that CPU counted no instruction";
    return reason;
}
