/* jobs --audit: the parameters that vary, and the jobs with one configuration or one result. */
#pragma once

#include "stats/measure/audit.h"

/* An array that owns its SpTables: one for each kind of finding, or for programs one in all. */
GPtrArray *sp_audit_tables(const SpAudit *audit, bool for_people);
