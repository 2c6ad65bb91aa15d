/* Shortens a set of names together, so that each keeps the parts that tell it from the others. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Fits each string of `labels` in place. Returns whether any was shortened. */
bool sp_fit_labels(GPtrArray *labels, double size, double room);

/* The bytes in the first `n_parts` of a name such as "mcf_l1d16kB_o3", with the separator after
 * them; 0 if nothing follows them. */
size_t sp_name_stem_length(const char *name, guint n_parts);
