#include "stats/view/table/profile_text.h"

#include <inttypes.h>

#include "util/escape.h"
#include "util/text.h"

#define MAX_PADDED_WIDTH 200

char *sp_describe_cost(const SpMetric *metric, SpCost cost)
{
    char number[SP_NUMBER_SIZE];
    sp_value_format(number, sp_metric_value(metric, cost));
    if (g_str_equal(metric->name, metric->unit))
        return g_strdup_printf("%s %s", number, metric->unit);
    return g_strdup_printf("%s %s (%s)", number, metric->unit, metric->name);
}

char *sp_describe_total(const SpMetric *metric, SpCost total, SpCost untraced)
{
    g_autofree char *amount = sp_describe_cost(metric, total);
    GString *text = g_string_new(amount);
    sp_append_untraced(text, SP_ABSENT, sp_value_integer(untraced));
    return g_string_free(text, false);
}

void sp_append_untraced(GString *text, SpValue base, SpValue untraced)
{
    if (!(sp_value_to_double(base) > 0 || sp_value_to_double(untraced) > 0))
        return;
    char number[SP_NUMBER_SIZE];
    g_string_append(text, ", and ");
    if (!sp_value_is_absent(base))
        g_string_append_printf(text, "from %s to ", sp_value_format(number, base));
    g_string_append_printf(text, "%s " SP_UNTRACED_SYMBOL, sp_value_format(number, untraced));
}

char *sp_describe_calls(int64_t calls, int64_t primitive_calls)
{
    if (calls == primitive_calls || primitive_calls == 0)
        return g_strdup_printf("%" PRId64, calls);
    return g_strdup_printf("%" PRId64 "/%" PRId64, calls, primitive_calls);
}

/* Leaves `name` in `line`, and returns its width. */
static size_t start_line(GString *line, const char *name)
{
    g_string_truncate(line, 0);
    sp_escape_terminal(line, name);
    return sp_text_width(line->str);
}

void sp_write_plain(FILE *stream, const char *title, const SpPlainRow *rows, size_t count,
                    SpCost total)
{
    g_autoptr(GString) line = g_string_new(NULL);
    size_t widest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t width = start_line(line, rows[i].name);
        widest = MAX(widest, MIN(width, MAX_PADDED_WIDTH));
    }
    start_line(line, title);
    fprintf(stream, "%s\n", line->str);
    for (size_t i = 0; i < count; i++) {
        size_t width = start_line(line, rows[i].name);
        double percent = total ? sp_value_percent(rows[i].cost, total).real : 0;
        fprintf(stream, "%s%*s  %.2f%%\n", line->str, (int)(widest - MIN(width, widest)), "",
                percent);
    }
    fputc('\n', stream);
}
