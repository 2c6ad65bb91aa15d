#include "stats/view/table/annotation_tables.h"

#include "util/text.h"

#define TAB_WIDTH 8
#define MOST_SYMBOL_WIDTH 40
#define MOST_SOURCE_WIDTH 200

/* A line with this percentage of the whole is coloured on a terminal. */
#define WARM_PERCENT 1
#define HOT_PERCENT 10

typedef struct {
    SpTable *table;
    const SpAnnotation *annotation;
    char *const *only_metrics;
    SpCost whole;
} Sheet;

static Sheet start_sheet(const SpAnnotation *annotation, char *const *only_metrics)
{
    return (Sheet){sp_table_new(), annotation, only_metrics,
                   sp_profile_total(annotation->profile, annotation->metric)};
}

static bool shows(const Sheet *sheet, SpMetricId metric)
{
    for (char *const *name = sheet->only_metrics; name && *name; name++) {
        SpMetricId chosen;
        if (sp_profile_choose_metric(sheet->annotation->profile, *name, &chosen, NULL) &&
            chosen == metric)
            return true;
    }
    return !sheet->only_metrics;
}

static void add_cost_columns(const Sheet *sheet)
{
    const SpProfile *profile = sheet->annotation->profile;
    for (SpMetricId metric = 0; metric < profile->n_metrics; metric++) {
        if (shows(sheet, metric))
            sp_table_add_column(sheet->table, profile->metrics[metric].name, SP_COLUMN_NUMBER);
    }
    if (profile->ops.count) {
        sp_table_add_column(sheet->table, "nodes", SP_COLUMN_NUMBER);
        sp_table_add_column(sheet->table, "executions", SP_COLUMN_NUMBER);
    }
}

static void add_costs(const Sheet *sheet, const SpAnnotatedLine *line)
{
    const SpProfile *profile = sheet->annotation->profile;
    for (SpMetricId metric = 0; metric < profile->n_metrics; metric++) {
        SpCost cost = sp_costs_get(&sheet->annotation->costs, line->row, metric);
        if (shows(sheet, metric))
            sp_table_add_value(sheet->table, sp_metric_value(&profile->metrics[metric], cost));
    }
    if (profile->ops.count) {
        sp_table_add_value(sheet->table, sp_value_integer(line->nodes));
        sp_table_add_value(sheet->table, sp_value_integer(line->executions));
    }
}

SpTable *sp_line_data_table(const SpAnnotation *annotation, const GPtrArray *lines)
{
    Sheet sheet = start_sheet(annotation, false);
    sp_table_add_column(sheet.table, "file", SP_COLUMN_TEXT);
    sp_table_add_column(sheet.table, "line", SP_COLUMN_NUMBER);
    add_cost_columns(&sheet);
    for (guint i = 0; i < lines->len; i++) {
        const SpAnnotatedLine *line = lines->pdata[i];
        sp_table_add_text(sheet.table, line->file->name);
        sp_table_add_value(sheet.table, sp_value_integer(line->number));
        add_costs(&sheet, line);
    }
    return sheet.table;
}

static void add_share(const Sheet *sheet, const SpAnnotatedLine *line)
{
    SpValue share = sp_value_percent(line->cost, sheet->whole);
    double percent = sp_value_to_double(share);
    sp_table_add_value(sheet->table, share);
    if (percent >= WARM_PERCENT)
        sp_table_set_tone(sheet->table, percent >= HOT_PERCENT ? SP_TONE_BAD : SP_TONE_WARN);
}

/* Empty where there is no such line. */
static SpSpan source_line(const SpAnnotatedFile *file, uint64_t number)
{
    if (!file->source_lines || number == 0 || number > file->source_lines->len)
        return sp_span_of("");
    return g_array_index(file->source_lines, SpSpan, number - 1);
}

static void add_source(SpTable *table, SpSpan line)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < line.length; i++) {
        bool is_tab = line.data[i] == '\t';
        do
            g_string_append_c(text, is_tab ? ' ' : line.data[i]);
        while (is_tab && text->len % TAB_WIDTH);
    }
    g_autofree char *shortened = sp_text_shorten(text->str, MOST_SOURCE_WIDTH);
    sp_table_add_text(table, shortened);
}

/* "1234 Ir (56.78%)". The caller frees it. */
static char *describe_cost(const Sheet *sheet, SpCost cost)
{
    const SpMetric *metric = &sheet->annotation->profile->metrics[sheet->annotation->metric];
    char amount[SP_NUMBER_SIZE];
    char share[SP_NUMBER_SIZE];
    double percent = sheet->whole ? 100 * (double)cost / (double)sheet->whole : 0;
    return g_strdup_printf("%s %s (%s%%)", sp_value_format(amount, sp_metric_value(metric, cost)),
                           metric->unit, sp_format_fixed(share, percent, 2));
}

static void describe_hottest(const Sheet *sheet)
{
    const SpAnnotation *annotation = sheet->annotation;
    const SpProfile *profile = annotation->profile;
    const SpMetric *metric = &profile->metrics[annotation->metric];
    char whole[SP_NUMBER_SIZE];
    sheet->table->title = g_strdup_printf(
        "Hottest lines by %s, of %s %s in all", metric->name,
        sp_value_format(whole, sp_metric_value(metric, sheet->whole)), metric->unit);
    SpCost unplaced;
    if (__builtin_sub_overflow(sheet->whole, sp_costs_sum(&profile->lines.self, annotation->metric),
                               &unplaced) ||
        unplaced == 0)
        return;
    g_autofree char *cost = describe_cost(sheet, unplaced);
    sheet->table->footer = g_strdup_printf("Without a source line: %s", cost);
}

SpTable *sp_hottest_lines_table(const SpAnnotation *annotation, size_t limit,
                                const SpListingStyle *style)
{
    const SpProfile *profile = annotation->profile;
    Sheet sheet = start_sheet(annotation, style->only_metrics);
    describe_hottest(&sheet);
    g_autoptr(GPtrArray) lines = sp_annotation_hottest(annotation, limit);
    bool has_source = false;
    for (guint i = 0; i < lines->len; i++)
        has_source |= ((const SpAnnotatedLine *)lines->pdata[i])->file->source_lines != NULL;

    sp_table_add_column(sheet.table, "share", SP_COLUMN_PERCENT);
    add_cost_columns(&sheet);
    sp_table_add_column(sheet.table, "line", SP_COLUMN_TEXT);
    if (!profile->ops.count)
        sp_table_add_column(sheet.table, "function", SP_COLUMN_TEXT);
    if (has_source)
        sp_table_add_column(sheet.table, "source", SP_COLUMN_TEXT);
    for (guint i = 0; i < lines->len; i++) {
        const SpAnnotatedLine *line = lines->pdata[i];
        g_autofree char *file = g_path_get_basename(line->file->name);
        add_share(&sheet, line);
        add_costs(&sheet, line);
        sp_table_add_printf(sheet.table, "%s:%u", file, line->number);
        if (!profile->ops.count) {
            g_autofree char *name = sp_text_shorten(
                sp_symbols_name(&profile->symbols, line->symbol), MOST_SYMBOL_WIDTH);
            sp_table_add_text(sheet.table, name);
        }
        if (has_source)
            add_source(sheet.table, sp_span_trim(source_line(line->file, line->number)));
    }
    return sheet.table;
}

/* `line` is NULL for one without a cost. */
static void add_listed_line(const Sheet *sheet, const SpAnnotatedFile *file, uint64_t number,
                            const SpAnnotatedLine *line)
{
    SpTable *table = sheet->table;
    if (line) {
        add_share(sheet, line);
        add_costs(sheet, line);
    }
    for (guint i = 0; !line && i < table->columns->len - 2; i++)
        sp_table_add_text(table, "");
    sp_table_add_value(table, sp_value_integer((int64_t)number));
    sp_table_set_tone(table, SP_TONE_DIM);
    if (file->source_lines)
        add_source(table, source_line(file, number));
}

static void add_gap(SpTable *table)
{
    for (guint i = 0; i < table->columns->len; i++)
        sp_table_add_text(table, i == table->columns->len - 2 ? "..." : "");
}

static void list_with_context(const Sheet *sheet, const SpAnnotatedFile *file,
                              const SpListingStyle *style)
{
    uint64_t source_end = MIN((uint64_t)file->source_lines->len + 1, style->end_line);
    uint64_t next = MAX(style->first_line, 1); /* the first line that is not yet shown */
    for (guint i = 0; i < file->lines->len; i++) {
        const SpAnnotatedLine *line = &g_array_index(file->lines, SpAnnotatedLine, i);
        uint64_t start = line->number - MIN(line->number, style->context);
        if (start > next && sheet->table->cells->len)
            add_gap(sheet->table);
        for (next = MAX(next, start); next < MIN(line->number, source_end); next++)
            add_listed_line(sheet, file, next, NULL);
        add_listed_line(sheet, file, line->number, line);

        uint64_t end = MIN((uint64_t)line->number + style->context + 1, source_end);
        if (i + 1 < file->lines->len)
            end = MIN(end, line[1].number);
        for (next = (uint64_t)line->number + 1; next < end; next++)
            add_listed_line(sheet, file, next, NULL);
    }
}

SpTable *sp_listing_table(const SpAnnotation *annotation, const SpAnnotatedFile *file,
                          const SpListingStyle *style)
{
    Sheet sheet = start_sheet(annotation, style->only_metrics);
    g_autofree char *cost = describe_cost(&sheet, file->cost);
    bool has_moved = file->source_lines && !g_str_equal(file->source_path, file->name);
    sheet.table->title =
        g_strdup_printf("%s: %s%s%s", file->name, cost, has_moved ? "; source from " : "",
                        has_moved ? file->source_path : "");
    sp_table_add_column(sheet.table, "share", SP_COLUMN_PERCENT);
    add_cost_columns(&sheet);
    sp_table_add_column(sheet.table, "line", SP_COLUMN_NUMBER);
    if (file->source_lines) {
        sp_table_add_column(sheet.table, "source", SP_COLUMN_TEXT);
        list_with_context(&sheet, file, style);
        return sheet.table;
    }
    for (guint i = 0; i < file->lines->len; i++) {
        const SpAnnotatedLine *line = &g_array_index(file->lines, SpAnnotatedLine, i);
        add_listed_line(&sheet, file, line->number, line);
    }
    if (!file->source_path)
        sheet.table->footer = g_strdup("(source not found; --source-dir says where it is)");
    return sheet.table;
}
