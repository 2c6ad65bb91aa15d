/* stats-profile stats: a table of the statistics of many runs. */
#include "stats/cli/command.h"
#include "stats/cli/figure_list.h"
#include "stats/cli/flag_words.h"
#include "stats/cli/output_flags.h"
#include "stats/cli/stats_plot.h"
#include "stats/cli/study_flags.h"
#include "stats/study/tables.h"
#include "stats/view/stats_explain.h"
#include "stats/view/stats_survey.h"
#include "stats/view/table/effects_table.h"
#include "stats/view/table/results_table.h"
#include "util/output.h"

#define VARYING_ROWS_AS_TEXT 30

typedef struct {
    SpStudyFlags study;
    SpOutputFlags output;
    SpPlotFlags plot;
    const char *list;
    bool varying;
    bool explain;
    bool effects;
    SpOptionalCount limit;
} Options;

static bool scans_every_stat(const Options *options)
{
    return options->list || options->varying;
}

static bool check_flags(const Options *options, const SpGivenFlags *given, GError **error)
{
    bool scans = scans_every_stat(options);
    bool pareto = options->study.pareto != NULL;
    bool is_shaped = !scans && !options->explain;
    bool draws = options->plot.path || options->plot.figures;
    if ((options->list != NULL) + options->varying + options->explain + options->effects + pareto >
        1)
        return sp_fail(error, "choose one of --list, --varying, --explain, --effects and --pareto");
    if (options->study.shape.pivot && (options->effects || pareto))
        return sp_fail(error, "--effects and --pareto take no --pivot");
    if (options->list && *options->list && options->study.compare.stats)
        return sp_fail(error, "give --list a glob, or give -s, but not both");
    const SpFlagRule rules[] = {
        {is_shaped, .names = "pivot repeat", .table = sp_shape_flags,
         .reason = "doesn't apply to --list, --varying and --explain, which look at the runs as "
                   "they are"},
        {is_shaped && !options->effects, .names = "plot figures",
         .reason = "can't draw --list, --varying, --explain or --effects"},
        {is_shaped && !options->effects, .names = "sort-by",
         .reason = "can't sort --list, --varying, --explain or --effects"},
        {draws, .table = sp_plot_flags, .reason = "is for a chart; add --plot FILE"},
        {draws, .table = sp_chart_flags, .reason = "is for a chart; add --plot FILE"},
        {scans, .names = "limit", .reason = "is for --list and --varying"},
        {0},
    };
    return sp_check_flag_rules(given, rules, error) &&
           sp_check_chart_flags(&options->plot.look, options->plot.path, error);
}

static SpTable *scan_stats(const Options *options, const SpStudy *study, GError **error)
{
    if (options->list)
        return sp_list_stats(study, options->limit.value, options->list, error);
    bool is_cut = !options->limit.given && sp_output_is_text(&options->output);
    return sp_list_varying_stats(study, is_cut ? VARYING_ROWS_AS_TEXT : options->limit.value,
                                 error);
}

static SpTable *explain(const SpStudy *study, GError **error)
{
    study->stats->explain = true;
    SpSweep sweep = sp_sweep_for(&study->flags.runs, study->jobs);
    sweep.stats = study->stats;
    g_autoptr(GPtrArray) runs = sp_sweep_collect(&sweep, error);
    return runs ? sp_explain_stats(study->stats, runs) : NULL;
}

static SpTable *weigh_axes(const Options *options, SpStudy *study, GError **error)
{
    if (!sp_study_read(study, error))
        return NULL;
    g_auto(SpNotes) notes = {0};
    g_autoptr(SpResults) results = NULL;
    g_autoptr(GArray) effects = sp_study_effects(study, &results, &notes, error);
    sp_notes_print(&notes, NULL);
    bool for_people = sp_output_format(&options->output)->for_people;
    return effects ? sp_effects_table(effects, results->rows->len, for_people) : NULL;
}

static SpTable *tabulate(const Options *options, SpStudy *study, GError **error)
{
    SpFigure figure;
    if (!sp_figure_open(&figure, &options->plot.figure, study, error) ||
        !sp_study_read(study, error))
        return NULL;
    g_auto(SpNotes) notes = {0};
    g_autoptr(SpResults) results = sp_figure_results(&figure, &notes, error);
    sp_notes_print(&notes, NULL);
    if (!results || !sp_results_advance(&results, sp_study_front(study, results, error)) ||
        (options->plot.path && !sp_save_figure(&figure, results, &options->plot, error)) ||
        !sp_results_advance(&results, sp_study_pivot(study, results, error)))
        return NULL;
    return sp_results_table(
        results, sp_results_show_sds(results, sp_output_format(&options->output)->for_people),
        NULL);
}

static int run_once(const Options *options, const SpCommandLine *line, bool prints_table,
                    GError **error)
{
    bool scans = scans_every_stat(options);
    char *every_stat[] = {SP_EVERY_STAT, NULL};
    SpStudyFlags flags = options->study;
    flags.paths = line->operands;
    if (scans && !options->study.compare.stats)
        flags.compare.stats = every_stat;
    if (scans)
        flags.shape.weights = "none";
    g_autoptr(SpStudy) study = sp_study_open(&flags, SP_STUDY_TABLE, error);
    if (!study)
        return SP_EXIT_ERROR;
    if ((scans || options->explain) && (study->reads_profiles || study->sides[SP_NEW].saved))
        return sp_exit_status(
            sp_fail(error, "--list, --varying and --explain look at the statistics of runs, not at "
                           "profiles or saved baselines"));
    if (!sp_check_study_flags(line->given, study, false, error))
        return SP_EXIT_ERROR;
    g_autoptr(SpTable) table = scans              ? scan_stats(options, study, error)
                               : options->explain ? explain(study, error)
                               : options->effects ? weigh_axes(options, study, error)
                                                  : tabulate(options, study, error);
    if (table && !prints_table && !options->output.path)
        return SP_EXIT_DONE;
    return sp_exit_status(table && sp_print_table(table, &options->output, error));
}

extern const SpCommand sp_stats_command;

static GPtrArray *start_words(void)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("stats"));
    return words;
}

static bool parse_words(GPtrArray *words, Options *options, SpCommandLine *line, GError **error)
{
    g_ptr_array_add(words, NULL);
    sp_command_line_clear(line);
    return sp_parse_flags(sp_stats_command.groups, false, options, (char **)words->pdata, line,
                          error);
}

/* The command's own flags hold for every figure, unless that says otherwise. They needn't have an
 * effect on each. Given the set of files `written` by those before it, this only checks the figure.
 */
static bool take_figure(const Options *shared, char **paths, const SpYamlNode *figure,
                        GHashTable *written, GError **error)
{
    const SpFlagGroup *groups = sp_stats_command.groups;
    g_autoptr(GPtrArray) shared_words = start_words();
    for (const SpFlagGroup *group = groups; group->flags; group++)
        sp_add_flag_words(shared_words, group->flags, (const char *)shared + group->offset);
    g_autoptr(GPtrArray) own_words = start_words();
    if (!sp_add_figure_words(own_words, figure, groups, shared->plot.figures, error))
        return false;

    Options options = {0};
    g_auto(SpCommandLine) line = {0};
    bool done = parse_words(shared_words, &options, &line, error) &&
                parse_words(own_words, &options, &line, error) &&
                check_flags(&options, line.given, error);
    line.operands = paths;
    const char *path = options.plot.path;
    if (done && written) {
        done = g_hash_table_add(written, g_strdup(path)) ||
               sp_fail(error, "an earlier figure is drawn to %s too", path);
    } else if (done) {
        g_autofree char *directory = g_path_get_dirname(path);
        done = sp_make_directory(directory, error) &&
               run_once(&options, &line, false, error) == SP_EXIT_DONE;
        if (done)
            sp_print_written(path);
    }
    sp_clear_flags(groups, &options);
    return done || sp_yaml_place_error(figure, error);
}

static bool draw_figures(const Options *options, char **paths, GError **error)
{
    if (options->plot.path || options->output.path)
        return sp_fail(error,
                       "each figure names its own files, so --figures takes no --plot or --output");
    g_autoptr(SpJobSet) jobs = sp_load_jobs(&options->study.runs, paths, error);
    if (!jobs)
        return false;
    const SpYamlNode *figures = sp_job_set_setting(jobs, "figures");
    if (!figures || (figures->kind == SP_YAML_LIST && figures->count == 0))
        return sp_fail(error,
                       "--figures draws the list 'figures' of a job file, and there is none");
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool done = sp_yaml_expect(figures, SP_YAML_LIST, "'figures'", error);
    for (guint i = 0; done && i < figures->count; i++)
        done = take_figure(options, paths, figures->items[i], written, error);
    for (guint i = 0; done && i < figures->count; i++)
        done = take_figure(options, paths, figures->items[i], NULL, error);
    return done;
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    const Options *options = data;
    if (!check_flags(options, line->given, error))
        return SP_EXIT_ERROR;
    if (options->plot.figures)
        return sp_exit_status(draw_figures(options, line->operands, error));
    bool chart_has_output = g_strcmp0(options->plot.path, "-") == 0;
    return run_once(options, line, !chart_has_output, error);
}

#define AT(field) offsetof(Options, field)

static const SpFlag own_flags[] = {
    {"list", 0, SP_FLAG_OPTIONAL_TEXT, AT(list), "[GLOB]",
     "List the stats that match a glob or hold a word, with unit and description"},
    {"varying", 0, SP_FLAG_SWITCH, AT(varying), NULL, "Rank the stats that differ across the runs"},
    {"limit", 'n', SP_FLAG_COUNT, AT(limit), "N",
     "Rows of --list or --varying (default: all, but 30 of --varying as text; 0 is all)"},
    {"explain", 0, SP_FLAG_SWITCH, AT(explain), NULL, "Show the real stats behind each column"},
    {"effects", 0, SP_FLAG_SWITCH, AT(effects), NULL,
     "Each axis's and each pair's share of the variance, with F and p"},
    {"pareto", 0, SP_FLAG_TEXT, AT(study.pareto), "max:STAT,min:STAT",
     "Mark the rows that no other beats on these goals"},
    {"delta", 0, SP_FLAG_SWITCH, AT(study.delta), NULL,
     "Differences between consecutive dumps, for runs that never reset"},
    {0},
};

static const SpFlagGroup groups[] = {
    {SP_MEASURE_FLAGS_TITLE, sp_measure_flags, AT(study)},
    {SP_MEASURE_FLAGS_TITLE, own_flags, 0},
    {SP_SHAPE_FLAGS_TITLE, sp_shape_flags, AT(study)},
    {SP_SHAPE_FLAGS_TITLE, sp_pivot_flags, AT(study)},
    {SP_SHAPE_FLAGS_TITLE, sp_sort_flags, AT(plot)},
    {SP_CHART_FLAGS_TITLE, sp_plot_flags, AT(plot)},
    {SP_CHART_FLAGS_TITLE, sp_figures_flags, AT(plot)},
    {SP_CHART_FLAGS_TITLE, sp_chart_flags, AT(plot.look)},
    SP_STUDY_INPUT_GROUPS,
    {SP_RUN_FLAGS_TITLE, sp_dump_flags, AT(study)},
    {SP_OUTPUT_FLAGS_TITLE, sp_output_flags, AT(output)},
    {0},
};

static const SpExample examples[] = {
    {"stats results/", "Instructions, seconds, IPC and miss rates of every run"},
    {"stats results/ --list miss", "Find the name of a stat"},
    {"stats results/ -s ipc --pattern '{bench}_l1d{l1d}' --pivot l1d",
     "A row for each benchmark, and a column for each cache size"},
    {"stats -j jobs.yaml -s ipc --normalize l1d=16kB --group-by l1d",
     "The geometric mean of each size's speed-up"},
    {"stats -j jobs.yaml -s ipc --normalize l1d=16kB --plot speedup.pdf",
     "The speed-ups as grouped bars, with their geomean"},
    {"stats -j jobs.yaml --figures paper/", "Every figure that the job file lists"},
    {0},
};

const SpCommand sp_stats_command = {
    .name = "stats",
    .summary = "Tabulate stats.txt across runs",
    .operands = "[PATH...]",
    .description =
        "Reads the stats.txt of each run, from any version of gem5, and prints a row for each. A "
        "run that failed keeps its row, with its status and empty cells. The ready formulas are "
        "insts, cycles, seconds, ipc, cpi, and NAME_mpki and NAME_miss_rate for l1d, l1i, l2 and "
        "branch.",
    .examples = examples,
    .groups = groups,
    .common_flags = "stat list jobfile pattern where normalize group-by plot format",
    .options_size = sizeof(Options),
    .run = run,
};
