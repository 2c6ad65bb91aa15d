/* Mends the slips that tracers and people make in JSON, and that leave its meaning plain. */
#pragma once

#include <glib.h>

#include "util/span.h"

/* Drops a comma before a closing bracket. In strings, it escapes control characters, shows a byte
 * that isn't UTF-8 as \xNN, and replaces half a surrogate pair. Lines keep their numbers. */
GString *sp_json_mend(SpSpan text);
