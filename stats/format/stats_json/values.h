/* One statistic of gem5's JSON, under the names that stats.txt gives its parts. */
#pragma once

#include "stats/format/stat_sink.h"
#include "util/json_value.h"

/* gem5 keeps every count in a double, and writes 12.0. Such a value is the integer here. */
SpValue sp_gem5_value(double number);
SpValue sp_gem5_number(const SpJson *number);

/* Adds `stat` under the sink's name, if it is a scalar, a vector or a distribution. */
bool sp_gem5_put_statistic(SpStatSink *sink, const SpJson *stat);

/* The object whose members are a vector's elements; NULL if `stat` is no vector. */
const SpJson *sp_gem5_vector_elements(const SpJson *stat);
