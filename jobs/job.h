/* The jobs of a sweep, and the axes that tell them apart. */
#pragma once

#include "jobs/extras.h"
#include "jobs/run_files.h"
#include "util/notes.h"
#include "util/value.h"
#include "util/yaml.h"

#define SP_MAX_JOBS 1000000
#define SP_MAX_AXES 64

typedef struct {
    char *name;
    char *config_key; /* "section.key" for an axis from config.ini; NULL for one from the name */
    bool repeat;      /* its values are repeats (seeds) of one experiment */
} SpAxis;

typedef struct {
    char *text; /* "" where config.ini lacks it */

    /* The part of the job's name that stands for it, such as "_seed3"; empty if none does. */
    size_t name_start;
    size_t name_end;
} SpAxisValue;

/* What a table of --join has for one job in one column. The job set owns the strings. */
typedef struct {
    const char *name;
    const char *text;
    SpValue value;
    bool is_stat; /* the column holds numbers; otherwise `value` is absent */
    const char *path;
} SpJoinedCell;

typedef struct {
    char *name;
    char *dir;
    bool is_file;    /* the user named one file, and `dir` is its directory */
    bool shares_dir; /* under --each-file */
    SpAxisValue *values;
    guint n_values;
    const char *system;     /* NULL for all */
    GHashTable *attributes; /* name → SpYamlNode, from the job file; may be NULL */
    GArray *joined;         /* of SpJoinedCell; may be NULL */
    SpRunFiles files;       /* see sp_job_scan() */
} SpJob;

typedef struct {
    char *name;
    GArray *axes;         /* of SpAxis */
    GPtrArray *jobs;      /* of SpJob, in the order for output */
    GHashTable *left_out; /* the names of the jobs that filters removed */
    GPtrArray *excludes;  /* of GRegex: those filters that remove what they match */

    /* Why jobs that the user may expect aren't here, and the way out; NULL if nothing hints at
     * that. It has been printed as a warning, and a gate must refuse to judge such a set. */
    char *omission;

    GPtrArray *set_aside; /* of SpJob: those that --where removed, which at() may still read */

    SpFileGlobs globs;
    SpExtras extras;
    GStringChunk *joined_texts;
    SpYaml *job_file; /* may be NULL */
} SpJobSet;

/* Takes `name` and `dir`. */
SpJob *sp_job_new(char *name, char *dir);
void sp_job_free(SpJob *job);

/* Sets the value of axis number `axis`, and takes `value.text`. */
void sp_job_set_value(SpJob *job, guint axis, SpAxisValue value);

static inline const char *sp_job_value(const SpJob *job, guint axis)
{
    return job->values[axis].text;
}

/* The text of an attribute from the job file or a joined table, or NULL. */
const char *sp_job_attribute(const SpJob *job, const char *name);

/* The name without the axes whose bits are set in `axes`; "all" if nothing is left.
 * The caller frees it. */
char *sp_job_name_without(const SpJob *job, uint64_t axes);

/* Lists the job's directory, unless that is done. Each job may be scanned on a different thread. */
const SpRunFiles *sp_job_scan(SpJob *job, const SpFileGlobs *globs);

SpJobSet *sp_job_set_new(void);
void sp_job_set_free(SpJobSet *set);

static inline SpJob *sp_job_set_job(const SpJobSet *set, size_t index)
{
    return set->jobs->pdata[index];
}

static inline SpAxis *sp_job_set_axis(const SpJobSet *set, guint index)
{
    return &g_array_index(set->axes, SpAxis, index);
}

/* The number of the axis with this name, which is added if there is none. */
bool sp_job_set_add_axis(SpJobSet *set, const char *name, guint *index, GError **error);

/* The error suggests a name. */
bool sp_job_set_find_axis(const SpJobSet *set, const char *name, guint *index, GError **error);

/* The job's value on the axis of this name, or else its attribute. "job" and "name" are its name.
 * NULL if it has no such thing. */
const char *sp_job_field(const SpJobSet *set, const SpJob *job, const char *field);

/* Whether some job has an attribute of this name that is not a joined stat. */
bool sp_job_set_has_attribute(const SpJobSet *set, const char *name);

/* Gives each job the attributes of its namesake in `lender`, which must outlast their use. A saved
 * baseline has none of its own. */
void sp_job_set_borrow_attributes(SpJobSet *set, const SpJobSet *lender);

/* Whether --extract or --join gives a stat of this name. */
bool sp_job_set_adds_stat(const SpJobSet *set, const char *name);

/* A bit for each axis of repeats. */
uint64_t sp_job_set_repeat_axes(const SpJobSet *set);

/* Removes the jobs for which `keep` is false, and returns how many that was. */
guint sp_job_set_filter(SpJobSet *set, bool (*keep)(SpJob *job, void *data), void *data);

/* The same, but the jobs go to `set_aside`. */
guint sp_job_set_narrow(SpJobSet *set, bool (*keep)(SpJob *job, void *data), void *data);

/* Warns of an omission, and records it if it is the first. Takes `message`. */
void sp_job_set_note_omission(SpJobSet *set, char *message, SpNotes *notes);

/* A top-level entry of the job file, such as "rules", "stats" or "checks"; NULL if there is none.
 */
const SpYamlNode *sp_job_set_setting(const SpJobSet *set, const char *key);

/* Whether an axis value is what the user typed: the same text, or the same size (16kB, 16384). */
bool sp_axis_value_matches(const char *value, const char *typed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpJob, sp_job_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpJobSet, sp_job_set_free)
