/* stats-profile check: a comparison as a gate for CI, and the baselines that it keeps. */
#include "stats/cli/command.h"
#include "stats/cli/output_flags.h"
#include "stats/cli/study_flags.h"
#include "stats/study/comparing.h"
#include "stats/study/cost_operands.h"
#include "stats/study/wanted.h"
#include "stats/view/compare_output.h"
#include "stats/view/table/change_text.h"
#include "stats/view/table/comparison_write.h"
#include "stats/view/table/findings.h"

#define MAX_LOGGED_FINDINGS 20

typedef struct {
    SpStudyFlags study;
    SpCompareOutputFlags shown;
    const char *save;
    bool no_explain;
} Options;

static bool is_limited(const SpStudy *study, const SpCheck *named)
{
    for (guint i = 0; i < study->checks->len; i++) {
        const SpCheck *check = study->checks->pdata[i];
        if (check->family == named->family &&
            (!named->pattern || g_str_equal(named->pattern, check->pattern)))
            return true;
    }
    return false;
}

static bool check_named_measures(const Options *options, const SpStudy *study, GError **error)
{
    const GPtrArray *named = study->columns;
    for (guint i = 0; !options->save && i < named->len; i++) {
        const SpCheck *measure = named->pdata[i];
        if (!measure->formula && !is_limited(study, measure))
            return sp_fail(error, "'%s%s' has no limit of its own, so naming it checks nothing",
                           sp_family_prefix(measure->family),
                           measure->pattern ? measure->pattern : "*");
    }
    return true;
}

static bool can_be_saved(const SpStudy *study, GError **error)
{
    bool has_instructions = sp_checks_have_family(study->columns, SP_FAMILY_INSTRUCTION) ||
                            sp_formulas_use(study->stats, SP_FAMILY_INSTRUCTION);
    return !has_instructions ||
           sp_fail(error, "a baseline keeps no instructions, so --save can't store them; keep the "
                          "runs, or their reduced profiles");
}

/* The log of a CI job should say why it failed, even if the report went elsewhere. */
static void log_failure(const Options *options, const SpComparison *result)
{
    unsigned verdicts = SP_ALL_VERDICTS & ~(1U << SP_VERDICT_PASS);
    g_autoptr(GArray) findings = sp_rank_findings(result, verdicts, MAX_LOGGED_FINDINGS);
    for (guint i = 0; i < findings->len; i++) {
        SpFinding finding = g_array_index(findings, SpFinding, i);
        g_autofree char *text = sp_describe_change(finding.change);
        sp_say("%s: %s", finding.pair->name, text);
    }
    g_autofree char *outcome = sp_describe_gate(result, options->study.compare.allow_inconclusive);
    sp_say("%s", outcome);
}

static int check(const Options *options, const SpGivenFlags *given, GError **error)
{
    g_autoptr(SpStudy) study = sp_study_open(&options->study, SP_STUDY_GATE, error);
    if (!study)
        return SP_EXIT_ERROR;
    bool explain = !options->no_explain && sp_output_tells_why(&options->shown);
    /* A baseline keeps the profiles too. */
    bool shows_profiles = options->save || sp_seeks_causes(study, &options->shown, explain);
    if ((options->save && !can_be_saved(study, error)) ||
        !check_named_measures(options, study, error) ||
        !sp_check_study_flags(given, study, shows_profiles, error) ||
        !sp_study_read(study, error) || !sp_study_judge(study, false, error) ||
        !sp_print_comparison(study, &options->shown, explain, error))
        return SP_EXIT_ERROR;
    if (sp_comparison_passes(study->comparison, options->study.compare.allow_inconclusive))
        return SP_EXIT_DONE;
    if (options->shown.output.path || !sp_output_is_text(&options->shown.output))
        log_failure(options, study->comparison);
    return SP_EXIT_CHECK_FAILED;
}

/* With --save. A limit that was typed is checked in any case, so that a script whose variable for
 * the base is empty can't overwrite its baseline. */
static bool has_something_to_check(const SpStudyFlags *flags)
{
    return flags->base || flags->compare.baseline || sp_flags_have_limits(&flags->compare);
}

static int save(const Options *options, GError **error)
{
    SpStudyFlags flags = options->study;
    flags.base = flags.compare.baseline = flags.compare.base_metric = NULL;
    flags.shape = (SpShapeFlags){.weights = flags.shape.weights, .group_by = flags.shape.group_by};
    g_autoptr(SpStudy) study = sp_study_open(&flags, SP_STUDY_SAVE, error);
    bool saved = false;
    if (!study || !can_be_saved(study, error) || !sp_study_read(study, error) ||
        !sp_study_save(study, options->save, &saved, error))
        return SP_EXIT_ERROR;
    if (!saved)
        return SP_EXIT_CHECK_FAILED;
    guint count = study->jobs->jobs->len;
    sp_say("saved %u run%s to %s%s", count, count == 1 ? "" : "s", options->save,
           has_something_to_check(&options->study) ? "" : "; nothing was checked");
    return SP_EXIT_DONE;
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    Options *options = data;
    if (!sp_take_compare_operands(&options->study, line->operands, error))
        return SP_EXIT_ERROR;
    bool only_saves = options->save && !has_something_to_check(&options->study);
    const SpFlagRule rules[] = {
        {!sp_several_metrics(&options->study.source), .names = "save",
         .reason = "stores one metric, so give one --metric"},
        {!only_saves, .names = "output format causes limit no-explain",
         .reason = "is for the report, and --save without a base has no report to write"},
        {!only_saves,
         .names = "alpha base-metric allow-inconclusive skip-nan share each-repeat normalize match "
                  "summary",
         .reason = "is for checking, and --save without a base only stores each run's values"},
        {!only_saves || options->study.shape.weights, .names = "group-by",
         .reason = "is for checking, and --save without a base only stores each run's values"},
        {0},
    };
    if (!sp_check_flag_rules(line->given, rules, error))
        return SP_EXIT_ERROR;
    int status = only_saves ? SP_EXIT_DONE : check(options, line->given, error);
    return status == SP_EXIT_DONE && options->save ? save(options, error) : status;
}

#define AT(field) offsetof(Options, field)

static const SpFlag save_flags[] = {
    {"save", 0, SP_FLAG_TEXT, AT(save), "FILE",
     "Store the new runs' measures as a baseline; if there is a base, only when the check passes"},
    {"no-explain", 0, SP_FLAG_SWITCH, AT(no_explain), NULL,
     "Don't read profiles and config.ini for the causes of a failure"},
    {0},
};

static const SpFlag output_flags[] = {SP_OUTPUT_FLAGS(SP_TABLE_FORMATS "|" SP_JUNIT_FORMAT), {0}};

static const SpFlagGroup groups[] = {
    {SP_LIMIT_FLAGS_TITLE, sp_limit_flags, AT(study)},
    {SP_BASELINE_FLAGS_TITLE, sp_baseline_flags, AT(study)},
    {SP_BASELINE_FLAGS_TITLE, save_flags, 0},
    {"Measures to define or to save", sp_measure_flags, AT(study)},
    {SP_SHAPE_FLAGS_TITLE, sp_shape_flags, AT(study)},
    SP_STUDY_INPUT_GROUPS,
    {SP_RUN_FLAGS_TITLE, sp_dump_flags, AT(study)},
    {SP_OUTPUT_FLAGS_TITLE, output_flags, AT(shown.output)},
    {SP_OUTPUT_FLAGS_TITLE, sp_compare_output_flags, AT(shown)},
    {0},
};

static const SpExample examples[] = {
    {"check main/ branch/ --max-drop ipc=2%", "Fail if any job's IPC fell by more than 2%"},
    {"check results/ --save baseline.json", "Keep the measures, so that the runs can go"},
    {"check baseline.json results/ --checks checks.yaml -o junit.xml", "A gate for a CI server"},
    {0},
};

const SpCommand sp_check_command = {
    .name = "check",
    .summary = "A comparison as a gate for CI",
    .operands = "[[BASE] NEW]",
    .description =
        "Compares as 'compare' does, holds each job to limits, and says what accounts for a "
        "failure. A MEASURE is a stat, a glob, category:NAME or symbol:NAME. The exit status is 0 "
        "only if everything passes: a change past its limit gives 1, and so does a run or a value "
        "that is missing or damaged.",
    .examples = examples,
    .groups = groups,
    .common_flags = "max-drop max-rise checks save jobfile dump output",
    .options_size = sizeof(Options),
    .run = run,
};
