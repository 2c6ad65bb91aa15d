/* Finds and reads the source files that a profile names, which may have moved since. */
#pragma once

#include "stats/profile/annotation.h"
#include "util/notes.h"

/* Lists end with NULL, or are NULL. */
typedef struct {
    char *const *moved_to;   /* directories in which any tail of a file's path is tried */
    char *const *started_in; /* more directories that a relative path may start from */
} SpSourcePlaces;

/* Sets each file's `source_path`, if it is found. Where one source fits several files, it goes to
 * those whose paths it matches furthest. */
void sp_find_sources(SpAnnotation *annotation, const SpSourcePlaces *places, SpNotes *notes);

/* Removes the files that none of `names` means. A name is a file's path, the end of it, or the path
 * that it has moved to. One that means no file is an error. */
bool sp_choose_sources(SpAnnotation *annotation, char *const *names, GError **error);

/* Reads the sources that were found. A failure is a warning. */
void sp_load_sources(SpAnnotation *annotation, SpNotes *notes);
