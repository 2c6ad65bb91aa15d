/* stats-profile convert: any profile format to any other. */
#include <unistd.h>

#include "stats/cli/command.h"
#include "stats/cli/output_flags.h"
#include "stats/cli/profile_flags.h"
#include "stats/format/profile_writer.h"
#include "stats/sweep/merged_profile.h"
#include "stats/sweep/timeline_of_run.h"
#include "util/output.h"

#define FORMATS "callgrind|pstats|pprof|folded|speedscope|chrome|perfetto|dat|dot"

typedef struct {
    const char *to;
    const char *output;
    SpOptionalCount min_ticks;
    SpProfileFlags source;
    SpRunFlags runs;
} Options;

static bool is_binary(const SpProfileWriter *writer)
{
    return g_str_equal(writer->name, "pprof") || g_str_equal(writer->name, "pstats");
}

static const SpProfileWriter *implied_writer(const char *path)
{
    const SpProfileWriter *writer = sp_profile_writer_for_path(path);
    g_autofree char *name = g_path_get_basename(path);
    if (!writer && g_str_has_prefix(name, "callgrind.out"))
        return sp_profile_writer_named("callgrind");
    return writer;
}

static bool choose_writer(const Options *options, const SpProfileWriter **writer, GError **error)
{
    const char *path = options->output;
    if (!options->to && !path)
        return sp_fail(error, "name the format to write with --to " FORMATS);
    *writer = options->to ? sp_profile_writer_named(options->to) : implied_writer(path);
    if (!*writer)
        return sp_fail(error, "the name '%s' implies no format; add --to " FORMATS,
                       path ? path : options->to);
    return !path || sp_profile_writer_suits(*writer, path, error);
}

/* Opened before the inputs are read, so that a wrong path costs no wait. */
static SpOutput *open_output(const char *path, const SpProfileWriter *writer, GError **error)
{
    g_autoptr(SpOutput) output = sp_output_open(path, error);
    if (output && is_binary(writer) && isatty(fileno(sp_output_stream(output)))) {
        sp_fail(error, "%s is a binary format, not for a terminal; name a file with -o",
                writer->name);
        return NULL;
    }
    return g_steal_pointer(&output);
}

static const char *title_of(const SpJobSet *jobs)
{
    return jobs->jobs->len == 1 ? sp_job_set_job(jobs, 0)->name : "merged profiles";
}

static bool write_timeline(const Options *options, SpChromeClock clock, char **paths,
                           GError **error)
{
    if (options->output && !sp_check_uncompressed_name(options->output, error))
        return false;
    g_autoptr(SpJobSet) jobs = sp_load_profile_jobs(&options->runs, &options->source, paths, error);
    g_autoptr(SpOutput) output = jobs ? sp_output_open(options->output, error) : NULL;
    return output &&
           sp_write_timeline(&options->runs, &options->source, jobs, options->min_ticks.value,
                             clock, sp_output_stream(output), error) &&
           sp_output_commit(output, error);
}

static bool check_flags(const Options *options, const SpGivenFlags *given, GError **error)
{
    bool is_timeline =
        g_strcmp0(options->to, "chrome") == 0 || g_strcmp0(options->to, "perfetto") == 0;
    const SpFlagRule rules[] = {
        {!sp_several_metrics(&options->source), .names = "metric",
         .reason = "takes one value here: the main metric of what is written"},
        {is_timeline, .names = "min-ticks", .reason = "is for a timeline; add --to chrome"},
        {!is_timeline, .names = "metric", .table = sp_filter_flags,
         .reason = "doesn't apply, as a timeline shows all calls, in time; narrow it with "
                   "--from-tick, --to-tick, --roi, --min-ticks or -C"},
        {options->source.no_idle, .names = "rules",
         .reason = "only says what -i leaves out here; add -i, or drop --rules"},
        {0},
    };
    return sp_check_flag_rules(given, rules, error) &&
           sp_check_run_flags(given, &options->runs, (SpRunUse){0}, error);
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    const Options *options = data;
    if (!check_flags(options, line->given, error))
        return SP_EXIT_ERROR;
    if (g_strcmp0(options->to, "chrome") == 0)
        return sp_exit_status(write_timeline(options, SP_CHROME_TICKS, line->operands, error));
    if (g_strcmp0(options->to, "perfetto") == 0)
        return sp_exit_status(
            write_timeline(options, SP_CHROME_NANOSECONDS, line->operands, error));
    const SpProfileWriter *writer;
    if (!choose_writer(options, &writer, error))
        return SP_EXIT_ERROR;
    g_autoptr(SpJobSet) jobs =
        sp_load_profile_jobs(&options->runs, &options->source, line->operands, error);
    g_autoptr(SpOutput) output = jobs ? open_output(options->output, writer, error) : NULL;
    if (!output)
        return SP_EXIT_ERROR;
    SpMetricId metric;
    g_autoptr(SpProfile) profile =
        sp_read_merged_profile(&options->runs, &options->source, jobs, &metric, error);
    if (!profile)
        return SP_EXIT_ERROR;

    g_auto(SpNotes) notes = {0};
    SpWriting writing = {profile, metric, title_of(jobs), sp_output_stream(output), &notes};
    bool written = writer->write(&writing, error);
    sp_notes_print(&notes, NULL);
    return sp_exit_status(written && sp_output_commit(output, error));
}

#define AT(field) offsetof(Options, field)

static const SpFlag output_flags[] = {
    {"to", 0, SP_FLAG_TEXT, AT(to), FORMATS,
     "The format to write (default: what the extension of --output implies)"},
    {"output", 'o', SP_FLAG_TEXT, AT(output), "FILE", "Write here, not to standard output"},
    {"min-ticks", 0, SP_FLAG_COUNT, AT(min_ticks), "N",
     "In a timeline (chrome or perfetto), leave shorter calls in their callers"},
    {0},
};

static const SpFlagGroup groups[] = {
    {SP_OUTPUT_FLAGS_TITLE, output_flags, 0},
    {SP_PROFILE_FLAGS_TITLE, sp_file_flags, AT(source)},
    {SP_PROFILE_FLAGS_TITLE, sp_source_flags, AT(source)},
    {SP_PROFILE_FLAGS_TITLE, sp_trace_flags, AT(source)},
    {SP_FILTER_FLAGS_TITLE, sp_filter_flags, AT(source)},
    {SP_RUN_FLAGS_TITLE, sp_run_flags, AT(runs)},
    {0},
};

static const SpExample examples[] = {
    {"convert m5out/trace.out.gz --binary a.out -o run.callgrind",
     "A gem5 trace for KCachegrind, with source lines"},
    {"convert m5out --to chrome --split task -o timeline.json", "Each task's calls over time"},
    {"convert a.prof b.prof -o both.prof", "The sum of two Python profiles"},
    {"convert m5out/ -C 0 --to folded", "One CPU's stacks, on standard output"},
    {0},
};

const SpCommand sp_convert_command = {
    .name = "convert",
    .summary = "Any profile format to any other",
    .operands = "INPUT...",
    .description = "Adds up the chosen CPUs of every INPUT, which is a profile in any format or a "
                   "directory of runs, and writes the sum in another format. If an input can't be "
                   "read, nothing is written.",
    .examples = examples,
    .groups = groups,
    .common_flags = "output to binary",
    .options_size = sizeof(Options),
    .run = run,
};
