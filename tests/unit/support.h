/* What the unit tests share. They run from the top of the source tree. */
#pragma once

#include <check.h>

#include "stats/format/read.h"

#define SUITE(name) Suite *sp_##name##_suite(void);
#include "suites.inc"
#undef SUITE

/* Ends tests/unit/test_NAME.c: SP_SUITE(NAME, first_test, second_test) */
#define SP_SUITE(name, ...)                                                \
    Suite *sp_##name##_suite(void)                                         \
    {                                                                      \
        return sp_test_suite(#name, (const TTest *[]){__VA_ARGS__, NULL}); \
    }

Suite *sp_test_suite(const char *name, const TTest *const *tests);

#define assert_no_error(error) ck_assert_msg(!(error), "%s", (error) ? (error)->message : "")

#define assert_contains(text, part) \
    ck_assert_msg((text) && strstr(text, part), "'%s' lacks '%s'", text, part)

/* Reads `text` as a file named "input", in whatever format it is. `options` may be NULL. */
GPtrArray *sp_test_read(const char *text, const SpReadOptions *options, SpNotes *notes,
                        GError **error);

/* The one profile in `text`; anything else fails the test. */
SpProfile *sp_test_profile(const char *text);

/* The message that reading `text` fails with; success fails the test. The caller frees it. */
char *sp_test_read_error(const char *text);

/* A tree of `samples` from lines such as "main;f;g 3". */
SpProfile *sp_test_tree(const char *stacks);

/* The inverse, sorted, for the nodes that have a cost. The caller frees it. */
char *sp_test_stacks(const SpProfile *profile, SpMetricId metric);

/* The first symbol with this name; having none fails the test. */
SpSymbolId sp_test_symbol(const SpProfile *profile, const char *name);
