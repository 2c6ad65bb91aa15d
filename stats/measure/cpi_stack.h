/* Splits the cycles of a core by what it was waiting for. The formulas are data, in
 * configs/stats/cpi.yaml. */
#pragma once

#include "stats/measure/machine.h"

typedef enum {
    SP_CPI_BASE,
    SP_CPI_BRANCH,
    SP_CPI_FETCH,
    SP_CPI_MEMORY,
    SP_CPI_CORE,
    SP_CPI_IDLE,
    SP_CPI_PARTS,
} SpCpiPart;

/* "cpi_base", and so on. */
const char *sp_cpi_part_name(SpCpiPart part);

/* SP_CPI_PARTS if there is no such part. */
SpCpiPart sp_cpi_part_named(const char *name);

typedef struct SpCpiModels SpCpiModels;

/* Teaches `finder` the roles that the models need. */
SpCpiModels *sp_cpi_models_new(SpRoleFinder *finder);
void sp_cpi_models_free(SpCpiModels *models);

typedef struct {
    double cycles[SP_CPI_PARTS]; /* whole numbers, none negative, that add up to the core's */
    bool is_estimate[SP_CPI_PARTS];
    const char *model;
} SpCpiStack;

/* The stack of `core`, an array of the CPUs that took turns on it. False if one of them fits no
 * model. The stats behind the part `explained` become the machine's sources. */
bool sp_cpi_stack(const SpCpiModels *models, SpMachine *machine, const GPtrArray *core,
                  SpCpiPart explained, SpCpiStack *stack);
