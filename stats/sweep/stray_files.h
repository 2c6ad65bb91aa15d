/* The default globs also match copies and conversions, such as profile.merged.dat and
 * trace.out.callgrind. Reading one beside its source would count the run twice. */
#pragma once

#include "jobs/run_files.h"
#include "util/notes.h"

/* The run's files of one kind, without those. The array borrows the paths, and may be empty. */
GPtrArray *sp_files_without_strays(const SpRunFiles *files, SpFileKind kind, SpNotes *notes);
