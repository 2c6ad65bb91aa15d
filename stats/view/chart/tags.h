/* Short texts beside marks. One that would touch another is left out, with a warning. */
#pragma once

#include "stats/view/chart/drawing.h"

typedef enum {
    SP_TAG_ABOVE,
    SP_TAG_STANDING, /* above, and turned upright */
    SP_TAG_AROUND,   /* on whichever side has room */
} SpTagPose;

typedef struct {
    char *text;
    double x;
    double y;
    SpTagPose pose;
    bool comes_first; /* where room is short */
} SpTag;

typedef struct {
    GArray *tags;
    GArray *taken; /* of SpBox */
    GArray *lines; /* of SpBox: the two ends of each */
    double size;
} SpTags;

double sp_value_label_size(const SpDrawing *drawing);

SpTags sp_tags_new(const SpDrawing *drawing);
void sp_tags_clear(SpTags *tags);

/* Takes the tag's text. */
void sp_tags_add(SpTags *tags, SpTag tag);

/* No tag will cover this box. */
void sp_tags_avoid(SpTags *tags, SpBox box);

/* A tag will lie across this line only if it has no other place. */
void sp_tags_avoid_line(SpTags *tags, SpBox ends);

void sp_tags_draw(SpTags *tags, SpDrawing *drawing, SpBox bounds);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpTags, sp_tags_clear)
