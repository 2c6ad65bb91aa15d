/* Keeps processes or threads apart, for the formats that have them. */
#pragma once

#include "stats/format/format.h"

typedef enum {
    SP_SPLIT_NONE,
    SP_SPLIT_PROCESS,
    SP_SPLIT_THREAD,
    SP_SPLIT_TASK,
    SP_SPLIT_MODE,
} SpSplit;

/* The profiles of SP_SPLIT_TASK are named "task.1" and so on. */
#define SP_TASK_PREFIX "task."

/* For a native profile, whose tasks are its threads. */
bool sp_split_parse(const SpReadOptions *options, SpSplit *split, GError **error);

/* For a gem5 trace, which tells tasks apart but not which of them share a process. */
bool sp_split_parse_for_trace(const SpReadOptions *options, SpSplit *split, GError **error);

/* The profiles of one reading, by name. Start it zeroed but for the first two fields. */
typedef struct {
    SpReading *reading;
    const SpProfile *model; /* whose metrics each part gets; it has no symbols */
    SpStrings names;
} SpParts;

/* The index in `reading->profiles` of the part with this name, added if there is none.
 * "" is the one nameless part of a reading that isn't split. */
uint32_t sp_parts_find(SpParts *parts, const char *name);

bool sp_parts_within_limit(const SpParts *parts, GError **error);

/* Puts the parts in natural order of name. No more may be found after this. */
void sp_parts_finish(SpParts *parts);

/* "name.id", so that --system takes the name and --cpus the id. Either may be empty.
 * The caller frees it. */
char *sp_part_name(const char *name, const char *id);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpParts, sp_parts_finish)
