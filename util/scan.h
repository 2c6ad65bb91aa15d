/* Takes fields apart several bytes at a time, for the readers' inner loops.
 * These read up to 24 bytes ahead, so use them only on text from util/input.h, which is padded. */
#pragma once

#include <glib.h>

#include "util/hash.h"

#define SP_EACH_BYTE(value) (0x0101010101010101U * (value))

/* The first byte is the lowest. */
static inline uint64_t sp_scan_word(const char *at)
{
    return GUINT64_FROM_LE(sp_load_word(at));
}

/* The top bit of each byte from `low` to `high`, which are ASCII. */
static inline uint64_t sp_bytes_between(uint64_t word, unsigned low, unsigned high)
{
    uint64_t ascii = word & SP_EACH_BYTE(0x7f);
    uint64_t from_low = ascii + SP_EACH_BYTE(0x80 - low);
    uint64_t past_high = ascii + SP_EACH_BYTE(0x7f - high);
    return from_low & ~past_high & ~word & SP_EACH_BYTE(0x80);
}

/* The compiler makes SSE2 or NEON of these. */
typedef uint8_t SpBytes16 __attribute__((vector_size(16)));
typedef uint16_t SpPairs8 __attribute__((vector_size(16)));
typedef uint64_t SpWords2 __attribute__((vector_size(16)));
typedef uint8_t SpBytes8 __attribute__((vector_size(8)));

/* How many of the 16 bytes come before the first that is not zero. */
static inline unsigned sp_leading_zero_bytes(SpBytes16 bytes)
{
    uint64_t first = GUINT64_FROM_LE(((SpWords2)bytes)[0]);
    uint64_t second = GUINT64_FROM_LE(((SpWords2)bytes)[1]);
    if (first)
        return (unsigned)__builtin_ctzll(first) / 8;
    return second ? 8 + (unsigned)__builtin_ctzll(second) / 8 : 16;
}

/* Reads up to 16 hexadecimal digits after an optional 0x. Returns their end, or NULL for none. */
static inline const char *sp_scan_hex(const char *at, uint64_t *value)
{
    if (at[0] == '0' && (at[1] | 0x20) == 'x')
        at += 2;
    SpBytes16 text;
    memcpy(&text, at, sizeof text);
    SpBytes16 is_letter = (SpBytes16)((text | 0x20) - 'a' <= 'f' - 'a');
    SpBytes16 is_digit = (SpBytes16)(text - '0' <= 9);
    unsigned count = sp_leading_zero_bytes(~(is_letter | is_digit));
    *value = 0;
    if (count == 0)
        return NULL;

    SpPairs8 pairs = (SpPairs8)((text & 0x0f) + (is_letter & 9));
    pairs = G_BYTE_ORDER == G_LITTLE_ENDIAN ? pairs << 4 | pairs >> 8 : pairs >> 4 | pairs;
    SpBytes8 packed = __builtin_convertvector(pairs, SpBytes8);
    *value = GUINT64_FROM_BE((uint64_t)packed) >> (64 - 4 * count);
    return at + count;
}

/* This one reads nothing past the span. */
static inline uint64_t sp_count_line_ends(SpSpan text)
{
    uint64_t count = 0;
    size_t at = 0;
    for (SpBytes16 bytes; at + sizeof bytes <= text.length; at += sizeof bytes) {
        memcpy(&bytes, text.data + at, sizeof bytes);
        SpWords2 ones = (SpWords2)((bytes == '\n') & 1);
        count += (ones[0] + ones[1]) * SP_EACH_BYTE(1) >> 56;
    }
    for (; at < text.length; at++)
        count += text.data[at] == '\n';
    return count;
}
