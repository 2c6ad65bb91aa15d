#include "stats/measure/stat_evaluate.h"

#include "stats/measure/machine_cpus.h"
#include "util/int_map.h"

static bool matches_exactly(const SpStatTag *tag, guint term)
{
    for (guint i = 0; i < tag->n_matches; i++) {
        if (tag->matches[i].term == term && tag->matches[i].kind == SP_FOUND_EXACT)
            return true;
    }
    return false;
}

/* There is room in `row` for every stat of the dump. */
static void add_glob_cells(SpStatRow *row, const SpEvaluation *evaluation, guint item)
{
    guint term = sp_stat_query_item(evaluation->query, item)->term;
    bool combines = evaluation->delta || evaluation->weighted;
    for (guint i = 0; i < evaluation->dump->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(evaluation->dump, i);
        const SpStatInfo *info = stat->info;
        if (!matches_exactly(info->tag, term))
            continue;
        if (combines && sp_evaluation_refuses(evaluation, stat))
            sp_notes_add(evaluation->scope.notes, SP_NOTE_HINT, NULL, 0,
                         "globs leave out ratios and levels, which can't be differenced, added "
                         "over dumps or weighted");
        else
            row->cells[row->n_cells++] =
                (SpStatCell){info->name, info->unit, info, item, info->kind, stat->value};
    }
}

static char *join_sources(const GArray *terms, const SpOperands *operands, guint root)
{
    g_autofree bool *used = g_new0(bool, terms->len);
    used[root] = true;
    sp_formulas_mark_used(terms, operands->values, used);

    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i <= root; i++) {
        for (guint j = 0; used[i] && j < operands->sources[i]->len; j++) {
            char *name = operands->sources[i]->pdata[j];
            if (g_hash_table_add(listed, name))
                g_string_append_printf(text, "%s%s", text->len ? " " : "", name);
        }
    }
    return g_string_free(text, false);
}

static void add_sources(SpStatRow *row, const SpStatQuery *query, const SpOperands *operands)
{
    row->sources = g_new0(char *, row->n_cells + 1);
    for (size_t i = 0; i < row->n_cells; i++) {
        const SpStatCell *cell = &row->cells[i];
        guint term = sp_stat_query_item(query, cell->item)->term;
        row->sources[i] =
            cell->stat ? g_strdup(cell->stat->name) : join_sources(query->terms, operands, term);
    }
}

/* An item that is a percentile or the mean of distributions, and nothing more. */
static void add_summary_samples(SpStatRow *row, const GArray *terms, const SpOperands *operands,
                                guint index)
{
    const SpTerm *term = sp_term_at(terms, index);
    bool is_mean =
        term->kind == SP_TERM_DIVIDE && sp_term_at(terms, term->right)->kind == SP_TERM_MEAN_COUNT;
    SpCellSamples samples = {
        .place = (guint)row->n_cells,
        .view = is_mean ? SP_SHOWS_MEAN : SP_SHOWS_PERCENTILE,
        .histogram = operands->histograms[is_mean ? term->left : index],
        .number = sp_value_to_double(term->number),
    };
    if (samples.histogram)
        sp_cell_samples_add(&row->samples, samples);
}

/* Ruby starts each histogram with the size of its buckets. */
static bool starts_numbered_histogram(const SpStat *stat)
{
    return stat->info->kind == SP_KIND_CONSTANT &&
           g_str_equal(sp_stat_element(stat->info->name), "bucket_size");
}

static void index_glob_cells(const SpStatRow *row, const SpStatQuery *query, SpIntMap *cells)
{
    sp_int_map_reserve(cells, row->n_cells + 1);
    for (guint i = 0; i < row->n_cells; i++) {
        guint term = sp_stat_query_item(query, row->cells[i].item)->term;
        if (sp_term_at(query->terms, term)->kind == SP_TERM_COLUMNS)
            sp_int_map_add(cells, row->cells[i].stat->id, i);
    }
}

/* Returns whether any term of the formulas names this stat. */
static bool add_line_samples(SpStatRow *row, SpCellSamples samples, const SpStatInfo *stat,
                             const SpIntMap *cells, const SpOperands *operands)
{
    samples.place = sp_int_map_find(cells, stat->id);
    if (samples.place != SP_NO_INDEX)
        sp_cell_samples_add(&row->samples, samples);

    const SpStatTag *tag = stat->tag;
    for (guint i = 0; i < tag->n_matches; i++) {
        if (operands->stats[tag->matches[i].term] != stat)
            continue;
        samples.place = tag->matches[i].term;
        samples.is_operand = true;
        sp_cell_samples_add(&row->samples, samples);
    }
    return samples.is_operand;
}

/* Returns whether the formulas may have to be computed again, with wider buckets. */
static bool add_bucket_samples(SpStatRow *row, const SpEvaluation *evaluation,
                               const SpOperands *operands)
{
    const SpDump *dump = evaluation->dump;
    g_auto(SpIntMap) cells = {0}; /* by the id of their stat */
    bool has_operands = false;
    for (guint i = 0; i < dump->stats->len; i++) {
        if (!starts_numbered_histogram(sp_dump_stat(dump, i)))
            continue;
        if (!cells.capacity)
            index_glob_cells(row, evaluation->query, &cells);
        SpStatVector vector = sp_stat_vector_at(sp_dump_stat(dump, i), dump->stats->len - i);
        g_autoptr(SpHistogram) histogram = sp_histogram_new();
        sp_histogram_add_vector(histogram, &vector);
        for (guint line = 0; vector.bucket_size > 0 && line < vector.count; line++) {
            SpCellSamples samples = {.histogram = histogram};
            if (sp_cell_samples_take_line(&samples, &vector, line))
                has_operands |=
                    add_line_samples(row, samples, vector.stats[line].info, &cells, operands);
        }
    }
    return has_operands;
}

static char **name_cpus(const SpMachine *machine, bool ran)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < machine->parts->len; i++) {
        const SpPart *part = sp_machine_part(machine, i);
        if (sp_part_is_cpu(part) && sp_cpu_ran(part) == ran)
            g_strv_builder_add(names, part->owner->name);
    }
    return g_strv_builder_end(names);
}

bool sp_stat_evaluate(const SpEvaluation *evaluation, SpStatRow *row, GError **error)
{
    const SpStatQuery *query = evaluation->query;
    g_auto(SpOperands) operands = {0};
    if (!sp_operands_find(&operands, evaluation, error))
        return false;
    sp_formulas_compute(query->terms, operands.values);
    sp_formulas_infer(query->terms, operands.natures);

    row->cells = g_new(SpStatCell, query->items->len);
    for (guint i = 0; i < query->items->len; i++) {
        const SpStatItem *item = sp_stat_query_item(query, i);
        if (sp_term_at(query->terms, item->term)->kind == SP_TERM_COLUMNS) {
            size_t most = row->n_cells + evaluation->dump->stats->len + query->items->len;
            row->cells = g_renew(SpStatCell, row->cells, most);
            add_glob_cells(row, evaluation, i);
            continue;
        }
        const SpTerm *term = sp_term_at(query->terms, item->term);
        if (term->kind == SP_TERM_READY && term->text &&
            sp_value_is_absent(operands.values[item->term]))
            sp_notes_add(evaluation->scope.notes, SP_NOTE_HINT, NULL, 0,
                         "%s is empty where a run lacks %s", item->name, term->text);
        add_summary_samples(row, query->terms, &operands, item->term);
        SpNature nature = operands.natures[item->term];
        row->cells[row->n_cells++] = (SpStatCell){
            .name = item->name,
            .unit = nature.unit,
            .stat = operands.stats[item->term],
            .item = i,
            .kind = nature.kind,
            .value = operands.values[item->term],
        };
    }
    if (row->n_cells != query->items->len)
        row->cells = g_renew(SpStatCell, row->cells, row->n_cells);
    bool may_change = add_bucket_samples(row, evaluation, &operands);
    if (evaluation->want_cpus) {
        row->busy_cpus = name_cpus(operands.machine, true);
        row->idle_cpus = name_cpus(operands.machine, false);
    }
    if (evaluation->explain)
        add_sources(row, query, &operands);
    if (evaluation->weighted || evaluation->keeps_operands || may_change)
        row->operands = g_steal_pointer(&operands.values);
    return true;
}
