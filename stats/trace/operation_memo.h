/* Many addresses have the same instruction, so this remembers what recent ones parsed as. */
#pragma once

#include "stats/trace/line.h"

typedef struct SpOperationMemo SpOperationMemo;

/* Its size is fixed. The caller frees it with g_free(). */
SpOperationMemo *sp_operation_memo_new(void);

/* Does what sp_exec_parse_operation() does. */
void sp_operation_memo_parse(SpOperationMemo *memo, SpSpan text, SpExecLine *line);
