/* What a reduced file was made from, and how. It holds no directory and no time, so that the same
 * trace always gives the same file. */
#pragma once

#include "util/notes.h"
#include "util/number.h"

/* The name and the digest of anything that can't be read twice. */
#define SP_PIPE_NAME "-"
#define SP_PIPE_DIGEST "pipe"

/* Enough to recognise a file later. */
typedef struct {
    char *name; /* without its directory */
    uint64_t size;
    char *digest;  /* of the file's two ends; for a trace, perhaps then "+" and that of its start */
    uint64_t base; /* of a binary: the address that it was loaded at, or 0 */
} SpStamp;

typedef struct {
    GArray *traces;   /* of SpStamp */
    GArray *binaries; /* of SpStamp */
    SpOptionalCount from_tick;
    SpOptionalCount to_tick;
    char *roi;                /* may be NULL */
    char *split;              /* likewise */
    bool has_time_axis;       /* is asked for, which no reduced file has */
    bool predates_cpu_models; /* release 1.0 read the trace, and took every CPU for a simple one */
    GPtrArray *cpus;          /* every CPU in the traces; each has a file of its own */
    GArray *notes;            /* of SpNote */
} SpOrigin;

SpOrigin *sp_origin_new(void);
void sp_origin_free(SpOrigin *origin);

static inline SpStamp *sp_stamp_at(const GArray *stamps, guint index)
{
    return &g_array_index(stamps, SpStamp, index);
}

void sp_stamp_clear(SpStamp *stamp);

/* Whether the files have the same contents, whatever their names. */
bool sp_stamp_equal(const SpStamp *a, const SpStamp *b);
bool sp_stamps_equal(const GArray *a, const GArray *b);

bool sp_origin_same_ticks(const SpOrigin *a, const SpOrigin *b);

/* The same ticks, function, binaries and split. */
bool sp_origin_same_options(const SpOrigin *a, const SpOrigin *b);

/* "with --from-tick 5 --roi main", or "with no options". The caller frees it. */
char *sp_origin_describe_options(const SpOrigin *origin);

/* Keeps a note about the traces, to be said again by each reader of the file. */
void sp_origin_keep_note(SpOrigin *origin, SpNoteLevel level, const char *text);

/* Says them again, about the reduced file at `path`. */
void sp_origin_repeat_notes(const SpOrigin *origin, const char *path, SpNotes *notes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpOrigin, sp_origin_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpStamp, sp_stamp_clear)
