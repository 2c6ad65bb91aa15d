#include "stats/measure/common_set.h"

SpCommonSet sp_common_set_new(void)
{
    return (SpCommonSet){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
}

void sp_common_set_clear(SpCommonSet *common)
{
    g_hash_table_unref(common->set_aside);
    g_hash_table_unref(common->uncommon);
}

/* Groups that are linked by shared members form a circle, which one of them stands for. */
typedef struct {
    guint link; /* to another group of its circle, or to itself */
    /* These hold for the group that stands for the circle. */
    guint n_groups;
    bool has_common;
    bool has_uncommon;
} Circle;

typedef struct {
    Circle *circles;
    GHashTable *group_of; /* by row */
    SpAxes keep;
} Search;

static Circle *circle_of(const Search *search, const SpRow *row)
{
    Circle *circles = search->circles;
    guint group = GPOINTER_TO_UINT(g_hash_table_lookup(search->group_of, row));
    while (circles[group].link != group)
        group = circles[group].link = circles[circles[group].link].link;
    return &circles[group];
}

static void link_groups(const Search *search, const GPtrArray *alike)
{
    Circle *first = circle_of(search, alike->pdata[0]);
    for (guint i = 1; i < alike->len; i++) {
        Circle *other = circle_of(search, alike->pdata[i]);
        if (other != first) {
            other->link = first->link;
            first->n_groups += other->n_groups;
        }
    }
}

static bool is_common(const Search *search, const GPtrArray *alike)
{
    return sp_count_parts(alike, search->keep) == circle_of(search, alike->pdata[0])->n_groups;
}

static void sort_out(SpCommonSet *common, const Search *search, const GPtrArray *alike,
                     SpAxes others, SpNotes *notes)
{
    const Circle *circle = circle_of(search, alike->pdata[0]);
    bool is_left_out = circle->has_common && !is_common(search, alike);
    for (guint i = 0; circle->has_uncommon && i < alike->len; i++) {
        g_hash_table_add(common->uncommon, alike->pdata[i]);
        if (is_left_out)
            g_hash_table_add(common->set_aside, alike->pdata[i]);
    }
    g_autofree char *label = sp_row_label(alike->pdata[0], others);
    if (is_left_out)
        sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                     "not every group has '%s', so all of them leave it out, and are partial",
                     label);
    else if (!circle->has_common)
        sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0,
                     "the groups have no member in common, so each is over its own, and partial");
}

/* `rows` are sound, and agree on the inner axes. */
static void search_rows(SpCommonSet *common, const GPtrArray *rows, SpAxes keep, SpAxes others,
                        SpNotes *notes)
{
    g_autoptr(GPtrArray) groups = sp_partition(rows, keep);
    g_autofree Circle *circles = g_new(Circle, groups->len);
    g_autoptr(GHashTable) group_of = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *group = groups->pdata[i];
        circles[i] = (Circle){.link = i, .n_groups = 1};
        for (guint j = 0; j < group->len; j++)
            g_hash_table_insert(group_of, group->pdata[j], GUINT_TO_POINTER(i));
    }

    Search search = {circles, group_of, keep};
    g_autoptr(GPtrArray) members = sp_partition(rows, others);
    for (guint i = 0; i < members->len; i++)
        link_groups(&search, members->pdata[i]);
    for (guint i = 0; i < members->len; i++) {
        const GPtrArray *alike = members->pdata[i];
        Circle *circle = circle_of(&search, alike->pdata[0]);
        *(is_common(&search, alike) ? &circle->has_common : &circle->has_uncommon) = true;
    }
    for (guint i = 0; i < members->len; i++)
        sort_out(common, &search, members->pdata[i], others, notes);
}

/* An axis with one value in each group describes the groups, and not their members. One with
 * another value in each row, such as a batch job's number, describes neither. */
static SpAxes axes_of_members(const SpResults *results, SpAxes keep)
{
    SpAxes axes =
        sp_results_name_axes(results) & ~keep & ~(SpAxes)sp_job_set_repeat_axes(results->jobs);
    SpAxes outer = keep & ~SP_INNER_AXES;
    guint n_groups = sp_count_parts(results->rows, outer);
    guint n_members = sp_count_parts(results->rows, outer | axes);
    for (guint axis = 0; axis < results->jobs->axes->len; axis++) {
        if ((axes & SP_AXIS_BIT(axis)) &&
            (sp_count_parts(results->rows, outer | SP_AXIS_BIT(axis)) == n_groups ||
             sp_count_parts(results->rows, SP_AXIS_BIT(axis)) == n_members))
            axes &= ~SP_AXIS_BIT(axis);
    }
    return axes;
}

void sp_find_common_set(SpCommonSet *common, const SpResults *results, SpAxes keep, SpNotes *notes)
{
    SpAxes others = axes_of_members(results, keep);
    g_autoptr(GPtrArray) sound = g_ptr_array_new();
    for (guint i = 0; others && i < results->rows->len; i++) {
        if (sp_results_row(results, i)->status == SP_RUN_OK)
            g_ptr_array_add(sound, sp_results_row(results, i));
    }
    g_autoptr(GPtrArray) parts = sp_partition(sound, SP_INNER_AXES);
    for (guint i = 0; i < parts->len; i++)
        search_rows(common, parts->pdata[i], keep, others, notes);
}

void sp_mark_if_uncommon(const SpCommonSet *common, SpResults *groups, const GPtrArray *rows)
{
    SpRow *group = sp_results_row(groups, groups->rows->len - 1);
    bool is_uncommon = false;
    for (guint i = 0; i < rows->len; i++)
        is_uncommon |= g_hash_table_contains(common->uncommon, rows->pdata[i]);
    for (SpSource source = 0; is_uncommon && source < SP_SOURCES; source++) {
        if (!group->doubts[source].text)
            group->doubts[source].text = "leaves out members that not every group has";
    }
    sp_results_settle(groups, group);
}
