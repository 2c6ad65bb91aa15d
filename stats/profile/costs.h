/* A table of 64-bit costs, one column a metric. It grows as it is added to; the rest reads as 0. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef int64_t SpCost;
typedef unsigned SpMetricId;

/* Starts zeroed. */
typedef struct {
    SpCost **columns;
    unsigned n_columns;
    size_t n_rows;   /* allocated, so perhaps more than were used */
    bool overflowed; /* sp_profile_finish() turns this into an error */
} SpCosts;

/* Makes room for at least this many rows and columns. */
void sp_costs_reserve(SpCosts *costs, size_t n_rows, unsigned n_columns);

static inline SpCost sp_costs_get(const SpCosts *costs, size_t row, unsigned column)
{
    return row < costs->n_rows && column < costs->n_columns ? costs->columns[column][row] : 0;
}

static inline void sp_costs_add(SpCosts *costs, size_t row, unsigned column, SpCost amount)
{
    if (G_UNLIKELY(row >= costs->n_rows || column >= costs->n_columns))
        sp_costs_reserve(costs, row + 1, column + 1);
    SpCost *cell = &costs->columns[column][row];
    costs->overflowed |= __builtin_add_overflow(*cell, amount, cell);
}

/* Adds every column of a row of `from`. */
void sp_costs_add_row(SpCosts *costs, size_t row, const SpCosts *from, size_t from_row);

bool sp_costs_row_is_zero(const SpCosts *costs, size_t row);

/* Multiplies a column, as when its metric gains decimals. */
void sp_costs_multiply(SpCosts *costs, unsigned column, SpCost factor);

SpCost sp_costs_sum(const SpCosts *costs, unsigned column);

/* Whether nothing has overflowed, and no sum over any rows of a column can. */
bool sp_costs_can_be_summed(const SpCosts *costs);

void sp_costs_clear(SpCosts *costs);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpCosts, sp_costs_clear)
