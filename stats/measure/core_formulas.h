/* Built-in formulas over the stats of one CPU and its caches. configs/stats/cpi.yaml lists the
 * names that they may use. */
#pragma once

#include "stats/measure/machine.h"

typedef struct SpCoreFormulas SpCoreFormulas;

/* `width` is a model's entry of that name, or NULL. Both are borrowed. */
SpCoreFormulas *sp_core_formulas_new(const SpRoleFinder *finder, const SpYamlNode *width);
void sp_core_formulas_free(SpCoreFormulas *formulas);

/* Gives names to the formulas of a map, which may be NULL. */
void sp_core_formulas_define(SpCoreFormulas *formulas, const SpYamlNode *definitions);

/* Returns the number of its term. */
guint sp_core_formulas_add(SpCoreFormulas *formulas, const char *text);

/* All those formulas for one CPU. */
typedef struct SpCoreValues SpCoreValues;

SpCoreValues *sp_core_values_new(const SpCoreFormulas *formulas, SpMachine *machine,
                                 const SpPart *cpu);
void sp_core_values_free(SpCoreValues *values);

/* Computes them again, with this value for the name `left`. */
void sp_core_values_set_left(SpCoreValues *values, double left);

double sp_core_value(const SpCoreValues *values, guint term);

/* Adds the stats behind a term to the machine's sources. */
void sp_core_values_list_sources(const SpCoreValues *values, guint term);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpCoreValues, sp_core_values_free)
