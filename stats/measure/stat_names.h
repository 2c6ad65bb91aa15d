/* What a stat's name says about it, from configs/stats/names.yaml. */
#pragma once

#include "util/yaml.h"

typedef enum {
    SP_STAT_COUNTER,
    SP_STAT_RATIO,        /* sums and differences of it mean nothing */
    SP_STAT_LIKELY_RATIO, /* unless its unit says otherwise */
    SP_STAT_CONSTANT,     /* such as a clock period */
} SpStatNature;

/* A built-in file, by its name under configs/stats/. */
SpYaml *sp_stat_config_load(const char *name);

/* The place in `globs`, a list of scalars, of the first that matches; -1 if none does. */
int sp_stat_config_match(const SpYamlNode *globs, const char *name);

/* One spelling for all the names that a stat has had. The caller frees it. */
char *sp_stat_canonical_name(const SpYaml *names, const char *name);

SpStatNature sp_stat_nature(const SpYaml *names, const char *name);

/* Settles that by the stat's unit, which may be "". The result is never SP_STAT_LIKELY_RATIO. */
SpStatNature sp_stat_nature_with_unit(SpStatNature by_name, const char *unit);
