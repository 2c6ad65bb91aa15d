/* The flags that say what to measure, how to reshape it and how to judge it. A command takes the
 * tables that mean something to it; all of them fill in one SpStudyFlags. */
#pragma once

#include "stats/cli/profile_flags.h"
#include "stats/study/study.h"

#define SP_MEASURE_FLAGS_TITLE "Measures"
#define SP_SHAPE_FLAGS_TITLE "Reshaping, in this order"
#define SP_BASELINE_FLAGS_TITLE "Comparing"
#define SP_LIMIT_FLAGS_TITLE "Limits"

extern const SpFlag sp_measure_flags[];   /* -s, -c, --symbols, --share */
extern const SpFlag sp_dump_flags[];      /* --sum-dumps */
extern const SpFlag sp_shape_flags[];     /* --weights, --normalize, --group-by and so on */
extern const SpFlag sp_pivot_flags[];     /* --pivot */
extern const SpFlag sp_baseline_flags[];  /* --baseline, --base-metric, --alpha */
extern const SpFlag sp_tolerance_flags[]; /* --tolerance */
extern const SpFlag sp_limit_flags[];     /* --checks, --max-drop and so on */

/* Refuses the flags that can have no effect on an open study. `shows_profiles` if the command
 * explains or draws them, beside its measures. */
bool sp_check_study_flags(const SpGivenFlags *given, const SpStudy *study, bool shows_profiles,
                          GError **error);

/* The groups that choose a study's runs and profiles, for options that start with SpStudyFlags. */
/* clang-format off */
#define SP_STUDY_INPUT_GROUPS \
    {SP_PROFILE_FLAGS_TITLE, sp_source_flags, offsetof(SpStudyFlags, source)}, \
    {SP_PROFILE_FLAGS_TITLE, sp_trace_flags, offsetof(SpStudyFlags, source)}, \
    {SP_FILTER_FLAGS_TITLE, sp_filter_flags, offsetof(SpStudyFlags, source)}, \
    {SP_RUN_FLAGS_TITLE, sp_run_flags, offsetof(SpStudyFlags, runs)}
/* clang-format on */
