/* What part of a run each of its dumps covers. */
#pragma once

#include "stats/measure/stat_dump.h"

typedef struct SpDumpHistory SpDumpHistory;

SpDumpHistory *sp_dump_history_new(void);
void sp_dump_history_free(SpDumpHistory *history);

/* `previous` is NULL for the first dump. */
void sp_dump_history_add(SpDumpHistory *history, const SpDump *dump, const SpDump *previous);

/* Whether a reset keeps the last dump from covering the others. */
bool sp_dump_history_has_reset(const SpDumpHistory *history);

/* The percentage of the run's ticks that the last dump covers; absent if the dumps don't say. */
SpValue sp_dump_history_last_share(const SpDumpHistory *history);

/* As in "1 (96% of the run's ticks), 2 'teardown' (4%)". The caller frees it. */
char *sp_dump_history_list(const SpDumpHistory *history);

/* The first few labels, between commas; "" if there are none. The caller frees it. */
char *sp_dump_history_labels(const SpDumpHistory *history);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpDumpHistory, sp_dump_history_free)
