/* stats-profile stats: a table of the statistics of many runs. */
#include "stats/cli/command.h"
#include "stats/cli/output_flags.h"
#include "stats/cli/run_flags.h"
#include "stats/cli/stats_explain.h"
#include "stats/cli/stats_plot.h"
#include "stats/cli/stats_shape.h"
#include "stats/cli/stats_survey.h"
#include "stats/measure/grid_pivot.h"
#include "stats/sweep/grid_of_runs.h"
#include "stats/view/table/grid_table.h"

#define VARYING_ROWS_AS_TEXT 30

typedef struct {
    SpRunFlags runs;
    SpShapeFlags shape;
    SpOutputFlags output;
    SpPlotFlags plot;
    char **stats;
    const char *list;
    bool varying;
    bool explain;
    bool delta;
    SpOptionalCount limit;
} Options;

static bool is_reshaped(const SpShapeFlags *shape)
{
    return shape->weights || shape->normalize || shape->group_by || shape->summary || shape->pivot;
}

static bool check_flags(const Options *options, GError **error)
{
    bool surveys = options->list || options->varying;
    if ((options->list != NULL) + options->varying + options->explain > 1)
        return sp_fail(error, "choose one of --list, --varying and --explain");
    if (surveys && is_reshaped(&options->shape))
        return sp_fail(error, "--list and --varying look at the runs as they are, so they can't be "
                              "weighted, normalised, grouped or pivoted");
    if (options->list && *options->list && options->stats)
        return sp_fail(error, "give --list a glob, or give -s, but not both");
    if (options->plot.path && (surveys || options->explain))
        return sp_fail(error, "--plot can't draw --list, --varying or --explain");
    if (!sp_check_plot_flags(&options->plot, error))
        return false;
    return surveys || !options->limit.given ||
           sp_fail(error, "--limit is for --list and --varying");
}

static SpTable *survey(const Options *options, const SpJobSet *jobs, GError **error)
{
    SpSurveyOptions survey = {
        .sweep = sp_sweep_for(&options->runs, jobs),
        .dump = options->runs.dump,
        .delta = options->delta,
        .stats = options->stats,
        .limit = options->limit.value,
    };
    if (options->list)
        return sp_list_stats(&survey, options->list, error);
    if (!options->limit.given && sp_output_is_text(&options->output))
        survey.limit = VARYING_ROWS_AS_TEXT;
    return sp_list_varying_stats(&survey, error);
}

/* People are spared the columns of spreads where no row has one. */
static bool shows_sds(const SpStatGrid *grid, const SpOutputFlags *output)
{
    for (guint i = 0; i < grid->rows->len; i++) {
        for (guint column = 0; column < grid->columns->len; column++) {
            if (!sp_value_is_absent(sp_grid_row(grid, i)->sds[column]))
                return true;
        }
    }
    return grid->is_grouped && !sp_output_format(output)->for_people;
}

static SpTable *table_of(SpStatGrid *grid, const Options *options, GError **error)
{
    const char *pivot = options->shape.pivot;
    guint axis;
    if (pivot &&
        !(sp_grid_find_axis(grid, pivot, &axis, error) && sp_grid_pivot(grid, axis, error)))
        return NULL;
    return sp_grid_table(grid, shows_sds(grid, &options->output), NULL);
}

static SpTable *tabulate(const Options *options, const SpJobSet *jobs, GError **error)
{
    g_auto(SpGridPlan) plan = {0};
    g_autoptr(SpStatsRequest) request =
        sp_stats_request_for(jobs, options->stats, options->runs.dump, error);
    if (!request || !sp_grid_plan(&plan, &options->shape, jobs, error))
        return NULL;
    sp_plot_keep_axes(&options->plot, &plan, jobs);
    request->delta = options->delta;
    request->weighted = options->shape.weights != NULL;
    request->explain = options->explain;

    SpSweep sweep = sp_sweep_for(&options->runs, jobs);
    sweep.stats = request;
    g_autoptr(GPtrArray) runs = sp_sweep_collect(&sweep, error);
    if (!runs)
        return NULL;
    if (options->explain)
        return sp_explain_stats(request, runs);

    g_autoptr(SpStatGrid) grid = sp_grid_of_runs(request, jobs, runs);
    if (!sp_grid_reshape(grid, &plan, request->query, error))
        return NULL;
    if (options->plot.path && !sp_plot_grid(grid, &options->plot, options->shape.pivot, error))
        return NULL;
    return table_of(grid, options, error);
}

static int run(void *data, char **paths, GError **error)
{
    const Options *options = data;
    if (!check_flags(options, error))
        return SP_EXIT_ERROR;
    g_autoptr(SpJobSet) jobs = sp_load_jobs(&options->runs, paths, error);
    if (!jobs)
        return SP_EXIT_ERROR;
    g_autoptr(SpTable) table = options->list || options->varying ? survey(options, jobs, error)
                                                                 : tabulate(options, jobs, error);
    if (table && g_strcmp0(options->plot.path, "-") == 0 && !options->output.path)
        return SP_EXIT_DONE; /* the chart has standard output */
    return sp_exit_status(table && sp_print_table(table, &options->output, error));
}

#define AT(field) offsetof(Options, field)

static const SpFlag own_flags[] = {
    {"stat", 's', SP_FLAG_LIST, AT(stats), "STAT",
     "A column: a name, a glob, LABEL=FORMULA, or a ready formula such as ipc or l1d_mpki"},
    {"list", 0, SP_FLAG_OPTIONAL_TEXT, AT(list), "[GLOB]",
     "List the stats that match a glob or hold a word, with unit and description"},
    {"varying", 0, SP_FLAG_SWITCH, AT(varying), NULL, "Rank the stats that differ across the runs"},
    {"limit", 'n', SP_FLAG_COUNT, AT(limit), "N",
     "Rows of those two (default: all, but 30 of --varying as text; 0 is all)"},
    {"explain", 0, SP_FLAG_SWITCH, AT(explain), NULL, "Show the real stats behind each column"},
    {"delta", 0, SP_FLAG_SWITCH, AT(delta), NULL,
     "Differences between consecutive dumps, for runs that never reset"},
    {"system", 0, SP_FLAG_TEXT, AT(runs.query.system), "NAME",
     "The system that the ready formulas are about, or all (default: the job's)"},
    {0},
};

static const SpFlagGroup groups[] = {
    {"Choosing stats", own_flags, 0},
    {"Reshaping, in this order", sp_shape_flags, AT(shape)},
    {SP_CHART_FLAGS_TITLE, sp_plot_flags, AT(plot)},
    {SP_CHART_FLAGS_TITLE, sp_chart_flags, AT(plot.look)},
    {SP_RUN_FLAGS_TITLE, sp_run_flags, AT(runs)},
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
    .options_size = sizeof(Options),
    .run = run,
};
