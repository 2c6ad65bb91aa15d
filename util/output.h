/* Files that are written whole or not at all: a hidden temporary file takes its name on commit. */
#pragma once

#include <stdio.h>

#include "util/error.h"
#include "util/span.h"

typedef struct SpOutput SpOutput;

/* NULL or "-" is standard output. A device or FIFO is written in place. It fails, now or on
 * commit, rather than replace an input or an earlier output of this process. */
SpOutput *sp_output_open(const char *path, GError **error);

/* The same for a file that is meant to be read and then replaced, such as an old baseline. */
SpOutput *sp_output_open_to_update(const char *path, GError **error);

/* Writes need no checking, as sp_output_commit() reports any that failed. */
FILE *sp_output_stream(const SpOutput *output);

/* Ends the writing early, so that several files can all be known good before any is committed. */
bool sp_output_close(SpOutput *output, GError **error);

bool sp_output_commit(SpOutput *output, GError **error);

/* Discards what wasn't committed. */
void sp_output_free(SpOutput *output);

/* Opens, writes and commits. */
bool sp_output_write_file(const char *path, SpSpan contents, GError **error);

/* Creates a directory and its parents. */
bool sp_make_directory(const char *path, GError **error);

/* Makes Ctrl-C, a closed pipe and the like remove unfinished files before they end the process. */
void sp_output_handle_signals(void);

/* Prints the path of a file that was written. */
void sp_print_written(const char *path);

/* Writes `text` to `stream` and empties it. */
void sp_flush_text(GString *text, FILE *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpOutput, sp_output_free)
