/* Starts an explorer at the view that the report's own flags describe. */
#include "stats/view/page/report_sections.h"

static void add_choice(GPtrArray *start, const char *name, const char *value)
{
    if (!value)
        return;
    g_ptr_array_add(start, g_strdup(name));
    g_ptr_array_add(start, g_strdup(value));
}

/* The baseline's axis gives the series if it is one of several, and otherwise the last does. */
static void add_places(GPtrArray *start, const SpJobSet *jobs, const SpShaping *shaping)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *series = NULL;
    for (guint axis = 0; axis < jobs->axes->len; axis++) {
        if (!(shaping->group_by & SP_AXIS_BIT(axis)))
            continue;
        g_ptr_array_add(names, sp_job_set_axis(jobs, axis)->name);
        if (shaping->normalize.text && shaping->normalize.axis == axis)
            series = sp_job_set_axis(jobs, axis)->name;
    }
    if (names->len > 1) {
        series = series ? series : names->pdata[names->len - 1];
        g_ptr_array_remove(names, (char *)series);
    } else {
        series = "";
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *x = g_strjoinv(",", (char **)names->pdata);
    add_choice(start, "x", *x ? x : "*");
    add_choice(start, "series", series);
}

void sp_report_begin_explorer(SpPage *page, const SpReport *report, const char *key,
                              const SpDataset *datasets, size_t count)
{
    const SpShapeFlags *flags = &report->study->flags.shape;
    const SpShaping *shaping = &report->study->sides[SP_NEW].shaping;
    g_autoptr(GPtrArray) start = g_ptr_array_new_with_free_func(g_free);
    add_choice(start, "chart", sp_report_headline(report));
    add_choice(start, "baseline", flags->normalize);
    add_choice(start, "match", flags->normalize ? flags->match : NULL);
    add_choice(start, "summary", flags->summary);
    add_choice(start, "show", flags->normalize ? datasets[count - 1].name : NULL);
    add_choice(start, "repeats", flags->each_repeat ? "each" : NULL);
    if (shaping->has_groups)
        add_places(start, report->jobs, shaping);
    else if (flags->each_repeat)
        add_choice(start, "x", "job");
    g_ptr_array_add(start, NULL);
    g_autoptr(GString) json =
        sp_explorer_to_json(key, (const char *const *)start->pdata, datasets, count);
    sp_page_begin_live(page, "explorer", json);
}
