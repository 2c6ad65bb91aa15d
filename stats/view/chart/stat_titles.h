/* Stats and their units, as a chart in a paper names them. The caller frees each result. */
#pragma once

#include <glib.h>

/* How the title of each part of a CPI stack starts. */
#define SP_CPI_PART "CPI: "

/* "L1D MPKI" for l1d_mpki. Names that aren't those of ready formulas stay as they are. */
char *sp_stat_title(const char *name);

/* "bytes/s" for gem5's Byte/Second; "" where the unit says nothing, or the title says it. */
char *sp_stat_unit_title(const char *name, const char *unit);

/* Takes the parts that all the `names` start with, as in system.cpu.op_class::IntAlu, off each of
 * them, and returns that start; "" if there is none. */
char *sp_take_shared_stem(GPtrArray *names);

/* 1 if more of the stat is better, -1 if less is, and 0 if its name doesn't say. */
int sp_stat_preference(const char *name);
