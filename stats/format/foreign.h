/* Files that people give by mistake, or that need unpacking first. */
#pragma once

#include "util/span.h"

/* What the file that starts with `head` is and what to do about it, as a phrase to follow
 * "this is"; NULL if it is none of those. */
const char *sp_foreign_kind(SpSpan head);
