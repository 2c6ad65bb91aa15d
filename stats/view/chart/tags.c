#include "stats/view/chart/tags.h"

#include "stats/view/chart/fit.h"

#define CLEARANCE 2.0
#define MOST_TRIED 5000 /* each is checked against all before it */

static void clear_tag(void *tag)
{
    g_free(((SpTag *)tag)->text);
}

double sp_value_label_size(const SpDrawing *drawing)
{
    return fmax(SP_VALUE_SIZE, sp_least_label_size(drawing));
}

SpTags sp_tags_new(const SpDrawing *drawing)
{
    SpTags tags = {
        .tags = g_array_new(false, false, sizeof(SpTag)),
        .taken = g_array_new(false, false, sizeof(SpBox)),
        .lines = g_array_new(false, false, sizeof(SpBox)),
        .size = sp_value_label_size(drawing),
    };
    g_array_set_clear_func(tags.tags, clear_tag);
    return tags;
}

void sp_tags_clear(SpTags *tags)
{
    g_array_unref(tags->tags);
    g_array_unref(tags->taken);
    g_array_unref(tags->lines);
}

void sp_tags_add(SpTags *tags, SpTag tag)
{
    g_array_append_val(tags->tags, tag);
}

void sp_tags_avoid(SpTags *tags, SpBox box)
{
    if (tags->taken->len < MOST_TRIED)
        g_array_append_val(tags->taken, box);
}

void sp_tags_avoid_line(SpTags *tags, SpBox ends)
{
    if (tags->lines->len < MOST_TRIED)
        g_array_append_val(tags->lines, ends);
}

/* `ends` runs from left to right. */
static bool is_crossed(SpBox box, SpBox ends)
{
    double from = fmax(box.left, ends.left);
    double to = fmin(box.right, ends.right);
    if (from >= to)
        return false;
    double slope = sp_box_height(ends) / sp_box_width(ends);
    double first = ends.top + slope * (from - ends.left);
    double last = ends.top + slope * (to - ends.left);
    return fmin(first, last) < box.bottom && fmax(first, last) > box.top;
}

static bool lies_on_a_line(const SpTags *tags, SpBox box)
{
    for (guint i = 0; i < tags->lines->len; i++) {
        if (is_crossed(box, g_array_index(tags->lines, SpBox, i)))
            return true;
    }
    return false;
}

static bool is_free(const SpTags *tags, SpBox box, SpBox bounds)
{
    if (box.left < bounds.left || box.right > bounds.right || box.top < bounds.top ||
        box.bottom > bounds.bottom)
        return false;
    for (guint i = 0; i < tags->taken->len; i++) {
        SpBox other = g_array_index(tags->taken, SpBox, i);
        if (box.left < other.right && other.left < box.right && box.top < other.bottom &&
            other.top < box.bottom)
            return false;
    }
    return true;
}

/* The box of a tag that lies `across` and `down` from its mark, each of which is -1, 0 or 1. */
static SpBox box_beside(const SpTags *tags, const SpTag *tag, int across, int down, SpBox bounds)
{
    double length = sp_label_width(tag->text, tags->size);
    double width = tag->pose == SP_TAG_STANDING ? tags->size : length;
    double height = tag->pose == SP_TAG_STANDING ? length : tags->size;
    double gap = CLEARANCE + (tag->pose == SP_TAG_AROUND ? SP_MARK_RADIUS : 0);
    double left = tag->x - width / 2 + across * (width / 2 + gap);
    double top = tag->y - height / 2 + down * (height / 2 + gap);
    if (across == 0)
        left = fmax(fmin(left, bounds.right - width), bounds.left);
    return (SpBox){left, top, left + width, top + height};
}

static bool draw_tag(SpTags *tags, const SpTag *tag, SpCanvas *canvas, SpBox bounds)
{
    static const int sides[][2] = {{0, -1}, {1, 0},   {-1, 0}, {0, 1},
                                   {1, -1}, {-1, -1}, {1, 1},  {-1, 1}};
    size_t n_sides = tag->pose == SP_TAG_AROUND ? G_N_ELEMENTS(sides) : 1;
    for (size_t i = 0; i < 2 * n_sides; i++) {
        const int *side = sides[i % n_sides];
        bool minds_lines = i < n_sides;
        SpBox box = box_beside(tags, tag, side[0], side[1], bounds);
        if (!is_free(tags, box, bounds) || (minds_lines && lies_on_a_line(tags, box)))
            continue;
        g_array_append_val(tags->taken, box);
        SpTextPlace place = {"value",    (box.left + box.right) / 2, (box.top + box.bottom) / 2,
                             tags->size, SP_ANCHOR_MIDDLE,           0};
        if (tag->pose == SP_TAG_STANDING)
            place = (SpTextPlace){"value", place.x, box.bottom, tags->size, SP_ANCHOR_START, 90};
        sp_draw_text(canvas, place, tag->text);
        return true;
    }
    return false;
}

static int by_priority(const void *a, const void *b)
{
    return ((const SpTag *)b)->comes_first - ((const SpTag *)a)->comes_first;
}

void sp_tags_draw(SpTags *tags, SpDrawing *drawing, SpBox bounds)
{
    g_array_sort(tags->tags, by_priority);
    size_t drawn = 0;
    for (guint i = 0; i < MIN(tags->tags->len, MOST_TRIED); i++)
        drawn += draw_tag(tags, &g_array_index(tags->tags, SpTag, i), &drawing->canvas, bounds);
    sp_note_crowding(drawing, tags->tags->len - drawn, false);
}
