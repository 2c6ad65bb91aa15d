/* The reader of the format that SP_FUZZ_FORMAT names, and then every writer on what it read. */
#include <stdlib.h>

#include "stats/format/profile_writer.h"
#include "stats/format/read.h"
#include "stats/profile/function_list.h"
#include "tests/fuzz/fuzz.h"

#define MOST_WRITTEN 4 /* of a trace's intervals, which may be very many */

static void write_every_way(const SpProfile *profile)
{
    static const char *const names[] = {"callgrind", "pstats", "pprof",     "folded",
                                        "dat",       "dot",    "speedscope"};
    FILE *sink = fopen("/dev/null", "w");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(SpNotes) notes = {0};
        g_autoptr(GError) error = NULL;
        SpWriting writing = {.profile = profile, .title = "title", .stream = sink, .notes = &notes};
        if (sp_profile_writer_named(names[i])->write(&writing, &error) == (error != NULL))
            abort();
    }
    fclose(sink);
}

static bool wants_track(const char *name G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    return true;
}

static void check_slice(const SpSlice *slice, void *data G_GNUC_UNUSED)
{
    if (slice->ticks == 0 || slice->start + slice->ticks < slice->start)
        abort();
}

static void name_track(uint32_t track G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                       void *data G_GNUC_UNUSED)
{
}

/* The input's size chooses them, so that the seeds stay plain traces. */
static void vary_trace_options(SpReadOptions *options, size_t size)
{
    static const char *const splits[] = {NULL, "task", "mode"};
    static const SpSliceSink sink = {0, wants_track, check_slice, name_track, NULL};
    options->split = splits[size % 3];
    if (size % 4 == 1)
        options->timeline = &sink;
    if (size % 4 == 2)
        options->interval = (SpOptionalCount){.given = true, .value = 1000000};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(SpInput) input = sp_input_from_memory("input", sp_fuzz_span(data, size));
    sp_format_detect(input);

    SpReadOptions options = {.format = getenv("SP_FUZZ_FORMAT")};
    const SpFormat *format = options.format ? sp_format_find(options.format, NULL) : NULL;
    if (!format)
        abort();
    if (format->has_time_line)
        vary_trace_options(&options, size);
    g_auto(SpNotes) notes = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) profiles = sp_read_input(input, &options, &notes, &error);
    if (!profiles == !error) /* a failure must say why, and a success must not */
        abort();
    for (guint i = 0; profiles && i < MIN(profiles->len, MOST_WRITTEN); i++) {
        sp_function_list_free(sp_function_list_new(profiles->pdata[i], 0, SP_BY_SELF, 0));
        write_every_way(profiles->pdata[i]);
    }
    return 0;
}
