/* The tables of the `profile` command. As text, each CPU gets a table of its own, laid out for
 * reading; in other formats one table has them all, and `job`, the axes and `cpu` lead each row. */
#pragma once

#include "stats/view/profile/profile_options.h"

typedef struct {
    /* The columns after the leading ones, ending with a NULL name. */
    const SpColumn *columns;

    /* Adds rows to the one table, each started by sp_start_profile_row(). */
    void (*add_rows)(SpTable *table, const SpProfileItem *item);

    /* Gives an empty table its columns and rows. */
    void (*fill_text)(SpTable *table, const SpProfileItem *item);
} SpProfileView;

extern const SpProfileView sp_functions_view;
extern const SpProfileView sp_categories_view;
extern const SpProfileView sp_explain_view;
extern const SpProfileView sp_tree_view;
extern const SpProfileView sp_callers_view;

void sp_start_profile_row(SpTable *table, const SpProfileItem *item);
void sp_add_columns(SpTable *table, const SpColumn *columns);

/* With several --metric flags, a column for each; with one, none. */
void sp_add_metric_columns(SpTable *table, const SpProfileOptions *options);

/* Each adds one cell. */
void sp_add_cost(SpTable *table, const SpProfileItem *item, SpCost cost);
void sp_add_share(SpTable *table, const SpProfileItem *item, SpCost cost);

/* The layout of gem5's profile.py; `limit` is 0 for all rows. */
void sp_write_plain_item(FILE *stream, const SpProfileItem *item, size_t limit);

/* Whether the profile has the function that --callers names. */
bool sp_has_called_function(const SpProfileItem *item);
