/* Names jobs on a chart's axis in two levels, by the axes that tell them apart. */
#pragma once

#include "jobs/job.h"

typedef struct {
    guint job;   /* its place in the array that was labelled */
    char *group; /* may be NULL */
    char *label;
} SpJobLabel;

typedef struct {
    GArray *labels; /* of SpJobLabel, in the jobs' order, but with each group together */
    char *inner;    /* the names of the axes behind the labels; "" if those are jobs' names */
    char *outer;    /* the same, for the groups */
    char *shared;   /* what all the jobs have in common, such as "protocol tcp"; may be "" */
} SpJobLabels;

/* `jobs` holds one SpJob of `set` for each row, and the `collapsed` axes are left out.
 * Unless `grouped`, labels say it all. */
SpJobLabels sp_label_jobs(const SpJobSet *set, const GPtrArray *jobs, uint64_t collapsed,
                          bool grouped);
void sp_job_labels_clear(SpJobLabels *labels);

/* The `desc` that the job file gives an axis, or else its name. */
const char *sp_axis_title(const SpJobSet *set, const char *axis);

/* Whether someone chose the order in which the axis's values come. */
bool sp_axis_keeps_order(const SpJobSet *set, guint axis);

/* A value as it is, but 16kB for a size of 16384 from config.ini. The caller frees it. */
char *sp_axis_value_title(const SpAxis *axis, const char *value);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpJobLabels, sp_job_labels_clear)
