#include "stats/view/chart/category_axis.h"

#include "stats/view/chart/fit.h"
#include "stats/view/chart/short_names.h"

#define WIDEST_LEVEL_SLOT 110.0
#define ROOMY_WIDTH 720.0 /* up to here, slots widen so that their labels can lie level */
#define LEAST_SLOT 13.0
#define NATURAL_BAND_HEIGHT 280.0
#define BANDS_SHARE 0.45 /* of a fixed height */
#define LEAST_PLOT_HEIGHT 20.0
#define MOST_STEM_PARTS 4
#define LEAST_STEM_WIDTH 40.0
#define GROUP_INSET 1.5 /* keeps the lines of two groups apart */

double sp_natural_slots_width(const SpDrawing *drawing, double comfortable, double tight)
{
    double slots = sp_count_slots(drawing->chart);
    for (size_t i = 0; i < drawing->n_categories; i++) {
        const char *label = sp_chart_category(drawing->chart, i)->label;
        double level = sp_label_width(label, SP_LABEL_SIZE) + SP_GAP;
        comfortable = fmax(comfortable, fmin(level, WIDEST_LEVEL_SLOT));
    }
    return fmax(fmin(slots * comfortable, ROOMY_WIDTH), slots * fmax(tight, LEAST_SLOT));
}

static SpBandLabel *label_at(const SpBand *band, guint index)
{
    return &g_array_index(band->labels, SpBandLabel, index);
}

/* Each label owns the width up to half way to its neighbours, on both sides alike. */
static void share_room(SpBand *band)
{
    guint count = band->labels->len;
    for (guint i = 0; i < count; i++) {
        double x = label_at(band, i)->x;
        double before = i ? x - label_at(band, i - 1)->x : 2 * (x - band->left);
        double after = i + 1 < count ? label_at(band, i + 1)->x - x : 2 * (band->right - x);
        label_at(band, i)->room = fmin(before, after);
    }
}

static void collect_labels(SpBand *band, const SpDrawing *drawing, const SpPlaces *places)
{
    for (size_t i = 0; places->has_round_ticks && i < places->scale.n_ticks; i++) {
        const SpTick *tick = &places->scale.ticks[i];
        sp_band_add(band, (SpBandLabel){.text = tick->label,
                                        .x = sp_scale_at(&places->scale, tick->value)});
    }
    for (size_t rank = 0; !places->has_round_ticks && rank < drawing->n_categories; rank++) {
        size_t index = places->order[rank];
        const SpChartCategory *category = sp_chart_category(drawing->chart, index);
        if (sp_is_in_view(drawing, index))
            sp_band_add(band, (SpBandLabel){category->label, places->centres[index], 0,
                                            category->is_summary});
    }
    share_room(band);
}

static void add_group(SpBand *band, const SpPlaces *places, const char *text, size_t first,
                      size_t end)
{
    double from = places->centres[first];
    double to = places->centres[end - 1];
    sp_band_add(band, (SpBandLabel){text, (from + to) / 2, to - from + places->slot, false});
}

static void collect_groups(SpBand *band, const SpDrawing *drawing, const SpPlaces *places)
{
    size_t first = 0;
    for (size_t end = 1; end <= drawing->n_categories; end++) {
        if (end < drawing->n_categories && !sp_chart_starts_group(drawing->chart, end))
            continue;
        const char *group = sp_chart_category(drawing->chart, first)->group;
        if (group)
            add_group(band, places, group, first, end);
        first = end;
    }
}

/* The end of the labels from `first` that start with the same `n_parts`. */
static guint end_of_stem(const SpBand *band, guint first, guint n_parts)
{
    const char *text = label_at(band, first)->text;
    size_t length = sp_name_stem_length(text, n_parts);
    guint end = first + 1;
    while (end < band->labels->len && strncmp(label_at(band, end)->text, text, length) == 0 &&
           sp_name_stem_length(label_at(band, end)->text, n_parts) == length)
        end++;
    return end;
}

/* Whether the labels' first parts make several groups, each wide enough for a label of its own. */
static bool stems_make_groups(const SpBand *band, guint n_parts, double slot)
{
    guint n_groups = 0;
    for (guint first = 0, end; first < band->labels->len; first = end) {
        if (label_at(band, first)->is_summary)
            break;
        end = end_of_stem(band, first, n_parts);
        if (sp_name_stem_length(label_at(band, first)->text, n_parts) == 0 || end - first < 2 ||
            (end - first) * slot < LEAST_STEM_WIDTH)
            return false;
        n_groups++;
    }
    return n_groups > 1;
}

/* Neighbours that start alike give that part to a group, so that a bar whose own label is left
 * out still has one. */
static void group_by_stems(SpCategoryAxis *axis, const SpPlaces *places)
{
    SpBand *band = &axis->labels;
    guint n_parts = MOST_STEM_PARTS;
    while (n_parts > 0 && !stems_make_groups(band, n_parts, places->slot))
        n_parts--;
    for (guint first = 0, end; n_parts > 0 && first < band->labels->len; first = end) {
        if (label_at(band, first)->is_summary)
            break;
        end = end_of_stem(band, first, n_parts);
        size_t length = sp_name_stem_length(label_at(band, first)->text, n_parts);
        char *stem = g_strndup(label_at(band, first)->text, length - 1);
        g_ptr_array_add(axis->stems, stem);
        add_group(&axis->groups, places, stem, first, end);
        for (guint i = first; i < end; i++)
            label_at(band, i)->text += length;
    }
}

/* Each of the two bands has half of the room, and what the other leaves. */
static void arrange_bands(SpCategoryAxis *axis, SpBox area)
{
    double left = axis->groups.labels->len ? INFINITY : area.left;
    double room = isinf(area.bottom) ? NATURAL_BAND_HEIGHT : BANDS_SHARE * sp_box_height(area);
    sp_band_arrange(&axis->groups, (SpBandLimits){room / 2, INFINITY});
    sp_band_arrange(&axis->labels, (SpBandLimits){room - axis->groups.height, left});
    sp_band_arrange(&axis->groups, (SpBandLimits){room - axis->labels.height, INFINITY});
}

static double with_gap(double height)
{
    return height > 0 ? SP_GAP + height : 0;
}

static char *title_of(const SpDrawing *drawing, const SpPlaces *places)
{
    const char *given = drawing->style->category_title;
    const char *name = given ? given : drawing->whole->labels.category;
    bool is_log = !given && places->is_numeric && places->scale.kind == SP_SCALE_LOG;
    return g_strconcat(name ? name : "", is_log ? " (log scale)" : "", NULL);
}

SpCategoryAxis sp_category_axis_new(const SpDrawing *drawing, const SpPlaces *places, SpBox box,
                                    SpBox area)
{
    double least_size = sp_least_label_size(drawing);
    SpCategoryAxis axis = {
        .labels = sp_band_new(box.left - SP_GAP, box.right + SP_GAP, least_size),
        .groups = sp_band_new(box.left - SP_GAP, box.right + SP_GAP, least_size),
        .stems = g_ptr_array_new_with_free_func(g_free),
        .has_ticks = places->is_numeric,
    };
    collect_labels(&axis.labels, drawing, places);
    collect_groups(&axis.groups, drawing, places);
    arrange_bands(&axis, area);
    if (sp_band_is_thinned(&axis.labels) && !places->is_numeric && axis.groups.labels->len == 0) {
        group_by_stems(&axis, places);
        arrange_bands(&axis, area);
    }

    g_autofree char *title = title_of(drawing, places);
    axis.height = fmax(with_gap(axis.labels.height), SP_GAP) + with_gap(axis.groups.height);
    double spare = sp_box_height(area) - axis.height - LEAST_PLOT_HEIGHT - 2 * SP_GAP;
    axis.title =
        sp_axis_title_lines(spare < SP_AXIS_TITLE_SIZE ? NULL : title, sp_box_width(box), spare);
    axis.height += with_gap(sp_paragraph_height(axis.title, SP_AXIS_TITLE_SIZE));
    return axis;
}

void sp_category_axis_clear(SpCategoryAxis *axis)
{
    sp_band_clear(&axis->labels);
    sp_band_clear(&axis->groups);
    g_clear_pointer(&axis->title, g_ptr_array_unref);
    g_clear_pointer(&axis->stems, g_ptr_array_unref);
}

void sp_category_axis_draw(const SpCategoryAxis *axis, SpDrawing *drawing, SpBox box)
{
    SpCanvas *canvas = &drawing->canvas;
    for (guint i = 0; axis->has_ticks && i < axis->labels.labels->len; i++) {
        double x = label_at(&axis->labels, i)->x;
        sp_draw_rule(canvas, SP_RULE_AXIS, (SpBox){x, box.bottom, x, box.bottom + SP_TICK_LENGTH});
    }
    guint left_out = sp_band_draw(&axis->labels, canvas, "category", box.bottom + SP_GAP);
    double top = box.bottom + with_gap(axis->labels.height);
    for (guint i = 0; i < axis->groups.labels->len; i++) {
        const SpBandLabel *group = label_at(&axis->groups, i);
        double y = top + SP_GAP / 2;
        double half = group->room / 2 - (axis->stems->len ? GROUP_INSET : 0);
        sp_draw_rule(canvas, SP_RULE_DIVIDER, (SpBox){group->x - half, y, group->x + half, y});
    }
    left_out += sp_band_draw(&axis->groups, canvas, "group", top + SP_GAP);
    top += with_gap(axis->groups.height) + SP_GAP;
    sp_draw_lines_of_text(canvas,
                          (SpTextPlace){"category-title", (box.left + box.right) / 2, top,
                                        SP_AXIS_TITLE_SIZE, SP_ANCHOR_MIDDLE, 0},
                          axis->title);
    sp_note_crowding(drawing, left_out, axis->labels.shortened || axis->groups.shortened);
}
