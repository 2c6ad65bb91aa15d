/* gem5's config.ini, which GKeyFile rejects, and the axes that come from it. */
#pragma once

#include "jobs/job.h"
#include "util/notes.h"

/* The spans last only for the call. */
typedef void (*SpParameterFunc)(SpSpan section, SpSpan key, SpSpan value, void *data);

/* Calls `each` for every key=value line, in the file's order. It takes config.json too. */
bool sp_config_read(const char *path, SpParameterFunc each, void *data, GError **error);

typedef struct {
    const char *name; /* section.key */
    const char *value;
} SpParameter;

/* The parameters of one run, in the file's order. */
typedef struct {
    SpParameter *parameters;
    size_t count;
    char *text; /* holds the strings */
} SpConfig;

/* Leaves out the parameters that only say where the run's output went. */
SpConfig *sp_config_load(const char *path, GError **error);
void sp_config_free(SpConfig *config);

/* Gives every job its value for each axis that has a config_key: "", with a warning, where the
 * file or the parameter is missing. */
void sp_fill_config_axes(SpJobSet *set, unsigned threads, SpNotes *notes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpConfig, sp_config_free)
