#include "stats/format/callgrind/header.h"

#include <inttypes.h>

#include "stats/format/callgrind/marks.h"

void sp_callgrind_header_init(SpCallgrindHeader *header, SpReading *reading, SpProfile *profile)
{
    *header = (SpCallgrindHeader){
        .reading = reading,
        .profile = profile,
        .n_positions = 1,
        .long_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
}

void sp_callgrind_header_clear(SpCallgrindHeader *header)
{
    g_hash_table_unref(header->long_names);
}

bool sp_callgrind_parse_count(SpSpan text, SpCost *count)
{
    uint64_t value;
    bool is_hex = sp_span_starts_with(text, "0x");
    if (!(is_hex ? sp_parse_hex(text, &value) : sp_parse_u64(text, &value)) || value > INT64_MAX)
        return false;
    *count = (SpCost)value;
    return true;
}

static char *copy_span(SpSpan text)
{
    return g_strndup(text.data, text.length);
}

static bool read_positions(SpCallgrindHeader *header, SpSpan value, GError **error)
{
    header->n_positions = 0;
    header->line_position = SP_CALLGRIND_MAX_POSITIONS;
    for (SpSpan word; (word = sp_span_take_word(&value)).length; header->n_positions++) {
        if (header->n_positions == SP_CALLGRIND_MAX_POSITIONS)
            return sp_input_fail(header->reading->input, error,
                                 "too many positions; there are only instr, bb and line");
        if (sp_span_is(word, "line"))
            header->line_position = header->n_positions;
    }
    return header->n_positions ||
           sp_input_fail(header->reading->input, error, "'positions:' names none");
}

/* The format has no units, so an event is its own, unless its name says better. */
static SpMetric foreign_metric(const char *event)
{
    static const char *const units[][2] = {
        {"Instructions", "instructions"},
        {"Nanoseconds", "ns"},
        {"Microseconds", "us"},
        {"Milliseconds", "ms"},
    };
    const char *unit = event;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_str_equal(event, units[i][0]))
            unit = units[i][1];
    }
    return (SpMetric){g_strdup(event), g_strdup(unit), 0};
}

/* Our own files say what each event was before it became one. */
static SpMetric metric_of(const SpCallgrindHeader *header, SpSpan event)
{
    g_autofree char *name = copy_span(event);
    const char *text = header->is_ours ? g_hash_table_lookup(header->long_names, name) : NULL;
    const char *bracket = text && g_str_has_suffix(text, ")") ? g_strrstr(text, " (") : NULL;
    if (!bracket)
        return foreign_metric(name);

    SpSpan unit = sp_span_between(bracket + strlen(" ("), text + strlen(text) - 1);
    uint64_t scale = 0;
    if (sp_span_starts_with(unit, SP_CALLGRIND_SCALE_PREFIX)) {
        unit = sp_span_skip(unit, strlen(SP_CALLGRIND_SCALE_PREFIX));
        if (!sp_parse_u64(sp_span_take(&unit, ' '), &scale) || scale > SP_MAX_SCALE)
            return foreign_metric(name);
    }
    return (SpMetric){copy_span(sp_span_between(text, bracket)), copy_span(unit), (unsigned)scale};
}

static bool add_event(SpCallgrindHeader *header, const SpMetric *metric, GError **error)
{
    SpProfile *profile = header->profile;
    const SpInput *input = header->reading->input;
    SpMetricId id;
    if (!sp_profile_find_metric(profile, metric->name, &id, NULL)) {
        if (profile->n_metrics == SP_MAX_METRICS)
            return sp_input_fail(input, error, "more events than the limit of %d", SP_MAX_METRICS);
        id = sp_profile_add_metric(profile, metric->name, metric->unit, metric->scale);
    }
    if (profile->metrics[id].scale != metric->scale ||
        !g_str_equal(profile->metrics[id].unit, metric->unit))
        return sp_input_fail(input, error, "'%s' has another unit in an earlier part",
                             metric->name);
    for (unsigned i = 0; i < header->n_events; i++) {
        if (header->metrics[i] == id)
            return sp_input_fail(input, error, "the event '%s' is named twice", metric->name);
    }
    header->metrics[header->n_events++] = id;
    return true;
}

/* Each part of a file starts with its events. */
static bool read_events(SpCallgrindHeader *header, SpSpan value, GError **error)
{
    const SpInput *input = header->reading->input;
    unsigned n_before = header->profile->n_metrics;
    header->n_events = 0;
    header->awaits_last_key = header->last_key != NULL;
    memset(header->part_sums, 0, sizeof header->part_sums);
    for (SpSpan event; (event = sp_span_take_word(&value)).length;) {
        SpMetric metric = metric_of(header, event);
        bool added = add_event(header, &metric, error);
        sp_metric_clear(&metric);
        if (!added)
            return false;
    }
    if (n_before && (n_before != header->n_events || n_before != header->profile->n_metrics))
        sp_notes_add(header->reading->notes, SP_NOTE_DAMAGE, sp_input_path(input),
                     sp_input_line_number(input),
                     "this part has other events than the one before, so some events cover only "
                     "part of the run");
    return header->n_events || sp_input_fail(input, error, "'events:' names none");
}

static void check_totals(SpCallgrindHeader *header, SpSpan value)
{
    const SpInput *input = header->reading->input;
    for (unsigned i = 0; i < header->n_events; i++) {
        SpCost stated;
        if (!sp_callgrind_parse_count(sp_span_take_word(&value), &stated) ||
            (uint64_t)stated == header->part_sums[i])
            continue;
        sp_notes_add(header->reading->notes, SP_NOTE_DAMAGE, sp_input_path(input),
                     sp_input_line_number(input),
                     "the total of %s is given as %" PRId64 ", but its lines add up to %" PRId64,
                     header->profile->metrics[header->metrics[i]].name, stated,
                     (SpCost)header->part_sums[i]);
        break;
    }
    memset(header->part_sums, 0, sizeof header->part_sums);
}

bool sp_callgrind_header_read(SpCallgrindHeader *header, SpSpan key, SpSpan value, GError **error)
{
    if (header->last_key && sp_span_is(key, header->last_key))
        header->awaits_last_key = false;
    if (sp_span_is(key, "events"))
        return read_events(header, value, error);
    if (sp_span_is(key, "positions"))
        return read_positions(header, value, error);

    uint64_t version;
    if (sp_span_is(key, "version") && sp_parse_u64(sp_span_take(&value, '.'), &version) &&
        version > 1)
        return sp_input_fail(header->reading->input, error,
                             "this is version %" PRIu64 " of the format, and only 1 is known",
                             version);
    if (sp_span_is(key, "totals")) {
        check_totals(header, value);
    } else if (sp_span_is(key, "creator")) {
        header->has_creator = true;
        header->is_ours = sp_span_starts_with(value, SP_CALLGRIND_CREATOR);
        bool writes_totals = header->is_ours || sp_span_starts_with(value, "callgrind-");
        header->last_key = writes_totals ? "totals" : NULL;
    } else if (sp_span_is(key, "desc")) {
        header->calls_are_placeholders |= sp_span_is(value, SP_CALLGRIND_NO_CALLS);
        bool is_cachegrind = !header->has_creator && sp_span_starts_with(value, "I1 cache:");
        if (is_cachegrind)
            header->last_key = "summary";
    } else if (sp_span_is(key, "event") &&
               g_hash_table_size(header->long_names) <= SP_MAX_METRICS) {
        char *event = copy_span(sp_span_trim(sp_span_take(&value, ':')));
        g_hash_table_insert(header->long_names, event, copy_span(sp_span_trim(value)));
    }
    return true;
}
