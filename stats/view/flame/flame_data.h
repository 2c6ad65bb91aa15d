/* Flame graphs as the JSON that assets/flame.js reads; the layout is described there. */
#pragma once

#include "stats/view/flame/flame.h"

/* The graphs share one table of names. If they take more than `budget` bytes, each loses its
 * narrowest frames, down to a floor that keeps it useful. The caller frees the result. */
GString *sp_flames_to_json(SpFlame *const *flames, size_t count, size_t budget);
