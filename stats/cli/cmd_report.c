/* stats-profile report: one self-contained HTML page for a sweep. */
#include "stats/cli/command.h"
#include "stats/cli/flag_words.h"
#include "stats/cli/study_flags.h"
#include "stats/study/cost_operands.h"
#include "stats/view/page/report_sections.h"
#include "util/path.h"

#define DEFAULT_PATH "report.html"

typedef struct {
    SpStudyFlags study;
    SpOptionalCount n_functions;
    const char *path;
    const char *title;
} Options;

/* So that a slip such as `-o jobs.yaml` or `-o table.csv` costs no file. */
static bool check_path(const char *path, GError **error)
{
    return sp_has_extension(path, "html") || sp_has_extension(path, "htm") ||
           g_str_equal(path, "-") || g_str_has_prefix(path, "/dev/") ||
           sp_fail_at(error, path, 0, "a report's name must end in .html; - is standard output");
}

static bool take_operands(SpStudyFlags *flags, char **paths, GError **error)
{
    flags->paths = paths;
    if (!flags->base && paths[0] && sp_is_baseline_file(paths[0]))
        flags->base = *flags->paths++;
    const char *baseline = flags->compare.baseline;
    return !baseline || strchr(baseline, '=') || !g_file_test(baseline, G_FILE_TEST_EXISTS) ||
           sp_fail(error, "--baseline takes AXIS=VALUE; to compare with '%s', use --base",
                   baseline);
}

static void add_detail(GString *text, const char *label, const char *value)
{
    if (value && *value)
        g_string_append_printf(text, " · %s%s", label, value);
}

/* What a reader needs to know about how the numbers were taken. */
static char *describe_method(const SpReport *report)
{
    guint n_jobs = report->jobs->jobs->len;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u job%s", n_jobs, n_jobs == 1 ? "" : "s");
    if (report->study->reads_stats)
        add_detail(text, "dump: ", report->study->stats->dump.text);
    if (sp_report_count_profiles(report)) {
        g_autofree char *flags = sp_describe_profile_flags(&report->study->flags.source,
                                                           sp_job_set_job(report->jobs, 0)->system);
        add_detail(text, "profiles read with ", flags);
    }
    add_detail(text, SP_PROGRAM " ", SP_VERSION);
    return g_string_free(text, false);
}

/* `stats` refuses the flags for a source that it doesn't read, so each table has flags of its own.
 */
static SpStudyFlags flags_for_stats(const SpStudy *study)
{
    SpStudyFlags flags = study->flags;
    bool has_categories = sp_formulas_use(study->stats, SP_FAMILY_CATEGORY);
    bool has_costs = sp_formulas_use_costs(study->stats);
    for (char **text = flags.compare.stats; text && *text; text++) {
        has_categories |= sp_family_of(*text) == SP_FAMILY_CATEGORY;
        has_costs |= sp_family_of(*text) != SP_FAMILY_STAT;
    }
    if (!has_categories && !flags.source.no_idle)
        flags.source.rules = NULL;
    if (!has_costs)
        flags.source = (SpProfileFlags){
            .files = flags.source.files,
            .cpus = sp_stats_request_uses_cpus(study->stats) ? flags.source.cpus : NULL,
            .system = sp_stats_request_uses_system(study->stats) ? flags.source.system : NULL,
        };
    return flags;
}

static SpStudyFlags flags_for_categories(const SpStudy *study)
{
    SpStudyFlags flags = study->flags;
    flags.runs.dump = NULL;
    flags.runs.query.also = flags.runs.query.extract = NULL;
    flags.sum_dumps = false;
    return flags;
}

/* The words of a `stats` command that reads the same runs in the same way. */
static GPtrArray *stats_command(SpStudyFlags flags)
{
    static const SpFlagGroup inputs[] = {SP_STUDY_INPUT_GROUPS,
                                         {SP_RUN_FLAGS_TITLE, sp_dump_flags, 0},
                                         {SP_SHAPE_FLAGS_TITLE, sp_shape_flags, 0}};
    flags.runs.query.threads.given = flags.runs.strict = false;
    flags.shape = (SpShapeFlags){.weights = flags.shape.weights};

    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup(SP_PROGRAM));
    g_ptr_array_add(words, g_strdup("stats"));
    char *const *lists[] = {flags.paths, flags.source.files};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (char *const *path = lists[i]; path && *path; path++)
            g_ptr_array_add(words,
                            g_strconcat(**path == '-' && (*path)[1] ? "./" : "", *path, NULL));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        sp_add_flag_words(words, inputs[i].flags, (const char *)&flags + inputs[i].offset);
    g_ptr_array_add(words, NULL);
    return words;
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    Options *options = data;
    const char *path = options->path ? options->path : DEFAULT_PATH;
    if (!check_path(path, error) || !take_operands(&options->study, line->operands, error))
        return SP_EXIT_ERROR;
    g_autoptr(SpStudy) study = sp_study_open(&options->study, SP_STUDY_REPORT, error);
    if (!study || !sp_check_study_flags(line->given, study, true, error))
        return SP_EXIT_ERROR;
    g_autoptr(SpReport) report =
        sp_report_read(g_steal_pointer(&study), options->n_functions, error);
    if (!report)
        return SP_EXIT_ERROR;

    const char *title = options->title ? options->title : report->jobs->name;
    g_autofree char *method = describe_method(report);
    g_autoptr(SpPage) page = sp_page_new(title ? title : "Report", method);
    g_autoptr(GPtrArray) for_stats = stats_command(flags_for_stats(report->study));
    g_autoptr(GPtrArray) for_categories = stats_command(flags_for_categories(report->study));
    report->stats_command = (const char *const *)for_stats->pdata;
    report->categories_command = (const char *const *)for_categories->pdata;
    sp_page_set_jobs(page, report->run_categories);
    sp_report_add_outcome(page, report);
    sp_report_add_lead(page, report);
    sp_report_add_overview(page, report);
    sp_report_add_verdicts(page, report);
    sp_report_add_causes(page, report);
    sp_report_add_stats(page, report);
    sp_report_add_categories(page, report);
    sp_report_add_profiles(page, report);
    sp_report_add_jobs(page, report);
    if (!sp_page_save(page, path, error))
        return SP_EXIT_ERROR;
    if (!options->path)
        sp_say("wrote " DEFAULT_PATH);
    return SP_EXIT_DONE;
}

#define AT(field) offsetof(Options, field)

static const SpFlag page_flags[] = {
    {"output", 'o', SP_FLAG_TEXT, AT(path), "FILE",
     "Where to write it (default: " DEFAULT_PATH "); - is standard output"},
    {"title", 0, SP_FLAG_TEXT, AT(title), "TEXT", "Its heading (default: the sweep's name)"},
    {"limit", 'n', SP_FLAG_COUNT, AT(n_functions), "N",
     "Functions to list for each job (default: 50, and fewer in a large sweep; 0 is all)"},
    {0},
};

static const SpFlag base_flags[] = {
    {"base", 0, SP_FLAG_TEXT, AT(study.base), "PATH",
     "Compare with these runs: a directory, a job file, one run's file or a saved baseline"},
    {0},
};

static const SpFlagGroup groups[] = {
    {"The page", page_flags, 0},
    {SP_MEASURE_FLAGS_TITLE, sp_measure_flags, AT(study)},
    {SP_BASELINE_FLAGS_TITLE, base_flags, 0},
    {SP_BASELINE_FLAGS_TITLE, sp_baseline_flags, AT(study)},
    {SP_BASELINE_FLAGS_TITLE, sp_tolerance_flags, AT(study)},
    {SP_LIMIT_FLAGS_TITLE, sp_limit_flags, AT(study)},
    {SP_SHAPE_FLAGS_TITLE, sp_shape_flags, AT(study)},
    {SP_PROFILE_FLAGS_TITLE, sp_file_flags, AT(study.source)},
    SP_STUDY_INPUT_GROUPS,
    {SP_RUN_FLAGS_TITLE, sp_dump_flags, AT(study)},
    {0},
};

static const SpExample examples[] = {
    {"report -j jobs.yaml -o report.html", "Everything about a sweep"},
    {"report results/ -s ipc -s l2_mpki", "With these stats, and no job file"},
    {"report branch/ --base main/", "What changed comes first, and why"},
    {"report -j jobs.yaml --baseline size=32kB", "The same along one axis of a sweep"},
    {0},
};

const SpCommand sp_report_command = {
    .name = "report",
    .summary = "One self-contained HTML page for a sweep",
    .operands = "[PATH...]",
    .description =
        "Writes one HTML file that works offline: the jobs and their status, the statistics with "
        "charts, the categories, and each job's functions and flame graph. With --base or "
        "--baseline, the verdicts and their causes come first. Limits are shown as passed or "
        "failed, but only 'check' exits 1 for them.",
    .examples = examples,
    .groups = groups,
    .common_flags = "output jobfile stat base baseline rules",
    .options_size = sizeof(Options),
    .run = run,
};
