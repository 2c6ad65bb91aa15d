#include "stats/measure/groups.h"

#include "stats/measure/common_set.h"
#include "stats/measure/summary.h"

typedef struct {
    const SpResults *from;
    SpResults *to;
    const SpGrouping *grouping;
    GHashTable *set_aside; /* rows that are not in the common set */
    SpNotes *notes;
} Collapse;

static bool have_one_unit(const GPtrArray *members)
{
    const SpRow *const *rows = (const SpRow *const *)members->pdata;
    for (guint i = 1; i < members->len; i++) {
        if (!sp_metrics_are_alike(&rows[0]->record->metric, &rows[i]->record->metric))
            return false;
    }
    return true;
}

static SpFault worse(SpFault a, SpFault b)
{
    return b.text && (!a.text || b.status > a.status) ? b : a;
}

/* `lost` is the fault of members that have no row at all. */
static void combine_source(const Collapse *collapse, SpGroup group, SpFault lost)
{
    SpRow *row = group.row;
    SpSource source = group.source;
    g_autoptr(GPtrArray) sound = g_ptr_array_new();
    g_autoptr(GPtrArray) damaged = g_ptr_array_new();
    SpFault doubt = {0};
    for (guint i = 0; i < row->members->len; i++) {
        SpRow *member = row->members->pdata[i];
        lost = worse(lost, member->faults[source]);
        doubt = worse(doubt, member->doubts[source]);
        if (sp_row_is_sound(member, source))
            g_ptr_array_add(sound, member);
        else if (source == SP_FROM_PROFILES && member->record->cpus)
            g_ptr_array_add(damaged, member);
    }
    bool is_void = sound->len == 0 || (lost.text && collapse->grouping->needs_all);
    if (is_void && collapse->grouping->needs_all)
        lost.status = SP_RUN_MISSING;
    row->faults[source] = is_void ? lost : (SpFault){0};
    row->doubts[source] = worse(doubt, lost);

    /* A chart shows what could be read of damaged profiles, if it has nothing better. */
    group.members = sound->len ? sound : damaged;
    if (group.members->len == 0 || (is_void && collapse->grouping->needs_all))
        return;
    if (source == SP_FROM_PROFILES)
        row->record = ((const SpRow *)group.members->pdata[0])->record;
    collapse->grouping->combine(&group, collapse->grouping->data);
}

static void note_losses(const Collapse *collapse, const SpRow *row, guint n_ok, guint n_members)
{
    const char *dump = sp_row_axis(row, SP_AXIS_DUMP);
    if (n_ok < n_members)
        sp_notes_add(collapse->notes, SP_NOTE_WARNING, NULL, 0,
                     "the group '%s' lost %u of its %u members%s%s, so it is %s", row->name,
                     n_members - n_ok, n_members, *dump ? " in dump " : "", dump,
                     row->status == SP_RUN_OK ? "partial" : "left empty");
}

/* `rows` agree on the inner axes. The group has `n_members`, though some may lack such a row. */
static void add_group(const Collapse *collapse, const GPtrArray *rows, guint n_members)
{
    const SpRow *first = rows->pdata[0];
    SpAxes keep = collapse->grouping->keep;
    SpRow *row = sp_results_add_like(collapse->to, first);
    g_free(row->name);
    row->name = keep & SP_AXIS_BIT(SP_AXIS_UNNAMED)
                    ? sp_job_name_without(first->job, (uint64_t)~keep)
                    : sp_row_label(first, keep);
    row->dump_label = NULL;
    row->operands = NULL;
    g_clear_pointer(&row->members, g_ptr_array_unref);
    row->members = g_ptr_array_new();

    guint n_ok = 0;
    for (guint i = 0; i < rows->len; i++) {
        n_ok += ((const SpRow *)rows->pdata[i])->status == SP_RUN_OK;
        if (!g_hash_table_contains(collapse->set_aside, rows->pdata[i]))
            g_ptr_array_add(row->members, rows->pdata[i]);
    }
    row->n = n_ok - (rows->len - row->members->len);

    row->n_absent = n_members - rows->len;
    SpFault lost = {.text = row->n_absent ? "lost a member" : NULL};
    g_autoptr(GArray) cells = sp_new_cells();
    for (SpSource source = 0; source < SP_SOURCES; source++)
        combine_source(collapse,
                       (SpGroup){collapse->from, row, source, NULL, cells, collapse->notes}, lost);
    sp_row_take_cells(row, cells);
    sp_results_settle(collapse->to, row);
    note_losses(collapse, row, n_ok, n_members);
}

static bool has_inner_value(const SpRow *row)
{
    for (guint axis = SP_AXIS_DUMP; axis < SP_AXES; axis++) {
        if (*sp_row_axis(row, axis))
            return true;
    }
    return false;
}

SpResults *sp_collapse(SpResults *results, const SpGrouping *grouping, SpNotes *notes)
{
    SpResults *groups = sp_results_derive(results, NULL);
    groups->axes &= grouping->keep | ~SP_JOB_SET_AXES;
    groups->is_grouped = true;
    groups->has_samples = groups->has_margins = false;
    groups->summary = grouping->summary;

    g_autoptr(GPtrArray) families = sp_partition(results->rows, grouping->keep & ~SP_INNER_AXES);
    g_auto(SpCommonSet) common = sp_common_set_new();
    if (grouping->takes_common_set)
        sp_find_common_set(&common, results, grouping->keep, notes);
    Collapse collapse = {results, groups, grouping, common.set_aside, notes};
    for (guint i = 0; i < families->len; i++) {
        guint n_members = sp_count_parts(families->pdata[i], sp_outer_axes(results));
        g_autoptr(GPtrArray) parts = sp_partition(families->pdata[i], SP_INNER_AXES);
        for (guint j = 0; j < parts->len; j++) {
            const GPtrArray *rows = parts->pdata[j];
            /* A run with no dump at all counts as lost in each dump's group. */
            if (parts->len > 1 && !has_inner_value(rows->pdata[0]))
                continue;
            add_group(&collapse, rows, n_members);
            sp_mark_if_uncommon(&common, groups, rows);
        }
    }
    return groups;
}

bool sp_group_has_values(const SpGroup *group, const SpColumnWalk *walk)
{
    const SpRow *lacking = NULL;
    bool any_has = false;
    for (guint i = 0; i < walk->n_rows; i++) {
        if (!sp_value_is_absent(walk->values[i]))
            any_has = true;
        else if (!lacking)
            lacking = walk->rows[i];
    }
    if (lacking && any_has && group->source == SP_FROM_STATS && !group->results->has_every_stat)
        sp_notes_add(group->notes, SP_NOTE_WARNING, NULL, 0,
                     "%s is empty for the group '%s', since '%s' has none; if gem5 left out a "
                     "zero, use default(NAME, 0)",
                     walk->measure->name, group->row->name, lacking->name);
    return !lacking;
}

void sp_group_merge_samples(const SpGroup *group, const SpColumnWalk *walk, const double *weights,
                            SpValue *value)
{
    if (walk->measure->kind != SP_KIND_RATIO || !walk->rows[0]->record->samples)
        return;
    g_autofree const GArray **samples = g_new(const GArray *, group->members->len);
    for (guint i = 0; i < group->members->len; i++)
        samples[i] = walk->rows[i]->record->samples;
    sp_cell_samples_merge(samples, weights, group->members->len, walk->column, value);
}

static bool are_repeated_runs(const SpGroup *group)
{
    const SpResults *results = group->results;
    SpAxes repeats = sp_job_set_repeat_axes(results->jobs);
    return repeats && !results->is_grouped && !results->baseline &&
           sp_count_parts(group->members, results->axes & SP_JOB_SET_AXES & ~repeats) == 1;
}

/* An empty profile has no shares, and so no part in their mean. */
static guint drop_absent(SpValue *values, guint count)
{
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        if (!sp_value_is_absent(values[i]))
            values[kept++] = values[i];
    }
    return kept;
}

static void summarize(const SpGroup *group, const void *name)
{
    const GPtrArray *members = group->members;
    SpSummary summary = sp_summary_named(name);
    bool costs_add_up =
        group->source == SP_FROM_STATS || group->results->baseline || have_one_unit(members);
    if (!costs_add_up)
        sp_notes_add(group->notes, SP_NOTE_WARNING, NULL, 0,
                     "the profiles of the group '%s' measure different things, so it has only "
                     "shares; --metric chooses one that all have",
                     group->row->name);

    bool merges = summary == SP_SUMMARY_MEAN && are_repeated_runs(group);
    g_auto(SpColumnWalk) walk = sp_column_walk(group->results, (const SpRow *const *)members->pdata,
                                               members->len, group->source);
    while (sp_column_walk_next(&walk)) {
        bool is_share = walk.measure->is_share;
        guint count = is_share ? drop_absent(walk.values, members->len) : members->len;
        if (is_share ? count == 0 : !costs_add_up || !sp_group_has_values(group, &walk)) {
            sp_new_cells_add(group->cells, walk.column, SP_ABSENT, SP_ABSENT);
            continue;
        }
        /* Only the arithmetic means of shares add up to the whole. */
        bool is_mean = is_share && (summary == SP_SUMMARY_GEOMEAN || summary == SP_SUMMARY_HMEAN);
        SpValue sd = sp_standard_deviation(walk.values, count);
        SpValue value = sp_summarize(is_mean ? SP_SUMMARY_MEAN : summary, walk.values, count);
        bool has_summary = !sp_value_is_absent(value);
        if (merges)
            sp_group_merge_samples(group, &walk, NULL, &value);
        sp_new_cells_add(group->cells, walk.column, value, sd);
        if (!has_summary)
            sp_notes_add(group->notes, SP_NOTE_WARNING, NULL, 0,
                         "%s has negative values in the group '%s', so it has no %s",
                         walk.measure->name, group->row->name, (const char *)name);
    }
}

/* A run that crashed may have no config.ini, and so no value. */
static bool members_agree(const SpRow *group, guint axis)
{
    const char *value = sp_row_axis(group, axis);
    for (guint i = 0; i < group->members->len; i++) {
        const char *other = sp_row_axis(group->members->pdata[i], axis);
        if (*other && !g_str_equal(other, value))
            return false;
    }
    return true;
}

static void keep_agreed_axes(SpResults *groups, SpAxes candidates)
{
    for (guint i = 0; i < groups->rows->len; i++) {
        SpRow *group = sp_results_row(groups, i);
        for (guint j = group->members->len; j-- > 0;) {
            const SpRow *member = group->members->pdata[j];
            group->job = member->status == SP_RUN_OK ? member->job : group->job;
        }
        for (guint axis = 0; axis < groups->jobs->axes->len; axis++) {
            if ((candidates & SP_AXIS_BIT(axis)) && !members_agree(group, axis))
                candidates &= ~SP_AXIS_BIT(axis);
        }
    }
    groups->axes |= candidates;
}

SpResults *sp_average_repeats(SpResults *results, SpAxes repeats, SpAxes named, SpNotes *notes)
{
    SpAxes others = results->axes & SP_JOB_SET_AXES & ~repeats;
    SpAxes from_names = sp_results_name_axes(results);
    SpGrouping grouping = {others, .combine = summarize, .data = "mean", .summary = "mean"};
    /* Names can't say which jobs are repeats along an axis from config.ini. */
    if (!(repeats & ~from_names))
        grouping.keep = (others & (from_names | named)) | SP_AXIS_BIT(SP_AXIS_UNNAMED);
    SpResults *means = sp_collapse(results, &grouping, notes);
    keep_agreed_axes(means, others & ~grouping.keep);
    means->has_samples = true;
    return means;
}

SpResults *sp_summarize_groups(SpResults *results, SpAxes keep, const char *summary, SpNotes *notes)
{
    SpGrouping grouping = {keep, .takes_common_set = !results->meets_another_sweep,
                           .combine = summarize, .data = summary, .summary = summary};
    return sp_collapse(results, &grouping, notes);
}
