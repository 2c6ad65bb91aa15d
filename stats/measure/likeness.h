/* Whether two profiles were made alike. A cost that vanished only for how its profile was made
 * would look like a gain, and pass any limit on its rise. */
#pragma once

#include "stats/measure/row.h"

/* Why the costs of two rows with sound profiles can't be compared, or NULL. `measures` keeps it. */
const char *sp_why_made_unlike(SpMeasures *measures, const SpRow *first, const SpRow *second);

/* The same for ticks that two releases gave to different functions, which only a gate refuses. */
const char *sp_why_attributed_unlike(SpMeasures *measures, const SpRow *first, const SpRow *second);
