#include "stats/compare/importance.h"

#include <math.h>

#include "stats/measure/stat_glob.h"

/* A change of one event in this many instructions counts for half of its relative size. */
#define INSTS_PER_EVENT 100
#define USUAL_INSTS 10000 /* where a run doesn't say */
#define BYTES_PER_EVENT 64
#define MOST_EVENTS_PER_INST 50 /* a stat without a unit that has more must be in ticks */

#define MOST_OF_ONE_OBJECT 2
#define MOST_LEADERS 20 /* that later changes are held against one by one */
#define LIKE_AMOUNTS 0.15
#define LIKE_FACTORS 0.001
#define COPY_WEIGHT 1e-6

typedef enum {
    IN_EVENTS,
    IN_BYTES,
    IN_TICKS,
    IN_EVENTS_OR_TICKS,
    UNSCALED,
} Scale;

typedef struct {
    bool is_known;
    bool is_insts;
    bool is_ticks;
    Scale scale;
    double weight;
    uint32_t family; /* these two are numbers in `families` */
    uint32_t object;
} Column;

struct SpImportance {
    const SpMeasures *measures;
    GArray *columns;
    SpStrings families;
};

SpImportance *sp_importance_new(const SpMeasures *measures)
{
    SpImportance *importance = g_new0(SpImportance, 1);
    importance->measures = measures;
    importance->columns = g_array_new(false, true, sizeof(Column));
    return importance;
}

void sp_importance_free(SpImportance *importance)
{
    g_array_unref(importance->columns);
    sp_strings_clear(&importance->families);
    g_free(importance);
}

static Scale scale_of(const SpMeasure *measure)
{
    if (!sp_kind_accumulates(measure->kind))
        return UNSCALED;
    if (!*measure->unit)
        return IN_EVENTS_OR_TICKS;
    if (g_str_equal(measure->unit, "Tick") && measure->kind != SP_KIND_BUCKET)
        return IN_TICKS;
    return g_str_equal(measure->unit, "Byte") ? IN_BYTES : IN_EVENTS;
}

/* A ratio only retells its counts, which may be tiny, above all for one requestor. A bucket is a
 * sliver of a count. */
static double weight_of(const SpMeasure *measure)
{
    if (sp_stat_is_about_host(measure->name))
        return 0;
    const char *element = sp_stat_element(measure->name);
    if (measure->kind == SP_KIND_RATIO || measure->kind == SP_KIND_LEVEL)
        return *element && !sp_element_is_summary(element) ? 1e-5 : 1e-3;
    return measure->kind == SP_KIND_BUCKET ? 0.1 : 1;
}

/* Without its element, and without the numbers of cores and banks. The 2 of "l2" stays. */
static void find_family(SpImportance *importance, const char *name, Column *column)
{
    SpSpan stem = sp_stat_stem(name);
    g_autoptr(GString) family = g_string_new(NULL);
    for (size_t i = 0; i < stem.length; i++) {
        bool is_level = i > 1 && g_ascii_tolower(name[i - 1]) == 'l' && strchr("._", name[i - 2]);
        if (!g_ascii_isdigit(name[i]) || is_level)
            g_string_append_c(family, name[i]);
    }
    column->family = sp_strings_add(&importance->families, sp_span_of(family->str));

    char *dot = strrchr(family->str, '.');
    g_string_truncate(family, dot ? (size_t)(dot - family->str) : 0);
    dot = strrchr(family->str, '.');
    if (dot && g_str_has_suffix(dot, "Req")) /* a cache has its stats for each command too */
        g_string_truncate(family, (size_t)(dot - family->str));
    g_string_append_c(family, '.');
    column->object = sp_strings_add(&importance->families, sp_span_of(family->str));
}

static const Column *column_of(SpImportance *importance, const SpChange *change)
{
    /* The last of each is ChampSim's. */
    static const char *const insts[] = {"simInsts", "sim_insts", "cpu0.instructions", NULL};
    static const char *const times[] = {"simTicks", "sim_ticks", "cpu0.cycles", NULL};
    if (change->column >= importance->columns->len)
        g_array_set_size(importance->columns, change->column + 1);
    Column *column = &g_array_index(importance->columns, Column, change->column);
    if (column->is_known)
        return column;
    const SpMeasure *measure = sp_measure_at(importance->measures, change->column);
    *column = (Column){
        .is_known = true,
        .is_insts = g_strv_contains(insts, measure->name),
        .is_ticks = g_strv_contains(times, measure->name),
        .scale = scale_of(measure),
        .weight = weight_of(measure),
    };
    find_family(importance, measure->name, column);
    return column;
}

static double larger_mean(const SpChange *change)
{
    return fmax(fabs(sp_value_to_double(change->mean[SP_BASE])),
                fabs(sp_value_to_double(change->mean[SP_NEW])));
}

/* How large a change is beside its run, where 1 is what an event in INSTS_PER_EVENT is. */
static double bulk_of(Scale scale, double delta, double larger, double insts, double ticks)
{
    if (scale == IN_EVENTS_OR_TICKS)
        scale = larger > MOST_EVENTS_PER_INST * insts ? IN_TICKS : IN_EVENTS;
    if (scale == IN_TICKS && ticks > 0)
        return INSTS_PER_EVENT * delta / ticks;
    return INSTS_PER_EVENT * delta / (scale == IN_BYTES ? BYTES_PER_EVENT * insts : insts);
}

double sp_importance_weigh(SpImportance *importance, GArray *changes)
{
    double insts = USUAL_INSTS;
    const SpChange *time = NULL;
    for (guint i = 0; i < changes->len; i++) {
        const SpChange *change = sp_change_at(changes, i);
        const Column *column = column_of(importance, change);
        if (column->is_insts && larger_mean(change) > 0)
            insts = larger_mean(change);
        time = column->is_ticks ? change : time;
    }
    double ticks = time ? larger_mean(time) : 0;

    for (guint i = 0; i < changes->len; i++) {
        SpChange *change = sp_change_at(changes, i);
        if (change->family != SP_FAMILY_STAT || change->size == 0)
            continue;
        double delta = fabs(change->difference);
        if (!(delta > 0))
            continue;
        const Column *column = column_of(importance, change);
        double larger = larger_mean(change);
        double bulk = bulk_of(column->scale, delta, larger, insts, ticks);
        change->size =
            column->weight * delta / larger * (column->scale == UNSCALED ? 1 : bulk / (1 + bulk));
    }
    return time ? fmax(fabs(time->difference) / ticks, 0) : 0;
}

static int compare_changes(const void *a, const void *b)
{
    return sp_change_rank(*(SpChange *const *)a, *(SpChange *const *)b);
}

static bool are_near(double a, double b, double tolerance)
{
    return fabs(a - b) < tolerance * fabs(a);
}

/* Bytes follow accesses by one factor, and every stage of a pipeline counts nearly the same number
 * of lost cycles. */
static bool repeats_a_leader(const GPtrArray *leaders, const SpChange *change)
{
    double amount = change->difference;
    double factor = amount / sp_value_to_double(change->mean[SP_BASE]);
    for (guint i = 0; i < leaders->len; i++) {
        const SpChange *leader = leaders->pdata[i];
        double led = leader->difference;
        if (are_near(amount, led, LIKE_AMOUNTS) ||
            are_near(factor, led / sp_value_to_double(leader->mean[SP_BASE]), LIKE_FACTORS))
            return true;
    }
    return false;
}

void sp_importance_demote_copies(SpImportance *importance, GPtrArray *changes)
{
    g_ptr_array_sort(changes, compare_changes);
    for (guint i = 0; i < changes->len; i++)
        column_of(importance, changes->pdata[i]);
    g_autofree guint *counts = g_new0(guint, importance->families.count + 1);
    g_autoptr(GPtrArray) leaders = g_ptr_array_new();

    for (guint i = 0; i < changes->len; i++) {
        SpChange *change = changes->pdata[i];
        if (change->family != SP_FAMILY_STAT || !(change->size > 0))
            continue;
        const Column *column = column_of(importance, change);
        if (counts[column->family] || counts[column->object] == MOST_OF_ONE_OBJECT ||
            repeats_a_leader(leaders, change)) {
            change->size *= COPY_WEIGHT;
            continue;
        }
        counts[column->family]++;
        counts[column->object]++;
        if (leaders->len < MOST_LEADERS)
            g_ptr_array_add(leaders, change);
    }
}
