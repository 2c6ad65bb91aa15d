/* Reads the .dat files that this program writes. Their extra sections hold the whole profile, so
 * gem5's own two sections, which repeat a part of it, are passed over. */
#pragma once

#include "stats/format/format.h"
#include "stats/profile/origin.h"

/* Neither consumes anything. A reduced file is an extended one that records its origin. */
bool sp_dat_is_extended(SpInput *input);
bool sp_dat_is_reduced(SpInput *input);

/* Whether a later release wrote this extended file. It consumes nothing either. */
bool sp_dat_is_too_new(SpInput *input);

/* For a reduced file, it honours or refuses the options for traces itself. */
bool sp_dat_read_extended(SpReading *reading, GError **error);

/* The origin of a reduced file. With `check_all`, it fails unless the rest is sound too. */
SpOrigin *sp_dat_read_origin(SpInput *input, bool check_all, GError **error);

/* Whether this is a sound reduced file, made without --roi, whose stacks never hold `function`. */
bool sp_dat_lacks_function(SpInput *input, const char *function);
