#include "stats/sweep/dump_history.h"

#include <math.h>

#include "stats/measure/dump_arithmetic.h"

#define MAX_LISTED 8

typedef struct {
    size_t number;
    char *label;
    SpDumpSpan span;
} Entry;

struct SpDumpHistory {
    Entry entries[MAX_LISTED]; /* the first few, and then the last */
    size_t n_entries;
    size_t n_dumps;
    bool has_reset;
    GString *labels;
    size_t n_labels;
};

SpDumpHistory *sp_dump_history_new(void)
{
    SpDumpHistory *history = g_new0(SpDumpHistory, 1);
    history->labels = g_string_new(NULL);
    return history;
}

void sp_dump_history_free(SpDumpHistory *history)
{
    for (size_t i = 0; i < history->n_entries; i++)
        g_free(history->entries[i].label);
    g_string_free(history->labels, true);
    g_free(history);
}

void sp_dump_history_add(SpDumpHistory *history, const SpDump *dump, const SpDump *previous)
{
    history->n_entries = MIN(history->n_entries + 1, MAX_LISTED);
    Entry *entry = &history->entries[history->n_entries - 1];
    g_free(entry->label);
    *entry = (Entry){++history->n_dumps, g_strdup(dump->label), sp_dump_span(dump)};
    if (previous && !history->has_reset)
        history->has_reset = sp_dump_follows_reset(dump, previous);
    if (dump->label && history->n_labels++ < MAX_LISTED)
        g_string_append_printf(history->labels, "%s%s", history->labels->len ? ", " : "",
                               dump->label);
}

bool sp_dump_history_has_reset(const SpDumpHistory *history)
{
    return history->has_reset;
}

static double share_of(const SpDumpHistory *history, const Entry *entry)
{
    SpValue whole = sp_value_subtract(history->entries[history->n_entries - 1].span.end,
                                      history->entries[0].span.start);
    SpValue part = sp_value_subtract(entry->span.end, entry->span.start);
    return 100 * sp_value_to_double(part) / sp_value_to_double(whole);
}

SpValue sp_dump_history_last_share(const SpDumpHistory *history)
{
    double share = share_of(history, &history->entries[history->n_entries - 1]);
    return isfinite(share) ? sp_value_real(share) : SP_ABSENT;
}

char *sp_dump_history_list(const SpDumpHistory *history)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < history->n_entries; i++) {
        const Entry *entry = &history->entries[i];
        g_string_append_printf(text, "%s%s%zu", i ? ", " : "", entry->number > i + 1 ? "..., " : "",
                               entry->number);
        if (entry->label)
            g_string_append_printf(text, " '%s'", entry->label);
        double share = share_of(history, entry);
        if (isfinite(share))
            g_string_append_printf(text, " (%.3g%%%s)", share, i ? "" : " of the run's ticks");
    }
    return g_string_free(text, false);
}

char *sp_dump_history_labels(const SpDumpHistory *history)
{
    return g_strdup(history->labels->str);
}
