/* Which jobs and which names a check is about. */
#pragma once

#include "stats/compare/checks.h"
#include "stats/compare/comparison.h"

/* Fails unless each value of the check's `where` is some pair's, and all of it holds for one. */
bool sp_check_verify_where(const SpCheck *check, const SpComparison *comparison, GError **error);

bool sp_check_covers_pair(const SpCheck *check, const SpPair *pair);

/* A function's name matches without its parameters too. */
bool sp_check_covers_name(const SpCheck *check, const char *name);
bool sp_check_covers_measure(const SpCheck *check, const SpMeasure *measure);

/* A limit on all stats, `*` or `**`, isn't meant for those of the host, which differ by chance. */
bool sp_check_leaves_out_host(const SpCheck *check, const char *name);

/* Whether it may match any number of names. */
bool sp_check_is_open_ended(const SpCheck *check);

/* Fails for a check that has a pattern and matched nothing, and offers a near name. */
bool sp_check_fail_unmatched(const SpCheck *check, const SpMeasures *measures, GError **error);

/* sp_fail_at() for where the check was written. */
#define sp_check_fail(check, error, ...)                                                         \
    (sp_error_set(error, (check)->origin ? SP_ERROR_IN_FILE : SP_ERROR_GENERAL, (check)->origin, \
                  0, __VA_ARGS__),                                                               \
     sp_failed())
