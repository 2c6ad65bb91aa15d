/* Judges whether the files that `reduce` wrote still stand for their traces. */
#pragma once

#include "stats/profile/origin.h"

typedef struct {
    char *path;
    bool is_reduced;  /* `reduce` wrote it, so it may be replaced */
    SpOrigin *origin; /* NULL unless it is reduced and sound */
} SpDatFile;

/* Checks the first section of the file, or `all` of it. */
SpDatFile *sp_dat_file_inspect(const char *path, bool all);
void sp_dat_file_free(SpDatFile *file);

/* The same for all of each path, in an array that owns the results. `paths` may be NULL. */
GPtrArray *sp_dat_files_inspect(char *const *paths);

/* Where the profile of `cpu` goes. The caller frees it. */
char *sp_dat_path(const char *directory, const char *cpu);

/* The path of that file as it is there now, compressed or not; else NULL. The caller frees it. */
char *sp_dat_find(const char *directory, const char *cpu);

/* The paths of the traces that a file was reduced from and that still lie beside it, whatever their
 * names. The array owns them. */
GPtrArray *sp_dat_file_traces(const SpDatFile *file);

/* Whether this is a reduced file under a second name, such as a backup. */
bool sp_dat_file_is_copy(const SpDatFile *file);

/* Whether `origin` has a trace of this name, be either compressed or not. */
bool sp_origin_names_trace(const SpOrigin *origin, const char *path);

/* The name of a trace that `origin` has beside some of `traces`, but that is no longer with them.
 * Reading the others would then give less than the reduced file holds. NULL if there is none. */
const char *sp_origin_lost_trace(const SpOrigin *origin, const GPtrArray *traces);

/* Each of these gives a reason not to use a reduced file, as a phrase to follow its path, or NULL.
 * The caller frees it. */

/* `trace` is not what it was reduced from. The file has an origin. */
char *sp_why_outdated(const SpDatFile *file, const char *trace);

/* The file of another CPU is from another reduction. The file has an origin. */
char *sp_why_mixed(const SpDatFile *file);

/* Any of those, or damage, a missing CPU, or other options than `wanted`. */
char *sp_why_stale(const SpDatFile *file, const GPtrArray *traces, const SpOrigin *wanted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpDatFile, sp_dat_file_free)
