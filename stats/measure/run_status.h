/* How much of a run could be read. */
#pragma once

/* From best to worst. */
typedef enum {
    SP_RUN_OK,
    SP_RUN_TRUNCATED, /* cut short, or damaged in some other way; a part may have been read */
    SP_RUN_EMPTY,
    SP_RUN_MISSING,
} SpRunStatus;

/* "ok", "truncated", "empty" or "missing". */
const char *sp_run_status_name(SpRunStatus status);
