/* The call graphs and flame graphs of a comparison, which need the profiles themselves. */
#pragma once

#include "stats/study/study.h"

typedef struct {
    bool dot_files;
    const char *out_dir;
    const char *dot_file;
    const char *flame;
    SpOptionalReal threshold;
    SpOptionalCount max_nodes;
} SpDrawingFlags;

#define SP_CHANGE_DOT_NAME "change.dot"

bool sp_drawings_are_wanted(const SpDrawingFlags *flags);

typedef struct SpDrawings SpDrawings;

/* Checks the flags, and if they ask for anything, has `study` keep its profiles. Both are
 * borrowed. */
SpDrawings *sp_drawings_new(const SpDrawingFlags *flags, SpStudy *study, GError **error);
void sp_drawings_free(SpDrawings *drawings);

/* After sp_study_read(). */
bool sp_drawings_save(const SpDrawings *drawings, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpDrawings, sp_drawings_free)
