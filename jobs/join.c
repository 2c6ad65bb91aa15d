#include "jobs/join.h"

#include <inttypes.h>

#include "jobs/join_table.h"

typedef enum {
    COLUMN_KEY,
    COLUMN_NUMBERS,
    COLUMN_TEXT,
    COLUMN_UNNAMED, /* such as the index that pandas writes */
} ColumnKind;

/* The rows that have one key. */
typedef struct {
    guint first;
    guint second; /* the same as `first` if there is no other */
} Rows;

typedef struct {
    SpJobSet *set;
    SpJoinTable table;
    ColumnKind *kinds;
    GHashTable *as_written; /* a key → Rows */
    GHashTable *by_value;   /* the same, with each number and size in one spelling */
} Join;

static void clear_join(Join *join)
{
    sp_join_table_clear(&join->table);
    g_free(join->kinds);
    g_clear_pointer(&join->as_written, g_hash_table_unref);
    g_clear_pointer(&join->by_value, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Join, clear_join)

static uint64_t line_of(const Join *join, guint row)
{
    return g_array_index(join->table.rows, SpTableRow, row).line;
}

static bool means_nothing(const char *text)
{
    static const char *const blanks[] = {"", "-", "NA", "N/A", "n/a", "#N/A", "null", "None", NULL};
    return g_strv_contains(blanks, text);
}

/* One slip in a column of numbers must not turn them all into text. */
static bool judge_column(Join *join, guint column, GError **error)
{
    const char *name = join->table.names->pdata[column];
    guint n_numbers = 0;
    guint n_texts = 0;
    guint first_text = 0;
    for (guint row = 0; row < join->table.rows->len; row++) {
        const SpTableCell *cell = sp_join_table_cell(&join->table, row, column);
        if (cell->is_ambiguous)
            return sp_fail_at(error, join->table.path, line_of(join, row),
                              "'%s' in the column %s may have decimals or thousands; save the file "
                              "with commas between fields and no thousands separator",
                              cell->text, name);
        if (!sp_value_is_absent(cell->value))
            n_numbers++;
        else if (!means_nothing(cell->text) && n_texts++ == 0)
            first_text = row;
    }
    join->kinds[column] = n_texts ? COLUMN_TEXT : COLUMN_NUMBERS;
    if (n_texts == 0 || n_texts > n_numbers)
        return true;
    return sp_fail_at(error, join->table.path, line_of(join, first_text),
                      "'%s' is no number, as the rest of the column %s is",
                      sp_join_table_cell(&join->table, first_text, column)->text, name);
}

static bool judge_columns(Join *join, GError **error)
{
    const GPtrArray *names = join->table.names;
    join->kinds = g_new(ColumnKind, names->len);
    for (guint column = 0; column < names->len; column++) {
        const char *name = names->pdata[column];
        if (!*name || sp_is_join_key(join->set, name))
            join->kinds[column] = *name ? COLUMN_KEY : COLUMN_UNNAMED;
        else if (!judge_column(join, column, error))
            return false;
    }
    return true;
}

/* A spreadsheet saves 01 as 1, and a size may be 16kB in one place and 16384 in the other. */
static void append_to_key(GString *key, const char *text, bool by_value)
{
    double number;
    char digits[SP_NUMBER_SIZE];
    bool is_number = by_value && (sp_parse_size(sp_span_of(text), &number) ||
                                  sp_parse_double(sp_span_of(text), &number));
    g_string_append(key, is_number ? sp_format_double(digits, number) : text);
    g_string_append_c(key, '\n');
}

/* That of `job`, or if that is NULL, of `row`. The caller frees it. */
static char *key_of(const Join *join, const SpJob *job, guint row, bool by_value)
{
    GString *key = g_string_new(NULL);
    for (guint column = 0; column < join->table.names->len; column++) {
        if (join->kinds[column] != COLUMN_KEY)
            continue;
        const char *text = job ? sp_job_field(join->set, job, join->table.names->pdata[column])
                               : sp_join_table_cell(&join->table, row, column)->text;
        append_to_key(key, text, by_value);
    }
    return g_string_free(key, false);
}

static GHashTable *index_rows(const Join *join, bool by_value)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint row = 0; row < join->table.rows->len; row++) {
        g_autofree char *key = key_of(join, NULL, row, by_value);
        Rows *rows = g_hash_table_lookup(index, key);
        if (!rows)
            g_hash_table_insert(index, g_steal_pointer(&key),
                                g_memdup2(&(Rows){row, row}, sizeof(Rows)));
        else if (rows->second == rows->first)
            rows->second = row;
    }
    return index;
}

static const Rows *rows_of(const Join *join, const SpJob *job)
{
    g_autofree char *key = key_of(join, job, 0, false);
    const Rows *rows = g_hash_table_lookup(join->as_written, key);
    g_autofree char *loose_key = rows ? NULL : key_of(join, job, 0, true);
    return rows ? rows : g_hash_table_lookup(join->by_value, loose_key);
}

static bool give_row(const Join *join, SpJob *job, const Rows *rows, GError **error)
{
    const SpJoinTable *table = &join->table;
    if (rows->second != rows->first)
        return sp_fail_at(error, table->path, line_of(join, rows->second),
                          "a second row for the job '%s'; the first is on line %" PRIu64, job->name,
                          line_of(join, rows->first));
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(SpJoinedCell));
    for (guint column = 0; column < table->names->len; column++) {
        ColumnKind kind = join->kinds[column];
        if (kind != COLUMN_NUMBERS && kind != COLUMN_TEXT)
            continue;
        const SpTableCell *cell = sp_join_table_cell(table, rows->first, column);
        SpJoinedCell joined = {table->names->pdata[column], cell->text,
                               kind == COLUMN_NUMBERS ? cell->value : SP_ABSENT,
                               kind == COLUMN_NUMBERS, table->path};
        if (sp_job_attribute(job, joined.name))
            return sp_fail_at(error, table->path, 0,
                              "the job '%s' has a '%s' already, from the job file or another "
                              "table; rename one of them",
                              job->name, joined.name);
        g_array_append_val(cells, joined);
    }
    if (job->joined)
        g_array_append_vals(job->joined, cells->data, cells->len);
    else
        job->joined = g_steal_pointer(&cells);
    return true;
}

static bool report_unmatched(const Join *join, const SpJob *example, guint count, SpNotes *notes,
                             GError **error)
{
    g_autofree char *key = g_strdelimit(g_strchomp(key_of(join, example, 0, false)), "\n", ',');
    if (count == join->set->jobs->len)
        return sp_fail_at(error, join->table.path, 0,
                          "no row matches any job; the job '%s' needs one that says '%s'",
                          example->name, key);
    sp_notes_add(notes, SP_NOTE_WARNING, join->table.path, 0,
                 "no row for %u of the %u jobs, such as '%s', so its columns are empty there",
                 count, join->set->jobs->len, example->name);
    return true;
}

bool sp_join_table(SpJobSet *set, const char *path, SpNotes *notes, GError **error)
{
    g_auto(Join) join = {.set = set};
    if (!sp_join_table_read(&join.table, path, set, error) || !judge_columns(&join, error))
        return false;
    join.as_written = index_rows(&join, false);
    join.by_value = index_rows(&join, true);

    const SpJob *unmatched = NULL;
    guint n_unmatched = 0;
    for (guint i = 0; i < set->jobs->len; i++) {
        SpJob *job = sp_job_set_job(set, i);
        const Rows *rows = rows_of(&join, job);
        if (rows && !give_row(&join, job, rows, error))
            return false;
        if (!rows && n_unmatched++ == 0)
            unmatched = job;
    }
    return !unmatched || report_unmatched(&join, unmatched, n_unmatched, notes, error);
}
