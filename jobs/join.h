/* --join: a table with a row for each job, or for each value of some axes. */
#pragma once

#include "jobs/job.h"

/* Adds the table's other columns to the `joined` cells of each job that has a row. It fails if no
 * job has one, if a job has two, or if a job has something of a column's name already. */
bool sp_join_table(SpJobSet *set, const char *path, SpNotes *notes, GError **error);
