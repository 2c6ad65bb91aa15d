#include "stats/compare/time_account.h"

#include <math.h>

#include "stats/compare/settings.h"
#include "stats/measure/stat_names.h"

#define LARGE_SHARE 0.2 /* of the largest cause, from which another gets clues too */
#define MOST_CLUES 3
#define LEAST_RELATIVE_CHANGE 0.1

static void clear_clue(void *clue)
{
    g_free(((SpTimeClue *)clue)->stat);
}

static void clear_cause(void *data)
{
    SpTimeCause *cause = data;
    g_array_unref(cause->clues);
    g_ptr_array_unref(cause->settings);
}

static SpTimeCause *cause_at(const SpTimeAccount *account, guint index)
{
    return &g_array_index(account->causes, SpTimeCause, index);
}

static double delta_of(const SpTimeCause *cause)
{
    return sp_value_to_double(cause->delta);
}

/* The mean of a x b, over the orders in which these two and a third factor can change. */
static double mean_product(const double a[SP_SIDES], const double b[SP_SIDES])
{
    return (a[SP_BASE] * b[SP_BASE] + a[SP_NEW] * b[SP_NEW]) / 3 +
           (a[SP_BASE] * b[SP_NEW] + a[SP_NEW] * b[SP_BASE]) / 6;
}

/* `others` is the mean product of the other two factors. */
static SpTimeCause *add_cause(SpTimeAccount *account, const char *name,
                              const double value[SP_SIDES], double others)
{
    SpTimeCause cause = {
        .name = name,
        .value = {value[SP_BASE], value[SP_NEW]},
        .delta = sp_value_real((value[SP_NEW] - value[SP_BASE]) * others),
        .clues = g_array_new(false, false, sizeof(SpTimeClue)),
        .settings = g_ptr_array_new(),
    };
    g_array_set_clear_func(cause.clues, clear_clue);
    g_array_append_val(account->causes, cause);
    return cause_at(account, account->causes->len - 1);
}

static void split_time(SpTimeAccount *account, const SpTimeFacts facts[SP_SIDES])
{
    double insts[SP_SIDES];
    double period[SP_SIDES];
    double cpi[SP_SIDES];
    for (SpSide side = 0; side < SP_SIDES; side++) {
        insts[side] = facts[side].insts;
        period[side] = facts[side].period;
        cpi[side] = sp_value_to_double(facts[side].ticks) / period[side] / insts[side];
    }
    add_cause(account, "insts", insts, mean_product(cpi, period));
    add_cause(account, "clock", period, mean_product(insts, cpi));
    if (!facts[SP_BASE].has_stack || !facts[SP_NEW].has_stack) {
        add_cause(account, "cpi", cpi, mean_product(insts, period));
        return;
    }
    for (SpCpiPart part = 0; part < SP_CPI_PARTS; part++) {
        const SpCpiStack *base = &facts[SP_BASE].stack;
        const SpCpiStack *new = &facts[SP_NEW].stack;
        double share[] = {base->cycles[part] / insts[SP_BASE], new->cycles[part] / insts[SP_NEW]};
        add_cause(account, sp_cpi_part_name(part), share, mean_product(insts, period))
            ->is_estimate = base->is_estimate[part] || new->is_estimate[part];
    }
}

static int compare_causes(const void *left, const void *right, void *direction)
{
    double a = delta_of(left) * *(double *)direction;
    double b = delta_of(right) * *(double *)direction;
    return (a < b) - (a > b);
}

/* Whole ticks, where the first cause takes up what rounding left over. */
static void round_deltas(SpTimeAccount *account)
{
    SpValue rest = sp_value_subtract(account->ticks[SP_NEW], account->ticks[SP_BASE]);
    for (guint i = 1; i < account->causes->len; i++) {
        SpTimeCause *cause = cause_at(account, i);
        if (fabs(delta_of(cause)) < (double)INT64_MAX)
            cause->delta = sp_value_integer(llround(delta_of(cause)));
        rest = sp_value_subtract(rest, cause->delta);
    }
    cause_at(account, 0)->delta = rest;
}

static bool moved_with(const SpTimeCause *cause, const SpClue *base, const SpClue *new)
{
    double rise = (new->rate - base->rate) * (delta_of(cause) > 0 ? 1 : -1);
    if (sp_yaml_get(new->rule, "falls")) {
        if (!base->stat || !new->stat) /* there, an absent stat is no zero */
            return false;
        rise = -rise;
    }
    double least = g_ascii_strtod(sp_yaml_get(new->rule, "least")->text, NULL);
    return isfinite(rise) && rise >= least &&
           rise >= LEAST_RELATIVE_CHANGE * fmin(base->rate, new->rate);
}

/* The width of a stage is no stat's value, but the name of its last bucket. */
static char *name_amounts(const SpClue *base, const SpClue *new)
{
    const SpClue *named = new->stat ? new : base;
    SpSpan stem = sp_stat_stem(named->stat);
    if (sp_yaml_get(named->rule, "falls"))
        return g_strdup_printf("width(%.*s)", (int)stem.length, stem.data);
    if (!base->is_sum && !new->is_sum)
        return g_strdup(named->stat);
    return g_strndup(stem.data, stem.length);
}

static void add_clues(SpTimeCause *cause, const SpTimeFacts facts[SP_SIDES])
{
    for (guint i = 0; i < facts[SP_NEW].clues->len && cause->clues->len < MOST_CLUES; i++) {
        const SpClue *base = &g_array_index(facts[SP_BASE].clues, SpClue, i);
        const SpClue *new = &g_array_index(facts[SP_NEW].clues, SpClue, i);
        if (!g_str_equal(new->cause, cause->name) || (!base->stat && !new->stat) ||
            !moved_with(cause, base, new))
            continue;
        SpTimeClue clue = {
            .label = sp_yaml_get(new->rule, "label")->text,
            .stat = name_amounts(base, new),
            .rate = {base->rate, new->rate},
            .amount = {base->amount, new->amount},
        };
        g_array_append_val(cause->clues, clue);
    }
}

static int rank_of(const SpYamlNode *globs, const SpSettingChange *setting)
{
    g_autofree char *lower = g_ascii_strdown(setting->name, -1);
    return sp_stat_config_match(globs, lower);
}

static int compare_settings(const void *a, const void *b, void *globs)
{
    return rank_of(globs, *(SpSettingChange *const *)a) -
           rank_of(globs, *(SpSettingChange *const *)b);
}

static void add_settings(SpTimeCause *cause, const SpYamlNode *globs, const GArray *settings)
{
    for (guint i = 0; i < settings->len; i++) {
        SpSettingChange *setting = &g_array_index(settings, SpSettingChange, i);
        if (sp_setting_tells(setting) && rank_of(globs, setting) >= 0)
            g_ptr_array_add(cause->settings, setting);
    }
    g_ptr_array_sort_with_data(cause->settings, compare_settings, (void *)globs);
}

static void explain_causes(SpTimeAccount *account, const SpTimeReader *reader,
                           const SpTimeFacts facts[SP_SIDES], const GArray *settings)
{
    double largest = 0;
    for (guint i = 0; i < account->causes->len; i++)
        largest = fmax(largest, fabs(delta_of(cause_at(account, i))));

    for (guint i = 0; i < account->causes->len; i++) {
        SpTimeCause *cause = cause_at(account, i);
        const SpYamlNode *rule = sp_time_reader_cause(reader, cause->name);
        const SpYamlNode *label = sp_yaml_get(rule, "label");
        cause->label = label ? label->text : cause->name;
        cause->phrase = sp_yaml_get(rule, delta_of(cause) > 0 ? "worse" : "better")->text;
        if (largest == 0 || fabs(delta_of(cause)) < LARGE_SHARE * largest)
            continue;
        add_clues(cause, facts);
        add_settings(cause, sp_yaml_get(rule, "parameters"), settings);
    }
}

/* Some of gem5's scripts for Ruby make a tick a nanosecond. */
static SpTimeFacts in_finer_ticks(SpTimeFacts facts, const SpTimeFacts *other)
{
    if (!(facts.frequency > 0 && other->frequency > facts.frequency))
        return facts;
    double factor = other->frequency / facts.frequency;
    facts.ticks = sp_value_real(round(factor * sp_value_to_double(facts.ticks)));
    facts.period *= factor;
    facts.frequency = other->frequency;
    return facts;
}

SpTimeAccount *sp_time_account_new(const SpTimeReader *reader, const SpTimeFacts read[SP_SIDES],
                                   const GArray *settings)
{
    const SpTimeFacts facts[] = {in_finer_ticks(read[SP_BASE], &read[SP_NEW]),
                                 in_finer_ticks(read[SP_NEW], &read[SP_BASE])};
    const SpTimeFacts *base = &facts[SP_BASE];
    const SpTimeFacts *new = &facts[SP_NEW];
    if (base->counts_cycles != new->counts_cycles)
        return NULL;
    SpTimeAccount *account = g_new(SpTimeAccount, 1);
    *account = (SpTimeAccount){
        .cpu = {base->cpu, new->cpu},
        .n_cores = {base->n_cores, new->n_cores},
        .ticks = {base->ticks, new->ticks},
        .counts_cycles = new->counts_cycles,
        .frequency = new->frequency,
        .causes = g_array_new(false, false, sizeof(SpTimeCause)),
    };
    g_array_set_clear_func(account->causes, clear_cause);
    split_time(account, facts);
    double direction = sp_time_account_delta(account) < 0 ? -1 : 1;
    g_array_sort_with_data(account->causes, compare_causes, &direction);
    round_deltas(account);
    explain_causes(account, reader, facts, settings);
    return account;
}

void sp_time_account_free(SpTimeAccount *account)
{
    if (!account)
        return;
    g_array_unref(account->causes);
    g_free(account);
}

double sp_time_account_delta(const SpTimeAccount *account)
{
    return sp_value_to_double(sp_value_subtract(account->ticks[SP_NEW], account->ticks[SP_BASE]));
}
