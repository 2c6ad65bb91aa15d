/* What a writer of one profile format provides, and the table of them. */
#pragma once

#include <stdio.h>

#include "stats/profile/profile.h"
#include "util/notes.h"

typedef struct {
    const SpProfile *profile;
    SpMetricId metric; /* the one to write, or to put first where a format holds several */
    const char *title; /* for formats that name a profile */
    FILE *stream;
    SpNotes *notes; /* for what the format can't keep */
} SpWriting;

typedef struct {
    const char *name;       /* what --to takes */
    const char *extensions; /* that imply it, with spaces between; the first is the usual one */

    /* Fails, before writing anything, if the format can't hold this profile. */
    bool (*write)(const SpWriting *writing, GError **error);
} SpProfileWriter;

/* NULL if there is none such. */
const SpProfileWriter *sp_profile_writer_named(const char *name);
const SpProfileWriter *sp_profile_writer_for_path(const char *path);

/* Each fails if the name promises a compression that the output doesn't have. */
bool sp_check_uncompressed_name(const char *path, GError **error);
bool sp_profile_writer_suits(const SpProfileWriter *writer, const char *path, GError **error);
