/* Collapses the rows of a grid into groups. Each dump stays a row of its own. */
#pragma once

#include "stats/measure/stat_grid.h"
#include "util/notes.h"

/* The rows that agree on `axes`, as arrays of SpGridRow, in the order of their first rows. */
GPtrArray *sp_rows_partition(const GPtrArray *rows, uint64_t axes);

/* The same for the rows of each dump, and for the dumps of each job or group. */
GPtrArray *sp_rows_by_dump(const GPtrArray *rows);
GPtrArray *sp_rows_by_member(const GPtrArray *rows);

/* Text that two rows share if they agree on `axes`. The caller frees it. */
char *sp_row_key(const SpGridRow *row, uint64_t axes);

/* Fills in the values of `group` from `members`, the rows of its jobs that are ok. */
typedef void (*SpCombineFunc)(const SpStatGrid *grid, SpGridRow *group, const GPtrArray *members,
                              void *data, SpNotes *notes);

typedef struct {
    uint64_t keep;  /* the axes that remain */
    bool by_name;   /* jobs whose names differ outside the collapsed axes stay apart */
    bool needs_all; /* a group that lost a member is missing, not partial */
    SpCombineFunc combine;
    void *data;
} SpGrouping;

void sp_grid_group(SpStatGrid *grid, const SpGrouping *grouping, SpNotes *notes);

/* Collapses all axes but `keep`. `summary` is a name from summary.h, which the grid borrows. */
void sp_grid_summarize(SpStatGrid *grid, uint64_t keep, const char *summary, SpNotes *notes);

/* The same for the axes `repeats`, within each experiment, whose name is the job's without them. */
void sp_grid_summarize_repeats(SpStatGrid *grid, uint64_t repeats, const char *summary,
                               SpNotes *notes);

/* Whether all of `members` have a value in `column`. If only some do, `notes` hears of it. */
bool sp_members_all_have(const SpStatGrid *grid, const SpGridRow *group, const GPtrArray *members,
                         guint column, SpNotes *notes);
