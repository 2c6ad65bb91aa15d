#include "stats/profile/annotate.h"

#include "util/text.h"

typedef struct {
    SpAnnotation *annotation;
    const SpLineFilter *filter;
    SpIntMap places; /* (file, line) → index in the file's lines */
    uint32_t n_rows;
    SpCosts largest; /* by row: the cost of the line's symbol */
} Summer;

/* NULL if the filter leaves that line out. The pointer lasts until the next call. */
static SpAnnotatedLine *find_line(Summer *summer, uint32_t file_index, uint32_t number)
{
    if (number < summer->filter->first_line || number >= summer->filter->end_line)
        return NULL;
    SpAnnotatedFile *file = summer->annotation->files->pdata[file_index];
    uint32_t index =
        sp_int_map_add(&summer->places, sp_pair_key(file_index, number), file->lines->len);
    if (index == file->lines->len) {
        SpAnnotatedLine line = {
            .file = file, .number = number, .row = summer->n_rows++, .symbol = SP_NO_SYMBOL};
        g_array_append_val(file->lines, line);
    }
    return &g_array_index(file->lines, SpAnnotatedLine, index);
}

static void sum_lines(Summer *summer)
{
    SpAnnotation *annotation = summer->annotation;
    const SpLineCosts *lines = &annotation->profile->lines;
    for (uint32_t row = 0; row < lines->count; row++) {
        SpAnnotatedLine *line = find_line(summer, lines->rows[row].file, lines->rows[row].line);
        if (!line)
            continue;
        sp_costs_add_row(&annotation->costs, line->row, &lines->self, row);
        SpCost cost = sp_costs_get(&lines->self, row, annotation->metric);
        SpCost largest = sp_costs_get(&summer->largest, line->row, 0);
        if (line->symbol == SP_NO_SYMBOL || cost > largest) {
            line->symbol = lines->rows[row].symbol;
            sp_costs_add(&summer->largest, line->row, 0, cost - largest);
        }
    }
}

/* Whether each name starts with a match. */
static bool *match_names(const SpStrings *names, const GRegex *regex, GError **error)
{
    bool *matches = g_new(bool, names->count);
    for (uint32_t id = 0; id < names->count; id++)
        matches[id] = !regex || sp_regex_search(regex, sp_strings_text(names, id),
                                                G_REGEX_MATCH_ANCHORED, NULL, error);
    return matches;
}

static void sum_op_records(Summer *summer, GError **error)
{
    SpAnnotation *annotation = summer->annotation;
    const SpOpRecords *ops = &annotation->profile->ops;
    g_autofree bool *is_node = match_names(&ops->names, summer->filter->node, error);
    g_autofree bool *is_op = match_names(&ops->names, summer->filter->op, error);
    g_auto(SpIntMap) nodes = {0}; /* (device, node) → a small number */
    g_auto(SpIntMap) seen = {0};  /* (row, that number) */
    for (size_t i = 0; i < ops->count; i++) {
        const SpOpRecord *record = &ops->items[i];
        if (!is_node[record->node] || !is_op[record->op])
            continue;
        const SpInterned *path = &ops->names.items[record->file];
        uint32_t file = sp_strings_find(&annotation->profile->lines.files, sp_span_of(path->text));
        SpAnnotatedLine *line = find_line(summer, file, record->line);
        if (!line)
            continue;
        for (SpMetricId metric = 0; metric < SP_OP_METRICS; metric++)
            sp_costs_add(&annotation->costs, line->row, metric, record->costs[metric]);
        uint32_t node = sp_int_map_add(&nodes, sp_pair_key(record->device, record->node),
                                       (uint32_t)nodes.count);
        size_t n_seen = seen.count;
        sp_int_map_add(&seen, sp_pair_key(line->row, node), 0);
        line->nodes += seen.count > n_seen;
        line->executions++;
    }
}

static int by_number(const void *a, const void *b)
{
    uint32_t first = ((const SpAnnotatedLine *)a)->number;
    uint32_t second = ((const SpAnnotatedLine *)b)->number;
    return (first > second) - (first < second);
}

static int costliest_first(const void *a, const void *b)
{
    const SpAnnotatedFile *first = *(SpAnnotatedFile *const *)a;
    const SpAnnotatedFile *second = *(SpAnnotatedFile *const *)b;
    int order = (first->cost < second->cost) - (first->cost > second->cost);
    return order ? order : strcmp(first->name, second->name);
}

static void finish_file(const SpAnnotation *annotation, SpAnnotatedFile *file)
{
    g_array_sort(file->lines, by_number);
    for (guint i = 0; i < file->lines->len; i++) {
        SpAnnotatedLine *line = &g_array_index(file->lines, SpAnnotatedLine, i);
        line->cost = sp_costs_get(&annotation->costs, line->row, annotation->metric);
        file->cost += line->cost;
    }
}

SpAnnotation *sp_annotate(const SpProfile *profile, SpMetricId metric, const SpLineFilter *filter,
                          GError **error)
{
    g_autoptr(SpAnnotation) annotation = sp_annotation_new(profile, metric);
    for (uint32_t id = 0; id < profile->lines.files.count; id++)
        sp_annotation_add_file(annotation, sp_strings_text(&profile->lines.files, id));
    Summer summer = {.annotation = annotation, .filter = filter};
    g_autoptr(GError) failure = NULL;
    if (profile->ops.count)
        sum_op_records(&summer, &failure);
    else
        sum_lines(&summer);
    sp_int_map_clear(&summer.places);
    sp_costs_clear(&summer.largest);
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }

    for (guint i = 0; i < annotation->files->len; i++)
        finish_file(annotation, annotation->files->pdata[i]);
    g_ptr_array_sort(annotation->files, costliest_first);
    return g_steal_pointer(&annotation);
}
