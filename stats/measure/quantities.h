/* The totals over a machine that the ready formulas start from: what follows an @ in ready.yaml. */
#pragma once

#include "stats/measure/cpi_stack.h"

typedef struct SpQuantityRule SpQuantityRule;

typedef struct {
    const SpQuantityRule *rule;
    SpRoleId role;
    SpCpiPart part;            /* SP_CPI_PARTS unless it is a part of the stack */
    const SpCpiModels *models; /* for such a part; the caller sets it */
    SpStatKind kind;
} SpQuantity;

SpQuantity sp_quantity_named(const SpRoleFinder *finder, const char *name);

/* Whether the choice of cores bears on it. */
bool sp_quantity_follows_cpus(const SpQuantity *quantity);

/* Absent if the dump lacks it, or if it is ambiguous, which the machine's notes hear of. */
SpValue sp_machine_quantity(SpMachine *machine, const SpQuantity *quantity);
