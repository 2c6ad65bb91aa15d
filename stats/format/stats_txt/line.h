/* The parts of a line of stats.txt: `name value [pdf% cdf%] # description (unit)`. */
#pragma once

#include "util/value.h"

/* Skips blanks, of which columns have dozens. */
SpSpan sp_stats_skip_padding(SpSpan text);

/* Takes the next word of `rest` as a value, which is absent if the line has none.
 * Integers and plain decimals stay exact. False if the word is no number. */
bool sp_stats_take_value(SpSpan *rest, SpValue *value);

/* What follows the values in `rest`: the description and the unit, either of which may be empty. */
SpSpan sp_stats_comment(SpSpan rest);

void sp_stats_split_comment(SpSpan comment, SpSpan *description, SpSpan *unit);

/* Whether `line` opens a dump, and with what label, which may be empty. */
bool sp_stats_is_begin(SpSpan line, SpSpan *label);

/* Whether `line`, which has no line end, is the start of such a line. */
bool sp_stats_is_cut_begin(SpSpan line);

bool sp_stats_is_end(SpSpan line);
