#include "stats/format/chrome/writer.h"

#include <float.h>
#include <math.h>

#include "stats/format/elf/demangle.h"
#include "util/escape.h"
#include "util/output.h"

/* A tick is a picosecond, and Chrome's unit is the microsecond. */
#define TICKS_PER_NANOSECOND 1000
#define TICKS_PER_MICROSECOND 1e6

/* Viewers add and subtract times as doubles, and a callee that then seems to outlast its caller
 * spoils the whole track. On a binary grid their sums are exact. It is the finest that lasts for
 * this many microseconds, or for twice as long as it took to end the first call. */
#define LEAST_EXACT_SPAN 4e6

#define FLUSH_SIZE (64 * 1024)

struct SpChromeWriter {
    FILE *stream;
    SpChromeClock clock;
    bool demangles;
    GString *out;
    GHashTable *names; /* a function → its name as JSON */

    uint64_t first_thread; /* that of the current trace's track 0 */
    uint64_t next_thread;
    bool is_naming;
    double steps_per_microsecond; /* 0 until the first slice */
};

static void append_scaled(GString *out, uint64_t number, unsigned scale)
{
    char digits[SP_NUMBER_SIZE];
    g_string_append(out, sp_format_scaled(digits, false, number, scale));
}

static void append_name_event(GString *out, const char *kind, uint64_t thread, const char *name)
{
    g_string_append_printf(out, "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":1,\"tid\":", kind);
    append_scaled(out, thread, 0);
    g_string_append(out, ",\"args\":{\"name\":");
    sp_escape_json(out, name);
    g_string_append(out, "}}");
}

static double microseconds_on_grid(SpChromeWriter *writer, uint64_t tick)
{
    double microseconds = (double)tick / TICKS_PER_MICROSECOND;
    if (writer->steps_per_microsecond == 0)
        writer->steps_per_microsecond =
            ldexp(1, DBL_MANT_DIG - 1 - ilogb(fmax(2 * microseconds, LEAST_EXACT_SPAN)));
    return round(microseconds * writer->steps_per_microsecond) / writer->steps_per_microsecond;
}

static void append_exact_times(SpChromeWriter *writer, const SpSlice *slice)
{
    GString *out = writer->out;
    double end = microseconds_on_grid(writer, slice->start + slice->ticks);
    double start = microseconds_on_grid(writer, slice->start);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, ",\"ts\":");
    g_string_append(out, g_ascii_dtostr(digits, sizeof digits, start));
    g_string_append(out, ",\"dur\":");
    g_string_append(out, g_ascii_dtostr(digits, sizeof digits, end - start));
}

/* Perfetto cuts off what follows the nanoseconds, after multiplying as a double. A tenth of a
 * tick more keeps 1.001 from becoming 1,000. */
static void append_nanoseconds(GString *out, const char *key, uint64_t nanoseconds)
{
    g_string_append(out, key);
    append_scaled(out, nanoseconds * 10000 + 1, 7);
}

SpChromeWriter *sp_chrome_writer_new(FILE *stream, const char *title, SpChromeClock clock,
                                     bool demangles)
{
    SpChromeWriter *writer = g_new(SpChromeWriter, 1);
    *writer = (SpChromeWriter){
        .stream = stream,
        .clock = clock,
        .demangles = demangles,
        .out = g_string_new("{\"displayTimeUnit\":\"ns\","
                            "\"otherData\":{\"creator\":\"stats-profile\"},\"traceEvents\":[\n"),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .first_thread = 1,
    };
    append_name_event(writer->out, "process_name", 0, title);
    return writer;
}

void sp_chrome_writer_free(SpChromeWriter *writer)
{
    g_string_free(writer->out, true);
    g_hash_table_unref(writer->names);
    g_free(writer);
}

static const char *quoted_name(SpChromeWriter *writer, const char *function)
{
    char *quoted = g_hash_table_lookup(writer->names, function);
    if (quoted)
        return quoted;
    g_autofree char *demangled = writer->demangles ? sp_demangle(function) : NULL;
    GString *text = g_string_new(NULL);
    sp_escape_json(text, demangled ? demangled : function);
    quoted = g_string_free(text, false);
    g_hash_table_insert(writer->names, g_strdup(function), quoted);
    return quoted;
}

void sp_chrome_write_slice(SpChromeWriter *writer, const SpSlice *slice)
{
    if (writer->is_naming)
        writer->first_thread = writer->next_thread;
    writer->is_naming = false;
    uint64_t first_nanosecond = slice->start / TICKS_PER_NANOSECOND;
    uint64_t nanoseconds = (slice->start + slice->ticks) / TICKS_PER_NANOSECOND - first_nanosecond;
    if (writer->clock == SP_CHROME_NANOSECONDS && nanoseconds == 0)
        return;

    GString *out = writer->out;
    g_string_append(out, ",\n{\"ph\":\"X\",\"name\":");
    g_string_append(out, quoted_name(writer, slice->function));
    g_string_append(out, ",\"pid\":1,\"tid\":");
    append_scaled(out, writer->first_thread + slice->track, 0);
    if (writer->clock == SP_CHROME_NANOSECONDS) {
        append_nanoseconds(out, ",\"ts\":", first_nanosecond);
        append_nanoseconds(out, ",\"dur\":", nanoseconds);
    } else {
        append_exact_times(writer, slice);
    }
    g_string_append_c(out, '}');
    if (out->len >= FLUSH_SIZE)
        sp_flush_text(out, writer->stream);
}

void sp_chrome_name_track(SpChromeWriter *writer, uint32_t track, const char *name)
{
    uint64_t thread = writer->first_thread + track;
    writer->next_thread = MAX(writer->next_thread, thread + 1);
    writer->is_naming = true;
    g_string_append(writer->out, ",\n");
    append_name_event(writer->out, "thread_name", thread, name);
}

void sp_chrome_writer_finish(SpChromeWriter *writer)
{
    g_string_append(writer->out, "\n]}\n");
    sp_flush_text(writer->out, writer->stream);
}
