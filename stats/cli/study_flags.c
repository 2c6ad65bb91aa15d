#include "stats/cli/study_flags.h"

#include "stats/study/cost_operands.h"
#include "stats/study/requests.h"

#define AT(field) offsetof(SpStudyFlags, compare.field)
#define SHAPE(field) offsetof(SpStudyFlags, shape.field)

const SpFlag sp_measure_flags[] = {
    {"stat", 's', SP_FLAG_LIST, AT(stats), "STAT",
     "A stat, a glob, a ready formula such as ipc, LABEL=FORMULA, category:NAME or symbol:NAME; "
     "repeatable"},
    {"categorize", 'c', SP_FLAG_SWITCH, AT(categories), NULL,
     "The profiles' categories, named like category:copy"},
    {"symbols", 0, SP_FLAG_SWITCH, AT(symbols), NULL,
     "Each function's self cost, named like symbol:fib"},
    {"instructions", 0, SP_FLAG_SWITCH, AT(instructions), NULL,
     "Each instruction's cost in a gem5 trace, named like instruction:fib+12"},
    {"share", 0, SP_FLAG_SWITCH, AT(share), NULL,
     "Categories and symbols as percentages of the total, so that units may differ"},
    {0},
};

const SpFlag sp_baseline_flags[] = {
    {"baseline", 0, SP_FLAG_TEXT, AT(baseline), "AXIS=VALUE",
     "Compare inside one sweep: each job with the one that has this value"},
    {"base-metric", 0, SP_FLAG_TEXT, AT(base_metric), "NAME",
     "--metric for the base side, where another profiler made it"},
    {"alpha", 0, SP_FLAG_REAL, AT(alpha), "P",
     "With repeats, the chance of taking noise for a change in a job (default: 0.05)"},
    {0},
};

const SpFlag sp_tolerance_flags[] = {
    {"tolerance", 0, SP_FLAG_TEXT, AT(tolerance), "LIMIT",
     "A change within this, such as 1% or 0.01, is 'same' (default: 0)"},
    {0},
};

const SpFlag sp_limit_flags[] = {
    {"checks", 0, SP_FLAG_LIST, AT(checks), "FILE",
     "A YAML file of limits, in place of the job file's 'checks'; repeatable"},
    {"max-drop", 0, SP_FLAG_LIST, AT(limits[SP_MAX_DROP]), "MEASURE=LIMIT",
     "It may fall by this much: 2% of the base, 1.5pt of the total, or 0.01; repeatable"},
    {"max-rise", 0, SP_FLAG_LIST, AT(limits[SP_MAX_RISE]), "MEASURE=LIMIT",
     "It may rise by this much"},
    {"max-change", 0, SP_FLAG_LIST, AT(limits[SP_MAX_CHANGE]), "MEASURE=LIMIT",
     "It may move by this much either way"},
    {"min", 0, SP_FLAG_LIST, AT(limits[SP_MIN]), "MEASURE=VALUE",
     "Its new value must be at least this"},
    {"max", 0, SP_FLAG_LIST, AT(limits[SP_MAX]), "MEASURE=VALUE",
     "Its new value must be at most this"},
    {"allow-inconclusive", 0, SP_FLAG_SWITCH, AT(allow_inconclusive), NULL,
     "Pass a change that is past its limit but may be noise"},
    {"allow-unequal-dumps", 0, SP_FLAG_SWITCH, AT(allow_unequal_dumps), NULL,
     "Runs may differ in their numbers of dumps, as periodic ones do"},
    {"skip-nan", 0, SP_FLAG_SWITCH, AT(skip_nan), NULL,
     "Let a glob leave out the stats that are NaN or infinite on both sides"},
    {0},
};

const SpFlag sp_shape_flags[] = {
    {"each-repeat", 0, SP_FLAG_SWITCH, SHAPE(each_repeat), NULL,
     "A row for each repeat, in place of their mean"},
    {"weights", 0, SP_FLAG_TEXT, SHAPE(weights), "FILE|AXIS",
     "Weighted groups (SimPoints), by a file of weights or by an axis; or none"},
    {"normalize", 0, SP_FLAG_TEXT, SHAPE(normalize), "AXIS=VALUE",
     "Ratios to the job that has this value, and agrees on the other axes"},
    {"match", 0, SP_FLAG_TEXT, SHAPE(match), "AXIS,...",
     "The axes that a job shares with its baseline (default: the others in its name)"},
    {"group-by", 0, SP_FLAG_LIST, SHAPE(group_by), "AXIS,...",
     "Collapse the other axes, with n and the standard deviation"},
    {"summary", 0, SP_FLAG_TEXT, SHAPE(summary), SP_SUMMARY_NAMES,
     "A group's value (default: mean, or geomean after --normalize)"},
    {0},
};

const SpFlag sp_pivot_flags[] = {
    {"pivot", 0, SP_FLAG_TEXT, SHAPE(pivot), "AXIS", "A column for each value of this axis"},
    {0},
};

const SpFlag sp_dump_flags[] = {
    {"sum-dumps", 0, SP_FLAG_SWITCH, offsetof(SpStudyFlags, sum_dumps), NULL,
     "Join the dumps of --dump all or A..B into one region"},
    {0},
};

static bool has_repeats(const SpStudy *study)
{
    const SpJobSet *base = study->sides[SP_BASE].jobs;
    return sp_job_set_repeat_axes(study->jobs) || (base && sp_job_set_repeat_axes(base));
}

static bool check_source_flags(const SpGivenFlags *given, const SpStudy *study, bool shows_profiles,
                               GError **error)
{
    static const char *const no_profiles =
        "is for profiles, and none are read here; name a category or a symbol";
    bool is_saved = study->sides[SP_NEW].saved;
    bool profiles = study->reads_profiles || shows_profiles;
    const SpFlagRule rules[] = {
        {!is_saved,
         .names = "jobfile profile-files stats-files each-file also extract join delta from metric "
                  "binary",
         .reason = "is for reading runs, and a saved baseline was read when it was saved"},
        {profiles, .names = "from metric base-metric split no-demangle", .reason = no_profiles},
        {profiles, .table = sp_trace_flags, .reason = no_profiles},
        {profiles, .table = sp_filter_flags, .reason = no_profiles},
        {profiles || sp_stats_request_uses_cpus(study->stats), .names = "cpus",
         .reason = "chooses the CPUs of profiles and of ready formulas such as ipc, and there are "
                   "none here; a stat names its own CPU"},
        {profiles || sp_stats_request_uses_system(study->stats), .names = "system",
         .reason = "chooses the system of profiles and of ready formulas such as ipc, and there "
                   "are none here; a stat names its own system"},
        {shows_profiles || study->flags.source.no_idle || sp_study_uses_categories(study),
         .names = "rules", .reason = "is for categories, and none are used here"},
        {0},
    };
    return sp_check_flag_rules(given, rules, error);
}

bool sp_check_study_flags(const SpGivenFlags *given, const SpStudy *study, bool shows_profiles,
                          GError **error)
{
    bool has_base = study->comparison && study->comparison->has_base;
    const SpFlagRule rules[] = {
        {study->is_gate || study->purpose == SP_STUDY_SAVE, .names = "allow-unequal-dumps",
         .reason = "is for limits, and there are none"},
        {study->is_gate, .names = "allow-inconclusive skip-nan",
         .reason = "is for limits, and there are none"},
        {has_base, .names = "alpha", .reason = "is for changes, and there is no base"},
        {has_repeats(study), .names = "each-repeat alpha",
         .reason = "is for repeats, and there are none; name their axis with --repeat"},
        {0},
    };
    /* A gate or a baseline also reads the statistics to see that each run ended. */
    bool reads_stats = study->reads_stats || sp_formulas_use_costs(study->stats) ||
                       study->is_gate || study->purpose == SP_STUDY_SAVE;
    SpRunUse use = {reads_stats, .uses_axes = true, .uses_repeats = true};
    return sp_check_flag_rules(given, rules, error) &&
           sp_check_run_flags(given, &study->flags.runs, use, error) &&
           check_source_flags(given, study, shows_profiles, error);
}
