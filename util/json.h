/* Reads JSON: a small file whole, or a large one piece by piece, in flat memory.
 *
 * Beyond the standard it takes NaN and Infinity, and the slips that util/json_mend.h lists.
 * util/json_node.h has the limits. Every error names the file and the line. */
#pragma once

#include <stdio.h>

#include "util/input.h"
#include "util/json_value.h"

#define SP_JSON_MAX_BATCHES 32

/* Whether a file that starts so is meant as JSON, even if a comment or a fence makes it invalid. */
bool sp_json_may_begin(SpSpan head);

/* All of `input`, which this also finishes. Free the result with g_free(). */
SpJson *sp_json_read(SpInput *input, GError **error);

/* Start it zeroed but for `input`, and `threads` if sp_json_each() may use several. */
typedef struct {
    SpInput *input;
    unsigned threads;
    bool is_cut;          /* a call failed because the input ended */
    bool is_cut_in_value; /* and it ended inside a value that was to be taken whole */

    struct SpJsonParser *parsers[SP_JSON_MAX_BATCHES];
    uint64_t lines_read;
    size_t unbatched; /* bytes ahead that failed to parse as a batch */
    bool is_in_long_array;
    unsigned depth;
} SpJsonReader;

void sp_json_reader_clear(SpJsonReader *reader);

/* The next character that isn't blank, which is left unread; EOF at the end. */
int sp_json_peek(SpJsonReader *reader);

/* The next value whole. It lasts until the reader's next call. */
const SpJson *sp_json_take(SpJsonReader *reader, GError **error);

/* Passes over the next value, however large. */
bool sp_json_skip(SpJsonReader *reader, GError **error);

/* Must read one value from `reader`, by any call here. `key` is NULL in an array. */
typedef bool (*SpJsonVisit)(SpJsonReader *reader, const char *key, void *data, GError **error);

/* Stops before each item or member of the array or object that comes next. */
bool sp_json_visit(SpJsonReader *reader, SpJsonVisit visit, void *data, GError **error);

/* Called in order, but on any thread, and must not use the reader. An error without a place is
 * given the line of `item`. */
typedef bool (*SpJsonUse)(const SpJson *item, void *data, GError **error);

/* Takes each item or member of the array or object that comes next. This is the quick way through
 * a long array. */
bool sp_json_each(SpJsonReader *reader, SpJsonUse use, void *data, GError **error);

/* Fails if anything follows the last value. */
bool sp_json_end(SpJsonReader *reader, GError **error);

static inline uint64_t sp_json_line(const SpJsonReader *reader)
{
    return reader->lines_read + 1;
}

/* sp_fail_at() for the current line. */
#define sp_json_fail(reader, error, ...) \
    sp_fail_at(error, sp_input_path((reader)->input), sp_json_line(reader), __VA_ARGS__)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpJsonReader, sp_json_reader_clear)
