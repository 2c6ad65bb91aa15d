/* What a stat or a formula is. An operation asks this before it adds or subtracts values. */
#pragma once

#include "util/yaml.h"

typedef enum {
    SP_KIND_COUNT,    /* of events, ticks or joules; it grows as the run goes on */
    SP_KIND_BUCKET,   /* a count that is one numbered element of a histogram or a vector */
    SP_KIND_TOTAL,    /* a count that sums up others: ::total and ::samples */
    SP_KIND_RATIO,    /* a rate, a share or an average */
    SP_KIND_LEVEL,    /* a state or an extreme, as it was at the dump */
    SP_KIND_CONSTANT, /* it describes the machine or the dump, as a clock period does */
} SpStatKind;

/* Whether values from two stretches of time can be added, subtracted or weighted. */
static inline bool sp_kind_accumulates(SpStatKind kind)
{
    return kind <= SP_KIND_TOTAL;
}

/* Whether it can be stacked on others without counting anything twice. */
static inline bool sp_kind_is_part(SpStatKind kind)
{
    return kind < SP_KIND_TOTAL;
}

/* "count", "bucket", "total", "ratio", "level" or "constant". */
const char *sp_kind_name(SpStatKind kind);

/* `names` is configs/stats/names.yaml, and `unit` may be "". */
SpStatKind sp_stat_kind(const SpYaml *names, const char *name, const char *unit);

/* What the unit alone says. */
SpStatKind sp_unit_kind(const char *unit);

/* What follows the "::" of a name, or "". */
const char *sp_stat_element(const char *name);

/* What precedes it: the name of the vector or the histogram. */
SpSpan sp_stat_stem(const char *name);

/* Whether an element describes the others of its vector, as total, mean and bucket_size do. */
bool sp_element_is_summary(const char *element);
