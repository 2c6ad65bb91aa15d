/* Checks with vector instructions that a line of stats.txt looks as it did in the last dump. Then
 * the next line's place is known without waiting for a search. */
#pragma once

#include <stdint.h>

#include "util/span.h"

#define SP_SKIM_REACH 256
#define SP_SKIM_HEAD 64

typedef struct {
    char head[SP_SKIM_HEAD]; /* a name and a space, as far as they fit */
    uint64_t used;           /* a bit for each byte of that */
    size_t length;           /* without the LF; the caller keeps it up to date */
} SpLineShape;

SpLineShape sp_line_shape(SpSpan name);

/* Whether the line at `at` has this head and length, and no '|' or NUL. It reads SP_SKIM_REACH
 * bytes, and is false for a line that doesn't end within them. */
typedef bool (*SpSkimFunc)(const char *at, const SpLineShape *shape);

/* NULL if this processor has no such instructions. */
SpSkimFunc sp_vector_skim(void);
