#include "stats/compare/pair_values.h"

#include "stats/measure/partition.h"
#include "stats/measure/significance.h"

static guint count_sound(const SpRow *row, SpSource source)
{
    guint count = !row->members;
    for (guint i = 0; row->members && i < row->members->len; i++)
        count += sp_row_is_sound(row->members->pdata[i], source);
    return count;
}

SpPairValues sp_pair_values(const SpComparison *comparison, const SpPair *pair, SpSource source)
{
    SpPairValues values = {comparison, pair, source,
                           .evidence = sp_weigh_evidence(comparison, pair, source)};
    const SpRow *sound[SP_SIDES] = {NULL};
    guint n_sound = 0;
    guint most_cells = 0;
    for (SpSide side = 0; side < SP_SIDES; side++) {
        const SpRow *row = pair->rows[side];
        if (!row || !sp_row_is_sound(row, source))
            continue;
        sound[n_sound++] = values.rows[side] = row;
        values.n_runs[side] = count_sound(row, source);
        most_cells += row->n_cells;
    }

    values.slots = g_new(SpSlot, most_cells + 1);
    g_auto(SpColumnWalk) walk = sp_column_walk(pair->results, sound, n_sound, source);
    while (sp_column_walk_next(&walk))
        values.slots[values.n_slots++] =
            (SpSlot){walk.column,
                     {values.rows[SP_BASE] ? walk.values[0] : SP_ABSENT,
                      values.rows[SP_NEW] ? walk.values[n_sound - 1] : SP_ABSENT}};
    return values;
}

void sp_pair_values_clear(SpPairValues *values)
{
    g_clear_pointer(&values->slots, g_free);
}

SpSlot sp_pair_values_find(const SpPairValues *values, guint column)
{
    SpSlot slot = {.column = column};
    for (SpSide side = 0; side < SP_SIDES; side++) {
        if (values->rows[side])
            slot.values[side] = sp_results_value(values->pair->results, values->rows[side], column);
    }
    return slot;
}

static bool is_number_but_not_finite(SpValue value)
{
    return value.kind == SP_VALUE_REAL && !isfinite(value.real);
}

/* The values of the sound repeats behind one side. The caller frees the array. */
static SpValue *list_samples(const SpPairValues *values, SpSide side, guint column)
{
    const GPtrArray *members = values->rows[side]->members;
    SpValue *samples = g_new0(SpValue, members->len);
    for (guint i = 0, count = 0; i < members->len; i++) {
        if (sp_row_is_sound(members->pdata[i], values->source))
            samples[count++] = sp_results_value(values->pair->results, members->pdata[i], column);
    }
    return samples;
}

static bool has_samples(const SpPairValues *values, SpSide side)
{
    return values->rows[side] && values->n_runs[side] > 1 &&
           values->comparison->sides[side]->has_samples;
}

bool sp_slot_is_never_finite(const SpPairValues *values, const SpSlot *slot)
{
    for (SpSide side = 0; side < SP_SIDES; side++) {
        if (values->rows[side] && !is_number_but_not_finite(slot->values[side]))
            return false;
        g_autofree SpValue *samples =
            has_samples(values, side) ? list_samples(values, side, slot->column) : NULL;
        for (guint i = 0; samples && i < values->n_runs[side]; i++) {
            if (!is_number_but_not_finite(samples[i]))
                return false;
        }
    }
    return values->rows[SP_BASE] || values->rows[SP_NEW];
}

static void run_test(const SpPairValues *values, SpChange *change, double alpha)
{
    SpSample samples[SP_SIDES];
    for (SpSide side = 0; side < SP_SIDES; side++) {
        g_autofree SpValue *repeats = list_samples(values, side, change->column);
        samples[side] = sp_sample_of(repeats, values->n_runs[side]);
    }
    SpWelchTest test = sp_welch_test(samples[SP_BASE], samples[SP_NEW], alpha);
    change->p = test.p;
    change->margin = test.margin;
}

static const char *lack_of_value(const SpPairValues *values, const SpSlot *slot, SpSide side)
{
    static const char *const absent[] = {"a base run doesn't have it", "a new run doesn't have it"};
    static const char *const not_finite[] = {"it is NaN or infinite in a base run",
                                             "it is NaN or infinite in a new run"};
    if (sp_value_is_absent(slot->values[side]))
        return absent[side];
    if (!is_number_but_not_finite(slot->values[side]))
        return NULL;
    if (sp_slot_is_never_finite(values, slot))
        return "it is NaN or infinite in every run (under a glob, 'check --skip-nan' leaves such "
               "stats out)";
    return not_finite[side];
}

SpChange sp_slot_change(const SpPairValues *values, const SpSlot *slot, double alpha)
{
    const SpMeasure *measure = sp_results_measure(values->pair->results, slot->column);
    const SpEvidence *evidence = &values->evidence;
    SpChange change = {
        .name = measure->name + strlen(sp_family_prefix(measure->family)),
        .unit = measure->unit,
        .mean = {slot->values[SP_BASE], slot->values[SP_NEW]},
        .margin = NAN,
        .p = NAN,
        .p_adjusted = NAN,
        .column = slot->column,
        .family = measure->family,
        .share = measure->is_share,
    };
    if (evidence->metric && !change.share && !measure->metric)
        change.unit = evidence->metric->unit;
    if (values->pair->results->baseline && !change.share)
        change.unit = SP_RATIO_UNIT;
    if (measure->is_outdated)
        change.reason =
            "release 1.0.0 stored it, and worked it out differently; save the baseline again";
    for (SpSide side = 0; side < SP_SIDES; side++) {
        const char *lack = values->rows[side] ? lack_of_value(values, slot, side) : NULL;
        change.runs[side] = lack ? 0 : values->n_runs[side];
        change.reason = lack ? lack : change.reason;
    }
    if (change.share && evidence->has_empty_profile)
        change.reason = "a profile is empty, so it has no shares";
    if (evidence->problem)
        change.reason = evidence->problem;
    if (!change.reason && alpha > 0 && has_samples(values, SP_BASE) && has_samples(values, SP_NEW))
        run_test(values, &change, alpha);
    sp_change_measure_size(&change);
    return change;
}
