#include "stats/view/page/page_data.h"

#include "stats/view/chart/data.h"
#include "stats/view/chart/job_labels.h"
#include "stats/view/chart/stat_titles.h"
#include "util/escape.h"

#define N_FILLS 32
#define N_STROKES 7

/* A comma, unless this is the first item of its list or object. */
static void separate(GString *json)
{
    if (!strchr("[{:", json->str[json->len - 1]))
        g_string_append_c(json, ',');
}

/* NULL is "". */
static void add_text(GString *json, const char *text)
{
    separate(json);
    sp_escape_json(json, text ? text : "");
}

static void add_plain(GString *json, const char *text)
{
    separate(json);
    g_string_append(json, text);
}

static void add_key(GString *json, const char *key)
{
    add_text(json, key);
    g_string_append_c(json, ':');
}

static void add_member(GString *json, const char *key, const char *text)
{
    add_key(json, key);
    add_text(json, text);
}

static void add_flag(GString *json, const char *key, bool value)
{
    add_key(json, key);
    add_plain(json, value ? "true" : "false");
}

static void add_number(GString *json, double number)
{
    char buffer[SP_NUMBER_SIZE];
    add_plain(json, isfinite(number) ? sp_format_double(buffer, number) : "null");
}

static void open_list(GString *json, const char *key)
{
    add_key(json, key);
    add_plain(json, "[");
}

static void add_words(GString *json, const char *key, const char *const *words)
{
    add_key(json, key);
    add_plain(json, words ? "[" : "null");
    for (const char *const *word = words; word && *word; word++)
        add_text(json, *word);
    g_string_append(json, words ? "]" : "");
}

static void add_axis(GString *json, const SpJobSet *jobs, guint index)
{
    const SpAxis *axis = sp_job_set_axis(jobs, index);
    add_plain(json, "{");
    add_member(json, "name", axis->name);
    add_member(json, "title", sp_axis_title(jobs, axis->name));
    add_flag(json, "isRepeat", axis->repeat);
    add_flag(json, "fromConfig", axis->config_key != NULL);
    add_flag(json, "keepsOrder", sp_axis_keeps_order(jobs, index));
    add_key(json, "titles");
    add_plain(json, "{");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < jobs->jobs->len; i++) {
        const char *value = sp_job_value(sp_job_set_job(jobs, i), index);
        g_autofree char *title = sp_axis_value_title(axis, value);
        if (!g_str_equal(title, value) && g_hash_table_add(seen, (char *)value))
            add_member(json, value, title);
    }
    g_string_append(json, "}}");
}

/* Each job → the name of its row, if that is a group's. */
static GHashTable *name_groups(const SpResults *results)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    for (guint i = 0; results->is_grouped && i < results->rows->len; i++) {
        const SpRow *group = sp_results_row(results, i);
        g_autoptr(GPtrArray) runs = g_ptr_array_new();
        sp_row_list_runs(group, runs);
        for (guint j = 0; j < runs->len; j++)
            g_hash_table_insert(names, (SpJob *)((const SpRow *)runs->pdata[j])->job, group->name);
    }
    return names;
}

static void add_job(GString *json, const SpJobSet *jobs, const SpJob *job, const char *group)
{
    g_autofree char *experiment = sp_job_name_without(job, sp_job_set_repeat_axes(jobs));
    add_plain(json, "\n{");
    add_member(json, "name", job->name);
    if (!g_str_equal(experiment, job->name))
        add_member(json, "experiment", experiment);
    if (group)
        add_member(json, "group", group);
    open_list(json, "values");
    for (guint axis = 0; axis < jobs->axes->len; axis++)
        add_text(json, sp_job_value(job, axis));
    g_string_append(json, "]}");
}

static void add_colours(GString *json, const char *key, SpColour (*colour)(size_t), size_t count)
{
    open_list(json, key);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(json, "%s\"#%06x\"", i ? "," : "", colour(i));
    g_string_append_c(json, ']');
}

GString *sp_jobs_to_json(const SpResults *results)
{
    const SpJobSet *jobs = results ? results->jobs : NULL;
    g_autoptr(GHashTable) groups = results ? name_groups(results) : NULL;
    GString *json = g_string_new("{");
    add_colours(json, "fills", sp_series_colour, N_FILLS);
    add_colours(json, "strokes", sp_line_colour, N_STROKES);
    open_list(json, "axes");
    for (guint i = 0; jobs && i < jobs->axes->len; i++)
        add_axis(json, jobs, i);
    g_string_append_c(json, ']');
    open_list(json, "jobs");
    for (guint i = 0; jobs && i < jobs->jobs->len; i++) {
        const SpJob *job = sp_job_set_job(jobs, i);
        add_job(json, jobs, job, g_hash_table_lookup(groups, job));
    }
    return g_string_append(json, "]}");
}

static void add_change(GString *json, const SpChart *chart, size_t index)
{
    const SpChartCategory *category = sp_chart_category(chart, index);
    const SpChartPoint *point = sp_chart_point(chart, 0, index);
    g_autofree char *label =
        category->group ? g_strconcat(category->group, ", ", category->label, NULL) : NULL;
    add_plain(json, "[");
    add_text(json, label ? label : category->label);
    add_number(json, sp_chart_value(chart, 0, index));
    add_number(json, point->has_interval ? point->low : NAN);
    add_number(json, point->has_interval ? point->high : NAN);
    add_plain(json, point->noise ? "true" : "false");
    add_text(json, point->note);
    g_string_append_c(json, ']');
}

GString *sp_changes_to_json(const SpChart *chart)
{
    GString *json = g_string_new("{");
    add_member(json, "title", chart->labels.value);
    add_member(json, "unit", chart->labels.unit);
    add_member(json, "note", chart->labels.note);
    guint count = chart->categories->len;
    if (count && sp_chart_category(chart, count - 1)->is_summary) {
        add_key(json, "summary");
        add_change(json, chart, --count);
    }
    open_list(json, "rows");
    for (guint i = 0; i < count; i++)
        add_change(json, chart, i);
    return g_string_append(json, "]}");
}

static bool uses_label(const char *text, const char *label)
{
    const char *formula = strchr(text, '=');
    g_auto(GStrv) words = g_strsplit_set(formula ? formula : "", "=+-*/(){}, \t\n", -1);
    return g_strv_contains((const char *const *)words, label);
}

/* A formula comes after the labels that it uses. */
static void add_asks(GString *json, const SpStatsRequest *request, const SpMeasure *measure)
{
    bool is_item = measure->item != SP_NO_ITEM &&
                   g_str_equal(sp_stats_request_item_name(request, measure->item), measure->name);
    g_autoptr(GPtrArray) asks = g_ptr_array_new();
    g_ptr_array_add(asks, (char *)(is_item ? sp_stats_request_item_text(request, measure->item)
                                           : measure->name));
    for (guint item = is_item ? measure->item : 0; item-- > 0;) {
        const char *text = sp_stats_request_item_text(request, item);
        bool is_used = false;
        for (guint i = 0; strchr(text, '=') && i < asks->len; i++)
            is_used |= uses_label(asks->pdata[i], sp_stats_request_item_name(request, item));
        if (is_used)
            g_ptr_array_insert(asks, 0, (char *)text);
    }
    g_ptr_array_add(asks, NULL);
    add_words(json, "asks", (const char *const *)asks->pdata);
}

/* A category has its colour by its place in the rules, as in flame graphs. Its share stands that
 * far into the second half of the columns. */
static guint fill_of(const SpDataset *dataset, guint index)
{
    guint column = g_array_index(dataset->columns, guint, index);
    return dataset->whole ? column % (sp_results_width(dataset->results) / 2) : index;
}

static void add_measure(GString *json, const SpDataset *dataset, guint index)
{
    const SpMeasure *measure =
        sp_results_measure(dataset->results, g_array_index(dataset->columns, guint, index));
    g_autofree char *title =
        dataset->whole ? g_strdup(measure->subject) : sp_stat_title(measure->name);
    g_autofree char *unit =
        sp_stat_unit_title(measure->name, dataset->unit ? dataset->unit : measure->unit);
    add_plain(json, "{");
    add_member(json, "name", measure->name);
    add_member(json, "title", title);
    add_member(json, "unit", unit);
    add_member(json, "dimension", measure->unit);
    add_flag(json, "isShare", measure->is_share);
    add_key(json, "fill");
    add_number(json, fill_of(dataset, index));
    add_asks(json, dataset->request, measure);
    g_string_append_c(json, '}');
}

static void add_row(GString *json, const SpDataset *dataset, const SpRow *row, guint job)
{
    add_plain(json, "\n[");
    add_number(json, job);
    add_text(json, g_str_equal(row->name, row->job->name) ? NULL : row->name);
    add_text(json, sp_row_axis(row, SP_AXIS_DUMP));
    add_text(json, sp_row_status(row));
    add_number(json, row->n);
    add_plain(json, "\"");
    for (guint i = 0; i < dataset->columns->len; i++) {
        char number[SP_NUMBER_SIZE];
        g_string_append(json, i ? "," : "");
        g_string_append(
            json,
            sp_value_format(number, sp_row_value(row, g_array_index(dataset->columns, guint, i))));
    }
    g_string_append(json, "\"]");
}

static void add_rows(GString *json, const SpDataset *dataset)
{
    const SpResults *results = dataset->results;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->jobs->jobs->len; i++)
        g_hash_table_insert(numbers, sp_job_set_job(results->jobs, i), GUINT_TO_POINTER(i));
    open_list(json, "rows");
    for (guint i = 0; i < results->rows->len; i++) {
        const SpRow *row = sp_results_row(results, i);
        add_row(json, dataset, row, GPOINTER_TO_UINT(g_hash_table_lookup(numbers, row->job)));
    }
    g_string_append_c(json, ']');
}

static void add_dataset(GString *json, const SpDataset *dataset)
{
    const SpResults *results = dataset->results;
    add_plain(json, "{");
    add_member(json, "name", dataset->name);
    add_member(json, "whole", dataset->whole);
    add_words(json, "command", dataset->command);
    add_words(json, "allWords", dataset->all_words);
    add_flag(json, "isGrouped", results->is_grouped);
    open_list(json, "axes");
    for (guint axis = 0; axis < results->jobs->axes->len; axis++) {
        if (sp_results_has_axis(results, axis))
            add_number(json, axis);
    }
    g_string_append_c(json, ']');
    open_list(json, "measures");
    for (guint i = 0; i < dataset->columns->len; i++)
        add_measure(json, dataset, i);
    g_string_append_c(json, ']');
    add_rows(json, dataset);
    g_string_append_c(json, '}');
}

GString *sp_explorer_to_json(const char *key, const char *const *start, const SpDataset *datasets,
                             size_t count)
{
    GString *json = g_string_new("{");
    add_member(json, "key", key);
    add_key(json, "start");
    add_plain(json, "{");
    for (; *start; start += 2)
        add_member(json, start[0], start[1]);
    g_string_append_c(json, '}');
    open_list(json, "datasets");
    for (size_t i = 0; i < count; i++)
        add_dataset(json, &datasets[i]);
    return g_string_append(json, "]}");
}
