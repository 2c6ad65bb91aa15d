#include "stats/view/table/time_tables.h"

#include <math.h>

#include "stats/view/table/change_text.h"
#include "util/text.h"

#define LEAST_PERCENT 2    /* of the difference; smaller causes share one row */
#define MOST_PERCENT 110   /* of the difference; past it, a cause is said to be offset */
#define SLIGHT_PERCENT 0.5 /* of the time; the estimates are no finer */
#define MOST_SETTINGS 3
#define MOST_VALUE_WIDTH 30

/* Three digits, or all of those before the point. */
static const char *round_off(char buffer[SP_NUMBER_SIZE], double value)
{
    if (fabs(value) >= 999.5)
        return sp_format_fixed(buffer, value, 0);
    return g_ascii_formatd(buffer, SP_NUMBER_SIZE, "%.3g", value);
}

static const char *unit_of(const SpTimeAccount *account)
{
    return account->counts_cycles ? "cycles" : "ticks";
}

static bool has_several_cores(const SpTimeAccount *account)
{
    return MAX(account->n_cores[SP_BASE], account->n_cores[SP_NEW]) > 1;
}

static double percent_of(const SpTimeAccount *account, SpValue delta)
{
    return 100 * sp_value_to_double(delta) / sp_time_account_delta(account);
}

static void append_duration(GString *text, const SpTimeAccount *account, SpSide side)
{
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    char buffer[SP_NUMBER_SIZE];
    double time = sp_value_to_double(account->ticks[side]) / account->frequency;
    if (!isfinite(time)) {
        g_string_append_printf(text, "%s %s",
                               round_off(buffer, sp_value_to_double(account->ticks[side])),
                               unit_of(account));
        return;
    }
    size_t unit = 0;
    for (; time < 1 && unit + 1 < G_N_ELEMENTS(units); unit++)
        time *= 1000;
    g_string_append_printf(text, "%s %s", g_ascii_formatd(buffer, sizeof buffer, "%.4g", time),
                           units[unit]);
}

static double percent_of_base(const SpTimeAccount *account, double delta)
{
    return 100 * delta / sp_value_to_double(account->ticks[SP_BASE]);
}

static void append_change(GString *text, const SpTimeAccount *account)
{
    char buffer[SP_NUMBER_SIZE];
    double change = percent_of_base(account, sp_time_account_delta(account));
    if (change >= 100)
        g_string_append_printf(text, "%s times as long (", round_off(buffer, change / 100 + 1));
    else
        g_string_append_printf(text, "%s%% %s (", round_off(buffer, fabs(change)),
                               change > 0 ? "longer" : "less time");
    append_duration(text, account, SP_NEW);
    g_string_append(text, " against ");
    append_duration(text, account, SP_BASE);
    g_string_append_c(text, ')');
    const guint *cores = account->n_cores;
    if (cores[SP_BASE] != cores[SP_NEW])
        g_string_append_printf(text, " on %u core%s instead of %u", cores[SP_NEW],
                               cores[SP_NEW] == 1 ? "" : "s", cores[SP_BASE]);
}

static void append_reason(GString *text, const SpTimeAccount *account, const SpTimeCause *cause)
{
    const char *phrase = cause->phrase;
    if (has_several_cores(account) && g_str_has_prefix(phrase, "it "))
        g_string_append_printf(text, "because its busiest core%s", phrase + strlen("it"));
    else
        g_string_append_printf(text, "because %s", phrase);
    g_string_append_printf(text, " (%s, %s", cause->name, cause->is_estimate ? "about " : "");
}

static char *setting_text(const SpSettingChange *setting, SpSide side)
{
    return sp_text_shorten(setting->value[side] ? setting->value[side] : "(absent)",
                           MOST_VALUE_WIDTH);
}

/* With more digits where three don't tell the two apart. */
static void append_movement(GString *text, const char *label, double base, double new,
                            const char *unit)
{
    char from[SP_NUMBER_SIZE];
    char to[SP_NUMBER_SIZE];
    round_off(from, base);
    round_off(to, new);
    if (g_str_equal(from, to)) {
        g_ascii_formatd(from, sizeof from, "%.6g", base);
        g_ascii_formatd(to, sizeof to, "%.6g", new);
    }
    g_string_append_printf(text, ": %s went from %s to %s%s", label, from, to, unit);
}

static void append_evidence(GString *text, const SpTimeAccount *account, const SpTimeCause *cause)
{
    const SpTimeClue *clue = cause->clues->len ? &g_array_index(cause->clues, SpTimeClue, 0) : NULL;
    const double *values = clue ? clue->rate : cause->value;
    double giga = account->frequency / 1e9;
    if (g_str_equal(cause->name, "clock") && giga > 0)
        append_movement(text, "it", giga / values[SP_BASE], giga / values[SP_NEW], " GHz");
    else
        append_movement(text, clue ? clue->label : cause->label, values[SP_BASE], values[SP_NEW],
                        "");
    if (cause->settings->len == 0)
        return;
    const SpSettingChange *setting = cause->settings->pdata[0];
    g_autofree char *base = setting_text(setting, SP_BASE);
    g_autofree char *new = setting_text(setting, SP_NEW);
    g_string_append_printf(text, ", and %s from %s to %s", setting->name, base, new);
}

/* A share of the difference means little where other causes pull the other way. */
static void append_offset_share(GString *text, const SpTimeAccount *account)
{
    const SpTimeCause *first = sp_time_cause(account, 0);
    const SpTimeCause *last = sp_time_cause(account, account->causes->len - 1);
    double alone = percent_of_base(account, sp_value_to_double(first->delta));
    char buffer[SP_NUMBER_SIZE];
    g_string_append_printf(text, "%s%s%% by itself, partly offset by %s)", alone > 0 ? "+" : "",
                           round_off(buffer, alone), last->name);
}

char *sp_describe_time(const SpTimeAccount *account, const char *subject)
{
    const SpTimeCause *first = sp_time_cause(account, 0);
    double percent = percent_of(account, first->delta);
    bool is_offset = percent > MOST_PERCENT;
    bool is_slight =
        fabs(percent_of_base(account, sp_time_account_delta(account))) < SLIGHT_PERCENT;
    GString *text = g_string_new(subject);
    g_string_append(text, " takes ");
    append_change(text, account);
    if (account->may_be_noise)
        return g_string_free(g_string_append(text, ", but that may be noise."), false);
    if (is_slight && (is_offset || first->is_estimate))
        return g_string_free(g_string_append(text, ", which is too little to name a cause."),
                             false);

    /* One estimate that is too high makes the others too low, which is no real offset. */
    const SpTimeCause *last = sp_time_cause(account, account->causes->len - 1);
    is_offset &= !first->is_estimate || !last->is_estimate;
    g_string_append(text, is_offset ? ", " : percent > 50 ? ", mostly " : ", first of all ");
    append_reason(text, account, first);
    if (is_offset)
        append_offset_share(text, account);
    else if (percent >= 100.5)
        g_string_append(text, "all of the difference)");
    else
        g_string_append_printf(text, "%.0f%% of the difference)", percent);
    append_evidence(text, account, first);
    return g_string_free(g_string_append_c(text, '.'), false);
}

char *sp_setting_label(const SpSettingChange *setting)
{
    return setting->n_objects > 1 ? g_strdup_printf("%s (×%zu)", setting->name, setting->n_objects)
                                  : g_strdup(setting->name);
}

static bool has_own_row(const SpTimeAccount *account, const SpTimeCause *cause)
{
    return fabs(percent_of(account, cause->delta)) >= LEAST_PERCENT;
}

bool sp_time_table_shows_all(const SpTimeAccount *account, const GArray *settings)
{
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < account->causes->len; i++) {
        const SpTimeCause *cause = sp_time_cause(account, i);
        guint count = has_own_row(account, cause) ? MIN(cause->settings->len, MOST_SETTINGS) : 0;
        for (guint j = 0; j < count; j++)
            g_hash_table_add(shown, cause->settings->pdata[j]);
    }
    guint n_echoes = 0;
    for (guint i = 0; i < settings->len; i++)
        n_echoes += g_array_index(settings, SpSettingChange, i).is_echo;
    return g_hash_table_size(shown) + n_echoes == settings->len;
}

static void add_values(SpTable *table, const double values[SP_SIDES])
{
    char buffer[SP_NUMBER_SIZE];
    for (SpSide side = 0; side < SP_SIDES; side++)
        sp_table_add_shown(table, sp_value_real(values[side]), round_off(buffer, values[side]));
}

static void add_delta(SpTable *table, const SpTimeAccount *account, SpValue delta)
{
    char buffer[SP_NUMBER_SIZE];
    double ticks = sp_value_to_double(delta);
    g_autofree char *text =
        g_strconcat(ticks > 0 ? "+" : "", sp_format_fixed(buffer, ticks, 0), NULL);
    sp_table_add_shown(table, delta, text);
    sp_table_add_value(table, sp_value_real(percent_of(account, delta)));
}

static void add_two_blanks(SpTable *table)
{
    sp_table_add_text(table, "");
    sp_table_add_text(table, "");
}

static void add_cause(SpTable *table, const SpTimeAccount *account, const SpTimeCause *cause)
{
    sp_table_add_printf(table, "%s%s", cause->name, cause->is_estimate ? " ~" : "");
    add_values(table, cause->value);
    add_delta(table, account, cause->delta);
    for (guint i = 0; i < cause->clues->len; i++) {
        const SpTimeClue *clue = &g_array_index(cause->clues, SpTimeClue, i);
        sp_table_add_printf(table, "· %s", clue->label);
        add_values(table, clue->rate);
        add_two_blanks(table);
    }
    for (guint i = 0; i < MIN(cause->settings->len, MOST_SETTINGS); i++) {
        const SpSettingChange *setting = cause->settings->pdata[i];
        g_autofree char *name = sp_setting_label(setting);
        sp_table_add_printf(table, "· %s", name);
        for (SpSide side = 0; side < SP_SIDES; side++) {
            g_autofree char *text = setting_text(setting, side);
            sp_table_add_text(table, text);
        }
        add_two_blanks(table);
    }
}

static char *title_of(const SpTimeAccount *account, bool has_estimates)
{
    GString *title = g_string_new("Where the time went");
    if (has_several_cores(account))
        g_string_append_printf(title, " on %s, the busiest core", account->cpu[SP_NEW]);
    if (has_several_cores(account) && !g_str_equal(account->cpu[SP_BASE], account->cpu[SP_NEW]))
        g_string_append_printf(title, ", as %s was before", account->cpu[SP_BASE]);
    if (has_estimates)
        g_string_append(title, " (~ marks an estimate)");
    return g_string_free(title, false);
}

SpTable *sp_time_table(const SpTimeAccount *account)
{
    SpTable *table = sp_table_new();
    sp_table_add_column(table, "cause", SP_COLUMN_TEXT);
    sp_table_add_column(table, "base", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "new", SP_COLUMN_NUMBER);
    sp_table_add_column(table, unit_of(account), SP_COLUMN_NUMBER);
    sp_table_add_column(table, "of the difference", SP_COLUMN_PERCENT);

    SpValue others = sp_value_integer(0);
    bool has_estimates = false;
    for (guint i = 0; i < account->causes->len; i++) {
        const SpTimeCause *cause = sp_time_cause(account, i);
        if (!has_own_row(account, cause)) {
            others = sp_value_add(others, cause->delta);
        } else {
            add_cause(table, account, cause);
            has_estimates |= cause->is_estimate;
        }
    }
    if (sp_value_to_double(others) != 0) {
        sp_table_add_text(table, "the others");
        add_two_blanks(table);
        add_delta(table, account, others);
    }
    table->title = title_of(account, has_estimates);
    return table;
}

static void add_row(SpTable *table, const char *const texts[4], SpValue base, SpValue new,
                    SpValue delta)
{
    for (size_t i = 0; i < 4; i++)
        sp_table_add_text(table, texts[i]);
    sp_table_add_value(table, base);
    sp_table_add_value(table, new);
    sp_table_add_value(table, delta);
}

void sp_table_add_time_rows(SpTable *table, const char *job, const SpTimeAccount *account)
{
    for (guint i = 0; i < account->causes->len; i++) {
        const SpTimeCause *cause = sp_time_cause(account, i);
        add_row(table, (const char *[]){job, "time", cause->name, unit_of(account)}, SP_ABSENT,
                SP_ABSENT, cause->delta);
        for (guint j = 0; j < cause->clues->len; j++) {
            const SpTimeClue *clue = &g_array_index(cause->clues, SpTimeClue, j);
            SpValue base = sp_value_real(clue->amount[SP_BASE]);
            SpValue new = sp_value_real(clue->amount[SP_NEW]);
            add_row(table, (const char *[]){job, "stat", clue->stat, NULL}, base, new,
                    sp_value_subtract(new, base));
        }
    }
}
