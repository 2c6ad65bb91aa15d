/* What is to be read of each run besides its own statistics: --also and --extract. */
#pragma once

#include "util/yaml.h"

typedef struct {
    char *name;
    char *glob;
    GRegex *regex; /* it has a group */
} SpExtraction;

/* Starts zeroed. */
typedef struct {
    GPtrArray *also; /* globs; these three are NULL if there are no extras */
    GArray *extractions;
    GPtrArray *globs; /* those of both, ending with NULL */
} SpExtras;

/* The flags' lists may be NULL. Each replaces that of `job_file`, the top of a job file or NULL. */
bool sp_extras_init(SpExtras *extras, char *const *also, char *const *extract,
                    const SpYamlNode *job_file, GError **error);
void sp_extras_clear(SpExtras *extras);
