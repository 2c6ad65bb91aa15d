#include "stats/measure/grid_groups.h"

#include "stats/measure/summary.h"

static void free_array(void *array)
{
    g_ptr_array_unref(array);
}

/* Lists of rows by key, in order of arrival. */
typedef struct {
    GPtrArray *lists;
    GHashTable *by_key;
} Buckets;

static Buckets buckets_new(void)
{
    return (Buckets){g_ptr_array_new_with_free_func(free_array),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void buckets_add(Buckets *buckets, const char *key, SpGridRow *row)
{
    GPtrArray *list = g_hash_table_lookup(buckets->by_key, key);
    if (!list) {
        list = g_ptr_array_new();
        g_ptr_array_add(buckets->lists, list);
        g_hash_table_insert(buckets->by_key, g_strdup(key), list);
    }
    g_ptr_array_add(list, row);
}

static GPtrArray *buckets_finish(Buckets *buckets)
{
    g_hash_table_unref(buckets->by_key);
    return buckets->lists;
}

char *sp_row_key(const SpGridRow *row, uint64_t axes)
{
    GString *key = g_string_new(NULL);
    for (guint axis = 0; axis < row->job->n_values; axis++) {
        const char *value = axes >> axis & 1 ? sp_job_value(row->job, axis) : "";
        g_string_append_printf(key, "%zu:%s", strlen(value), value);
    }
    return g_string_free(key, false);
}

static GPtrArray *partition(const GPtrArray *rows, uint64_t axes, bool by_name)
{
    Buckets buckets = buckets_new();
    for (guint i = 0; i < rows->len; i++) {
        SpGridRow *row = rows->pdata[i];
        g_autofree char *values = sp_row_key(row, axes);
        g_autofree char *name = by_name ? sp_job_name_without(row->job, ~axes) : NULL;
        g_autofree char *key = g_strconcat(values, name, NULL);
        buckets_add(&buckets, key, row);
    }
    return buckets_finish(&buckets);
}

GPtrArray *sp_rows_partition(const GPtrArray *rows, uint64_t axes)
{
    return partition(rows, axes, false);
}

GPtrArray *sp_rows_by_dump(const GPtrArray *rows)
{
    Buckets buckets = buckets_new();
    for (guint i = 0; i < rows->len; i++)
        buckets_add(&buckets, ((const SpGridRow *)rows->pdata[i])->dump, rows->pdata[i]);
    return buckets_finish(&buckets);
}

GPtrArray *sp_rows_by_member(const GPtrArray *rows)
{
    const SpGridRow *const *all = (const SpGridRow *const *)rows->pdata;
    GPtrArray *lists = g_ptr_array_new_with_free_func(free_array);
    for (guint i = 0; i < rows->len; i++) {
        if (i == 0 || all[i]->job != all[i - 1]->job)
            g_ptr_array_add(lists, g_ptr_array_new());
        g_ptr_array_add(lists->pdata[lists->len - 1], rows->pdata[i]);
    }
    return lists;
}

static void fill_group(const SpStatGrid *grid, SpGridRow *group, const GPtrArray *rows,
                       guint n_members, const SpGrouping *grouping, SpNotes *notes)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    SpRunStatus worst = SP_RUN_OK;
    bool is_partial = false;
    for (guint i = 0; i < rows->len; i++) {
        SpGridRow *row = rows->pdata[i];
        worst = MAX(worst, row->status);
        is_partial |= row->is_partial;
        if (row->status == SP_RUN_OK)
            g_ptr_array_add(members, row);
    }
    guint n_lost = n_members - members->len;
    bool is_void = members->len == 0 || (n_lost && grouping->needs_all);
    if (n_lost)
        sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                     "the group '%s' lost %u of its %u members%s%s, so it is %s", group->name,
                     n_lost, n_members, *group->dump ? " in dump " : "", group->dump,
                     is_void ? "left empty" : "partial");
    if (is_void) {
        group->status = grouping->needs_all ? SP_RUN_MISSING : worst;
        return;
    }
    group->n = members->len;
    group->is_partial = is_partial || n_lost;
    grouping->combine(grid, group, members, grouping->data, notes);
}

void sp_grid_group(SpStatGrid *grid, const SpGrouping *grouping, SpNotes *notes)
{
    g_autoptr(GPtrArray) rows = sp_grid_take_rows(grid);
    g_autoptr(GPtrArray) families = partition(rows, grouping->keep, grouping->by_name);
    for (guint i = 0; i < families->len; i++) {
        const GPtrArray *family = families->pdata[i];
        const SpGridRow *first = family->pdata[0];
        g_autofree char *name = grouping->by_name ? sp_job_name_without(first->job, ~grouping->keep)
                                                  : sp_grid_row_label(first, grouping->keep);
        g_autoptr(GPtrArray) all_members = sp_rows_by_member(family);
        g_autoptr(GPtrArray) dumps = sp_rows_by_dump(family);
        for (guint j = 0; j < dumps->len; j++) {
            const GPtrArray *members = dumps->pdata[j];
            const char *dump = ((const SpGridRow *)members->pdata[0])->dump;
            if (!*dump && dumps->len > 1) /* runs with no dump, which each dump's group has lost */
                continue;
            SpGridRow *group = sp_grid_add_row(grid, name, first->job, dump);
            fill_group(grid, group, members, all_members->len, grouping, notes);
        }
    }
    grid->axes = grouping->keep;
    grid->is_grouped = true;
}

bool sp_members_all_have(const SpStatGrid *grid, const SpGridRow *group, const GPtrArray *members,
                         guint column, SpNotes *notes)
{
    const SpGridRow *lacking = NULL;
    bool any_has = false;
    for (guint i = 0; i < members->len; i++) {
        const SpGridRow *member = members->pdata[i];
        if (!sp_value_is_absent(member->values[column]))
            any_has = true;
        else if (!lacking)
            lacking = member;
    }
    if (lacking && any_has)
        sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                     "%s is empty for the group '%s', since '%s' has none; if gem5 left out a "
                     "zero, use default(NAME, 0)",
                     sp_grid_column(grid, column)->name, group->name, lacking->name);
    return !lacking;
}

static void summarize(const SpStatGrid *grid, SpGridRow *group, const GPtrArray *members,
                      void *summary, SpNotes *notes)
{
    SpSummary kind = sp_summary_named(summary);
    g_autofree SpValue *values = g_new(SpValue, members->len);
    for (guint column = 0; column < grid->columns->len; column++) {
        if (!sp_members_all_have(grid, group, members, column, notes))
            continue;
        for (guint i = 0; i < members->len; i++)
            values[i] = ((const SpGridRow *)members->pdata[i])->values[column];
        group->sds[column] = sp_standard_deviation(values, members->len);
        group->values[column] = sp_summarize(kind, values, members->len);
        if (sp_value_is_absent(group->values[column]))
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                         "%s has negative values in the group '%s', so it has no %s",
                         sp_grid_column(grid, column)->name, group->name, (const char *)summary);
    }
}

void sp_grid_summarize(SpStatGrid *grid, uint64_t keep, const char *summary, SpNotes *notes)
{
    sp_grid_group(grid, &(SpGrouping){keep, .combine = summarize, .data = (char *)summary}, notes);
    grid->summary = summary;
}

void sp_grid_summarize_repeats(SpStatGrid *grid, uint64_t repeats, const char *summary,
                               SpNotes *notes)
{
    SpGrouping grouping = {grid->axes & ~repeats, .combine = summarize, .data = (char *)summary};
    grouping.by_name = (repeats & sp_grid_name_axes(grid)) == repeats;
    sp_grid_group(grid, &grouping, notes);
    grid->summary = summary;
}
