/* Reads the op records of TensorFlow's debugger, saved as CSV. A graph node is a symbol. */
#include "stats/format/format.h"
#include "stats/format/limits.h"
#include "util/csv.h"

#define TIME_SCALE 3 /* microseconds, kept to the nanosecond */

/* From 10^11 on, a spreadsheet rounds a number to a few digits and an exponent. */
#define LEAST_ROUNDED_TIME 100000000000000

enum {
    DEVICE,
    NODE,
    OP,
    SOURCE_FILE,
    LINE,
    OP_START,
    OP_END,
    ALL_END,
};

static const char *const columns[] = {
    "device", "node", "op", "file", "line", "op_start_us", "op_end_us", "all_end_us", NULL,
};

typedef struct {
    SpInput *input;
    SpCsv *csv;
    SpProfile *profile;
    GString *path;
} Reader;

static SpMatch detect(const SpSniff *sniff)
{
    /* Fewer columns than are needed, so that a file which lacks one is told so. */
    static const char *const telling[] = {"node", "op", NULL};
    static const char *const times[] = {"op_start_us", "op_end_us", NULL};
    SpSpan top = {sniff->head.data, MIN(sniff->head.length, 4096)};
    if (sp_csv_has_header(top, times))
        return SP_MATCH_SURE;
    return sp_csv_has_header(top, telling) ? SP_MATCH_MAYBE : SP_MATCH_NO;
}

/* As Python's normpath does it: without looking at the disk. */
static void normalise(GString *out, SpSpan path)
{
    g_string_assign(out, sp_span_starts_with(path, "/") ? "/" : "");
    gsize root = out->len;
    gsize fixed = root; /* what no ".." can remove */
    while (path.length) {
        SpSpan part = sp_span_take(&path, '/');
        bool goes_up = sp_span_is(part, "..");
        if (goes_up && out->len > fixed) {
            const char *slash = memrchr(out->str + fixed, '/', out->len - fixed);
            g_string_truncate(out, slash ? (gsize)(slash - out->str) : fixed);
        } else if (part.length && !sp_span_is(part, ".") && !(goes_up && root)) {
            g_string_append(out, out->len > root ? "/" : "");
            g_string_append_len(out, part.data, (gssize)part.length);
            fixed = goes_up ? out->len : fixed;
        }
    }
    if (out->len == 0)
        g_string_assign(out, ".");
}

static bool read_time(const Reader *reader, unsigned column, SpCost *time, GError **error)
{
    if (!sp_csv_number(reader->csv, column, TIME_SCALE, time, error))
        return false;
    SpSpan text = sp_csv_field(reader->csv, column);
    if (*time < 0)
        return sp_input_fail(reader->input, error, "%s is negative", columns[column]);
    if (*time >= LEAST_ROUNDED_TIME && sp_span_find(text, "E+"))
        return sp_input_fail(reader->input, error,
                             "a spreadsheet has rounded %s to %.*s; format the column as a whole "
                             "number, and save it again",
                             columns[column], SP_SPAN_EXCERPT(text));
    return true;
}

static bool read_numbers(const Reader *reader, SpOpRecord *record, GError **error)
{
    SpCost start, end;
    int64_t tenths;
    if (!sp_csv_number(reader->csv, LINE, 1, &tenths, error) ||
        !read_time(reader, OP_START, &start, error) || !read_time(reader, OP_END, &end, error) ||
        !read_time(reader, ALL_END, &record->costs[SP_EXEC_TIME], error))
        return false;
    if (tenths < 0 || tenths % 10 || tenths / 10 > INT32_MAX)
        return sp_input_fail(reader->input, error, "'%.*s' is not a line number",
                             SP_SPAN_EXCERPT(sp_csv_field(reader->csv, LINE)));
    if (end < start)
        return sp_input_fail(reader->input, error, "op_end_us is before op_start_us");
    record->line = (uint32_t)(tenths / 10);
    record->costs[SP_OP_TIME] = end - start;
    return true;
}

static bool read_record(Reader *reader, GError **error)
{
    const SpCsv *csv = reader->csv;
    SpProfile *profile = reader->profile;
    if (sp_csv_field(csv, SOURCE_FILE).length == 0)
        return true;
    SpOpRecord record;
    if (!read_numbers(reader, &record, error))
        return false;
    normalise(reader->path, sp_csv_field(csv, SOURCE_FILE));
    SpSpan path = {reader->path->str, reader->path->len};
    SpStrings *names = &profile->ops.names;
    record.device = sp_strings_add(names, sp_csv_field(csv, DEVICE));
    record.node = sp_strings_add(names, sp_csv_field(csv, NODE));
    record.op = sp_strings_add(names, sp_csv_field(csv, OP));
    record.file = sp_strings_add(names, path);
    sp_op_records_add(&profile->ops, record);

    SpSymbolId symbol = sp_symbols_add(&profile->symbols, sp_csv_field(csv, NODE));
    SpSourceLine place = {symbol, sp_strings_add(&profile->lines.files, path), record.line};
    uint32_t row = sp_line_costs_row(&profile->lines, place);
    for (SpMetricId metric = 0; metric < SP_OP_METRICS; metric++) {
        sp_costs_add(&profile->graph->self, symbol, metric, record.costs[metric]);
        sp_costs_add(&profile->lines.self, row, metric, record.costs[metric]);
    }
    sp_costs_add(&profile->graph->calls, symbol, SP_CALLS, 1);
    sp_costs_add(&profile->graph->calls, symbol, SP_PRIMITIVE_CALLS, 1);
    return (sp_within_limit(profile->ops.count, SP_MAX_RECORDS, "records", error) &&
            sp_names_within_limit(names, error) && sp_profile_within_limits(profile, error)) ||
           sp_input_place(reader->input, error);
}

static bool read_ops(SpReading *reading, GError **error)
{
    g_autoptr(SpCsv) csv = sp_csv_open(reading->input, columns, error);
    if (!csv)
        return false;
    SpProfile *profile = sp_profile_new(NULL, SP_SHAPE_FLAT);
    g_ptr_array_add(reading->profiles, profile);
    sp_profile_add_metric(profile, "op_time", "us", TIME_SCALE);
    sp_profile_add_metric(profile, "exec_time", "us", TIME_SCALE);
    profile->has_calls = true;

    g_autoptr(GString) path = g_string_new(NULL);
    Reader reader = {reading->input, csv, profile, path};
    g_autoptr(GError) cause = NULL;
    while (sp_csv_next(csv, &cause) && read_record(&reader, &cause))
        continue;
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    return profile->ops.count ||
           sp_fail_empty(error, sp_input_path(reading->input), "no record names a source file");
}

const SpFormat sp_ops_format = {.name = "ops", .detect = detect, .read = read_ops};
