/* The names that a stat has had, from configs/stats/names.yaml. */
#pragma once

#include "util/yaml.h"

/* A built-in file, by its name under configs/stats/. */
SpYaml *sp_stat_config_load(const char *name);

/* The place in `globs`, a list of scalars, of the first that matches; -1 if none does. */
int sp_stat_config_match(const SpYamlNode *globs, const char *name);

/* One spelling for all the names that a stat has had. The caller frees it. */
char *sp_stat_canonical_name(const SpYaml *names, const char *name);
