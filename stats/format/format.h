/* What a reader of one profile format provides. A reader knows no job and no flag. */
#pragma once

#include "stats/profile/profile.h"
#include "util/input.h"

/* A stretch of time in which a function was on a stack. */
typedef struct {
    uint32_t track;
    const char *function;
    uint64_t start;
    uint64_t ticks;
} SpSlice;

/* Takes the calls of a trace as they end. A caller comes before a callee with the same start. */
typedef struct {
    uint64_t min_ticks; /* shorter calls are left in their callers */
    bool (*wants_track)(const char *name, void *data);
    void (*add_slice)(const SpSlice *slice, void *data);
    void (*name_track)(uint32_t track, const char *name, void *data); /* after the last slice */
    void *data;
} SpSliceSink;

/* Zeroed, these read everything, on one thread, with C++ names demangled. */
typedef struct {
    const char *format; /* NULL to recognise it by content */
    const char *metric; /* whose calls count, if each has its own; NULL for the main one */
    bool keep_mangled;
    bool skip_samples;    /* a .dat file's PC samples are checked, but need not be kept */
    bool needs_samples;   /* they are what is shown, so nothing may drop them */
    bool skip_lines;      /* the costs of source lines and instructions need not be kept */
    unsigned threads;     /* that this one file may use */
    SpProgress *progress; /* may be NULL */

    /* For gem5 traces. */
    char **binaries; /* "ELF" or "ELF@0xBASE"; NULL, or ends with NULL */
    SpOptionalCount from_tick;
    SpOptionalCount to_tick;
    const char *roi;
    SpOptionalCount interval;    /* gives a profile for each stretch of this many ticks */
    const SpSliceSink *timeline; /* may be NULL */
    bool ticks_are_starts;       /* on any CPU without commit times, as in a baseline of 1.0.0 */

    /* "process" or "thread" gives each its own profile, as "task" or "mode" does in a gem5 trace.
     * NULL merges them. */
    const char *split;
} SpReadOptions;

/* The start of a file. */
typedef struct {
    const char *name; /* without its directory or .gz; only a hint */
    SpSpan head;      /* decompressed, and perhaps ending in mid-line */
} SpSniff;

typedef enum {
    SP_MATCH_NO,
    SP_MATCH_MAYBE, /* if no other format is sure */
    SP_MATCH_SURE,
} SpMatch;

typedef struct {
    SpInput *input;
    const SpReadOptions *options;
    GPtrArray *profiles; /* the reader adds one for each CPU, each with at least one metric */
    SpNotes *notes;
} SpReading;

typedef struct {
    const char *name; /* what --from takes */
    SpMatch (*detect)(const SpSniff *sniff);

    /* Its caller finishes the input and the profiles, and demangles. An input that holds no data is
     * sp_fail_empty(). */
    bool (*read)(SpReading *reading, GError **error);

    /* Whether `read` honours or refuses the options for gem5 traces itself. If not, its caller
     * refuses a tick range, and cuts the tree down to `roi`. */
    bool takes_trace_options;

    bool takes_split;
    bool has_time_line; /* so it takes `interval` and `timeline` */
} SpFormat;
