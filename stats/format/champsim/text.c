/* ChampSim's standard output. The results are at its end, after megabytes of heartbeats. */
#include "stats/format/champsim/lines.h"
#include "stats/format/stat_format.h"

#define BANNER "*** ChampSim"
#define REGION "Region of Interest Statistics"

/* What is tried before the whole file is read: enough for one core, and then for sixteen. */
#define SHORT_TAIL ((size_t)8 * 1024)
#define LONG_TAIL ((size_t)256 * 1024)

typedef struct {
    SpStatSink *sink;
    SpRegion region;
    SpRegionLines lines;
    bool in_region;
} Log;

static void clear_log(Log *log)
{
    sp_region_clear(&log->region);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Log, clear_log)

/* The warning about memory comes first, and may be all that a failed start leaves. */
static bool detect(SpSpan head)
{
    static const char *const marks[] = {BANNER, "[VMEM] ", "Heartbeat CPU ", "ChampSim completed",
                                        REGION};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (sp_span_find(head, marks[i]))
            return true;
    }
    return false;
}

/* Of several phases, or of runs that were appended to one file, the last counts. */
static bool read_line(Log *log, SpSpan line, GError **error)
{
    if (sp_span_starts_with(line, BANNER)) {
        log->in_region = false;
    } else if (sp_span_starts_with(line, REGION)) {
        sp_region_empty(&log->region);
        log->lines = (SpRegionLines){.region = &log->region, .sink = log->sink};
        log->in_region = true;
    } else if (log->in_region) {
        return sp_region_read_line(&log->lines, line, error);
    }
    return true;
}

static bool is_whole(const Log *log)
{
    return log->in_region && sp_region_lines_are_whole(&log->lines);
}

/* False if the results aren't there whole and sound; reading it all then tells why. */
static bool read_tail(Log *log, SpInput *input, char *buffer, size_t size)
{
    uint64_t file_size = sp_stream_size(sp_input_stream(input));
    int failure = 0;
    SpSpan tail = {buffer, 0};
    tail.length = sp_input_read_at(input, file_size - MIN(file_size, size), buffer, size, &failure);
    const char *start = failure ? NULL : sp_span_find(tail, "\n" REGION);
    if (!start || !sp_span_ends_with(tail, "\n"))
        return false;
    for (SpSpan rest = sp_span_between(start, sp_span_end(tail)); rest.length;) {
        if (!read_line(log, sp_span_take_line(&rest), NULL))
            return false;
    }
    return is_whole(log);
}

/* A last line with no line end may have lost digits, so it doesn't count. */
static bool read_all(Log *log, SpInput *input, GError **error)
{
    log->in_region = false;
    SpSpan line;
    while (sp_input_next_line(input, &line) && !sp_input_line_is_open(input)) {
        if (!read_line(log, line, error))
            return sp_error_place(error, sp_input_path(input), sp_input_line_number(input));
    }
    if (!log->in_region)
        return sp_input_fail(input, error,
                             "ChampSim's log ends before its results: the run crashed, or is "
                             "still going");
    return is_whole(log) || sp_input_fail(input, error, "ChampSim's results are cut short");
}

static bool read_tails(Log *log, SpInput *input)
{
    char short_tail[SHORT_TAIL];
    if (read_tail(log, input, short_tail, sizeof short_tail))
        return true;
    g_autofree char *long_tail = g_malloc(LONG_TAIL);
    return read_tail(log, input, long_tail, LONG_TAIL);
}

static bool read_log(SpInput *input, SpStatSink *sink, GError **error)
{
    g_auto(Log) log = {.sink = sink, .region = sp_region_new()};
    bool is_read = sp_input_is_seekable(input) && read_tails(&log, input);
    return (is_read || read_all(&log, input, error)) && sp_region_put(&log.region, sink, error);
}

const SpStatFormat sp_champsim_text_format = {.detect = detect, .read = read_log};
