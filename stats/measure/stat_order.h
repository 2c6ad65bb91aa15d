/* The order of the columns that a glob gives. */
#pragma once

#include <glib.h>

/* Sorts an array of names. Parts that differ only in their numbers come in natural order, so cpu2
 * precedes cpu10. Other parts keep the order in which they first occur. */
void sp_stat_names_sort(GPtrArray *names);
