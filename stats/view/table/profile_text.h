/* Words for a profile's numbers, and the layout of gem5's profile.py. The caller frees each string.
 */
#pragma once

#include <stdio.h>

#include "stats/profile/profile.h"

/* "2151 samples", or "1.5 s (time)" where the unit doesn't name the metric. */
char *sp_describe_cost(const SpMetric *metric, SpCost cost);

/* The same, followed by ", and 500 untraced" unless that is 0. */
char *sp_describe_total(const SpMetric *metric, SpCost total, SpCost untraced);

/* Appends ", and 500 untraced", or ", and from 0 to 500 untraced" if `base` is not absent. It
 * appends nothing if both are 0. */
void sp_append_untraced(GString *text, SpValue base, SpValue untraced);

/* "177/1" where there was recursion, as Python shows it; else "177". */
char *sp_describe_calls(int64_t calls, int64_t primitive_calls);

typedef struct {
    const char *name;
    SpCost cost;
} SpPlainRow;

/* The title, a row of `name 12.34%` for each, and a blank line. */
void sp_write_plain(FILE *stream, const char *title, const SpPlainRow *rows, size_t count,
                    SpCost total);
