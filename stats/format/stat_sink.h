/* Where a reader of statistics puts what it finds. It builds each name part by part, and the sink
 * keeps the stats that are wanted. */
#pragma once

#include "stats/measure/stat_dump.h"
#include "util/error.h"
#include "util/span.h"

#define SP_MAX_STAT_NAME 4096 /* bytes */

/* For one thread, and worth keeping from file to file. */
typedef struct SpStatSink SpStatSink;

SpStatSink *sp_sink_new(SpStatCatalog *catalog);
void sp_sink_free(SpStatSink *sink);

/* Starts on a file, whose stats go to `dump`. Each name begins with `prefix`, which may be "". */
void sp_sink_start(SpStatSink *sink, SpDump *dump, const char *prefix);

/* Makes the name longer by `joint`, unless it is empty, and `part`, whose blanks become
 * underscores. Returns what to give sp_sink_leave() to undo that. */
size_t sp_sink_enter(SpStatSink *sink, const char *joint, SpSpan part);
void sp_sink_leave(SpStatSink *sink, size_t mark);

/* The name so far, which lasts until it changes. */
const char *sp_sink_name(const SpStatSink *sink);

/* Adds the stat of that name, unless `value` is absent. `unit` and `description` may be "". */
void sp_sink_put(SpStatSink *sink, SpValue value, const char *unit, const char *description);

/* The same for the name with `joint` and `part` added. */
void sp_sink_put_as(SpStatSink *sink, const char *joint, const char *part, SpValue value,
                    const char *unit);

/* Makes the name known, and says whether it is wanted. */
bool sp_sink_wants(SpStatSink *sink);

/* Whether any stat under `part` is wanted, so that a reader may pass over the rest. The first time,
 * it calls `put_all` at that name, to put every stat that could be there; none is kept. */
bool sp_sink_wants_any(SpStatSink *sink, const char *part, void (*put_all)(SpStatSink *sink));

/* Something that the user should know of the file. `text` must last. */
void sp_sink_hint(SpStatSink *sink, const char *text);
const char *sp_sink_last_hint(const SpStatSink *sink); /* NULL if the file gave none */

/* Fails, with no place, if a limit was passed or a wanted name was given twice. */
bool sp_sink_check(const SpStatSink *sink, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpStatSink, sp_sink_free)
