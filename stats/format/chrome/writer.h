/* Writes the calls of a trace as Chrome's complete events, one by one as they end. */
#pragma once

#include <stdio.h>

#include "stats/format/format.h"

typedef struct SpChromeWriter SpChromeWriter;

typedef enum {
    SP_CHROME_TICKS,
    SP_CHROME_NANOSECONDS, /* all that Perfetto keeps; calls nest only if they are rounded here */
} SpChromeClock;

/* Writes the start of the file. `title` names the process, whose threads are the tracks. */
SpChromeWriter *sp_chrome_writer_new(FILE *stream, const char *title, SpChromeClock clock,
                                     bool demangles);
void sp_chrome_writer_free(SpChromeWriter *writer);

void sp_chrome_write_slice(SpChromeWriter *writer, const SpSlice *slice);

/* The slices that follow are of another trace, whose tracks are numbered anew. */
void sp_chrome_name_track(SpChromeWriter *writer, uint32_t track, const char *name);

void sp_chrome_writer_finish(SpChromeWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpChromeWriter, sp_chrome_writer_free)
