/* A decoded pprof file whose references have all been checked, so that following one can't fail. */
#pragma once

#include "stats/format/format.h"
#include "stats/format/pprof/pprof.pb-c.h"

typedef struct {
    Sp__Pprof__Profile *fields;
    SpIntMap mappings; /* id → index */
    SpIntMap locations;
    SpIntMap functions;
} SpPprof;

/* Whether `head` starts like an encoded profile, which has no signature. */
bool sp_pprof_is_encoded(SpSpan head);

/* `pprof` starts zeroed, and needs clearing even on failure. */
bool sp_pprof_decode(SpPprof *pprof, SpSpan bytes, GError **error);

void sp_pprof_clear(SpPprof *pprof);

/* Up to any NUL in it; empty for an index that is out of range. */
SpSpan sp_pprof_text(const SpPprof *pprof, int64_t index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpPprof, sp_pprof_clear)
