#include "stats/view/chart/legend.h"

#include <math.h>

#include "stats/view/chart/fit.h"
#include "stats/view/chart/short_names.h"

#define ROW_HEIGHT 1.45 /* over the size of the text */
#define SWATCH_SIDE 11.0
#define LINE_LENGTH 26.0
#define SWATCH_GAP 4.0
#define COLUMN_GAP 8.0
#define MOST_COLUMNS 32

SpLegend sp_legend_new(double size)
{
    return (SpLegend){.entries = g_array_new(false, false, sizeof(SpLegendEntry)), .size = size};
}

void sp_legend_clear(SpLegend *legend)
{
    g_clear_pointer(&legend->entries, g_array_unref);
}

void sp_legend_add(SpLegend *legend, SpLegendEntry entry)
{
    g_array_append_val(legend->entries, entry);
}

static const SpLegendEntry *entry_at(const SpLegend *legend, guint index)
{
    return &g_array_index(legend->entries, SpLegendEntry, index);
}

static double text_offset(const SpLegendEntry *entry)
{
    if (entry->swatch == SP_SWATCH_NONE)
        return 0;
    bool is_line = entry->swatch == SP_SWATCH_LINE || entry->swatch == SP_SWATCH_LINE_ALONE;
    return SWATCH_GAP + (is_line ? LINE_LENGTH : SWATCH_SIDE);
}

/* Fills in the left edge of each column, and returns the width of them all. */
static double place_columns(const SpLegend *legend, double lefts[MOST_COLUMNS])
{
    double left = 0;
    for (guint column = 0; column < legend->columns; column++) {
        double widest = 0;
        for (guint i = column; i < legend->entries->len; i += legend->columns) {
            const SpLegendEntry *entry = entry_at(legend, i);
            double text = fmin(sp_label_width(entry->text, legend->size), legend->room);
            widest = fmax(widest, text_offset(entry) + text);
        }
        lefts[column] = left;
        left += widest + COLUMN_GAP;
    }
    return left - COLUMN_GAP;
}

void sp_legend_arrange(SpLegend *legend, double width, double height, guint most_columns)
{
    guint count = legend->entries->len;
    if (count == 0)
        return;
    double lefts[MOST_COLUMNS];
    legend->room = width - text_offset(entry_at(legend, count - 1));
    legend->columns = MIN(MIN(count, most_columns), MOST_COLUMNS);
    while (legend->columns > 1 && place_columns(legend, lefts) > width)
        legend->columns--;
    legend->width = place_columns(legend, lefts);

    double row = legend->size * ROW_HEIGHT;
    double rows = fmin(ceil((double)count / legend->columns), fmax(floor(height / row), 1));
    legend->shown = MIN(count, (guint)rows * legend->columns);
    legend->height = rows * row;
}

static void draw_swatch(SpCanvas *canvas, const SpLegendEntry *entry, double left, double y)
{
    double width = text_offset(entry) - SWATCH_GAP;
    if (entry->swatch == SP_SWATCH_BAR)
        sp_draw_bar(canvas, "swatch", entry->series,
                    (SpBox){left, y - width / 2, left + width, y + width / 2});
    if (entry->swatch == SP_SWATCH_LINE || entry->swatch == SP_SWATCH_LINE_ALONE) {
        g_autoptr(GString) path = g_string_new(NULL);
        sp_path_add(path, false, left, y);
        sp_path_add(path, true, left + width, y);
        sp_draw_curve(canvas, "swatch", entry->series, path, false);
    }
    if (entry->swatch == SP_SWATCH_LINE || entry->swatch == SP_SWATCH_MARK)
        sp_draw_mark(canvas,
                     (SpMark){entry->mark, entry->series, left + width / 2, y, SP_MARK_RADIUS});
}

void sp_legend_draw(const SpLegend *legend, SpCanvas *canvas, double left, double top)
{
    if (legend->shown == 0)
        return;
    double lefts[MOST_COLUMNS];
    place_columns(legend, lefts);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    guint headings = entry_at(legend, 0)->swatch == SP_SWATCH_NONE;
    for (guint i = headings; i < legend->shown; i++)
        g_ptr_array_add(names, g_strdup(entry_at(legend, i)->text));
    sp_fit_labels(names, legend->size, legend->room);
    if (headings)
        g_ptr_array_insert(names, 0,
                           sp_fit_label(entry_at(legend, 0)->text, legend->size, legend->room));

    g_string_append(canvas->svg, "<g class=\"legend\">\n");
    for (guint i = 0; i < legend->shown; i++) {
        const SpLegendEntry *entry = entry_at(legend, i);
        guint row = i / legend->columns;
        double x = left + lefts[i % legend->columns];
        double y = top + (row + 0.5) * legend->size * ROW_HEIGHT;
        draw_swatch(canvas, entry, x, y);
        if (!g_str_equal(names->pdata[i], entry->text))
            g_string_assign(canvas->hover, entry->text);
        sp_draw_text(
            canvas,
            (SpTextPlace){"key", x + text_offset(entry), y, legend->size, SP_ANCHOR_START, 0},
            names->pdata[i]);
    }
    g_string_append(canvas->svg, "</g>\n");
}
