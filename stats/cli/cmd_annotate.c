/* stats-profile annotate: costs beside source lines. */
#include "stats/cli/command.h"
#include "stats/cli/output_flags.h"
#include "stats/cli/profile_flags.h"
#include "stats/format/sources.h"
#include "stats/profile/annotate.h"
#include "stats/sweep/merged_profile.h"
#include "stats/view/table/annotation_tables.h"
#include "stats/view/table/instruction_table.h"
#include "util/text.h"

#define DEFAULT_HOTTEST 10
#define DEFAULT_CONTEXT 3

/* Libraries name hundreds of files, so one without its source needs this share to be listed. */
#define LEAST_PERCENT_UNSEEN 1

typedef struct {
    const char *function; /* of --asm */
    char **source_dirs;
    const char *lines;
    const char *node;
    const char *op;
    SpOptionalCount limit;
    SpOptionalCount context;
    SpProfileFlags source;
    SpRunFlags runs;
    SpOutputFlags output;
} Options;

static bool parse_bound(SpSpan text, uint32_t *line)
{
    uint64_t value = *line;
    if (text.length && !sp_parse_u64(text, &value))
        return false;
    *line = (uint32_t)MIN(value, UINT32_MAX);
    return true;
}

static bool parse_range(const char *text, SpLineFilter *filter, GError **error)
{
    SpSpan rest = sp_span_of(text);
    SpSpan first = sp_span_take(&rest, ':');
    if (!strchr(text, ':') || !parse_bound(first, &filter->first_line) ||
        !parse_bound(rest, &filter->end_line) || filter->first_line >= filter->end_line)
        return sp_fail(error,
                       "--lines takes MIN:MAX and leaves MAX out, so 10:11 is line 10; "
                       "'%s' is no such range",
                       text);
    return true;
}

static bool check_usage(const Options *options, GError **error)
{
    if (!options->source.files && !options->runs.query.job_file)
        return sp_fail(error, "name the profile with -f; other arguments are source files");
    for (size_t i = 0; options->source_dirs && options->source_dirs[i]; i++) {
        if (!g_file_test(options->source_dirs[i], G_FILE_TEST_IS_DIR))
            return sp_fail_at(error, options->source_dirs[i], 0,
                              "--source-dir needs a directory, and this is none");
    }
    return true;
}

static bool check_profile(const SpProfile *profile, const Options *options, GError **error)
{
    if (profile->lines.count == 0)
        return sp_fail(error, "this profile has no costs by source line. Callgrind files and op "
                              "records do, and so does a gem5 trace with --binary and a program "
                              "built with -g");
    if ((options->node || options->op) && profile->ops.count == 0)
        return sp_fail(error, "--node and --op choose among op records, and this profile is not "
                              "made of those");
    return true;
}

static bool find_sources(SpAnnotation *annotation, const Options *options, const SpJobSet *jobs,
                         char **names, GError **error)
{
    g_auto(SpNotes) notes = {0};
    char *started_in[] = {sp_job_set_job(jobs, 0)->dir, NULL};
    sp_find_sources(annotation, &(SpSourcePlaces){options->source_dirs, started_in}, &notes);
    if (names[0] && !sp_choose_sources(annotation, names, error))
        return false;
    if (sp_output_is_text(&options->output)) {
        sp_load_sources(annotation, &notes);
        sp_notes_print(&notes, NULL);
    }
    return true;
}

static void free_table(void *table)
{
    sp_table_free(table);
}

/* Files that have their source come first. Returns how many are too small to list. */
static guint add_listings(GPtrArray *tables, const SpAnnotation *annotation,
                          const SpListingStyle *style, bool shows_all)
{
    SpCost whole = sp_profile_total(annotation->profile, annotation->metric);
    guint next_with_source = tables->len;
    guint n_unlisted = 0;
    for (guint i = 0; i < annotation->files->len; i++) {
        const SpAnnotatedFile *file = annotation->files->pdata[i];
        if (file->lines->len == 0)
            continue;
        if (file->source_lines)
            g_ptr_array_insert(tables, (int)next_with_source++,
                               sp_listing_table(annotation, file, style));
        else if (shows_all || file->cost >= whole / 100 * LEAST_PERCENT_UNSEEN)
            g_ptr_array_add(tables, sp_listing_table(annotation, file, style));
        else
            n_unlisted++;
    }
    return n_unlisted;
}

static bool print_listings(const SpAnnotation *annotation, const Options *options,
                           const SpLineFilter *filter, bool files_are_named, GError **error)
{
    bool shows_all = files_are_named || options->lines;
    uint64_t context = shows_all ? UINT32_MAX : DEFAULT_CONTEXT;
    SpListingStyle style = {
        .only_metrics = options->source.metrics,
        .context =
            (uint32_t)MIN(options->context.given ? options->context.value : context, UINT32_MAX),
        .first_line = filter->first_line,
        .end_line = filter->end_line,
    };
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(free_table);
    size_t limit = options->limit.given ? options->limit.value : DEFAULT_HOTTEST;
    g_ptr_array_add(tables, sp_hottest_lines_table(annotation, limit, &style));

    guint n_unlisted = add_listings(tables, annotation, &style, shows_all);
    if (!sp_print_tables((const SpTable *const *)tables->pdata, tables->len, &options->output,
                         error))
        return false;
    if (n_unlisted)
        sp_say("note: files under %d%% whose source wasn't found are not listed (%u of them); name "
               "one to see it, or use --format csv",
               LEAST_PERCENT_UNSEEN, n_unlisted);
    return true;
}

static bool print_data(const SpAnnotation *annotation, const Options *options, GError **error)
{
    g_autoptr(GPtrArray) lines = options->limit.given
                                     ? sp_annotation_hottest(annotation, options->limit.value)
                                     : sp_annotation_lines(annotation);
    g_autoptr(SpTable) table = sp_line_data_table(annotation, lines);
    return sp_print_table(table, &options->output, error);
}

static void warn_if_empty(const SpAnnotation *annotation)
{
    for (guint i = 0; i < annotation->files->len; i++) {
        if (((const SpAnnotatedFile *)annotation->files->pdata[i])->lines->len)
            return;
    }
    sp_say("warning: the filters leave no line that has a cost");
}

static bool annotate(const Options *options, const SpLineFilter *filter, char **names,
                     GError **error)
{
    g_autoptr(SpJobSet) jobs = sp_load_profile_jobs(&options->runs, &options->source, NULL, error);
    SpMetricId metric;
    g_autoptr(SpProfile) profile =
        jobs ? sp_read_merged_profile(&options->runs, &options->source, jobs, &metric, error)
             : NULL;
    if (!profile || !check_profile(profile, options, error))
        return false;
    g_autoptr(SpAnnotation) annotation = sp_annotate(profile, metric, filter, error);
    if (!annotation || !find_sources(annotation, options, jobs, names, error))
        return false;
    warn_if_empty(annotation);
    if (sp_output_is_text(&options->output))
        return print_listings(annotation, options, filter, names[0] != NULL, error);
    return print_data(annotation, options, error);
}

static bool list_instructions(const Options *options, char **paths, GError **error)
{
    SpInstructionChoice choice = {
        .function = options->function,
        .is_for_people = sp_output_is_text(&options->output),
        .limit = options->limit.value,
    };
    g_autoptr(SpJobSet) jobs = sp_load_profile_jobs(&options->runs, &options->source, paths, error);
    g_autoptr(SpProfile) profile =
        jobs ? sp_read_merged_profile(&options->runs, &options->source, jobs, &choice.metric, error)
             : NULL;
    g_autoptr(SpTable) table = profile ? sp_instruction_table(profile, &choice, error) : NULL;
    return table && sp_print_table(table, &options->output, error);
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    const Options *options = data;
    const SpFlagRule rules[] = {
        {!options->function, .names = "source-dir lines node op context",
         .reason = "is for source lines, and has no effect on the instructions that --asm lists"},
        {sp_output_is_text(&options->output), .names = "context",
         .reason = "is for text, as other formats have no source"},
        {0},
    };
    if (!sp_check_flag_rules(line->given, rules, error) ||
        !sp_check_run_flags(line->given, &options->runs, (SpRunUse){0}, error))
        return SP_EXIT_ERROR;
    if (options->function)
        return sp_exit_status(list_instructions(options, line->operands, error));
    g_autoptr(GRegex) node = options->node ? sp_regex_new(options->node, error) : NULL;
    g_autoptr(GRegex) op = options->op && !*error ? sp_regex_new(options->op, error) : NULL;
    SpLineFilter filter = {.end_line = UINT32_MAX, .node = node, .op = op};
    return sp_exit_status(!*error && check_usage(options, error) &&
                          (!options->lines || parse_range(options->lines, &filter, error)) &&
                          annotate(options, &filter, line->operands, error));
}

#define AT(field) offsetof(Options, field)

static const SpFlag line_flags[] = {
    {"asm", 0, SP_FLAG_TEXT, AT(function), "FUNCTION",
     "This function's instructions in a gem5 trace; other arguments are then runs"},
    {"source-dir", 0, SP_FLAG_LIST, AT(source_dirs), "DIR",
     "Where sources are that have moved; repeatable"},
    {"lines", 0, SP_FLAG_TEXT, AT(lines), "MIN:MAX",
     "Only the lines from MIN up to, but without, MAX; either may be empty"},
    {"node", 0, SP_FLAG_TEXT, AT(node), "RE", "Only op records whose node starts with a match"},
    {"op", 0, SP_FLAG_TEXT, AT(op), "RE", "Only op records whose op type starts with a match"},
    {"limit", 'n', SP_FLAG_COUNT, AT(limit), "N",
     "How many of the hottest lines to list (10 as text; 0 is all)"},
    {"context", 0, SP_FLAG_COUNT, AT(context), "N",
     "Lines around each cost (default: 3, or all with SOURCE or --lines)"},
    {0},
};

static const SpFlagGroup groups[] = {
    {"Sources and lines", line_flags, 0},
    {SP_PROFILE_FLAGS_TITLE, sp_file_flags, AT(source)},
    {SP_PROFILE_FLAGS_TITLE, sp_source_flags, AT(source)},
    {SP_PROFILE_FLAGS_TITLE, sp_trace_flags, AT(source)},
    {SP_RUN_FLAGS_TITLE, sp_run_flags, AT(runs)},
    {SP_OUTPUT_FLAGS_TITLE, sp_output_flags, AT(output)},
    {0},
};

static const SpExample examples[] = {
    {"annotate -f callgrind.out.1234", "The hottest lines, and the sources around them"},
    {"annotate -f m5out/trace.out.gz --binary a.out main.c", "One file of a simulated program"},
    {"annotate m5out --asm memcpy", "What each instruction of one function cost"},
    {"annotate -f records.csv --op MatMul --lines 10:40", "Some of TensorFlow's op records"},
    {0},
};

const SpCommand sp_annotate_command = {
    .name = "annotate",
    .summary = "Costs beside source lines or instructions",
    .operands = "[SOURCE...]",
    .description = "Lists the hottest lines of the profile that -f names, then each source file "
                   "with its self costs, or only each SOURCE. Several profiles and CPUs are added "
                   "up. Where a source can't be found, its numbers are still shown.",
    .examples = examples,
    .groups = groups,
    .common_flags = "file binary asm source-dir",
    .options_size = sizeof(Options),
    .run = run,
};
