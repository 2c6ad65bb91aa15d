#include "stats/measure/stat_operands.h"

#include "stats/measure/machine.h"
#include "stats/measure/stat_names.h"
#include "stats/measure/stat_row.h"
#include "util/int_map.h"

#define RESET_ADVICE "so this run was reset, and its dumps are differences already: drop --delta"

/* The stats that matched one term in one way. */
typedef struct {
    guint count;
    const SpStatInfo *first;
    const SpStatInfo *rival; /* another alias, with another value */
    const SpStatInfo *ratio;
    SpReading reading;
} Matches;

typedef struct {
    Matches by_kind[SP_FOUND_TWIN];
} Found;

static const SpStatTag *tag_of(const SpStat *stat)
{
    return stat->info->tag;
}

static SpValue value_in_role(const SpDump *dump, SpRoleKind kind)
{
    for (guint i = 0; i < dump->stats->len; i++) {
        if (tag_of(sp_dump_stat(dump, i))->role.kind == kind)
            return sp_dump_stat(dump, i)->value;
    }
    return SP_ABSENT;
}

/* The tick that the dump counts from. */
static SpValue last_reset(const SpDump *dump)
{
    return sp_value_subtract(value_in_role(dump, SP_ROLE_FINAL_TICK),
                             value_in_role(dump, SP_ROLE_TICKS));
}

static void subtract_previous(const SpEvaluation *evaluation, SpReading *readings,
                              const SpStatNature *natures)
{
    const SpDump *previous = evaluation->previous;
    g_auto(SpIntMap) places = {0};
    for (guint i = 0; i < previous->stats->len; i++)
        sp_int_map_add(&places, sp_dump_stat(previous, i)->info->id, i);

    const char *fallen = NULL;
    for (guint i = 0; i < evaluation->dump->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(evaluation->dump, i);
        if (natures[i] != SP_STAT_COUNTER)
            continue;
        uint32_t place = sp_int_map_find(&places, stat->info->id);
        readings[i].is_new = place == SP_NO_INDEX;
        if (!readings[i].is_new)
            readings[i].value =
                sp_value_subtract(stat->value, sp_dump_stat(previous, place)->value);
        bool is_shown = tag_of(stat)->n_matches || tag_of(stat)->role.owner;
        if (!fallen && is_shown && sp_value_to_double(readings[i].value) < 0)
            fallen = stat->info->name;
    }

    SpValue moved = sp_value_subtract(last_reset(evaluation->dump), last_reset(previous));
    if (fallen && sp_value_to_double(moved) == 0)
        sp_notes_add(evaluation->notes, SP_NOTE_WARNING, evaluation->path, 0,
                     "%s falls between dumps, though the ticks show no reset; it may be a level "
                     "rather than a count, whose differences mean little",
                     fallen);
    else if (fallen)
        sp_notes_add(evaluation->notes, SP_NOTE_WARNING, evaluation->path, 0,
                     "%s falls between dumps, " RESET_ADVICE, fallen);
    else if (sp_value_to_double(moved) > 0)
        sp_notes_add(evaluation->notes, SP_NOTE_WARNING, evaluation->path, 0,
                     "the ticks start again between dumps, " RESET_ADVICE);
}

static SpReading *take_readings(const SpEvaluation *evaluation)
{
    guint count = evaluation->dump->stats->len;
    SpReading *readings = g_new(SpReading, count + 1);
    g_autofree SpStatNature *natures = g_new(SpStatNature, count + 1);
    for (guint i = 0; i < count; i++) {
        const SpStat *stat = sp_dump_stat(evaluation->dump, i);
        natures[i] = sp_stat_nature_with_unit(tag_of(stat)->nature, stat->info->unit);
        readings[i] = (SpReading){.value = stat->value, .is_ratio = natures[i] == SP_STAT_RATIO};
    }
    if (evaluation->previous)
        subtract_previous(evaluation, readings, natures);
    return readings;
}

static SpReading reading_of(const SpOperands *operands, const SpDump *dump, guint index)
{
    return operands->readings ? operands->readings[index]
                              : (SpReading){.value = sp_dump_stat(dump, index)->value};
}

static void add_match(Matches *matches, const SpTerm *term, const SpStatInfo *info,
                      SpReading reading)
{
    SpValue *sum = &matches->reading.value;
    if (reading.is_ratio && !matches->ratio)
        matches->ratio = info;
    if (matches->count++ == 0) {
        matches->first = info;
        matches->reading = reading;
    } else if (term->kind == SP_TERM_GLOB_MIN || term->kind == SP_TERM_GLOB_MAX) {
        SpTermKind kind = term->kind == SP_TERM_GLOB_MIN ? SP_TERM_MIN : SP_TERM_MAX;
        *sum = sp_term_apply(kind, *sum, reading.value);
    } else if (term->kind != SP_TERM_STAT) {
        *sum = sp_value_add(*sum, reading.value);
    } else if (sp_value_to_double(*sum) != sp_value_to_double(reading.value)) {
        matches->rival = info;
    }
}

static void warn_of_twin(const SpEvaluation *evaluation, const char *twin)
{
    int length = (int)(strrchr(twin, '#') - twin);
    sp_notes_add(evaluation->notes, SP_NOTE_WARNING, evaluation->path, 0,
                 "%.*s occurs twice in a dump; that name is the first, and %s the next", length,
                 twin, twin);
}

static void gather(const SpOperands *operands, const SpEvaluation *evaluation, Found *found,
                   SpMachine *machine)
{
    const SpDump *dump = evaluation->dump;
    for (guint i = 0; i < dump->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(dump, i);
        const SpStatTag *tag = tag_of(stat);
        if (machine && tag->role.kind)
            sp_machine_add(machine, &tag->role, stat->info->name,
                           reading_of(operands, dump, i).value);
        for (guint j = 0; j < tag->n_matches; j++) {
            const SpTermMatch *match = &tag->matches[j];
            const SpTerm *term = sp_term_at(evaluation->query->terms, match->term);
            if (tag->is_twin && !g_str_equal(term->text, SP_EVERY_STAT))
                warn_of_twin(evaluation, stat->info->name);
            if (match->kind != SP_FOUND_TWIN && term->kind != SP_TERM_COLUMNS)
                add_match(&found[match->term].by_kind[match->kind], term, stat->info,
                          reading_of(operands, dump, i));
        }
    }
}

static void list_sources(GPtrArray *sources, const SpDump *dump, SpTermMatch wanted)
{
    for (guint i = 0; i < dump->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(dump, i);
        for (guint j = 0; j < tag_of(stat)->n_matches; j++) {
            SpTermMatch match = tag_of(stat)->matches[j];
            if (match.term == wanted.term && match.kind == wanted.kind)
                g_ptr_array_add(sources, (char *)stat->info->name);
        }
    }
}

static bool settle_stats(SpOperands *operands, const SpEvaluation *evaluation, guint index,
                         const Found *found, GError **error)
{
    const SpTerm *term = sp_term_at(evaluation->query->terms, index);
    SpTermMatchKind kind = found->by_kind[SP_FOUND_EXACT].count ? SP_FOUND_EXACT : SP_FOUND_ALIAS;
    const Matches *matches = &found->by_kind[kind];
    if (matches->count == 0)
        return true;
    if (matches->ratio)
        return sp_fail(error,
                       "%s is a ratio, so it can't be %s; use a ready formula such as ipc, cpi or "
                       "l1d_miss_rate, or a formula over counts",
                       matches->ratio->name,
                       evaluation->delta ? "differenced by --delta" : "averaged by --weights");
    if (matches->rival) {
        sp_notes_add(evaluation->notes, SP_NOTE_WARNING, evaluation->path, 0,
                     "%s could be %s or %s here, so it is left empty; name one of them", term->text,
                     matches->first->name, matches->rival->name);
        return true;
    }
    if (kind == SP_FOUND_ALIAS)
        sp_notes_add(evaluation->notes, SP_NOTE_HINT, NULL, 0,
                     "%s is read as %s where gem5 names it so", term->text, matches->first->name);

    SpValue value = matches->reading.value;
    if (term->kind == SP_TERM_GLOB_MEAN)
        value = sp_term_apply(SP_TERM_DIVIDE, value, sp_value_integer(matches->count));
    if (term->kind == SP_TERM_STAT && matches->reading.is_new && !term->optional)
        value = SP_ABSENT;
    operands->values[index] = value;
    operands->stats[index] = term->kind == SP_TERM_STAT ? matches->first : NULL;
    if (operands->sources)
        list_sources(operands->sources[index], evaluation->dump, (SpTermMatch){index, kind});
    return true;
}

static SpValue axis_value(const SpEvaluation *evaluation, const char *name)
{
    guint axis;
    if (!evaluation->job || !sp_job_set_find_axis(evaluation->jobs, name, &axis, NULL))
        return SP_ABSENT;
    SpSpan text = sp_span_of(sp_job_value(evaluation->job, axis));
    int64_t integer;
    double real;
    if (sp_parse_i64(text, &integer))
        return sp_value_integer(integer);
    if (sp_parse_size(text, &real) || sp_parse_double(text, &real))
        return sp_value_real(real);
    sp_notes_add(evaluation->notes, SP_NOTE_HINT, NULL, 0,
                 "the axis %s is '%s', which is no number, so formulas over it are empty there",
                 name, text.data);
    return SP_ABSENT;
}

static void warn_if_never_reset(const SpEvaluation *evaluation, const SpOperands *operands)
{
    const SpStatQuery *query = evaluation->query;
    for (guint i = 0; i < query->items->len && !evaluation->delta; i++) {
        const SpStatItem *item = sp_stat_query_item(query, i);
        for (guint j = item->first_term; j < item->term; j++) {
            const SpStatInfo *stat = operands->stats[j];
            if (stat && ((const SpStatTag *)stat->tag)->role.kind == SP_ROLE_NEVER_RESET &&
                sp_value_to_double(last_reset(evaluation->dump)) > 0)
                sp_notes_add(evaluation->notes, SP_NOTE_WARNING, evaluation->path, 0,
                             "the other stats were reset, but until v24.0 %s never is; use 'insts' "
                             "in the formula '%s'",
                             stat->name, item->name);
        }
    }
}

bool sp_operands_find(SpOperands *operands, const SpEvaluation *evaluation, GError **error)
{
    const SpStatQuery *query = evaluation->query;
    guint count = query->terms->len;
    bool combines = evaluation->delta || evaluation->weighted;
    *operands = (SpOperands){
        .readings = combines ? take_readings(evaluation) : NULL,
        .values = g_new0(SpValue, count),
        .stats = g_new0(const SpStatInfo *, count),
        .sources = evaluation->explain ? g_new0(GPtrArray *, count) : NULL,
        .n_terms = count,
    };
    const char *system = evaluation->job ? evaluation->job->system : NULL;
    g_autoptr(SpMachine) machine = query->uses_ready ? sp_machine_new(system) : NULL;
    g_autofree Found *found = g_new0(Found, count);
    gather(operands, evaluation, found, machine);

    for (guint i = 0; i < count; i++) {
        const SpTerm *term = sp_term_at(query->terms, i);
        GPtrArray *sources = operands->sources ? operands->sources[i] = g_ptr_array_new() : NULL;
        if (term->kind == SP_TERM_AXIS)
            operands->values[i] = axis_value(evaluation, term->text);
        else if (term->kind == SP_TERM_QUANTITY &&
                 !(combines && sp_quantity_is_printed(term->left)))
            operands->values[i] =
                sp_machine_quantity(machine, term->left, sources, evaluation->notes);
        else if (!settle_stats(operands, evaluation, i, &found[i], error))
            return false;
    }
    warn_if_never_reset(evaluation, operands);
    return true;
}

void sp_operands_clear(SpOperands *operands)
{
    for (guint i = 0; operands->sources && i < operands->n_terms; i++)
        g_clear_pointer(&operands->sources[i], g_ptr_array_unref);
    g_free(operands->sources);
    g_free(operands->readings);
    g_free(operands->values);
    g_free(operands->stats);
}
