#include "stats/view/chart/band.h"

#include <math.h>

#include "stats/view/chart/fit.h"
#include "stats/view/chart/short_names.h"

#define LEVEL_GAP 3.0
#define SMALLEST_LEVEL_SIZE 9.0
#define LAST_RESORT_SIZE 6.0 /* only if no label is then left out */
#define MOST_LINES 4
#define UPRIGHT_PITCH 1.15 /* over the size of the text */

SpBand sp_band_new(double left, double right, double least_size)
{
    return (SpBand){
        .labels = g_array_new(false, false, sizeof(SpBandLabel)),
        .left = left,
        .right = right,
        .least_size = least_size,
        .texts = g_ptr_array_new_with_free_func(g_free),
    };
}

void sp_band_clear(SpBand *band)
{
    g_clear_pointer(&band->labels, g_array_unref);
    g_clear_pointer(&band->texts, g_ptr_array_unref);
}

void sp_band_add(SpBand *band, SpBandLabel label)
{
    g_array_append_val(band->labels, label);
}

static const SpBandLabel *label_at(const SpBand *band, guint index)
{
    return &g_array_index(band->labels, SpBandLabel, index);
}

/* How far a level label may reach towards its neighbour, which lends what it doesn't need. */
static double reach_towards(const SpBand *band, const SpBandLabel *label, guint neighbour)
{
    const SpBandLabel *other = label_at(band, neighbour);
    double unused = fabs(other->x - label->x) - sp_label_width(other->text, band->size) / 2;
    return fmax((label->room - LEVEL_GAP) / 2, unused - LEVEL_GAP);
}

static double level_room(const SpBand *band, guint index)
{
    const SpBandLabel *label = label_at(band, index);
    double reach = fmin(label->x - band->left, band->right - label->x);
    if (band->wraps)
        return fmin(2 * reach, label->room - LEVEL_GAP);
    if (index > 0)
        reach = fmin(reach, reach_towards(band, label, index - 1));
    if (index + 1 < band->labels->len)
        reach = fmin(reach, reach_towards(band, label, index + 1));
    return 2 * reach;
}

static GPtrArray *wrap(const SpBand *band, guint index)
{
    return sp_wrap_label(label_at(band, index)->text, band->size, level_room(band, index),
                         band->wraps ? MOST_LINES : 1);
}

static bool try_level(SpBand *band, SpBandLimits limits, bool wraps)
{
    band->wraps = wraps;
    band->angle = 0;
    band->height = 0;
    for (guint i = 0; i < band->labels->len; i++) {
        g_autoptr(GPtrArray) lines = wrap(band, i);
        band->height = fmax(band->height, lines->len * band->size * SP_LEADING);
        if (lines->len && sp_widest_label(lines, band->size) > level_room(band, i))
            return false;
    }
    return band->height <= fmax(limits.height, band->size * SP_LEADING);
}

static bool try_slanted(SpBand *band, SpBandLimits limits)
{
    band->angle = SP_SLANT;
    band->height = (sp_widest_label(band->texts, band->size) + band->size * SP_LEADING) / G_SQRT2;
    for (guint i = 0; i < band->labels->len; i++) {
        const SpBandLabel *label = label_at(band, i);
        double reach = (sp_label_width(label->text, band->size) + band->size) / G_SQRT2;
        if (label->room < band->size * UPRIGHT_PITCH * G_SQRT2 || label->x - reach < limits.left)
            return false;
    }
    return band->height <= limits.height;
}

static void stand_upright(SpBand *band, SpBandLimits limits)
{
    double narrowest = INFINITY;
    for (guint i = 0; i < band->labels->len; i++)
        narrowest = fmin(narrowest, label_at(band, i)->room);
    double size =
        fmin(narrowest / UPRIGHT_PITCH, limits.height / fmax(sp_widest_label(band->texts, 1), 1));
    band->angle = SP_UPRIGHT;
    band->size = fmin(fmax(floor(size), band->least_size), SP_LABEL_SIZE);
    double needed = floor(narrowest / UPRIGHT_PITCH);
    if (band->least_size <= SP_SMALLEST_SIZE && needed >= LAST_RESORT_SIZE)
        band->size = fmin(band->size, needed);
    band->shortened = sp_fit_labels(band->texts, band->size, limits.height);
    band->height = sp_widest_label(band->texts, band->size);
}

void sp_band_arrange(SpBand *band, SpBandLimits limits)
{
    g_ptr_array_set_size(band->texts, 0);
    for (guint i = 0; i < band->labels->len; i++)
        g_ptr_array_add(band->texts, g_strdup(label_at(band, i)->text));
    band->shortened = false;

    for (int size = (int)SP_LABEL_SIZE; size >= fmax(SMALLEST_LEVEL_SIZE, band->least_size);
         size--) {
        band->size = size;
        if (try_level(band, limits, false) || try_level(band, limits, true))
            return;
    }
    band->size = SP_LABEL_SIZE;
    if (!try_slanted(band, limits))
        stand_upright(band, limits);
}

bool sp_band_is_thinned(const SpBand *band)
{
    for (guint i = 1; band->angle == SP_UPRIGHT && i < band->labels->len; i++) {
        if (label_at(band, i)->x - label_at(band, i - 1)->x < band->size * UPRIGHT_PITCH)
            return true;
    }
    return false;
}

static void draw_label(const SpBand *band, SpCanvas *canvas, guint index, SpTextPlace place)
{
    if (band->angle == 0) {
        g_autoptr(GPtrArray) lines = wrap(band, index);
        sp_draw_lines_of_text(canvas, place, lines);
        return;
    }
    const char *whole = label_at(band, index)->text;
    if (!g_str_equal(band->texts->pdata[index], whole))
        g_string_assign(canvas->hover, whole);
    place.anchor = SP_ANCHOR_END;
    if (band->angle == SP_SLANT)
        place.y += band->size / 2 / G_SQRT2;
    sp_draw_text(canvas, place, band->texts->pdata[index]);
}

guint sp_band_draw(const SpBand *band, SpCanvas *canvas, const char *role, double top)
{
    guint count = band->labels->len;
    double pitch = band->angle == SP_UPRIGHT ? band->size * UPRIGHT_PITCH : 0;
    double summary_x = INFINITY;
    for (guint i = 0; i < count; i++) {
        if (label_at(band, i)->is_summary)
            summary_x = fmin(summary_x, label_at(band, i)->x);
    }

    guint left_out = 0;
    double free_from = -INFINITY;
    for (guint i = 0; i < count; i++) {
        double x = label_at(band, i)->x;
        if (x < free_from || (x < summary_x && x + pitch > summary_x)) {
            left_out++;
            continue;
        }
        draw_label(band, canvas, i,
                   (SpTextPlace){role, x, top, band->size, SP_ANCHOR_MIDDLE, band->angle});
        free_from = x + pitch;
    }
    return left_out;
}
