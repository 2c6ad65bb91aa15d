#include "stats/measure/stat_evaluate.h"

static bool matches_exactly(const SpStatTag *tag, guint term)
{
    for (guint i = 0; i < tag->n_matches; i++) {
        if (tag->matches[i].term == term && tag->matches[i].kind == SP_FOUND_EXACT)
            return true;
    }
    return false;
}

/* There is room in `row` for every stat of the dump. */
static void add_glob_cells(SpStatRow *row, const SpEvaluation *evaluation,
                           const SpOperands *operands, guint item)
{
    guint term = sp_stat_query_item(evaluation->query, item)->term;
    for (guint i = 0; i < evaluation->dump->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(evaluation->dump, i);
        if (!matches_exactly(stat->info->tag, term))
            continue;
        const SpReading *reading = operands->readings ? &operands->readings[i] : NULL;
        if (reading && reading->is_ratio) {
            sp_notes_add(evaluation->notes, SP_NOTE_HINT, NULL, 0,
                         "globs leave out ratios, which can't be differenced or weighted");
            continue;
        }
        SpValue value = !reading ? stat->value : reading->is_new ? SP_ABSENT : reading->value;
        row->cells[row->n_cells++] =
            (SpStatCell){stat->info->name, stat->info->unit, stat->info, item, value};
    }
}

/* The stats that `root` came from, with only the side of each default() that was taken. */
static char *join_sources(const GArray *terms, const SpOperands *operands, guint root)
{
    g_autofree bool *used = g_new0(bool, root + 1);
    used[root] = true;
    for (guint i = root; i > 0; i--) {
        const SpTerm *term = sp_term_at(terms, i);
        if (!used[i] || !sp_term_is_operation(term))
            continue;
        bool has_left = !sp_value_is_absent(operands->values[term->left]);
        used[term->left] |= term->kind != SP_TERM_DEFAULT || has_left;
        used[term->right] |= term->kind != SP_TERM_DEFAULT || !has_left;
    }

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

bool sp_stat_evaluate(const SpEvaluation *evaluation, SpStatRow *row, GError **error)
{
    const SpStatQuery *query = evaluation->query;
    g_auto(SpOperands) operands = {0};
    if (!sp_operands_find(&operands, evaluation, error))
        return false;
    sp_formulas_compute(query->terms, operands.values);

    row->cells = g_new(SpStatCell, query->items->len);
    for (guint i = 0; i < query->items->len; i++) {
        const SpStatItem *item = sp_stat_query_item(query, i);
        if (sp_term_at(query->terms, item->term)->kind == SP_TERM_COLUMNS) {
            size_t most = row->n_cells + evaluation->dump->stats->len + query->items->len;
            row->cells = g_renew(SpStatCell, row->cells, most);
            add_glob_cells(row, evaluation, &operands, i);
            continue;
        }
        const SpStatInfo *stat = operands.stats[item->term];
        row->cells[row->n_cells++] = (SpStatCell){item->name, stat ? stat->unit : item->unit, stat,
                                                  i, operands.values[item->term]};
    }
    if (evaluation->explain)
        add_sources(row, query, &operands);
    if (evaluation->weighted)
        row->operands = g_steal_pointer(&operands.values);
    return true;
}
