/* Reads the configuration and every stat of each run into an audit. */
#pragma once

#include "stats/measure/audit.h"
#include "stats/sweep/sweep.h"

/* `sweep` asks for nothing yet. `dump` is as the user typed it, or NULL. */
SpAudit *sp_audit_runs(SpSweep sweep, const char *dump, GError **error);
