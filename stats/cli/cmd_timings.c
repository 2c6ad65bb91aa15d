/* stats-profile timings: where the time went in a log of `name: 12.3ms` lines. */
#include "stats/cli/command.h"
#include "stats/cli/output_flags.h"
#include "stats/format/timings/reader.h"
#include "stats/profile/timing_summary.h"
#include "stats/view/page/timing_page.h"
#include "stats/view/table/timing_tables.h"
#include "util/path.h"

#define DEFAULT_QUANTILE 0.95
#define DEFAULT_ROWS 30

typedef struct {
    SpOptionalReal quantile;
    bool top_only;
    bool entries;
    SpOptionalCount limit;
    bool strict;
    SpOutputFlags output;
} Options;

static bool wants_page(const SpOutputFlags *output)
{
    if (output->format)
        return g_str_equal(output->format, "html");
    return output->path &&
           (sp_has_extension(output->path, "html") || sp_has_extension(output->path, "htm"));
}

static bool check_usage(const Options *options, char **paths, GError **error)
{
    if (!paths[0])
        return sp_fail(error, "name a log, or - for standard input");
    if (options->quantile.value > 1)
        return sp_fail(error, "--quantile is from 0 to 1, as in 0.95");
    if (options->entries && wants_page(&options->output))
        return sp_fail(error, "--entries chooses a table, and the page has both; leave it out");
    return true;
}

static bool read_log(const char *path, SpTimingLog *log, SpNotes *notes, GError **error)
{
    g_autoptr(SpInput) input = sp_input_open(path, error);
    if (!input)
        return false;
    if (sp_strings_find(&log->paths, sp_span_of(sp_input_path(input))) != SP_NO_INDEX)
        return sp_fail_at(error, path, 0, "this log is given twice");
    g_autoptr(GError) cause = NULL;
    bool parsed = sp_read_timing_log(input, log, notes, &cause);

    /* A failed read looks like an early end, so it comes before what the parser says. */
    if (!sp_input_finish(input, parsed ? notes : NULL, error))
        return false;
    if (!parsed)
        g_propagate_error(error, g_steal_pointer(&cause));
    return parsed;
}

static bool print_tables(const SpTimingSummary *summary, const Options *options, GError **error)
{
    const SpOutputFlags *output = &options->output;
    bool as_text = sp_output_is_text(output);
    size_t limit = options->limit.given || !as_text ? options->limit.value : DEFAULT_ROWS;
    g_autoptr(SpTable) entries = sp_timing_entries_table(summary, limit);
    if (options->entries)
        return sp_print_table(entries, output, error);
    g_autoptr(SpTable) names = sp_timing_names_table(summary, limit);
    if (!as_text && options->quantile.given && !options->top_only)
        sp_say("note: %s. This table covers every entry; --top-only restricts it, and --entries "
               "lists the slow ones",
               entries->title);
    return sp_print_tables((const SpTable *[]){names, entries}, as_text ? 2 : 1, output, error);
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    const Options *options = data;
    g_auto(SpTimingLog) log = {0};
    g_auto(SpNotes) notes = {0};
    bool ready = check_usage(options, line->operands, error);
    for (size_t i = 0; ready && line->operands[i]; i++)
        ready = read_log(line->operands[i], &log, &notes, error);
    sp_notes_print(&notes, NULL);
    if (ready && options->strict && notes.count)
        ready = sp_fail(error, "--strict: some entries could not be read");
    if (!ready)
        return SP_EXIT_ERROR;

    double quantile = options->quantile.given ? options->quantile.value : DEFAULT_QUANTILE;
    g_auto(SpTimingSummary) summary = sp_summarize_timings(&log, quantile, options->top_only);
    if (!wants_page(&options->output))
        return sp_exit_status(print_tables(&summary, options, error));
    size_t most_bars = options->limit.given ? options->limit.value : DEFAULT_ROWS;
    return sp_exit_status(
        sp_save_timing_page(&summary, most_bars, &notes, options->output.path, error));
}

#define AT(field) offsetof(Options, field)

static const SpFlag timing_flags[] = {
    {"quantile", 0, SP_FLAG_REAL, AT(quantile), "Q",
     "An entry is slow at or above this quantile of all (default: 0.95)"},
    {"top-only", 0, SP_FLAG_SWITCH, AT(top_only), NULL, "Add up only the slow entries"},
    {"entries", 0, SP_FLAG_SWITCH, AT(entries), NULL,
     "List the slow entries, in place of the sums by name"},
    {"limit", 'n', SP_FLAG_COUNT, AT(limit), "N",
     "Rows of a table or bars of a chart (30 as text or HTML; 0 is all)"},
    {"strict", 0, SP_FLAG_SWITCH, AT(strict), NULL, "A bad number is an error, not a warning"},
    {0},
};

static const SpFlag output_flags[] = {SP_OUTPUT_FLAGS(SP_TABLE_FORMATS "|html"), {0}};

static const SpFlagGroup groups[] = {
    {"Entries", timing_flags, 0},
    {SP_OUTPUT_FLAGS_TITLE, output_flags, AT(output)},
    {0},
};

static const SpExample examples[] = {
    {"timings compile.log", "Time by name, and the slowest entries"},
    {"timings compile.log --quantile 0.9 --top-only", "Only the slowest tenth"},
    {"timings compile.log -o compile.html", "A page of five charts"},
    {0},
};

const SpCommand sp_timings_command = {
    .name = "timings",
    .summary = "Analyse a log of 'name: 12.3ms' lines",
    .operands = "LOG...",
    .description = "Adds up by name every 'name: 12.3ms' in the logs, also in ns, us or s, and "
                   "lists the slowest single entries. A log is a profile too, so compare and check "
                   "take two of them.",
    .examples = examples,
    .groups = groups,
    .common_flags = "limit quantile output",
    .options_size = sizeof(Options),
    .run = run,
};
