/* Writes profile.<cpu>.dat: the whole profile in sections of our own, and then its main metric in
 * the two sections that gem5's script reads. */
#pragma once

#include "stats/format/profile_writer.h"
#include "stats/profile/origin.h"

extern const SpProfileWriter sp_dat_writer;

/* With an origin, it is a reduced file. Without, this is what `sp_dat_writer` does. */
bool sp_dat_write(const SpWriting *writing, const SpOrigin *origin, GError **error);
