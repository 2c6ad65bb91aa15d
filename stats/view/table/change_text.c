#include "stats/view/table/change_text.h"

#include <math.h>

#include "util/text.h"

#define LARGEST_FRACTIONAL 1e5
#define LARGEST_WHOLE 1e18
#define SMALLEST_PERCENT 0.005

static const char *display_value(char buffer[SP_NUMBER_SIZE], SpValue value, bool share)
{
    double real = sp_value_to_double(value);
    if (!isfinite(real) || (value.kind == SP_VALUE_EXACT && value.scale == 0))
        return sp_value_format(buffer, value);
    if (share)
        return sp_format_fixed(buffer, real, 2);
    if (fabs(real) >= LARGEST_FRACTIONAL && fabs(real) < LARGEST_WHOLE)
        return sp_format_fixed(buffer, real, 0);
    return g_ascii_formatd(buffer, SP_NUMBER_SIZE, "%.6g", real);
}

void sp_table_add_shown(SpTable *table, SpValue value, const char *text)
{
    sp_table_add_value(table, value);
    if (!sp_value_is_absent(value))
        g_array_index(table->cells, SpCell, table->cells->len - 1).text =
            sp_strings_keep(&table->strings, sp_span_of(text));
}

static void add_amount(SpTable *table, SpValue value, bool share, bool is_delta)
{
    char buffer[SP_NUMBER_SIZE];
    g_autofree char *text = g_strconcat(is_delta && sp_value_to_double(value) > 0 ? "+" : "",
                                        display_value(buffer, value, share),
                                        share ? (is_delta ? "pt" : "%") : "", NULL);
    sp_table_add_shown(table, value, text);
}

void sp_table_add_percent(SpTable *table, SpValue percent)
{
    double real = sp_value_to_double(percent);
    if (real != 0 && fabs(real) < SMALLEST_PERCENT) {
        g_autofree char *text = g_strdup_printf("%+.1g%%", real);
        sp_table_add_shown(table, percent, text);
    } else {
        sp_table_add_value(table, percent);
    }
}

void sp_table_add_change(SpTable *table, const SpChange *change)
{
    add_amount(table, change->mean[SP_BASE], change->share, false);
    add_amount(table, change->mean[SP_NEW], change->share, false);
    add_amount(table, sp_change_delta(change), change->share, true);
    sp_table_add_percent(table, sp_change_percent(change, 0));
}

void sp_table_add_change_columns(SpTable *table)
{
    sp_table_add_column(table, "base", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "new", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "delta", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "change", SP_COLUMN_CHANGE);
}

void sp_table_add_name(SpTable *table, const char *name)
{
    g_autofree char *shortened = sp_text_shorten(name, SP_MAX_SHOWN_NAME);
    sp_table_add_text(table, shortened);
}

char *sp_describe_counts(const size_t counts[SP_VERDICTS])
{
    GString *text = g_string_new(NULL);
    for (SpVerdict verdict = 0; verdict < SP_VERDICTS; verdict++) {
        if (counts[verdict])
            g_string_append_printf(text, "%s%zu %s", text->len ? ", " : "", counts[verdict],
                                   sp_verdict_name(verdict));
    }
    return g_string_free(text, false);
}

char *sp_count_verdicts(const SpComparison *comparison)
{
    return sp_describe_counts(comparison->counts);
}

char *sp_describe_change(const SpChange *change)
{
    g_autofree char *label = sp_change_label(change);
    if (change->verdict == SP_VERDICT_MISSING && g_str_equal(label, SP_WHOLE_RUN))
        return g_strdup(change->reason);
    if (change->verdict == SP_VERDICT_MISSING)
        return g_strdup_printf("%s is missing: %s", label, change->reason);

    char buffer[SP_NUMBER_SIZE];
    const char *sign = change->share ? "%" : "";
    GString *text = g_string_new(label);
    if (sp_value_is_absent(change->mean[SP_BASE]))
        g_string_append(text, " is");
    else
        g_string_append_printf(text, " went from %s%s to",
                               display_value(buffer, change->mean[SP_BASE], change->share), sign);
    g_string_append_printf(text, " %s%s",
                           display_value(buffer, change->mean[SP_NEW], change->share), sign);
    SpValue percent = sp_change_percent(change, 0);
    double real = sp_value_to_double(percent);
    if (change->share && !sp_value_is_absent(change->mean[SP_BASE]))
        g_string_append_printf(text, " (%+.2fpt)", change->difference);
    else if (!sp_value_is_absent(percent))
        g_string_append_printf(text, fabs(real) < 1000 ? " (%+.4g%%)" : " (%+.0f%%)", real);
    if (change->reason)
        g_string_append_printf(text, ", %s %s",
                               change->verdict == SP_VERDICT_PASS ? "within" : "past",
                               change->reason);
    if (change->verdict == SP_VERDICT_INCONCLUSIVE)
        g_string_append_printf(text, ", but that may be noise (p_adj %.2g); add repeats",
                               change->p_adjusted);
    return g_string_free(text, false);
}

SpTone sp_verdict_tone(SpVerdict verdict)
{
    static const SpTone tones[] = {
        [SP_VERDICT_FAIL] = SP_TONE_BAD,    [SP_VERDICT_HIGHER] = SP_TONE_PLAIN,
        [SP_VERDICT_LOWER] = SP_TONE_PLAIN, [SP_VERDICT_INCONCLUSIVE] = SP_TONE_WARN,
        [SP_VERDICT_MISSING] = SP_TONE_BAD, [SP_VERDICT_SAME] = SP_TONE_DIM,
        [SP_VERDICT_PASS] = SP_TONE_GOOD,
    };
    return tones[verdict];
}
