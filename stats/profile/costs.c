#include "stats/profile/costs.h"

#include <string.h>

#define FIRST_ROWS 16

void sp_costs_reserve(SpCosts *costs, size_t n_rows, unsigned n_columns)
{
    if (n_rows > costs->n_rows) {
        size_t grown = MAX(n_rows, MAX(costs->n_rows * 2, FIRST_ROWS));
        for (unsigned i = 0; i < costs->n_columns; i++) {
            costs->columns[i] = g_renew(SpCost, costs->columns[i], grown);
            memset(costs->columns[i] + costs->n_rows, 0, (grown - costs->n_rows) * sizeof(SpCost));
        }
        costs->n_rows = grown;
    }
    if (n_columns > costs->n_columns) {
        costs->columns = g_renew(SpCost *, costs->columns, n_columns);
        while (costs->n_columns < n_columns)
            costs->columns[costs->n_columns++] = g_new0(SpCost, costs->n_rows);
    }
}

void sp_costs_add_row(SpCosts *costs, size_t row, const SpCosts *from, size_t from_row)
{
    for (unsigned column = 0; column < from->n_columns; column++)
        sp_costs_add(costs, row, column, sp_costs_get(from, from_row, column));
}

bool sp_costs_row_is_zero(const SpCosts *costs, size_t row)
{
    for (unsigned column = 0; column < costs->n_columns; column++) {
        if (sp_costs_get(costs, row, column))
            return false;
    }
    return true;
}

void sp_costs_multiply(SpCosts *costs, unsigned column, SpCost factor)
{
    for (size_t row = 0; column < costs->n_columns && row < costs->n_rows; row++) {
        SpCost *cell = &costs->columns[column][row];
        costs->overflowed |= __builtin_mul_overflow(*cell, factor, cell);
    }
}

SpCost sp_costs_sum(const SpCosts *costs, unsigned column)
{
    uint64_t sum = 0; /* unsigned, so that a table not yet checked can wrap harmlessly */
    for (size_t row = 0; column < costs->n_columns && row < costs->n_rows; row++)
        sum += (uint64_t)costs->columns[column][row];
    return (SpCost)sum;
}

bool sp_costs_can_be_summed(const SpCosts *costs)
{
    for (unsigned column = 0; column < costs->n_columns; column++) {
        __extension__ unsigned __int128 sum = 0;
        for (size_t row = 0; row < costs->n_rows; row++) {
            SpCost cost = costs->columns[column][row];
            sum += cost < 0 ? 0 - (uint64_t)cost : (uint64_t)cost;
        }
        if (sum > INT64_MAX)
            return false;
    }
    return !costs->overflowed;
}

void sp_costs_clear(SpCosts *costs)
{
    for (unsigned i = 0; i < costs->n_columns; i++)
        g_free(costs->columns[i]);
    g_free(costs->columns);
    *costs = (SpCosts){0};
}
