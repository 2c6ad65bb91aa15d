/* Which dumps of a run --dump chooses, and picking them out as they are read. */
#pragma once

#include "stats/measure/stat_dump.h"
#include "util/error.h"

typedef enum {
    SP_DUMP_NUMBER,
    SP_DUMP_LABEL,
    SP_DUMP_ALL, /* all, or a range */
} SpDumpKind;

typedef struct {
    SpDumpKind kind;
    int64_t number; /* of the first; from 1, or from the end if negative */
    int64_t last;   /* counted in the same way */
    uint64_t step;
    const char *text; /* as typed, and borrowed; NULL for the default, which is the last */
} SpDumpChoice;

/* `text` may be NULL. */
bool sp_dump_choice_parse(SpDumpChoice *choice, const char *text, GError **error);

/* Gets a chosen dump, its number from 1, and the dump before it or NULL. It may change `dump` if
 * it puts it back as it was. */
typedef void (*SpPickFunc)(SpDump *dump, const SpDump *previous, size_t number, void *data);

/* Set the first three fields, and zero the rest. It holds only the dumps that may yet be chosen. */
typedef struct {
    const SpDumpChoice *choice;
    SpPickFunc pick;
    void *data;

    GQueue waiting;
    SpDump *previous; /* the one before those */
    size_t count;
} SpDumpPicker;

/* Takes `dump`. */
void sp_dump_picker_add(SpDumpPicker *picker, SpDump *dump);

/* The dump that was added last; NULL if there is none. */
const SpDump *sp_dump_picker_latest(const SpDumpPicker *picker);

/* Picks from the rest. Nothing can be counted from the end of a file that `is_cut`. Returns whether
 * the file has both ends of the choice. */
bool sp_dump_picker_finish(SpDumpPicker *picker, bool is_cut);

void sp_dump_picker_clear(SpDumpPicker *picker);
