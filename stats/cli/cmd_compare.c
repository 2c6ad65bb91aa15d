/* stats-profile compare: what changed between two sets of runs, and whether it is noise. */
#include "stats/cli/chart_flags.h"
#include "stats/cli/command.h"
#include "stats/cli/output_flags.h"
#include "stats/cli/study_flags.h"
#include "stats/study/comparing.h"
#include "stats/view/chart/comparison_chart.h"
#include "stats/view/compare_drawings.h"
#include "stats/view/compare_output.h"

typedef struct {
    SpStudyFlags study;
    SpCompareOutputFlags shown;
    SpDrawingFlags drawings;
    SpChartFlags chart;
    const char *plot;
    bool explain;
} Options;

static bool draws_on_stdout(const Options *options)
{
    const char *paths[] = {options->plot, options->drawings.dot_file, options->drawings.flame};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (g_strcmp0(paths[i], "-") == 0)
            return true;
    }
    return false;
}

static bool save_plot(const Options *options, const SpStudy *study, GError **error)
{
    g_autoptr(GArray) findings = sp_choose_findings(study, &options->shown);
    if (findings->len == 0)
        return sp_fail(error, "there is nothing to plot, as nothing changed; name a measure");
    g_autoptr(SpChart) chart = sp_comparison_chart(study->comparison, findings);
    return sp_save_chart(chart, &options->chart, options->plot, error);
}

static bool check_flags(const Options *options, const SpGivenFlags *given, GError **error)
{
    const SpFlagRule rules[] = {
        {sp_output_tells_why(&options->shown), .names = "explain",
         .reason = "is for text and Markdown; --causes FILE writes a table"},
        {options->plot, .table = sp_chart_flags, .reason = "is for a chart; add --plot"},
        {false, .names = "value-labels",
         .reason = "doesn't apply to a chart of changes, which always has them"},
        {options->drawings.dot_files || options->drawings.dot_file, .names = "threshold max-nodes",
         .reason = "is for the graphs of -D and --dot"},
        {0},
    };
    return sp_check_flag_rules(given, rules, error) &&
           sp_check_chart_flags(&options->chart, options->plot, error);
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    Options *options = data;
    if (!check_flags(options, line->given, error) ||
        !sp_take_compare_operands(&options->study, line->operands, error))
        return SP_EXIT_ERROR;
    g_autoptr(SpStudy) study = sp_study_open(&options->study, SP_STUDY_COMPARE, error);
    if (!study)
        return SP_EXIT_ERROR;
    g_autoptr(SpDrawings) drawings = sp_drawings_new(&options->drawings, study, error);
    bool shows_profiles = sp_drawings_are_wanted(&options->drawings) ||
                          sp_seeks_causes(study, &options->shown, options->explain);
    if (!drawings || !sp_check_study_flags(line->given, study, shows_profiles, error) ||
        !sp_study_read(study, error) ||
        !sp_study_judge(study, sp_shows_only_trends(study, &options->shown), error) ||
        !sp_drawings_save(drawings, error) || (options->plot && !save_plot(options, study, error)))
        return SP_EXIT_ERROR;
    if (draws_on_stdout(options) && !options->shown.output.path)
        return SP_EXIT_DONE;
    return sp_exit_status(sp_print_comparison(study, &options->shown, options->explain, error));
}

#define AT(field) offsetof(Options, field)

static const SpFlag explain_flags[] = {
    {"explain", 0, SP_FLAG_SWITCH, AT(explain), NULL,
     "Show the functions, categories and config.ini parameters that differ"},
    {0},
};

static const SpFlag drawing_flags[] = {
    {"dot-file", 'D', SP_FLAG_TEXT, AT(drawings.dot_file), "FILE",
     "One job's call graph, coloured by change, as .dot, .svg, .png or .pdf"},
    {"dot", 'd', SP_FLAG_SWITCH, AT(drawings.dot_files), NULL,
     "That for every job, as DIR/<job>/" SP_CHANGE_DOT_NAME},
    {"out-dir", 0, SP_FLAG_TEXT, AT(drawings.out_dir), "DIR", "The DIR of --dot"},
    {"threshold", 'T', SP_FLAG_REAL, AT(drawings.threshold), "PCT",
     "Leave out nodes under this share of the total (default: 0.01)"},
    {"max-nodes", 0, SP_FLAG_COUNT, AT(drawings.max_nodes), "N",
     "Draw only the nodes that changed most (default: 30; 0 is all)"},
    {"flame", 0, SP_FLAG_TEXT, AT(drawings.flame), "FILE",
     "One job's flame graph, coloured by change, as .svg, .html, .png or .pdf"},
    {0},
};

static const SpFlag plot_flags[] = {
    {"plot", 0, SP_FLAG_TEXT, AT(plot), "FILE",
     "The changes with their intervals, as .svg, .pdf or .png"},
    {0},
};

static const SpFlagGroup groups[] = {
    {SP_MEASURE_FLAGS_TITLE, sp_measure_flags, AT(study)},
    {SP_BASELINE_FLAGS_TITLE, sp_baseline_flags, AT(study)},
    {SP_BASELINE_FLAGS_TITLE, sp_tolerance_flags, AT(study)},
    {SP_BASELINE_FLAGS_TITLE, explain_flags, 0},
    {"Graphs", drawing_flags, 0},
    {SP_CHART_FLAGS_TITLE, plot_flags, 0},
    {SP_CHART_FLAGS_TITLE, sp_chart_flags, AT(chart)},
    {SP_SHAPE_FLAGS_TITLE, sp_shape_flags, AT(study)},
    SP_STUDY_INPUT_GROUPS,
    {SP_RUN_FLAGS_TITLE, sp_dump_flags, AT(study)},
    {SP_OUTPUT_FLAGS_TITLE, sp_output_flags, AT(shown.output)},
    {SP_OUTPUT_FLAGS_TITLE, sp_compare_output_flags, AT(shown)},
    {0},
};

static const SpExample examples[] = {
    {"compare main/ branch/", "The stats that changed most"},
    {"compare main/ branch/ -s ipc --explain", "One stat in every job, and what lies behind it"},
    {"compare -j jobs.yaml --baseline size=64 -c --share", "Categories along one axis of a sweep"},
    {"compare perf.txt m5out/trace.out.gz --symbols --share", "A model against hardware"},
    {0},
};

const SpCommand sp_compare_command = {
    .name = "compare",
    .summary = "What changed between two sets of runs, and whether it is noise",
    .operands = "[BASE NEW]",
    .description =
        "Pairs the jobs of BASE and NEW by name, and shows the largest real changes first. Each is "
        "a directory, a job file or one run's file, and BASE may be a baseline that 'check --save' "
        "wrote. With --baseline, it compares inside one sweep instead. Repeats are averaged, and "
        "tested by Welch's and Holm's methods.",
    .examples = examples,
    .groups = groups,
    .common_flags = "stat categorize symbols explain baseline jobfile repeat format",
    .options_size = sizeof(Options),
    .run = run,
};
