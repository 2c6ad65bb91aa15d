#include "jobs/join_table.h"

#include "jobs/each_file.h"
#include "util/csv.h"
#include "util/json.h"

#define HEAD_SIZE 4096

typedef struct {
    SpJoinTable *table;
    SpJobSet *set;
    size_t n_cells;
    size_t n_bytes;
} Loading;

bool sp_is_join_key(const SpJobSet *set, const char *name)
{
    guint axis;
    return g_str_equal(name, "job") || sp_job_set_find_axis(set, name, &axis, NULL);
}

/* Blanks become underscores, and "Bench" is the axis bench. The caller frees it. */
static char *column_name(const SpJobSet *set, SpSpan text)
{
    g_autofree char *name = g_strdelimit(g_strndup(text.data, text.length), " \t\n", '_');
    if (sp_is_join_key(set, name))
        return g_steal_pointer(&name);
    for (guint axis = 0; axis < set->axes->len; axis++) {
        if (g_ascii_strcasecmp(name, sp_job_set_axis(set, axis)->name) == 0)
            return g_strdup(sp_job_set_axis(set, axis)->name);
    }
    return g_ascii_strcasecmp(name, "job") == 0 ? g_strdup("job") : g_steal_pointer(&name);
}

static bool find_column(const SpJoinTable *table, const char *name, guint *column)
{
    return g_ptr_array_find_with_equal_func(table->names, name, g_str_equal, column);
}

static bool add_column(Loading *loading, const char *name, GError **error)
{
    GPtrArray *names = loading->table->names;
    if (names->len == SP_MAX_JOIN_COLUMNS)
        return sp_fail(error, "more than the limit of %d columns", SP_MAX_JOIN_COLUMNS);
    if (*name && find_column(loading->table, name, NULL))
        return sp_fail(error, "the header has two columns '%s'", name);
    g_ptr_array_add(names, g_string_chunk_insert(loading->set->joined_texts, name));
    return true;
}

static void add_row(SpJoinTable *table, uint64_t line)
{
    SpTableRow row = {line, g_array_new(false, true, sizeof(SpTableCell))};
    g_array_append_val(table->rows, row);
}

/* In the last row. */
static bool set_cell(Loading *loading, guint column, SpSpan text, SpTableCell cell, GError **error)
{
    GArray *rows = loading->table->rows;
    GArray *cells = g_array_index(rows, SpTableRow, rows->len - 1).cells;
    if (column >= cells->len) {
        loading->n_cells += column + 1 - cells->len;
        g_array_set_size(cells, column + 1);
    }
    loading->n_bytes += text.length;
    if (loading->n_cells > SP_MAX_JOIN_CELLS || rows->len > SP_MAX_JOBS ||
        loading->n_bytes >> 20 >= SP_MAX_JOIN_MIB)
        return sp_fail(error, "more than the limit of %d rows, %d cells or %d MiB", SP_MAX_JOBS,
                       SP_MAX_JOIN_CELLS, SP_MAX_JOIN_MIB);
    cell.text =
        g_string_chunk_insert_len(loading->set->joined_texts, text.data, (gssize)text.length);
    g_array_index(cells, SpTableCell, column) = cell;
    return true;
}

static bool is_header(const SpCsv *csv, const SpJobSet *set)
{
    bool has_key = false;
    for (unsigned i = 0; i < sp_csv_width(csv) && !has_key; i++) {
        g_autofree char *name = column_name(set, sp_csv_cell(csv, i));
        has_key = sp_is_join_key(set, name);
    }
    return has_key && sp_csv_width(csv) > 1;
}

static bool read_csv_header(Loading *loading, const SpCsv *csv, GError **error)
{
    for (unsigned i = 0; i < sp_csv_width(csv); i++) {
        g_autofree char *name = column_name(loading->set, sp_csv_cell(csv, i));
        if (!add_column(loading, name, error))
            return false;
    }
    return true;
}

static bool repeats_header(const Loading *loading, const SpCsv *csv)
{
    const GPtrArray *names = loading->table->names;
    bool is_same = true;
    for (guint i = 0; is_same && i < names->len; i++) {
        g_autofree char *name = column_name(loading->set, sp_csv_cell(csv, i));
        is_same = g_str_equal(name, names->pdata[i]);
    }
    return is_same;
}

static bool read_csv_row(Loading *loading, const SpCsv *csv, uint64_t line, GError **error)
{
    guint n_columns = loading->table->names->len;
    if (n_columns == 0)
        return !is_header(csv, loading->set) || read_csv_header(loading, csv, error);
    if (repeats_header(loading, csv))
        return true;
    unsigned width = sp_csv_width(csv);
    if (width > n_columns)
        return sp_fail(error,
                       "the row has %u fields, and the header %u; put quotes around a field "
                       "that holds the separator",
                       width, n_columns);
    add_row(loading->table, line);
    for (unsigned i = 0; i < width; i++) {
        SpTableCell cell = {0};
        cell.is_ambiguous = !sp_csv_cell_value(csv, i, &cell.value, NULL);
        if (!set_cell(loading, i, sp_csv_cell(csv, i), cell, error))
            return false;
    }
    return true;
}

static bool read_csv(Loading *loading, SpInput *input, GError **error)
{
    g_autoptr(SpCsv) csv = sp_csv_open_rows(input);
    g_autoptr(GError) cause = NULL;
    while (sp_csv_next_row(csv, &cause) &&
           read_csv_row(loading, csv, sp_input_line_number(input), &cause))
        continue;
    if (!cause)
        return sp_input_finish(input, NULL, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return sp_error_place(error, sp_input_path(input), sp_input_line_number(input));
}

static bool set_named_cell(Loading *loading, const char *key, SpSpan text, GError **error)
{
    g_autofree char *name = column_name(loading->set, sp_span_of(key));
    guint column = loading->table->names->len;
    if (!find_column(loading->table, name, &column) && !add_column(loading, name, error))
        return false;
    SpTableCell cell = {0};
    if (!sp_value_parse(text, &cell.value))
        cell.value = SP_ABSENT;
    return set_cell(loading, column, text, cell, error);
}

/* What is nested gets a name with dots. */
static bool add_members(Loading *loading, const char *name, const SpJson *value, GError **error)
{
    if (value->text)
        return sp_json_is(value, SP_JSON_NULL) ||
               set_named_cell(loading, name, sp_span_of(value->text), error);
    if (sp_json_is(value, SP_JSON_ARRAY))
        return sp_fail(error, "a cell can't hold a list; the file is [{\"job\": …, …}, …] or "
                              "{JOB: {…}, …}");
    SP_JSON_EACH (member, value) {
        g_autofree char *inner =
            name ? g_strconcat(name, ".", member->key, NULL) : g_strdup(member->key);
        if (!add_members(loading, inner, member, error))
            return false;
    }
    return true;
}

/* What the keys of an object are: the values of the axis that has the most of them, or jobs. */
static const char *what_keys_name(const SpJobSet *set, const SpJson *object)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    SP_JSON_EACH (member, object) {
        g_hash_table_add(keys, (char *)member->key);
    }
    const char *best = "job";
    guint most = 0;
    for (guint axis = 0; axis <= set->axes->len; axis++) {
        const char *field = axis == 0 ? "job" : sp_job_set_axis(set, axis - 1)->name;
        guint count = 0;
        for (guint i = 0; i < set->jobs->len; i++)
            count += (guint)g_hash_table_contains(keys,
                                                  sp_job_field(set, sp_job_set_job(set, i), field));
        if (count > most) {
            most = count;
            best = field;
        }
    }
    return best;
}

/* In {JOB: 12}, the column is named after the file. */
static bool read_json(Loading *loading, SpInput *input, GError **error)
{
    g_autofree SpJson *top = sp_json_read(input, error);
    if (!top)
        return false;
    const char *key_name =
        sp_json_is(top, SP_JSON_OBJECT) ? what_keys_name(loading->set, top) : NULL;
    g_autofree char *stem = sp_file_stem(loading->table->path);
    SP_JSON_EACH (row, top) {
        add_row(loading->table, row->line);
        if ((key_name && !set_named_cell(loading, key_name, sp_span_of(row->key), error)) ||
            !add_members(loading, row->text ? stem : NULL, row, error))
            return sp_error_place(error, loading->table->path, row->line);
    }
    return true;
}

static bool check_keys(const SpJoinTable *table, const SpJobSet *set, GError **error)
{
    for (guint i = 0; i < table->names->len; i++) {
        if (sp_is_join_key(set, table->names->pdata[i]))
            return true;
    }
    g_autoptr(GString) axes = g_string_new(NULL);
    for (guint axis = 0; axis < set->axes->len; axis++)
        g_string_append_printf(axes, "%s%s", axis ? ", " : "", sp_job_set_axis(set, axis)->name);
    return sp_fail_at(error, table->path, 0,
                      "no column is named 'job' or after an axis (%s), so "
                      "nothing says which jobs a row is for",
                      axes->len ? axes->str : "--pattern gives those");
}

static void clear_row(void *row)
{
    g_array_unref(((SpTableRow *)row)->cells);
}

bool sp_join_table_read(SpJoinTable *table, const char *path, SpJobSet *set, GError **error)
{
    table->path = g_string_chunk_insert(set->joined_texts, path);
    table->names = g_ptr_array_new();
    table->rows = g_array_new(false, false, sizeof(SpTableRow));
    g_array_set_clear_func(table->rows, clear_row);
    g_autoptr(SpInput) input = sp_input_open(path, error);
    if (!input)
        return false;
    Loading loading = {.table = table, .set = set};
    bool is_json = sp_json_may_begin(sp_input_peek(input, HEAD_SIZE));
    return (is_json ? read_json : read_csv)(&loading, input, error) &&
           check_keys(table, set, error);
}

void sp_join_table_clear(SpJoinTable *table)
{
    g_clear_pointer(&table->names, g_ptr_array_unref);
    g_clear_pointer(&table->rows, g_array_unref);
}

const SpTableCell *sp_join_table_cell(const SpJoinTable *table, guint row, guint column)
{
    static const SpTableCell empty = {.text = ""};
    const GArray *cells = g_array_index(table->rows, SpTableRow, row).cells;
    const SpTableCell *cell =
        column < cells->len ? &g_array_index(cells, SpTableCell, column) : &empty;
    return cell->text ? cell : &empty;
}
