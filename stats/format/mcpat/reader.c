/* McPAT's report: headings, each followed by lines such as `Area = 410.507 mm^2`.
 *
 * A stat is named by its headings, as in mcpat.Core.Load_Store_Unit.Data_Cache.Area. Where McPAT
 * prints several cores or caches, the second is Core#2. */
#include "stats/format/stat_format.h"

#define BANNER "McPAT (version"
#define RULE "*****"
#define MAX_DEPTH 16
#define MAX_PARTS 100000

/* A part is inside the last heading that is less indented, back to the last rule of stars. */
typedef struct {
    size_t indent;
    size_t mark;
} Heading;

typedef struct {
    SpInput *input;
    SpStatSink *sink;
    Heading open[MAX_DEPTH];
    size_t depth;
    GHashTable *counts; /* a part's name → how many there have been */
    size_t n_parts;
    bool has_begun;    /* the heading Processor has been seen */
    bool has_totals;   /* the processor's last line has been seen */
    bool ends_in_rule; /* as a whole report does */
} Report;

static bool detect(SpSpan head)
{
    return sp_span_find(head, BANNER);
}

static void close_headings(Report *report, size_t indent)
{
    while (report->depth && report->open[report->depth - 1].indent >= indent)
        sp_sink_leave(report->sink, report->open[--report->depth].mark);
}

/* "Integer ALUs" for "Integer ALUs (Count: 6 ):". What varies with the design is left out. */
static SpSpan name_in_heading(SpSpan text)
{
    text = sp_span_take(&text, ':');
    text = sp_span_take(&text, '(');
    const char *checkpoints = sp_span_find(text, " with ");
    return sp_span_trim(checkpoints ? sp_span_between(text.data, checkpoints) : text);
}

static size_t enter_part(SpStatSink *sink, SpSpan name)
{
    g_autofree char *text = g_strdelimit(g_strndup(name.data, name.length), "/.", '_');
    return sp_sink_enter(sink, ".", sp_span_of(text));
}

static bool open_heading(Report *report, SpSpan text, size_t indent, GError **error)
{
    close_headings(report, indent);
    if (report->depth == MAX_DEPTH || ++report->n_parts > MAX_PARTS)
        return sp_input_fail(report->input, error,
                             "more than the limit of %d parts, or of %d inside each other",
                             MAX_PARTS, MAX_DEPTH);
    report->open[report->depth++] =
        (Heading){indent, enter_part(report->sink, name_in_heading(text))};

    const char *name = sp_sink_name(report->sink);
    guint *count = g_hash_table_lookup(report->counts, name);
    if (!count) {
        count = g_new0(guint, 1);
        g_hash_table_insert(report->counts, g_strdup(name), count);
    }
    char digits[SP_NUMBER_SIZE];
    if (++*count > 1)
        sp_sink_enter(report->sink, "#", sp_span_of(sp_format_scaled(digits, false, *count, 0)));
    return true;
}

static bool read_value(Report *report, SpSpan line, GError **error)
{
    SpSpan name = sp_span_trim(sp_span_take(&line, '='));
    SpSpan number = sp_span_take_word(&line);
    SpSpan unit = sp_span_trim(line);
    bool is_area = sp_span_is(unit, "mm^2");
    SpValue value;
    if (!sp_value_parse(number, &value) || !(is_area || sp_span_is(unit, "W")))
        return sp_input_fail(report->input, error, "%.*s has no number of W or mm^2",
                             SP_SPAN_EXCERPT(name));
    size_t mark = enter_part(report->sink, name);
    report->has_totals |=
        g_str_equal(sp_sink_name(report->sink), "mcpat.Processor.Runtime_Dynamic");
    sp_sink_put(report->sink, value, is_area ? "mm^2" : "W", "");
    sp_sink_leave(report->sink, mark);
    return true;
}

static bool read_line(Report *report, SpSpan line, GError **error)
{
    SpSpan text = sp_span_trim(line);
    if (text.length == 0)
        return true;
    if (sp_span_starts_with(text, BANNER) && report->has_totals)
        return sp_input_fail(report->input, error,
                             "a second report begins here; keep each in a file of its own");
    if (sp_span_starts_with(text, RULE)) {
        close_headings(report, 0);
        report->ends_in_rule = true;
        return true;
    }
    report->has_begun |= sp_span_starts_with(text, "Processor:");
    if (!report->has_begun || sp_span_starts_with(text, "Device Type"))
        return true;
    if (!sp_span_find(text, " = "))
        return open_heading(report, text, (size_t)(text.data - line.data), error);

    /* Text after the last rule, such as a script's, is not the report's. */
    if (report->depth == 0 || !(sp_span_ends_with(text, " W") || sp_span_starts_with(text, "Area")))
        return true;
    report->ends_in_rule = false;
    return read_value(report, text, error);
}

static bool read_report(SpInput *input, SpStatSink *sink, GError **error)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Report report = {.input = input, .sink = sink, .counts = counts};
    SpSpan line;
    while (sp_input_next_line(input, &line)) {
        if (!read_line(&report, line, error))
            return false;
    }
    if (!report.has_totals)
        return sp_fail(error, "McPAT gave no results: it failed, or is still going");
    return report.ends_in_rule ||
           sp_input_fail(input, error, "the report is cut short: it ends with no line of stars");
}

const SpStatFormat sp_mcpat_format = {.detect = detect, .read = read_report, .prefix = "mcpat"};
