/* The syntax of single lines of `perf script`. Its -F option switches every field on or off:
 *
 *     [command] [pid/][tid] [[cpu]] [time:] [period] [event:] [payload] [address symbol (module)]
 *     <tab>address symbol+offset (module)
 *
 * Where words alone are ambiguous, the widths that perf pads its fields to decide. */
#pragma once

#include <stdint.h>

#include "util/span.h"

/* Any part may be empty. */
typedef struct {
    SpSpan command;
    SpSpan pid;
    SpSpan tid;    /* a lone id, as perf prints that by default */
    SpSpan period; /* digits */
    SpSpan event;
    SpSpan location; /* from the address on, in a sample with no call chain */
    bool has_time;
    bool is_certain; /* it has a time, or an event after a number; else any text could pass */
    bool is_record;  /* PERF_RECORD_MMAP or the like, named in `event`: no sample */
} SpPerfHeader;

/* False only for a line that can't be a header. */
bool sp_perf_parse_header(SpSpan line, SpPerfHeader *header);

/* The location in what follows the event of a header that has a time. */
SpSpan sp_perf_find_location(SpSpan tail);

typedef struct {
    SpSpan address;
    SpSpan symbol; /* without its offset; may be empty */
    SpSpan module; /* may be empty */
} SpPerfFrame;

/* A line of a call chain, or a header's location. False if it starts with no address. */
bool sp_perf_parse_frame(SpSpan text, SpPerfFrame *frame);

/* The "  file.c:12" that -F +srcline prints under a frame. False if perf knew no line. */
bool sp_perf_parse_source(SpSpan line, SpSpan *file, uint32_t *number);

/* Whether this is such a line, known or not, or other fields that follow a call chain. */
bool sp_perf_is_annotation(SpSpan line);

static inline bool sp_perf_is_comment(SpSpan line)
{
    return sp_span_starts_with(line, "#") && (line.length == 1 || sp_is_blank(line.data[1]));
}
