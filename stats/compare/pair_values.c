#include "stats/compare/pair_values.h"

#include <math.h>

#include "stats/compare/significance.h"
#include "stats/profile/plain_name.h"

static guint count_runs(const SpPairValues *values)
{
    return values->runs.sound[SP_BASE]->len + values->runs.sound[SP_NEW]->len;
}

/* `column` counts the base's runs and then the new ones. */
static const SpMeasuredRun *run_at(const SpPairValues *values, guint column)
{
    guint n_base = values->runs.sound[SP_BASE]->len;
    return column < n_base ? sp_pair_run(&values->runs, SP_BASE, column)
                           : sp_pair_run(&values->runs, SP_NEW, column - n_base);
}

static SpValue *cell_at(const SpPairValues *values, guint slot, guint column)
{
    return &g_array_index(values->values, SpValue, (size_t)slot * count_runs(values) + column);
}

static guint find_slot(SpPairValues *values, SpSlot wanted)
{
    guint slot = sp_int_map_add(&values->index, wanted.label, values->slots->len);
    if (slot == values->slots->len) {
        g_array_append_val(values->slots, wanted);
        g_array_set_size(values->values, values->slots->len * count_runs(values));
        for (guint column = 0; values->kind == SP_MEASURE_SYMBOL && column < count_runs(values);
             column++)
            *cell_at(values, slot, column) = sp_value_integer(0);
    }
    return slot;
}

static void line_up(SpPairValues *values, guint column, const GArray *list)
{
    for (guint i = 0; i < list->len; i++) {
        const SpMeasure *measure = &g_array_index(list, SpMeasure, i);
        guint slot = find_slot(values, (SpSlot){measure->name, measure->name, measure->detail});
        SpValue *cell = cell_at(values, slot, column);
        if (sp_value_is_absent(*cell))
            *cell = measure->value;
    }
}

static void line_up_categories(SpPairValues *values)
{
    bool all_have_stacks = true;
    for (guint column = 0; column < count_runs(values); column++)
        all_have_stacks &= run_at(values, column)->own_categories != NULL;
    for (guint column = 0; column < count_runs(values); column++) {
        const SpMeasuredRun *run = run_at(values, column);
        bool by_own = !all_have_stacks && run->own_categories;
        line_up(values, column, by_own ? run->own_categories : run->categories);
    }
}

/* What the runs say about the files of one function name. */
typedef struct {
    SpTextId file;    /* the last one met */
    guint column;     /* where that was */
    bool is_shared;   /* one run has the name in two files */
    bool lacks_file;  /* some run doesn't say */
    bool sides_agree; /* on at least one file */
} Files;

/* Returns an array of Files, and fills in `index`: name → its place there. */
static GArray *survey_files(const SpPairValues *values, SpIntMap *index)
{
    GArray *survey = g_array_new(false, false, sizeof(Files));
    g_auto(SpIntMap) in_base = {0};
    for (guint column = 0; column < count_runs(values); column++) {
        const GArray *symbols = run_at(values, column)->symbols;
        for (guint i = 0; i < symbols->len; i++) {
            const SpMeasure *symbol = &g_array_index(symbols, SpMeasure, i);
            guint place = sp_int_map_add(index, symbol->name, survey->len);
            if (place == survey->len)
                g_array_append_vals(survey, &(Files){.file = symbol->detail, .column = column}, 1);
            Files *files = &g_array_index(survey, Files, place);
            files->is_shared |= files->column == column && files->file != symbol->detail;
            files->lacks_file |= symbol->detail == SP_EMPTY_TEXT;
            files->file = symbol->detail;
            files->column = column;
            if (files->lacks_file)
                continue;
            uint64_t key = sp_pair_key(symbol->name, symbol->detail);
            if (column < values->runs.sound[SP_BASE]->len)
                sp_int_map_add(&in_base, key, 0);
            else
                files->sides_agree |= sp_int_map_find(&in_base, key) != SP_NO_INDEX;
        }
    }
    return survey;
}

static SpSlot symbol_slot(SpMeasures *measures, const SpMeasure *symbol, const Files *files,
                          bool by_plain_name)
{
    const char *name = sp_measures_text(measures, symbol->name);
    SpSlot slot = {.name = symbol->name, .label = symbol->name};
    if (by_plain_name) {
        g_autofree char *plain = sp_plain_function_name(name);
        slot.name = slot.label = sp_measures_intern(measures, plain);
    } else if (files->is_shared && files->sides_agree && !files->lacks_file) {
        g_autofree char *label =
            g_strdup_printf("%s (%s)", name, sp_measures_text(measures, symbol->detail));
        slot.label = sp_measures_intern(measures, label);
    }
    return slot;
}

static void line_up_symbols(SpPairValues *values)
{
    bool by_plain_name = false;
    for (guint column = 1; column < count_runs(values); column++)
        by_plain_name |=
            !g_str_equal(run_at(values, 0)->metric.name, run_at(values, column)->metric.name);

    g_auto(SpIntMap) index = {0};
    g_autoptr(GArray) survey = survey_files(values, &index);
    for (guint column = 0; column < count_runs(values); column++) {
        const GArray *symbols = run_at(values, column)->symbols;
        for (guint i = 0; i < symbols->len; i++) {
            const SpMeasure *symbol = &g_array_index(symbols, SpMeasure, i);
            const Files *files =
                &g_array_index(survey, Files, sp_int_map_find(&index, symbol->name));
            guint slot =
                find_slot(values, symbol_slot(values->measures, symbol, files, by_plain_name));
            SpValue *cell = cell_at(values, slot, column);
            *cell = sp_value_add(*cell, symbol->value);
        }
    }
}

SpPairValues sp_pair_values(const SpComparison *comparison, const SpPair *pair, SpMeasureKind kind)
{
    SpPairValues values = {
        .measures = comparison->measures,
        .kind = kind,
        .runs = sp_pair_runs(comparison, pair, kind),
        .slots = g_array_new(false, false, sizeof(SpSlot)),
        .values = g_array_new(false, true, sizeof(SpValue)),
    };
    if (kind == SP_MEASURE_SYMBOL)
        line_up_symbols(&values);
    if (kind == SP_MEASURE_CATEGORY)
        line_up_categories(&values);
    for (guint column = 0; kind == SP_MEASURE_STAT && column < count_runs(&values); column++)
        line_up(&values, column, run_at(&values, column)->stats);
    return values;
}

void sp_pair_values_clear(SpPairValues *values)
{
    sp_pair_runs_clear(&values->runs);
    g_clear_pointer(&values->slots, g_array_unref);
    g_clear_pointer(&values->values, g_array_unref);
    sp_int_map_clear(&values->index);
}

guint sp_pair_values_slot(SpPairValues *values, const char *name)
{
    SpTextId id = sp_measures_intern(values->measures, name);
    return find_slot(values, (SpSlot){.name = id, .label = id});
}

bool sp_pair_values_never_finite(const SpPairValues *values, guint slot)
{
    for (guint column = 0; column < count_runs(values); column++) {
        SpValue value = *cell_at(values, slot, column);
        if (sp_value_is_absent(value) || isfinite(sp_value_to_double(value)))
            return false;
    }
    return count_runs(values) > 0;
}

static SpValue share_of(SpValue part, SpValue whole)
{
    double total = sp_value_to_double(whole);
    if (sp_value_is_absent(part) || total == 0)
        return SP_ABSENT;
    double cost = sp_value_to_double(part);
    return sp_value_real(cost == total ? 100 : 100 * cost / total);
}

/* Fills in one side of `change` from that side's `cells`. */
static SpSample summarize(const SpPairValues *values, const SpValue *cells, SpSide side,
                          SpChange *change)
{
    static const char *const absent[] = {"a base run doesn't have it", "a new run doesn't have it"};
    static const char *const not_finite[] = {"it is NaN or infinite in a base run",
                                             "it is NaN or infinite in a new run"};
    guint count = values->runs.sound[side]->len;
    g_autofree double *reals = g_new(double, count + 1);
    SpValue last = SP_ABSENT;
    for (guint i = 0; i < count; i++) {
        SpValue total = sp_pair_run(&values->runs, side, i)->total;
        last = change->share ? share_of(cells[i], total) : cells[i];
        reals[i] = sp_value_to_double(last);
        if (!isfinite(reals[i])) {
            change->mean[side] = last;
            change->runs[side] = 0;
            change->reason = (sp_value_is_absent(last) ? absent : not_finite)[side];
            if (change->share && sp_value_to_double(total) == 0)
                change->reason = "a profile is empty, so it has no shares";
            return (SpSample){0};
        }
    }
    SpSample sample = sp_sample_of(reals, count);
    change->runs[side] = count;
    change->mean[side] = count < 2 || sample.variance == 0 ? last : sp_value_real(sample.mean);
    return sample;
}

static SpChange change_of(const SpPairValues *values, const SpValue *cells, SpChange change,
                          double alpha)
{
    change.kind = values->kind;
    change.margin = change.p = change.p_adjusted = NAN;
    if (values->kind != SP_MEASURE_STAT && (change.share || count_runs(values))) {
        const char *unit = change.share ? "%" : run_at(values, 0)->metric.unit;
        change.unit =
            sp_measures_text(values->measures, sp_measures_intern(values->measures, unit));
    }
    SpSample base = summarize(values, cells, SP_BASE, &change);
    SpSample new = summarize(values, cells + values->runs.sound[SP_BASE]->len, SP_NEW, &change);
    if (values->runs.problem)
        change.reason = sp_measures_text(
            values->measures, sp_measures_intern(values->measures, values->runs.problem));
    if (!change.reason && alpha > 0) {
        SpWelchTest test = sp_welch_test(base, new, alpha);
        change.p = test.p;
        change.margin = test.margin;
    }
    return change;
}

SpChange sp_pair_values_change(const SpPairValues *values, guint slot, bool share, double alpha)
{
    static const SpValue no_cells[1];
    SpChange change = {
        .name = sp_measures_text(values->measures, sp_pair_slot(values, slot)->label),
        .unit = sp_measures_text(values->measures, sp_pair_slot(values, slot)->unit),
        .share = share,
    };
    const SpValue *cells = count_runs(values) ? cell_at(values, slot, 0) : no_cells;
    change = change_of(values, cells, change, alpha);
    if (change.reason && !values->runs.problem && sp_pair_values_never_finite(values, slot))
        change.reason = "it is NaN or infinite in every run (under a glob, 'check --skip-nan' "
                        "leaves such stats out)";
    return change;
}

SpChange sp_pair_values_total(const SpPairValues *values)
{
    g_autofree SpValue *totals = g_new0(SpValue, count_runs(values) + 1);
    for (guint column = 0; column < count_runs(values); column++)
        totals[column] = run_at(values, column)->total;
    return change_of(values, totals, (SpChange){.name = "total"}, 0);
}
