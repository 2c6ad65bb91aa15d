#include "stats/measure/stat_operands.h"

#include "stats/measure/dump_arithmetic.h"
#include "stats/measure/stat_row.h"
#include "stats/measure/stat_sets.h"

static const SpFound *found_at(const GArray *found, guint index)
{
    return &g_array_index(found, SpFound, index);
}

bool sp_evaluation_refuses(const SpEvaluation *evaluation, const SpStat *stat)
{
    if (stat->info->kind != SP_KIND_RATIO && stat->info->kind != SP_KIND_LEVEL)
        return false;
    return evaluation->weighted || (evaluation->delta && sp_value_is_absent(stat->value));
}

static bool refuse(const SpEvaluation *evaluation, const SpStatInfo *stat, GError **error)
{
    return sp_fail(error,
                   "%s is a %s, so it can't be %s; use a ready formula such as ipc, cpi or "
                   "l1d_miss_rate, or a formula over counts",
                   stat->name, sp_kind_name(stat->kind),
                   evaluation->delta ? "differenced by --delta or added by --sum-dumps"
                                     : "averaged by --weights");
}

static void warn_of_twin(const SpEvaluation *evaluation, const char *twin)
{
    int length = (int)(strrchr(twin, '#') - twin);
    sp_notes_add(evaluation->scope.notes, SP_NOTE_WARNING, evaluation->path, 0,
                 "%.*s occurs twice in a dump; that name is the first, and %s the next", length,
                 twin, twin);
}

static void warn_if_fallen(const SpEvaluation *evaluation, const SpStat *stat)
{
    if (sp_value_is_absent(stat->value) && sp_kind_accumulates(stat->info->kind))
        sp_notes_add(evaluation->scope.notes, SP_NOTE_HINT, NULL, 0,
                     "%s is empty where it falls between dumps without a reset: it is no count",
                     stat->info->name);
}

static void free_found(void *found)
{
    if (found)
        g_array_unref(found);
}

/* For each term, an array of SpFound, or NULL if it matched nothing. */
static GPtrArray *gather(const SpEvaluation *evaluation)
{
    const GArray *terms = evaluation->query->terms;
    GPtrArray *all = g_ptr_array_new_with_free_func(free_found);
    g_ptr_array_set_size(all, (gint)terms->len);
    for (guint i = 0; i < evaluation->dump->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(evaluation->dump, i);
        const SpStatTag *tag = stat->info->tag;
        for (guint j = 0; j < tag->n_matches; j++) {
            const SpTermMatch *match = &tag->matches[j];
            const SpTerm *term = sp_term_at(terms, match->term);
            if (tag->is_twin && match->kind != SP_FOUND_WITNESS &&
                !g_str_equal(term->text, SP_EVERY_STAT))
                warn_of_twin(evaluation, stat->info->name);
            if (evaluation->delta && match->kind != SP_FOUND_WITNESS)
                warn_if_fallen(evaluation, stat);
            if (match->kind == SP_FOUND_TWIN || term->kind == SP_TERM_COLUMNS)
                continue;
            if (!all->pdata[match->term])
                all->pdata[match->term] = g_array_new(false, false, sizeof(SpFound));
            g_array_append_vals(all->pdata[match->term], &(SpFound){stat, match}, 1);
        }
    }
    return all;
}

/* NULL if there is none. */
static const SpStat *first_found(const GArray *found, SpTermMatchKind kind)
{
    for (guint i = 0; i < found->len; i++) {
        if (found_at(found, i)->match->kind == kind)
            return found_at(found, i)->stat;
    }
    return NULL;
}

/* Another alias than `first`, with another value; NULL if there is none. */
static const SpStat *find_rival(const GArray *found, const SpStat *first, SpTermMatchKind kind)
{
    for (guint i = 0; i < found->len; i++) {
        const SpFound *other = found_at(found, i);
        if (other->match->kind == kind && sp_value_compare(other->stat->value, first->value) != 0)
            return other->stat;
    }
    return NULL;
}

static bool settle_stat(SpOperands *operands, const SpEvaluation *evaluation, guint index,
                        const GArray *found, SpTermMatchKind kind, GError **error)
{
    const SpStat *stat = first_found(found, kind);
    const SpStat *rival = find_rival(found, stat, kind);
    if (sp_evaluation_refuses(evaluation, stat))
        return refuse(evaluation, stat->info, error);
    if (rival) {
        sp_notes_add(evaluation->scope.notes, SP_NOTE_WARNING, evaluation->path, 0,
                     "%s could be %s or %s here, so it is left empty; name one of them",
                     sp_term_at(evaluation->query->terms, index)->text, stat->info->name,
                     rival->info->name);
        return true;
    }
    operands->values[index] = stat->value;
    operands->natures[index] = (SpNature){stat->info->kind, stat->info->unit};
    operands->stats[index] = stat->info;
    if (operands->sources)
        g_ptr_array_add(operands->sources[index], (char *)stat->info->name);
    return true;
}

static bool is_an_operand(const GArray *terms, guint index)
{
    for (guint i = index + 1; i < terms->len; i++) {
        const SpTerm *term = sp_term_at(terms, i);
        if (sp_term_is_operation(term) && (term->left == index || term->right == index))
            return true;
    }
    return false;
}

static bool settle_set(SpOperands *operands, const SpEvaluation *evaluation, guint index,
                       const GArray *found, SpTermMatchKind kind, GError **error)
{
    const SpTerm *term = sp_term_at(evaluation->query->terms, index);
    SpSetValue set =
        sp_set_value(term, found, kind, operands->sources ? operands->sources[index] : NULL,
                     evaluation->scope.notes);
    if (set.is_adjusted)
        g_atomic_int_set(&g_array_index(evaluation->query->adjusted, int, index), true);
    operands->values[index] = set.value;
    operands->natures[index] = set.nature;
    operands->histograms[index] = set.histogram;
    if (term->kind == SP_TERM_MEAN_SUM) {
        operands->values[index + 1] = set.count;
        operands->natures[index + 1].kind = set.histogram ? SP_KIND_COUNT : SP_KIND_CONSTANT;
    }
    if (set.unusable && sp_evaluation_refuses(evaluation, &(SpStat){set.unusable, set.value}))
        return refuse(evaluation, set.unusable, error);
    if (evaluation->weighted && term->kind == SP_TERM_PERCENTILE &&
        is_an_operand(evaluation->query->terms, index))
        return sp_fail(error,
                       "under --weights, a percentile of %s must be a column of its own, and "
                       "no part of a formula",
                       term->text);
    return true;
}

/* Names from other versions are used only where the dump lacks the one that was asked for. */
static bool settle(SpOperands *operands, const SpEvaluation *evaluation, guint index,
                   const GArray *found, GError **error)
{
    const SpTerm *term = sp_term_at(evaluation->query->terms, index);
    SpTermMatchKind kind = first_found(found, SP_FOUND_EXACT) ? SP_FOUND_EXACT : SP_FOUND_ALIAS;
    const SpStat *first = first_found(found, kind);
    if (!first)
        return true;
    if (kind == SP_FOUND_ALIAS)
        sp_notes_add(evaluation->scope.notes, SP_NOTE_HINT, NULL, 0,
                     "%s is read as %s where gem5 names it so", term->text, first->info->name);
    return term->kind == SP_TERM_STAT ? settle_stat(operands, evaluation, index, found, kind, error)
                                      : settle_set(operands, evaluation, index, found, kind, error);
}

static SpValue axis_value(const SpEvaluation *evaluation, const char *name)
{
    const char *field =
        evaluation->job ? sp_job_field(evaluation->jobs, evaluation->job, name) : NULL;
    if (!field)
        return SP_ABSENT;
    SpValue value = sp_value_of_amount(field);
    if (!sp_value_is_absent(value))
        return value;
    sp_notes_add(
        evaluation->scope.notes, SP_NOTE_HINT, NULL, 0,
        "the axis or attribute %s is '%s', which is no number, so formulas over it are empty there",
        name, field);
    return SP_ABSENT;
}

static SpValue quantity_value(SpOperands *operands, const SpEvaluation *evaluation, guint index)
{
    const SpTerm *term = sp_term_at(evaluation->query->terms, index);
    const SpQuantity *quantity =
        &g_array_index(evaluation->query->quantities, SpQuantity, term->left);
    if (quantity->kind == SP_KIND_RATIO && evaluation->weighted)
        return SP_ABSENT;
    operands->machine->sources = operands->sources ? operands->sources[index] : NULL;
    return sp_machine_quantity(operands->machine, quantity);
}

static void fetch_from_peer(SpOperands *operands, const SpEvaluation *evaluation, guint index)
{
    operands->natures[index] = operands->natures[sp_term_at(evaluation->query->terms, index)->left];
    if (evaluation->peers && evaluation->job)
        operands->values[index] =
            sp_peers_value(evaluation->peers, evaluation->job, evaluation->dump_row, index,
                           evaluation->scope.notes);
}

static void warn_if_never_reset(const SpEvaluation *evaluation, const SpOperands *operands)
{
    const SpStatQuery *query = evaluation->query;
    for (guint i = 0; i < query->items->len && !evaluation->delta; i++) {
        const SpStatItem *item = sp_stat_query_item(query, i);
        for (guint j = item->first_term; j < item->term; j++) {
            const SpStatInfo *stat = operands->stats[j];
            SpRoleId role = stat ? ((const SpStatTag *)stat->tag)->role.id : SP_ROLE_NONE;
            if ((role == SP_ROLE_ALL_INSTS || role == SP_ROLE_ALL_OPS) &&
                sp_dump_has_unreset_insts(evaluation->dump))
                sp_notes_add(evaluation->scope.notes, SP_NOTE_WARNING, evaluation->path, 0,
                             "the other stats were reset, but %s was not; use 'insts' in the "
                             "formula '%s'",
                             stat->name, item->name);
        }
    }
}

bool sp_operands_find(SpOperands *operands, const SpEvaluation *evaluation, GError **error)
{
    const SpStatQuery *query = evaluation->query;
    guint count = query->terms->len;
    *operands = (SpOperands){
        .values = g_new0(SpValue, count),
        .natures = g_new(SpNature, count),
        .stats = g_new0(const SpStatInfo *, count),
        .histograms = g_new0(SpHistogram *, count),
        .sources = evaluation->explain ? g_new0(GPtrArray *, count) : NULL,
        .n_terms = count,
    };
    if (query->quantities->len || evaluation->want_cpus)
        operands->machine = sp_machine_new(evaluation->dump, &evaluation->scope);
    for (guint i = 0; i < count; i++) {
        operands->natures[i] = sp_term_at(query->terms, i)->nature;
        if (operands->sources)
            operands->sources[i] = g_ptr_array_new();
    }

    g_autoptr(GPtrArray) found = gather(evaluation);
    for (guint i = 0; i < count; i++) {
        const SpTerm *term = sp_term_at(query->terms, i);
        if (term->kind == SP_TERM_AXIS)
            operands->values[i] = axis_value(evaluation, term->text);
        else if (term->kind == SP_TERM_AT)
            fetch_from_peer(operands, evaluation, i);
        else if (term->kind == SP_TERM_QUANTITY)
            operands->values[i] = quantity_value(operands, evaluation, i);
        else if (found->pdata[i] && !settle(operands, evaluation, i, found->pdata[i], error))
            return false;
    }
    warn_if_never_reset(evaluation, operands);
    return true;
}

void sp_operands_clear(SpOperands *operands)
{
    for (guint i = 0; i < operands->n_terms; i++) {
        sp_histogram_unref(operands->histograms[i]);
        if (operands->sources)
            g_ptr_array_unref(operands->sources[i]);
    }
    g_free(operands->sources);
    g_free(operands->values);
    g_free(operands->natures);
    g_free(operands->stats);
    g_free(operands->histograms);
    sp_machine_free(operands->machine);
}
