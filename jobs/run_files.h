/* The scanner: which inputs a run's directory holds. */
#pragma once

#include <sys/types.h>

#include "util/error.h"

/* NULL means gem5's own names. Each glob also matches with .gz or .zst added. */
typedef struct {
    const char *profile;
    const char *stats;
    char **extras;  /* those of --also and --extract, ending with NULL; or NULL */
    bool each_file; /* each file of statistics is a job */
} SpFileGlobs;

typedef enum {
    SP_FILE_PROFILE, /* profile.*.dat, or whatever the glob matches */
    SP_FILE_TRACE,   /* trace.out*, only without a glob */
    SP_FILE_FTRACE,  /* ftrace.*, only without a glob */
    SP_FILE_REDUCED, /* profile.*.dat beside what a glob matches, which may stand for that */
    SP_FILE_STATS,
    SP_FILE_CONFIG,
    SP_FILE_EXTRA, /* a file may be this and of another kind too */
    SP_FILE_KINDS,
} SpFileKind;

/* Starts zeroed. */
typedef struct {
    bool scanned;
    int failure;                 /* the errno that kept the directory from being listed, or 0 */
    bool has_twins;              /* some file is there both plain and compressed */
    bool has_others;             /* there are files of no kind */
    char **paths[SP_FILE_KINDS]; /* in natural order and ending with NULL; NULL if there are none */
} SpRunFiles;

/* What else a listing shows, for those who walk a tree. */
typedef struct {
    dev_t device;
    ino_t inode;
    GPtrArray *directories; /* names; NULL if there are none */
    GPtrArray *links;       /* the same, of symbolic links to directories */
    GPtrArray *dangling;    /* the same, of symbolic links to nothing */
} SpListing;

/* Hidden files are passed over, and so is the older of a plain file and its compressed twin.
 * `listing` may be NULL; its arrays are the caller's. */
void sp_run_files_scan(SpRunFiles *files, const char *directory, const SpFileGlobs *globs,
                       SpListing *listing);

/* For a file that the user named, which is the run's profile and its statistics alike. */
void sp_run_files_set_single(SpRunFiles *files, const char *path, const SpFileGlobs *globs);

/* Fails if `path`, one of `files`, has a compressed or plain twin with other contents. */
bool sp_run_files_check_twins(const SpRunFiles *files, const char *path, GError **error);

/* Whether the end of `path` matches `glob`, with or without its .gz or .zst. */
bool sp_glob_matches_path(const char *glob, const char *path);

/* The first kind of profile that the run has; NULL if it has none. */
char **sp_run_files_profiles(const SpRunFiles *files);

/* Whether there is any input, other than extras. */
bool sp_run_files_any(const SpRunFiles *files);

void sp_run_files_clear(SpRunFiles *files);

/* Whether a path ends in profile.<cpu>.dat, compressed or not. */
bool sp_is_dat_path(const char *path);

/* The <cpu> of profile.<cpu>.dat or ftrace.<cpu>, or NULL. The caller frees it. */
char *sp_cpu_of_file(const char *path);
