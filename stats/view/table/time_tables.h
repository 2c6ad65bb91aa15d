/* The account of a difference in time, for people and for programs. The sentence and the table
 * need the time to have changed. */
#pragma once

#include "stats/compare/time_account.h"
#include "stats/view/table/table.h"

/* One sentence about `subject`, with the change, its first cause and the evidence for that.
 * The caller frees it. */
char *sp_describe_time(const SpTimeAccount *account, const char *subject);

/* The causes that matter, each with its clues and parameters. */
SpTable *sp_time_table(const SpTimeAccount *account);

/* Whether that table shows each of `settings`, an array of SpSettingChange. */
bool sp_time_table_shows_all(const SpTimeAccount *account, const GArray *settings);

/* A parameter's name, with the number of objects if it stands for several. The caller frees it. */
char *sp_setting_label(const SpSettingChange *setting);

/* Adds every cause and clue to a table with the columns of --causes. */
void sp_table_add_time_rows(SpTable *table, const char *job, const SpTimeAccount *account);
