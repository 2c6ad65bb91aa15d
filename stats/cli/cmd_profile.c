/* stats-profile profile: tables, dot graphs and category breakdowns. */
#include "stats/cli/chart_flags.h"
#include "stats/cli/command.h"
#include "stats/cli/output_flags.h"
#include "stats/cli/study_flags.h"
#include "stats/study/tables.h"
#include "stats/view/chart/category_chart.h"
#include "stats/view/chart/interval_chart.h"
#include "stats/view/flame/flame.h"
#include "stats/view/graph/dot.h"
#include "stats/view/profile/profile_printer.h"
#include "stats/view/profile/profile_writers.h"
#include "stats/view/table/breakdown_table.h"
#include "stats/view/table/results_table.h"
#include "util/output.h"
#include "util/path.h"

typedef struct {
    SpProfileOptions view;
    SpChartFlags chart;
} Options;

typedef struct {
    const SpProfileOptions *options;
    SpCategorizer categorizer;
    SpProfilePrinter *printer; /* NULL for -b, and when files take the place of the table */
    SpRun *only_run;           /* kept for the flags that take one profile */
} Viewer;

static bool draws_each_profile(const SpProfileOptions *options)
{
    return options->text_files || options->dot_files || options->dot_file || options->flame_file;
}

static bool writes_files(const SpProfileOptions *options)
{
    return draws_each_profile(options) || options->graph_dir;
}

/* Files take the table's place, unless the table was given a place of its own. */
static bool prints_table(const SpProfileOptions *options)
{
    return !writes_files(options) || options->output.path;
}

static bool walks_profile(const SpProfileOptions *options)
{
    return options->tree || options->callers || options->explain;
}

static bool prints_breakdown(const SpProfileOptions *options)
{
    return options->breakdown && prints_table(options) && sp_output_format(&options->output);
}

/* Where the chart of -g goes; NULL without that flag. The caller frees it. */
static char *graph_path(const SpProfileOptions *options)
{
    if (!options->graph_dir)
        return NULL;
    g_autofree char *name =
        g_strconcat("categories", options->absolute ? "-absolute." : ".",
                    options->graph_format ? options->graph_format : "svg", NULL);
    return sp_join_path(options->graph_dir, name);
}

static bool check_graph_usage(const SpProfileOptions *options, const SpChartFlags *flags,
                              GError **error)
{
    const char *directory = options->graph_dir;
    if (directory && !*directory)
        return sp_fail(error, "-g needs a directory; '.' is this one");
    if (directory && !g_file_test(directory, G_FILE_TEST_IS_DIR) &&
        (sp_has_extension(directory, "svg") || sp_has_extension(directory, "pdf") ||
         sp_has_extension(directory, "png")))
        return sp_fail(error,
                       "-g takes a directory, not '%s'; --graph-format picks svg, pdf or png",
                       directory);

    g_autofree char *path = graph_path(options);
    return sp_check_chart_flags(flags, path, error) &&
           (!options->flame_file || sp_flame_check_path(options->flame_file, error));
}

static bool check_usage(const SpProfileOptions *options, GError **error)
{
    bool shows_calls = options->tree || options->callers;
    if (options->tree && options->callers)
        return sp_fail(error, "--tree and --callers are two views; choose one");
    if (options->breakdown && walks_profile(options))
        return sp_fail(error, "-b is a view of its own; leave out --tree, --callers or --explain");
    if (shows_calls && options->categorize && !writes_files(options))
        return sp_fail(error, "--tree and --callers show functions, not categories");
    if (!sp_output_format(&options->output) && walks_profile(options))
        return sp_fail(error, "--format plain shows only functions or categories");
    if (walks_profile(options) && !prints_table(options))
        return sp_fail(error, "files take the place of the table of --tree, --callers or "
                              "--explain; for both, add -o FILE");
    SpOptionalCount interval = options->study.source.read.interval;
    if (interval.given && interval.value == 0)
        return sp_fail(error, "--interval takes a number of ticks above 0");
    if (interval.given && (draws_each_profile(options) || !sp_output_format(&options->output)))
        return sp_fail(error, "--interval is for tables and -g; for one stretch of time, use "
                              "--from-tick and --to-tick");
    if (sp_several_metrics(&options->study.source) &&
        (walks_profile(options) || writes_files(options) || options->study.shape.pivot ||
         !sp_output_format(&options->output)))
        return sp_fail(error, "this view shows one metric; several --metric flags give a column "
                              "each in the tables of functions, -c and -b");
    if (options->threshold.value > 100)
        return sp_fail(error, "--threshold is a percentage, so at most 100");
    return !options->dot_file || sp_dot_check_path(options->dot_file, error);
}

static bool check_flags_apply(const SpProfileOptions *options, const SpGivenFlags *given,
                              GError **error)
{
    bool breakdown = prints_breakdown(options);
    bool has_steps = breakdown || options->graph_dir;
    bool draws_dot = options->dot_files || options->dot_file;
    bool lists = prints_table(options) && !breakdown;
    const SpTableFormat *format = sp_output_format(&options->output);
    bool is_wide = format && format->for_people && !sp_several_metrics(&options->study.source);
    bool sorts = (lists && !walks_profile(options)) || options->text_files ||
                 (breakdown && !is_wide && !options->study.shape.pivot);
    const SpFlagRule rules[] = {
        {has_steps, .names = "repeat", .table = sp_shape_flags,
         .reason = "is for the table of -b and the chart of -g"},
        {breakdown, .names = "pivot", .reason = "is for the table of -b"},
        {options->graph_dir || options->flame_file, .names = "title",
         .reason = "is for a chart; add -g DIR"},
        {options->graph_dir,
         .names = "graph-format absolute xlabel ylabel size log ylim xlim value-labels legend "
                  "colors font-size rename",
         .reason = "is for a chart; add -g DIR"},
        {options->text_files || options->dot_files, .names = "out-dir",
         .reason = "is for the files of -t and -d; a table goes to -o"},
        {draws_dot, .names = "dot-style max-nodes", .reason = "is for a graph; add -d or -D FILE"},
        {draws_dot || options->tree, .names = "threshold", .reason = "is for --tree, -d and -D"},
        {prints_table(options), .names = "format limit",
         .reason = "is for the table, and files take its place; for both, add -o FILE"},
        {lists, .names = "limit", .reason = "doesn't apply to -b, which has every job"},
        {sorts, .names = "sort",
         .reason = "orders a list of functions or categories, and there is none here"},
        {options->categorize || options->graph_dir || options->flame_file ||
             options->study.source.no_idle,
         .names = "rules", .reason = "is for categories; add -c, -b, -g or -i"},
        {0},
    };
    SpRunUse use = {.uses_axes =
                        has_steps || (lists && format && !sp_output_is_text(&options->output)),
                    .uses_repeats = has_steps};
    return sp_check_flag_rules(given, rules, error) &&
           sp_check_run_flags(given, &options->study.runs, use, error);
}

static SpFunctionOrder order_named(const char *name)
{
    static const char *const names[] = {
        [SP_BY_SELF] = "self",
        [SP_BY_TOTAL] = "total",
        [SP_BY_CALLS] = "calls",
        [SP_BY_NAME] = "name",
    };
    for (SpFunctionOrder order = 0; order < G_N_ELEMENTS(names); order++) {
        if (g_strcmp0(names[order], name) == 0)
            return order;
    }
    return SP_BY_SELF;
}

static void ask_for_results(SpProfileRequest *request, const SpProfileOptions *options)
{
    bool lists = options->text_files || (prints_table(options) && !walks_profile(options));
    bool as_text = sp_output_is_text(&options->output) || !sp_output_format(&options->output);
    request->want_profile =
        walks_profile(options) || options->dot_files || options->dot_file || options->flame_file;
    request->want_categories = options->categorize || options->graph_dir;
    request->want_functions = lists && !options->categorize;
    request->function_order = order_named(options->sort);
    if (!options->text_files)
        request->function_limit =
            options->limit.given || !as_text ? options->limit.value : SP_ROWS_AS_TEXT;
}

static bool keep_only_run(Viewer *viewer, SpRun *run, GError **error)
{
    bool is_dot = viewer->options->dot_file != NULL;
    if (run->cpus->len > 1 || (run->cpus->len && viewer->only_run))
        return sp_fail(error,
                       "%s draws one profile, and there are several; choose one with -f, "
                       "--include, --system, -C or --merge-cpus, or draw all with %s",
                       is_dot ? "-D" : "--flame", is_dot ? "-d" : "the report command");
    if (run->cpus->len)
        viewer->only_run = sp_run_ref(run);
    return true;
}

static bool deliver(SpRun *run, G_GNUC_UNUSED SpSide side, void *data, GError **error)
{
    Viewer *viewer = data;
    const SpProfileOptions *options = viewer->options;
    if ((options->categorize || options->graph_dir) && !options->explain)
        sp_hint_if_uncategorized(run, viewer->categorizer.rules);
    if (options->study.runs.strict && run->notes.damaged)
        return true;

    for (guint i = 0; i < run->cpus->len; i++) {
        SpProfileItem item = {options, &viewer->categorizer, run, sp_run_cpu(run, i)};
        if ((options->dot_files || options->dot_file) && item.result->shape == SP_SHAPE_FLAT)
            sp_notes_add(&run->notes, SP_NOTE_HINT, NULL, 0,
                         "flat data doesn't say who called whom, so its graph has no edges");
        if (options->text_files && !sp_write_text_file(&item, error))
            return false;
        if (options->dot_files && !sp_write_dot_file(&item, NULL, error))
            return false;
        if (viewer->printer)
            sp_profile_printer_add(viewer->printer, &item, &run->notes);
    }
    return !(options->dot_file || options->flame_file) || keep_only_run(viewer, run, error);
}

static bool draw_only_run(Viewer *viewer, const char *title, GError **error)
{
    const SpProfileOptions *options = viewer->options;
    SpProfileItem item = {options, &viewer->categorizer, viewer->only_run,
                          sp_run_cpu(viewer->only_run, 0)};
    return (!options->dot_file || sp_write_dot_file(&item, options->dot_file, error)) &&
           (!options->flame_file || sp_write_flame_file(&item, title, error));
}

static bool save_graph(const Options *options, const SpStudy *study, GError **error)
{
    g_auto(SpNotes) unsaid = {0}; /* the chart has notes of its own */
    g_autoptr(SpResults) results = sp_study_breakdown(study, SP_SHAPED, &unsaid, error);
    if (!results)
        return false;
    SpOptionalCount interval = study->flags.source.read.interval;
    bool absolute = options->view.absolute;
    g_autoptr(SpChart) chart = interval.given
                                   ? sp_interval_chart(results, interval.value, absolute, error)
                                   : sp_category_chart(results, absolute, error);
    g_autofree char *path = graph_path(&options->view);
    if (!chart || !sp_make_directory(options->view.graph_dir, error) ||
        !sp_save_chart(chart, &options->chart, path, error))
        return false;
    sp_print_written(path);
    return true;
}

static bool print_breakdown(const SpProfileOptions *options, const SpStudy *study,
                            const SpGivenFlags *given, GError **error)
{
    /* -b lists each run, unless a flag asks for a step: a job file's repeats alone don't. */
    bool has_steps = study->flags.runs.query.repeat || study->flags.shape.pivot ||
                     sp_was_any_given(given, sp_shape_flags);
    g_auto(SpNotes) notes = {0};
    g_autoptr(SpResults) results =
        sp_study_breakdown(study, has_steps ? SP_SHAPED : SP_EACH_RUN, &notes, error);
    sp_notes_print(&notes, NULL);
    if (!results)
        return false;
    bool for_people = sp_output_format(&options->output)->for_people;
    g_autofree char *footer = for_people ? sp_breakdown_footer(results) : NULL;
    g_autoptr(SpTable) table = NULL;
    if (study->flags.shape.pivot) {
        sp_results_advance(&results, sp_breakdown_shares(results));
        if (sp_results_advance(&results, sp_study_pivot(study, results, error)))
            table = sp_results_table(results, results->is_grouped && !for_people, NULL);
    } else {
        char *const *metrics = sp_several_metrics(&study->flags.source);
        table = for_people && !metrics ? sp_breakdown_table(results, (SpBreakdownLook){0})
                                       : sp_breakdown_data(results, metrics, options->sort);
    }
    if (table)
        table->footer = g_steal_pointer(&footer);
    return table && sp_print_table(table, &options->output, error);
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    Options *all = data;
    SpProfileOptions *options = &all->view;
    options->categorize |= options->breakdown || options->explain;
    options->study.paths = line->operands;
    if (!check_usage(options, error) || !check_flags_apply(options, line->given, error) ||
        !check_graph_usage(options, &all->chart, error))
        return SP_EXIT_ERROR;
    g_autoptr(SpStudy) study = sp_study_open(&options->study, SP_STUDY_PROFILES, error);
    if (!study || !sp_check_study_flags(line->given, study, true, error))
        return SP_EXIT_ERROR;
    ask_for_results(&study->profiles, options);
    bool prints_views = prints_table(options) && !prints_breakdown(options);
    g_autoptr(SpProfilePrinter) printer =
        prints_views ? sp_profile_printer_new(options, study->jobs) : NULL;
    Viewer viewer = {options, {.rules = study->profiles.rules}, .printer = printer};
    study->deliver = deliver;
    study->data = &viewer;
    bool done =
        sp_study_read(study, error) &&
        (!viewer.only_run || draw_only_run(&viewer, all->chart.title, error)) &&
        (!options->graph_dir || save_graph(all, study, error)) &&
        (!prints_breakdown(options) || print_breakdown(options, study, line->given, error)) &&
        (!printer || sp_profile_printer_print(printer, error));
    sp_run_unref(viewer.only_run);
    sp_categorizer_clear(&viewer.categorizer);
    return sp_exit_status(done);
}

#define AT(field) offsetof(SpProfileOptions, field)

static const SpFlag view_flags[] = {
    {"categorize", 'c', SP_FLAG_SWITCH, AT(categorize), NULL, "Group symbols into categories"},
    {"breakdown", 'b', SP_FLAG_SWITCH, AT(breakdown), NULL,
     "The categories of all jobs in one table"},
    {"interval", 0, SP_FLAG_COUNT, AT(study.source.read.interval), "TICKS",
     "A trace's categories over time: rows for each stretch of this many ticks"},
    {"explain", 0, SP_FLAG_SWITCH, AT(explain), NULL,
     "The symbols behind each category, and the rule that claimed each"},
    {"tree", 0, SP_FLAG_SWITCH, AT(tree), NULL, "The call tree"},
    {"callers", 0, SP_FLAG_TEXT, AT(callers), "SYMBOL", "One function's callers and callees"},
    {"sort", 0, SP_FLAG_TEXT, AT(sort), "self|total|calls|name",
     "The order of rows (default: self)"},
    {"limit", 'n', SP_FLAG_COUNT, AT(limit), "N", "Rows for each profile (10 as text; 0 is all)"},
    {0},
};

static const SpFlag file_flags[] = {
    {"dot", 'd', SP_FLAG_SWITCH, AT(dot_files), NULL, "Write profile.<cpu>.dot beside each input"},
    {"text", 't', SP_FLAG_SWITCH, AT(text_files), NULL,
     "Write profile.<cpu>.txt beside each input"},
    {"out-dir", 0, SP_FLAG_TEXT, AT(out_dir), "DIR", "Write those under DIR/<job>/ instead"},
    {"dot-file", 'D', SP_FLAG_TEXT, AT(dot_file), "FILE",
     "One profile's graph, as .dot, .svg, .png or .pdf"},
    {"dot-style", 0, SP_FLAG_TEXT, AT(dot_style), "graph|tree",
     "A node for each function (default), or for each call path"},
    {"threshold", 'T', SP_FLAG_REAL, AT(threshold), "PCT",
     "Leave out nodes under this share of the total (default: 0.01)"},
    {"max-nodes", 0, SP_FLAG_COUNT, AT(max_nodes), "N",
     "Draw only the costliest nodes (default: 80; 0 is all)"},
    {"flame", 0, SP_FLAG_TEXT, AT(flame_file), "FILE",
     "One profile's flame graph, as .svg, .html, .png or .pdf"},
    {0},
};

static const SpFlag graph_flags[] = {
    {"graph", 'g', SP_FLAG_TEXT, AT(graph_dir), "DIR",
     "Write DIR/categories.svg: stacked bars across jobs, with repeats averaged"},
    {"graph-format", 0, SP_FLAG_TEXT, AT(graph_format), "svg|pdf|png",
     "The form of that chart (default: svg)"},
    {"absolute", 0, SP_FLAG_SWITCH, AT(absolute), NULL,
     "Stack costs instead of percentages, in DIR/categories-absolute.svg"},
    {0},
};

static const SpFlag output_flags[] = {SP_OUTPUT_FLAGS(SP_TABLE_FORMATS "|" SP_PLAIN_FORMAT), {0}};

static const SpFlagGroup groups[] = {
    {"Views", view_flags, 0},
    {"Reshaping -b and -g, in this order", sp_shape_flags, AT(study)},
    {"Reshaping -b and -g, in this order", sp_pivot_flags, AT(study)},
    {"Graphs and files", file_flags, 0},
    {SP_CHART_FLAGS_TITLE, graph_flags, 0},
    {SP_CHART_FLAGS_TITLE, sp_chart_flags, offsetof(Options, chart)},
    {SP_PROFILE_FLAGS_TITLE, sp_file_flags, AT(study.source)},
    {SP_PROFILE_FLAGS_TITLE, sp_merge_flags, AT(study.source)},
    SP_STUDY_INPUT_GROUPS,
    {SP_OUTPUT_FLAGS_TITLE, output_flags, AT(output)},
    {0},
};

static const SpExample examples[] = {
    {"--jobfile jobs.yaml --dot", "A call graph beside every profile"},
    {"-j jobs.yaml -b", "Categories, one row a job"},
    {"-j jobs.yaml -g charts --graph-format pdf", "The same as stacked bars, for a paper"},
    {"-f m5out/trace.out.gz", "Where one simulation spent its time"},
    {"m5out/ --tree --focus tcp_sendmsg", "The call paths through one function"},
    {0},
};

const SpCommand sp_profile_command = {
    .name = "profile",
    .summary = "Tables, dot graphs and category breakdowns of profiles",
    .operands = "[PATH...]",
    .description = "Shows where the time went in each CPU of each run. Runs come from a job file, "
                   "or are found under each PATH. With no flag, it lists the costliest functions.",
    .examples = examples,
    .groups = groups,
    .common_flags = "jobfile limit breakdown tree dot-file flame graph rules format",
    .options_size = sizeof(Options),
    .run = run,
};
