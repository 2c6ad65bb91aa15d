/* Ordering, measuring and matching names. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Like strcmp(), but numbers compare by value and sizes by bytes: l1d8kB < l1d16kB < l1d1MB. */
int sp_natural_compare(const char *a, const char *b);

/* Sorts an array of strings in that order. */
void sp_natural_sort(GPtrArray *strings);

/* The `most` candidates that a mistyped `name` most likely meant, best first; perhaps none.
 * The array borrows the strings. */
GPtrArray *sp_nearest_names(const char *name, const char *const *candidates, size_t n_candidates,
                            size_t most);

/* The end of a message about an unknown name: "did you mean 'x'?" or "use one of: a, b".
 * `candidates` ends with NULL. The caller frees the result. */
char *sp_suggest(const char *name, const char *const *candidates);

/* Terminal columns that valid UTF-8 takes. */
size_t sp_text_width(const char *text);

/* Valid UTF-8 of at most `most` characters, with an ellipsis for its middle if need be.
 * The caller frees it. */
char *sp_text_shorten(const char *text, size_t most);

/* A regular expression over bytes, since symbols and paths need not be UTF-8.
 * The error names the pattern. */
GRegex *sp_regex_new(const char *pattern, GError **error);

/* A search that gives up, as one with nested repeats can, is false and sets `*error`. While that is
 * set every search is false, so a loop may look at it once, at its end. `match` may be NULL. */
bool sp_regex_search(const GRegex *regex, const char *text, GRegexMatchFlags flags,
                     GMatchInfo **match, GError **error);

static inline bool sp_regex_matches(const GRegex *regex, const char *text, GError **error)
{
    return sp_regex_search(regex, text, 0, NULL, error);
}
