/* What parsers read from: a stream by lines, by blocks of whole lines, or as bytes.
 *
 * A span that is handed out lasts until the next call, and SP_INPUT_PADDING readable bytes follow
 * it, for vector loads. A failed read ends the input early: whoever opened it must ask
 * sp_input_finish() before believing the result. */
#pragma once

#include "util/notes.h"
#include "util/progress.h"
#include "util/stream.h"

#define SP_INPUT_PADDING 64
#define SP_MAX_LINE_MIB 64
#define SP_MAX_WHOLE_MIB 200 /* for sp_input_read_all() */

typedef struct SpInput SpInput;

/* "-" is standard input. */
SpInput *sp_input_open(const char *path, GError **error);

/* Borrows `data`. */
SpInput *sp_input_from_memory(const char *name, SpSpan data);

void sp_input_free(SpInput *input);

const char *sp_input_path(const SpInput *input);
const SpStream *sp_input_stream(const SpInput *input);

/* How much to read at a time; tests move the block boundaries with it. Call it before reading. */
void sp_input_set_block_size(SpInput *input, size_t size);

/* Counts the bytes read towards `progress`, which may be NULL. */
void sp_input_set_progress(SpInput *input, SpProgress *progress);

/* The next `count` bytes or more (fewer only at the end), without consuming them.
 * Like every call here, it starts after a UTF-8 byte-order mark. */
SpSpan sp_input_peek(SpInput *input, size_t count);

/* The same for text, in which every line then ends with LF. */
SpSpan sp_input_peek_text(SpInput *input, size_t count);

/* Turns each CR that no LF follows into LF, as old Macs' files and progress lines end that way.
 * `next` is the byte after the text. Returns whether there was such a CR.
 *
 * Whatever is read by lines or blocks has been through this. So has what is read as bytes, once
 * those or sp_input_peek_text() have met such a CR; other files pay nothing. */
bool sp_mend_line_ends(char *text, size_t length, char next);

/* Consumes bytes that sp_input_peek() has shown. */
void sp_input_skip(SpInput *input, size_t count);

/* The next line without its line end; false at the end. */
bool sp_input_next_line(SpInput *input, SpSpan *line);

/* The number of the line that sp_input_next_line() last gave, from 1. */
uint64_t sp_input_line_number(const SpInput *input);

/* As many whole lines as are at hand, with their line ends; false at the end.
 * A last line that has no line end is a block of its own. Lines are not counted. */
bool sp_input_next_block(SpInput *input, SpSpan *block);

/* Whether the line or block last given had no line end, as when its writer was killed. */
bool sp_input_line_is_open(const SpInput *input);

/* Up to `capacity` bytes into the caller's own buffer, with no copy in between; fewer only at the
 * end. */
size_t sp_input_read(SpInput *input, char *buffer, size_t capacity);

/* Whether sp_input_read_at() works, as it does for an uncompressed regular file. */
bool sp_input_is_seekable(SpInput *input);

/* Like sp_input_read(), from `offset` bytes past the next unread one. It consumes nothing, so
 * several threads may call it at once. `*failure` is errno, or 0. */
size_t sp_input_read_at(const SpInput *input, uint64_t offset, char *buffer, size_t capacity,
                        int *failure);

/* Ends an input that was read that way, with the failure that stopped it, if any. */
void sp_input_end(SpInput *input, int failure);

/* All that is left. Past SP_MAX_WHOLE_MIB, the read fails. */
SpSpan sp_input_read_all(SpInput *input);

/* Fails if a read failed. Compressed data that was cut short is damage in `notes`, or an error if
 * that is NULL. */
bool sp_input_finish(const SpInput *input, SpNotes *notes, GError **error);

/* sp_fail_at() for the current line. */
#define sp_input_fail(input, error, ...) \
    sp_fail_at(error, sp_input_path(input), sp_input_line_number(input), __VA_ARGS__)

/* Gives an error that has no place the current line. Returns false. */
static inline bool sp_input_place(const SpInput *input, GError **error)
{
    sp_error_place(error, sp_input_path(input), sp_input_line_number(input));
    return false;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpInput, sp_input_free)
