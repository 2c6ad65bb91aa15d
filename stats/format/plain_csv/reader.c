/* A CSV file of names and numbers: in two columns, or in two rows. */
#include "stats/format/stat_format.h"
#include "util/csv.h"

#define MAX_COLUMNS 100000

typedef struct {
    SpInput *input;
    SpCsv *csv;
    SpStatSink *sink;
    GPtrArray *header; /* the last row of several cells, before any number */
    size_t n_numbers;
    bool is_across; /* the header has the names, and one row has had the numbers */
} Table;

/* More than half of the lines have a separator, which is rare in a log. */
static bool detect(SpSpan head)
{
    if (memchr(head.data, '\0', head.length))
        return false;
    g_autoptr(SpInput) input = sp_input_from_memory("", head);
    g_autoptr(SpCsv) csv = sp_csv_open_rows(input);
    size_t n_rows = 0;
    size_t n_split = 0;
    bool has_number = false;
    while (sp_csv_next_row(csv, NULL)) {
        n_rows++;
        n_split += sp_csv_width(csv) > 1;
        for (unsigned i = 0; !has_number && sp_csv_width(csv) > 1 && i < sp_csv_width(csv); i++) {
            SpValue value;
            has_number = !sp_csv_cell_value(csv, i, &value, NULL) || !sp_value_is_absent(value);
        }
    }
    return has_number && 2 * n_split >= n_rows;
}

static bool starts_like_number(SpSpan text)
{
    size_t sign = sp_span_starts_with(text, "-") || sp_span_starts_with(text, "+");
    return text.length > sign && g_ascii_isdigit(text.data[sign]);
}

/* Text, such as a benchmark's name, is passed over. A broken number matters only if it is wanted.
 */
static bool add_stat(Table *table, SpSpan name, unsigned column, GError **error)
{
    SpSpan text = sp_csv_cell(table->csv, column);
    g_autoptr(GError) cause = NULL;
    SpValue value = SP_ABSENT;
    if (sp_csv_cell_value(table->csv, column, &value, &cause) && sp_value_is_absent(value)) {
        if (!starts_like_number(text))
            return true;
        sp_input_fail(table->input, &cause, "'%.*s' is not a plain number", SP_SPAN_EXCERPT(text));
    }
    table->n_numbers++;
    size_t mark = sp_sink_enter(table->sink, ".", name);
    if (cause && sp_sink_wants(table->sink)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    sp_sink_put(table->sink, value, "", "");
    sp_sink_leave(table->sink, mark);
    return sp_sink_check(table->sink, error) ||
           sp_error_place(error, sp_input_path(table->input), sp_input_line_number(table->input));
}

static bool has_numbers_from(const SpCsv *csv, unsigned first)
{
    for (unsigned i = first; i < sp_csv_width(csv); i++) {
        SpValue value;
        if (!sp_csv_cell_value(csv, i, &value, NULL) || !sp_value_is_absent(value) ||
            starts_like_number(sp_csv_cell(csv, i)))
            return true;
    }
    return false;
}

static bool keep_header(Table *table, GError **error)
{
    unsigned width = sp_csv_width(table->csv);
    if (width > MAX_COLUMNS)
        return sp_input_fail(table->input, error, "more than the limit of %d columns", MAX_COLUMNS);
    if (width > 2 && width == table->header->len) /* no title is so wide: this row has the units */
        return true;
    g_ptr_array_set_size(table->header, 0);
    for (unsigned i = 0; i < width; i++) {
        SpSpan cell = sp_csv_cell(table->csv, i);
        g_ptr_array_add(table->header, g_strndup(cell.data, cell.length));
    }
    return true;
}

static bool heads_values(const Table *table, guint column)
{
    static const char *const headers[] = {"value", "val", "values", NULL};
    if (column >= table->header->len)
        return false;
    g_autofree char *header = g_ascii_strdown(table->header->pdata[column], -1);
    return g_strv_contains(headers, header);
}

/* Under `ipc,cycles` the first cell is a number. Under `name,value,unit` only the second is. */
static bool lies_across(const Table *table)
{
    if (table->n_numbers || table->header->len == 0 || heads_values(table, 1))
        return false;
    SpValue first = SP_ABSENT;
    sp_csv_cell_value(table->csv, 0, &first, NULL);
    return !sp_value_is_absent(first) || has_numbers_from(table->csv, 2);
}

static bool read_row(Table *table, GError **error)
{
    const SpCsv *csv = table->csv;
    if (sp_csv_width(csv) < 2)
        return true;
    if (heads_values(table, 0))
        return add_stat(table, sp_csv_cell(csv, 1), 0, error);
    if (!has_numbers_from(csv, 1))
        return table->n_numbers || keep_header(table, error);
    if (lies_across(table) && sp_csv_width(csv) <= table->header->len) {
        table->is_across = true;
        for (guint i = 0; i < table->header->len; i++) {
            if (!add_stat(table, sp_span_of(table->header->pdata[i]), i, error))
                return false;
        }
        return true;
    }
    if (table->is_across || has_numbers_from(csv, 2))
        return sp_input_fail(
            table->input, error,
            "this table has several rows and columns of numbers; a run's file has "
            "rows of name,value, and --join takes a table with a row for each job");
    return add_stat(table, sp_csv_cell(csv, 0), 1, error);
}

static bool read_table(SpInput *input, SpStatSink *sink, GError **error)
{
    g_autoptr(SpCsv) csv = sp_csv_open_rows(input);
    g_autoptr(GPtrArray) header = g_ptr_array_new_with_free_func(g_free);
    Table table = {.input = input, .csv = csv, .sink = sink, .header = header};
    g_autoptr(GError) cause = NULL;
    while (sp_csv_next_row(csv, &cause) && read_row(&table, &cause))
        continue;
    if (!cause)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

const SpStatFormat sp_plain_csv_format = {.detect = detect, .read = read_table, .is_generic = true};
