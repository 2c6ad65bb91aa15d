/* The single records of TensorFlow's debugger. A profile keeps them beside its sums, since counts
 * of distinct nodes don't add up. */
#pragma once

#include "stats/profile/costs.h"
#include "util/intern.h"

/* The metrics of a profile of op records. */
enum {
    SP_OP_TIME,
    SP_EXEC_TIME,
    SP_OP_METRICS,
};

/* One execution of a graph node, and the source line that made the node. */
typedef struct {
    uint32_t device; /* these four are in `names` */
    uint32_t node;
    uint32_t op;
    uint32_t file;
    uint32_t line;
    SpCost costs[SP_OP_METRICS];
} SpOpRecord;

/* Starts zeroed. */
typedef struct {
    SpOpRecord *items;
    size_t count;
    size_t capacity;
    SpStrings names;
} SpOpRecords;

void sp_op_records_add(SpOpRecords *records, SpOpRecord record);
void sp_op_records_append(SpOpRecords *records, const SpOpRecords *from);
void sp_op_records_clear(SpOpRecords *records);
