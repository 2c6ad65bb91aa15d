/* Tables for people: aligned text, Markdown and LaTeX. All three are padded grids. */
#include <unistd.h>

#include "stats/view/table/table_write.h"
#include "util/escape.h"
#include "util/output.h"
#include "util/text.h"

/* One very long name shouldn't push every other row apart. */
#define MAX_PADDED_WIDTH 100
#define HEADER_ROW G_MAXSIZE
#define FLUSH_SIZE 65536
#define BOLD "\033[1m"
#define RESET "\033[0m"

typedef struct {
    void (*escape)(GString *out, const char *text);
    const char *missing;
    const char *row_start;
    const char *separator;
    const char *row_end;
    size_t least_width;
} Style;

typedef struct {
    unsigned decimals;
    size_t width;
    bool to_right;
} Layout;

typedef struct {
    const SpTable *table;
    const Style *style;
    bool colour;
    Layout *layouts;
    GString *cell;
    GString *out;
} Grid;

static void clear_grid(Grid *grid)
{
    g_free(grid->layouts);
    g_string_free(grid->cell, true);
    g_string_free(grid->out, true);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, clear_grid)

/* Leaves the cell's text in `grid->cell`, and returns its width. */
static size_t render_cell(Grid *grid, size_t row, guint index)
{
    const SpColumn *column = sp_table_column(grid->table, index);
    char buffer[SP_NUMBER_SIZE];
    const char *text = column->name;
    if (row != HEADER_ROW) {
        const SpCell *cell = sp_table_cell(grid->table, row, index);
        text = sp_cell_display(cell, column->kind, grid->layouts[index].decimals, buffer);
        if (!cell->text && sp_value_is_absent(cell->value))
            text = grid->style->missing;
    }
    g_string_truncate(grid->cell, 0);
    grid->style->escape(grid->cell, text);
    return sp_text_width(grid->cell->str);
}

static Grid lay_out(const SpTable *table, const Style *style)
{
    Grid grid = {
        .table = table,
        .style = style,
        .layouts = g_new0(Layout, table->columns->len),
        .cell = g_string_new(NULL),
        .out = g_string_new(NULL),
    };
    size_t n_rows = sp_table_row_count(table);
    for (guint column = 0; column < table->columns->len; column++) {
        Layout *layout = &grid.layouts[column];
        SpColumnKind kind = sp_table_column(table, column)->kind;
        layout->to_right = kind != SP_COLUMN_TEXT && kind != SP_COLUMN_AXIS;
        layout->decimals = sp_table_decimals(table, column);
        layout->width = render_cell(&grid, HEADER_ROW, column);
        for (size_t row = 0; row < n_rows; row++) {
            size_t width = render_cell(&grid, row, column);
            layout->width = MAX(layout->width, width);
        }
        layout->width = CLAMP(layout->width, style->least_width, MAX_PADDED_WIDTH);
    }
    return grid;
}

static void append_repeated(GString *out, char c, size_t count)
{
    for (; count; count--)
        g_string_append_c(out, c);
}

static const char *colour_code(const Grid *grid, size_t row, guint column)
{
    static const char *const codes[] = {
        [SP_TONE_DIM] = "\033[2m",
        [SP_TONE_GOOD] = "\033[32m",
        [SP_TONE_WARN] = "\033[33m",
        [SP_TONE_BAD] = "\033[31m",
    };
    if (!grid->colour)
        return NULL;
    return row == HEADER_ROW ? BOLD : codes[sp_table_cell(grid->table, row, column)->tone];
}

static void append_row(Grid *grid, size_t row)
{
    GString *out = grid->out;
    g_string_append(out, grid->style->row_start);
    for (guint column = 0; column < grid->table->columns->len; column++) {
        const Layout *layout = &grid->layouts[column];
        size_t width = render_cell(grid, row, column);
        size_t padding = layout->width - MIN(width, layout->width);
        const char *code = colour_code(grid, row, column);
        if (column)
            g_string_append(out, grid->style->separator);
        append_repeated(out, ' ', layout->to_right ? padding : 0);
        if (code)
            g_string_append_printf(out, "%s%s" RESET, code, grid->cell->str);
        else
            g_string_append_len(out, grid->cell->str, (gssize)grid->cell->len);
        append_repeated(out, ' ', layout->to_right ? 0 : padding);
    }
    g_string_append(out, grid->style->row_end);
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void write_body(Grid *grid, FILE *stream)
{
    size_t n_rows = sp_table_row_count(grid->table);
    for (size_t row = 0; row < n_rows; row++) {
        append_row(grid, row);
        if (grid->out->len > FLUSH_SIZE)
            sp_flush_text(grid->out, stream);
    }
    sp_flush_text(grid->out, stream);
}

static bool wants_colour(FILE *stream)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(refusal && *refusal) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void append_lines(GString *out, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        sp_escape_terminal(out, *line);
        g_string_append_c(out, '\n');
    }
}

void sp_table_write_text(const SpTable *table, FILE *stream)
{
    static const Style style = {sp_escape_terminal, "-", "", "  ", "", 0};
    g_auto(Grid) grid = lay_out(table, &style);
    grid.colour = wants_colour(stream);
    append_lines(grid.out, table->title);
    append_row(&grid, HEADER_ROW);
    write_body(&grid, stream);
    append_lines(grid.out, table->footer);
    sp_flush_text(grid.out, stream);
}

void sp_table_write_markdown(const SpTable *table, FILE *stream)
{
    static const Style style = {sp_escape_markdown, "", "| ", " | ", " |", 3};
    g_auto(Grid) grid = lay_out(table, &style);
    append_row(&grid, HEADER_ROW);
    for (guint column = 0; column < table->columns->len; column++) {
        const Layout *layout = &grid.layouts[column];
        g_string_append(grid.out, "| ");
        append_repeated(grid.out, '-', layout->width - 1);
        g_string_append(grid.out, layout->to_right ? ": " : "- ");
    }
    g_string_append(grid.out, "|\n");
    write_body(&grid, stream);
}

void sp_table_write_latex(const SpTable *table, FILE *stream)
{
    static const Style style = {sp_escape_latex, "--", "", " & ", " \\\\", 0};
    g_auto(Grid) grid = lay_out(table, &style);
    g_string_append(grid.out, "\\begin{tabular}{");
    for (guint column = 0; column < table->columns->len; column++)
        g_string_append_c(grid.out, grid.layouts[column].to_right ? 'r' : 'l');
    g_string_append(grid.out, "}\n\\hline\n");
    append_row(&grid, HEADER_ROW);
    g_string_append(grid.out, "\\hline\n");
    write_body(&grid, stream);
    fputs("\\hline\n\\end{tabular}\n", stream);
}
