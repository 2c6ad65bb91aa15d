#include "stats/measure/run_status.h"

const char *sp_run_status_name(SpRunStatus status)
{
    static const char *const names[] = {
        [SP_RUN_OK] = "ok",
        [SP_RUN_TRUNCATED] = "truncated",
        [SP_RUN_EMPTY] = "empty",
        [SP_RUN_MISSING] = "missing",
    };
    return names[status];
}
