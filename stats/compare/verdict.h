/* Judges one change, once its p-value has been adjusted. */
#pragma once

#include "stats/compare/checks.h"
#include "stats/compare/comparison.h"

/* same, higher, lower or inconclusive, for a change that has a delta. */
SpVerdict sp_verdict_of_change(const SpChange *change, const SpLimit *tolerance, double alpha);

/* pass, fail or inconclusive. A change that is exactly at its limit passes. */
SpVerdict sp_verdict_of_limit(const SpChange *change, SpLimitKind kind, const SpLimit *limit,
                              double alpha);

/* Why a limit that this change passes is no protection, or NULL. */
const char *sp_limit_weakness(const SpChange *change, SpLimitKind kind, const SpLimit *limit);
