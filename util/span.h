/* A borrowed run of bytes, so that parsers need no copy and no terminator. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} SpSpan;

/* What spaces become in text that is pasted from a web page or a mail. */
#define SP_NO_BREAK_SPACE "\xc2\xa0"

/* Arguments for a "%.*s" that quotes input in a message, at a readable length. */
#define SP_SPAN_EXCERPT(span) (int)((span).length < 60 ? (span).length : 60), (span).data

static inline SpSpan sp_span_of(const char *text)
{
    return (SpSpan){text, strlen(text)};
}

static inline SpSpan sp_span_between(const char *start, const char *end)
{
    return (SpSpan){start, (size_t)(end - start)};
}

/* An empty span may have no data, and C doesn't let even 0 be added to NULL. */
static inline const char *sp_span_end(SpSpan span)
{
    return span.length ? span.data + span.length : span.data;
}

/* `count` is at most the span's length. */
static inline SpSpan sp_span_skip(SpSpan span, size_t count)
{
    return (SpSpan){count ? span.data + count : span.data, span.length - count};
}

static inline bool sp_span_equal(SpSpan a, SpSpan b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool sp_span_is(SpSpan span, const char *text)
{
    return sp_span_equal(span, sp_span_of(text));
}

static inline bool sp_span_starts_with(SpSpan span, const char *prefix)
{
    size_t length = strlen(prefix);
    return span.length >= length && memcmp(span.data, prefix, length) == 0;
}

/* Moves `span` past `prefix`, if it starts with that. */
static inline bool sp_span_skip_prefix(SpSpan *span, const char *prefix)
{
    bool found = sp_span_starts_with(*span, prefix);
    if (found)
        *span = sp_span_skip(*span, strlen(prefix));
    return found;
}

static inline bool sp_span_ends_with(SpSpan span, const char *suffix)
{
    size_t length = strlen(suffix);
    return span.length >= length && memcmp(sp_span_end(span) - length, suffix, length) == 0;
}

/* The first occurrence, or NULL. */
static inline const char *sp_span_find(SpSpan span, const char *text)
{
    return span.length ? (const char *)memmem(span.data, span.length, text, strlen(text)) : NULL;
}

/* Whether it has a byte that no text does. */
static inline bool sp_span_is_binary(SpSpan span)
{
    for (size_t i = 0; i < span.length; i++) {
        if ((unsigned char)span.data[i] < '\t')
            return true;
    }
    return false;
}

static inline bool sp_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline SpSpan sp_span_trim(SpSpan span)
{
    while (span.length && sp_is_blank(span.data[0]))
        span = sp_span_skip(span, 1);
    while (span.length && sp_is_blank(span.data[span.length - 1]))
        span.length--;
    return span;
}

/* Returns what precedes the first `separator` (all, if there is none), and moves `rest` past it. */
static inline SpSpan sp_span_take(SpSpan *rest, char separator)
{
    const char *found =
        rest->length ? (const char *)memchr(rest->data, separator, rest->length) : NULL;
    SpSpan field = found ? sp_span_between(rest->data, found) : *rest;
    *rest = sp_span_skip(*rest, field.length + (found != NULL));
    return field;
}

/* Like sp_span_take(), for one line without its LF or CRLF. */
static inline SpSpan sp_span_take_line(SpSpan *rest)
{
    SpSpan line = sp_span_take(rest, '\n');
    if (line.length && line.data[line.length - 1] == '\r')
        line.length--;
    return line;
}

/* Like sp_span_take(), for a word between runs of blanks; empty when none is left. */
static inline SpSpan sp_span_take_word(SpSpan *rest)
{
    while (rest->length && sp_is_blank(rest->data[0]))
        *rest = sp_span_skip(*rest, 1);
    SpSpan word = {rest->data, 0};
    while (word.length < rest->length && !sp_is_blank(word.data[word.length]))
        word.length++;
    *rest = sp_span_skip(*rest, word.length);
    return word;
}
