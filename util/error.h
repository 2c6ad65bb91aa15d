/* Errors travel to main() as GError, and read "path:line: cause". */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define SP_ERROR g_quark_from_static_string("stats-profile")

typedef enum {
    SP_ERROR_GENERAL, /* about no file: bad usage, mostly */
    SP_ERROR_IN_FILE, /* the message starts with a path */
    SP_ERROR_EMPTY,   /* the same, for an input that holds no data */
} SpErrorCode;

void sp_error_set(GError **error, SpErrorCode code, const char *path, uint64_t line,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Puts a place before an error that has none. Returns false. */
bool sp_error_place(GError **error, const char *path, uint64_t line);

/* "path:line: cause". A line of 0 and a path of NULL are left out. The caller frees it. */
char *sp_message_new(const char *path, uint64_t line, const char *format, va_list arguments)
    G_GNUC_PRINTF(3, 0);

/* Macros rather than functions, so that compilers and analyzers see the `false`. */
static inline bool sp_failed(void)
{
    return false;
}

/* Each sets `error` and is false: `return sp_fail(error, ...)`. */
#define sp_fail(error, ...) \
    (sp_error_set(error, SP_ERROR_GENERAL, NULL, 0, __VA_ARGS__), sp_failed())
#define sp_fail_at(error, path, line, ...) \
    (sp_error_set(error, SP_ERROR_IN_FILE, path, line, __VA_ARGS__), sp_failed())
#define sp_fail_empty(error, path, ...) \
    (sp_error_set(error, SP_ERROR_EMPTY, path, 0, __VA_ARGS__), sp_failed())

/* Fails, naming `what`, if `count` is past `limit`. */
static inline bool sp_within_limit(size_t count, size_t limit, const char *what, GError **error)
{
    return G_LIKELY(count <= limit) || sp_fail(error, "more than the limit of %zu %s", limit, what);
}
