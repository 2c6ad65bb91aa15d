#include "stats/format/timings/reader.h"

#include "stats/format/format.h"
#include "stats/format/limits.h"
#include "stats/format/timings/line.h"

#define ESCAPE '\033'
#define MAX_REJECTED 1000000

/* A log that was captured from a terminal has colour codes. The result may be in `buffer`. */
static SpSpan without_colours(SpSpan line, GString *buffer)
{
    if (line.length == 0 || !memchr(line.data, ESCAPE, line.length))
        return line;
    g_string_truncate(buffer, 0);
    while (line.length) {
        SpSpan plain = sp_span_take(&line, ESCAPE);
        g_string_append_len(buffer, plain.data, (gssize)plain.length);
        size_t length = 0;
        while (length < line.length && !g_ascii_isalpha(line.data[length++]))
            continue;
        line = sp_span_skip(line, length);
    }
    return (SpSpan){buffer->str, buffer->len};
}

static bool reject(SpInput *input, const SpTimingMatch *match, SpTimingLog *log, uint32_t path,
                   SpNotes *notes, GError **error)
{
    uint64_t line = sp_input_line_number(input);
    sp_notes_add(notes, SP_NOTE_GAP, sp_input_path(input), line,
                 "'%.*s' is not a time such as 1234.5ms, so this '%.*s' is left out",
                 SP_SPAN_EXCERPT(match->value), SP_SPAN_EXCERPT(match->name));
    char *text =
        g_strdup_printf("%.*s: %.*s", SP_SPAN_EXCERPT(match->name), SP_SPAN_EXCERPT(match->value));
    sp_timing_log_reject(log, (SpRejectedTiming){line, path, text});
    return sp_within_limit(log->rejected->len, MAX_REJECTED, "entries that aren't times", error);
}

static bool add_entry(SpInput *input, const SpTimingMatch *match, SpTimingLog *log, uint32_t path,
                      GError **error)
{
    SpSpan name = match->name.length ? match->name : sp_span_of(SP_UNKNOWN_SYMBOL);
    SpTiming entry = {match->time, sp_input_line_number(input), sp_strings_add(&log->names, name),
                      path};
    if (!sp_timing_log_add(log, entry))
        return sp_fail(error, "the times add up to more than the limit of 106 days");
    return sp_within_limit(log->count, SP_MAX_RECORDS, "entries", error) &&
           sp_names_within_limit(&log->names, error);
}

static bool read_line(SpInput *input, SpSpan line, SpTimingLog *log, uint32_t path, SpNotes *notes,
                      GError **error)
{
    for (SpTimingMatch match; sp_take_timing(&line, &match);) {
        if (match.is_valid ? !add_entry(input, &match, log, path, error)
                           : !reject(input, &match, log, path, notes, error))
            return sp_input_place(input, error);
    }
    return true;
}

bool sp_read_timing_log(SpInput *input, SpTimingLog *log, SpNotes *notes, GError **error)
{
    uint32_t path = sp_strings_add(&log->paths, sp_span_of(sp_input_path(input)));
    size_t n_before = log->count;
    g_autoptr(GString) buffer = g_string_new(NULL);
    SpSpan line;
    while (sp_input_next_line(input, &line)) {
        if (!read_line(input, without_colours(line, buffer), log, path, notes, error))
            return false;
    }
    return log->count > n_before ||
           sp_fail_empty(error, sp_input_path(input),
                         "no line has an entry such as 'name: 12.3ms' (or ns, us, µs or s)");
}

/* As a profile: flat, with each entry as a call. */

static SpMatch detect(const SpSniff *sniff)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    size_t n_lines = 0;
    size_t n_entries = 0;
    for (SpSpan rest = sniff->head; rest.length;) {
        SpSpan line = sp_span_trim(without_colours(sp_span_take_line(&rest), buffer));
        SpTimingMatch match;
        n_lines += line.length > 0;
        n_entries += sp_take_timing(&line, &match) && match.is_valid;
    }
    if (n_entries == 0 || memchr(sniff->head.data, '\0', sniff->head.length))
        return SP_MATCH_NO;
    return n_entries * 2 >= n_lines ? SP_MATCH_SURE : SP_MATCH_MAYBE;
}

static bool read_timings(SpReading *reading, GError **error)
{
    g_auto(SpTimingLog) log = {0};
    if (!sp_read_timing_log(reading->input, &log, reading->notes, error))
        return false;
    SpProfile *profile = sp_profile_new(NULL, SP_SHAPE_FLAT);
    g_ptr_array_add(reading->profiles, profile);
    sp_profile_add_metric(profile, "time", "ms", SP_TIMING_SCALE);
    profile->has_calls = true;
    for (size_t i = 0; i < log.count; i++) {
        const SpTiming *entry = &log.entries[i];
        SpSymbolId symbol =
            sp_symbols_add(&profile->symbols, sp_span_of(sp_strings_text(&log.names, entry->name)));
        sp_costs_add(&profile->graph->self, symbol, 0, entry->time);
        sp_costs_add(&profile->graph->calls, symbol, SP_CALLS, 1);
        sp_costs_add(&profile->graph->calls, symbol, SP_PRIMITIVE_CALLS, 1);
    }
    return true;
}

const SpFormat sp_timings_format = {.name = "timings", .detect = detect, .read = read_timings};
