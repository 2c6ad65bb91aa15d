#include "util/csv.h"

#include "util/typed_number.h"

#define SEPARATORS ",;\t"
#define AMBIGUITY                                                                                \
    "may have decimals or thousands; save the file with commas between fields and no thousands " \
    "separator"
#define MARKDOWN_FENCE "```"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Splits lines into fields. A quoted field may go on over several lines. */
typedef struct {
    char separator;
    GString *text; /* the fields, one after another */
    GArray *ends;  /* of gsize: where each ends in `text` */
    bool in_quotes;
} Row;

struct SpCsv {
    SpInput *input;
    const char *const *columns;
    guint *places; /* by column: its field */
    guint n_needed;
    guint n_fields; /* of the header */
    Row row;
};

static void start_row(Row *row)
{
    g_string_truncate(row->text, 0);
    g_array_set_size(row->ends, 0);
    row->in_quotes = false;
}

/* Takes the rest of a quoted field, or all of the line if the field goes on. */
static void take_quoted(Row *row, SpSpan *line)
{
    while (row->in_quotes && line->length) {
        const char *start = line->data;
        SpSpan part = sp_span_take(line, '"');
        g_string_append_len(row->text, part.data, (gssize)part.length);
        if (line->data == start + part.length)
            break;
        row->in_quotes = sp_span_starts_with(*line, "\"");
        if (row->in_quotes) {
            g_string_append_c(row->text, '"');
            *line = sp_span_skip(*line, 1);
        }
    }
}

static void add_line(Row *row, SpSpan line)
{
    for (bool has_more = true; has_more && row->ends->len <= SP_CSV_MAX_FIELDS;) {
        while (!row->in_quotes && sp_span_starts_with(line, " "))
            line = sp_span_skip(line, 1);
        if (!row->in_quotes && sp_span_starts_with(line, "\"")) {
            row->in_quotes = true;
            line = sp_span_skip(line, 1);
        }
        take_quoted(row, &line);
        if (row->in_quotes) {
            g_string_append_c(row->text, '\n');
            return;
        }
        size_t length = line.length;
        SpSpan part = sp_span_take(&line, row->separator);
        has_more = part.length < length;
        g_string_append_len(row->text, part.data, (gssize)part.length);
        g_array_append_val(row->ends, row->text->len);
    }
}

static SpSpan field_at(const Row *row, guint index)
{
    gsize start = index ? g_array_index(row->ends, gsize, index - 1) : 0;
    gsize end = g_array_index(row->ends, gsize, index);
    return sp_span_trim((SpSpan){row->text->str + start, end - start});
}

static bool is_named(SpSpan field, const char *column)
{
    if (sp_span_starts_with(field, BYTE_ORDER_MARK)) /* of a file that was appended to another */
        field = sp_span_skip(field, strlen(BYTE_ORDER_MARK));
    if (field.length != strlen(column))
        return false;
    for (size_t i = 0; i < field.length; i++) {
        char c = g_ascii_tolower(field.data[i]);
        if (c != column[i] && !(column[i] == '_' && (c == ' ' || c == '-')))
            return false;
    }
    return true;
}

/* How many of the columns the row names; SpCsv.places has those. */
static guint find_columns(SpCsv *csv)
{
    guint n_found = 0;
    for (guint column = 0; csv->columns[column]; column++) {
        guint place = 0;
        while (place < csv->row.ends->len &&
               !is_named(field_at(&csv->row, place), csv->columns[column]))
            place++;
        csv->places[column] = place < csv->row.ends->len ? place : G_MAXUINT;
        n_found += place < csv->row.ends->len;
    }
    return n_found;
}

static guint try_separator(SpCsv *csv, SpSpan line, char separator)
{
    csv->row.separator = separator;
    start_row(&csv->row);
    add_line(&csv->row, line);
    return find_columns(csv);
}

/* How many columns `line` names under the separator that suits it best, which is kept. */
static guint try_as_header(SpCsv *csv, SpSpan line)
{
    char best = SEPARATORS[0];
    guint most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        guint count = try_separator(csv, line, *separator);
        if (count > most) {
            most = count;
            best = *separator;
        }
    }
    return most ? try_separator(csv, line, best) : 0;
}

static SpCsv *csv_new(SpInput *input, const char *const *columns)
{
    SpCsv *csv = g_new0(SpCsv, 1);
    csv->input = input;
    csv->columns = columns;
    csv->n_needed = g_strv_length((char **)columns);
    csv->places = g_new0(guint, csv->n_needed);
    csv->row.text = g_string_new(NULL);
    csv->row.ends = g_array_new(false, false, sizeof(gsize));
    return csv;
}

void sp_csv_free(SpCsv *csv)
{
    if (!csv)
        return;
    g_string_free(csv->row.text, true);
    g_array_unref(csv->row.ends);
    g_free(csv->places);
    g_free(csv);
}

bool sp_csv_has_header(SpSpan text, const char *const *columns)
{
    g_autoptr(SpCsv) csv = csv_new(NULL, columns);
    while (text.length) {
        if (try_as_header(csv, sp_span_take_line(&text)) == csv->n_needed)
            return true;
    }
    return false;
}

static bool check_header(const SpCsv *csv, GError **error)
{
    for (guint column = 0; column < csv->n_needed; column++) {
        const char *name = csv->columns[column];
        if (csv->places[column] == G_MAXUINT)
            return sp_input_fail(csv->input, error, "the header has no column '%s'", name);
        for (guint place = csv->places[column] + 1; place < csv->row.ends->len; place++) {
            if (is_named(field_at(&csv->row, place), name))
                return sp_input_fail(csv->input, error, "the header has two columns '%s'", name);
        }
    }
    return true;
}

SpCsv *sp_csv_open(SpInput *input, const char *const *columns, GError **error)
{
    g_autoptr(SpCsv) csv = csv_new(input, columns);
    SpSpan line;
    while (sp_input_next_line(csv->input, &line)) {
        if (try_as_header(csv, line) * 2 <= csv->n_needed)
            continue;
        csv->n_fields = csv->row.ends->len;
        return check_header(csv, error) ? g_steal_pointer(&csv) : NULL;
    }
    g_autofree char *names = g_strjoinv(",", (char **)columns);
    sp_fail_empty(error, sp_input_path(input), "there is no header such as '%s'", names);
    return NULL;
}

SpCsv *sp_csv_open_bare(SpInput *input, const char *const *columns)
{
    SpCsv *csv = csv_new(input, columns);
    csv->n_fields = csv->n_needed;
    for (guint column = 0; column < csv->n_needed; column++)
        csv->places[column] = column;
    SpSpan head = sp_span_trim(sp_input_peek_text(input, 4096));
    SpSpan line = sp_span_take_line(&head);
    csv->row.separator = ',';
    for (const char *separator = SEPARATORS; *separator; separator++) {
        if (line.length && memchr(line.data, *separator, line.length))
            csv->row.separator = *separator;
    }
    return csv;
}

static bool read_row(SpCsv *csv, GError **error)
{
    start_row(&csv->row);
    uint64_t first = sp_input_line_number(csv->input) + 1;
    SpSpan line;
    while (sp_input_next_line(csv->input, &line)) {
        if (!csv->row.in_quotes && sp_span_starts_with(line, MARKDOWN_FENCE))
            continue;
        add_line(&csv->row, line);
        if (csv->row.ends->len > SP_CSV_MAX_FIELDS)
            return sp_input_fail(csv->input, error, "more than the limit of %d fields in a row",
                                 SP_CSV_MAX_FIELDS);
        if (!csv->row.in_quotes)
            return true;
        if (csv->row.text->len >> 20 >= SP_MAX_LINE_MIB)
            break;
    }
    return csv->row.in_quotes && sp_fail_at(error, sp_input_path(csv->input), first,
                                            "a quote that opens here is never closed");
}

/* The fields up to the last that isn't empty. */
static guint count_filled(const Row *row)
{
    guint count = row->ends->len;
    while (count && field_at(row, count - 1).length == 0)
        count--;
    return count;
}

static bool repeats_header(const SpCsv *csv)
{
    for (guint column = 0; column < csv->n_needed; column++) {
        if (!is_named(sp_csv_field(csv, column), csv->columns[column]))
            return false;
    }
    return true;
}

static bool has_all_columns(const SpCsv *csv)
{
    for (guint column = 0; column < csv->n_needed; column++) {
        if (csv->places[column] >= csv->row.ends->len)
            return false;
    }
    return true;
}

bool sp_csv_next(SpCsv *csv, GError **error)
{
    while (read_row(csv, error)) {
        guint n_filled = count_filled(&csv->row);
        if (n_filled == 0)
            continue;
        if (n_filled > csv->n_fields || !has_all_columns(csv))
            return sp_input_fail(csv->input, error, "the row has %u fields, and the header %u; %s",
                                 csv->row.ends->len, csv->n_fields,
                                 n_filled > csv->n_fields
                                     ? "put quotes around a field that holds the separator"
                                     : "complete the row or remove it");
        if (!repeats_header(csv))
            return true;
    }
    return false;
}

SpSpan sp_csv_field(const SpCsv *csv, unsigned column)
{
    return field_at(&csv->row, csv->places[column]);
}

/* Spreadsheets use semicolons where a dot separates thousands. */
static bool is_ambiguous(const SpCsv *csv, SpSpan text)
{
    return sp_looks_grouped(text, ',') ||
           (csv->row.separator == ';' && sp_looks_grouped(text, '.'));
}

bool sp_csv_number(const SpCsv *csv, unsigned column, int scale, int64_t *value, GError **error)
{
    SpSpan text = sp_csv_field(csv, column);
    if (is_ambiguous(csv, text))
        return sp_input_fail(csv->input, error, "'%.*s' in the column %s " AMBIGUITY,
                             SP_SPAN_EXCERPT(text), csv->columns[column]);
    return sp_parse_typed_number(text, scale, value) ||
           sp_input_fail(csv->input, error,
                         "'%.*s' in the column %s is not a plain number, or is too large",
                         SP_SPAN_EXCERPT(text), csv->columns[column]);
}

static guint count_lines_with(SpCsv *csv, SpSpan text, char separator)
{
    guint count = 0;
    while (text.length) {
        try_separator(csv, sp_span_take_line(&text), separator);
        count += csv->row.ends->len > 1;
    }
    return count;
}

SpCsv *sp_csv_open_rows(SpInput *input)
{
    static const char *const no_columns[] = {NULL};
    SpCsv *csv = csv_new(input, no_columns);
    SpSpan head = sp_input_peek_text(input, 4096);
    head.length = MIN(head.length, 4096);

    /* In a tie the comma loses, as it may be the decimal mark. */
    char best = SEPARATORS[0];
    guint most = 1;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        guint count = count_lines_with(csv, head, *separator);
        if (count >= most) {
            most = count;
            best = *separator;
        }
    }
    csv->row.separator = best;
    return csv;
}

bool sp_csv_next_row(SpCsv *csv, GError **error)
{
    while (read_row(csv, error)) {
        if (count_filled(&csv->row))
            return true;
    }
    return false;
}

unsigned sp_csv_width(const SpCsv *csv)
{
    return count_filled(&csv->row);
}

SpSpan sp_csv_cell(const SpCsv *csv, unsigned index)
{
    return index < csv->row.ends->len ? field_at(&csv->row, index) : sp_span_of("");
}

bool sp_csv_cell_value(const SpCsv *csv, unsigned index, SpValue *value, GError **error)
{
    SpSpan text = sp_csv_cell(csv, index);
    if (is_ambiguous(csv, text))
        return sp_input_fail(csv->input, error, "'%.*s' " AMBIGUITY, SP_SPAN_EXCERPT(text));
    if (!sp_parse_typed_value(text, value))
        *value = SP_ABSENT;
    return true;
}
