/* What is known of a run beside its values: enough to tell whether two runs can be compared. */
#pragma once

#include "stats/measure/cell_samples.h"
#include "stats/measure/measures.h"
#include "stats/profile/profile.h"

/* A line of config.ini. Equal texts have equal addresses. */
typedef struct {
    const char *name; /* section.key */
    const char *value;
} SpSetting;

/* How a profile's cost was given to its functions. Of several CPUs, the last of these counts. */
typedef enum {
    SP_AS_EVER,           /* every release agrees */
    SP_BY_CPU_MODEL,      /* the ticks of an Exec trace, as they are read now */
    SP_PERHAPS_MISPLACED, /* those as 1.0.0 read them, of a CPU whose model is not known */
    SP_MISPLACED,         /* the same, of O3 or Minor */
} SpAttribution;

/* Starts zeroed. Its constant strings belong to the measures of its table. */
typedef struct {
    uint64_t n_dumps;
    const char *stats_damage; /* outside the dump that was read; NULL if there is none */
    const char *dump_choice;  /* its dumps, if resets lie between them and none was chosen */
    char **busy_cpus; /* these two end with NULL; they are NULL unless a gate asked for them */
    char **idle_cpus;
    SpValue weight; /* as a baseline stored it; else absent */

    const char *gap;          /* why its profile lacks some entries; NULL if it lacks none */
    const char *reduced_with; /* the options of `reduce` that narrowed it; NULL if unknown */
    char **cpus;              /* that have a profile, ending with NULL; NULL if none has */
    SpMetric metric;
    SpCost untraced; /* beside its total */
    bool has_stacks;
    bool has_claims;
    bool has_commit_times;
    SpAttribution attribution;

    GArray *settings;   /* of SpSetting; NULL unless config.ini was read */
    GArray *time_stats; /* of SpSavedStat: what says where its time went; NULL until needed */
    GArray *samples;    /* of SpCellSamples, by column; NULL if no cell has any */
} SpRunRecord;

void sp_run_record_free(SpRunRecord *record);

/* It keeps no environment and no home directory. */
void sp_run_record_add_setting(SpRunRecord *record, SpMeasures *texts, const char *name,
                               const char *value);

void sp_run_record_add_time_stat(SpRunRecord *record, SpMeasures *texts, const char *name,
                                 SpValue value);

/* Whether costs in these two can be added or subtracted. */
bool sp_metrics_are_alike(const SpMetric *a, const SpMetric *b);
