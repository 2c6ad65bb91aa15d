/* A speedscope file in a compact form. Its parts may come in any order, so all are kept. */
#pragma once

#include "stats/format/format.h"

/* One of the file's "profiles". A text that it lacks is NULL. */
typedef struct {
    const char *name;
    const char *unit;
    const char *metric_unit;
    size_t first_sample;
    size_t n_samples;
    size_t first_weight; /* an offset in `weights` */
} SpSpeedscopeProfile;

/* Events are turned into samples, each weighing the time until the next event. */
typedef struct {
    SpStrings texts;
    SpSymbols symbols;
    GArray *frames;    /* of SpSymbolId */
    GArray *profiles;  /* of SpSpeedscopeProfile */
    SpCallTree stacks; /* until all is read, its symbols are indexes in `frames` */
    GArray *samples;   /* of SpNodeId, in `stacks` */
    GString *weights;  /* a number for each sample, ending with NUL */
} SpSpeedscopeDocument;

/* `document` needs clearing even on failure. */
bool sp_speedscope_load(SpSpeedscopeDocument *document, SpInput *input, GError **error);
void sp_speedscope_clear(SpSpeedscopeDocument *document);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpSpeedscopeDocument, sp_speedscope_clear)
