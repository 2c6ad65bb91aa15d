/* The costs of a profile by source file and line, summed over functions. */
#pragma once

#include "stats/profile/profile.h"

typedef struct SpAnnotatedFile SpAnnotatedFile;

typedef struct {
    const SpAnnotatedFile *file;
    uint32_t number;
    uint32_t row;      /* in the annotation's `costs` */
    SpCost cost;       /* in the chosen metric */
    SpSymbolId symbol; /* that has the most of it */

    /* Of op records. */
    int64_t nodes;
    int64_t executions;
} SpAnnotatedLine;

struct SpAnnotatedFile {
    const char *name; /* as the profile has it */
    GArray *lines;    /* of SpAnnotatedLine, by number */
    SpCost cost;

    /* Left for whoever finds the source. */
    char *source_path;    /* NULL if it wasn't found */
    char *source;         /* NULL if it wasn't read */
    GArray *source_lines; /* of SpSpan, in `source`; NULL likewise */
};

/* Borrows from the profile. */
typedef struct {
    const SpProfile *profile;
    SpMetricId metric;
    GPtrArray *files; /* of SpAnnotatedFile, the costliest first */
    SpCosts costs;    /* row × metric */
} SpAnnotation;

SpAnnotation *sp_annotation_new(const SpProfile *profile, SpMetricId metric);
void sp_annotation_free(SpAnnotation *annotation);

SpAnnotatedFile *sp_annotation_add_file(SpAnnotation *annotation, const char *name);

/* Every line, by the name of its file and then its number. The array borrows them. */
GPtrArray *sp_annotation_lines(const SpAnnotation *annotation);

/* The `limit` costliest lines (0 for all), in that order. */
GPtrArray *sp_annotation_hottest(const SpAnnotation *annotation, size_t limit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpAnnotation, sp_annotation_free)
