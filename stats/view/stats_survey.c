#include "stats/view/stats_survey.h"

#include "stats/measure/stat_glob.h"
#include "stats/measure/stat_survey.h"

static void survey_row(const SpStatRow *row, void *survey)
{
    sp_survey_add(survey, row);
}

static bool survey_run(SpRun *run, void *survey, G_GNUC_UNUSED GError **error)
{
    if (run->stats_status == SP_RUN_OK)
        sp_survey_add(survey, sp_run_stat_row(run, 0));
    return true;
}

static bool take_survey(SpSurvey *survey, const SpStudy *study, GError **error)
{
    SpSweep sweep = sp_sweep_for(&study->flags.runs, study->jobs);
    sweep.stats = study->stats;
    sweep.data = study->stats->data = survey;
    if (sp_stats_request_has_dump_rows(study->stats))
        study->stats->take_row = survey_row;
    else
        sweep.deliver = survey_run;
    return sp_sweep_run(&sweep, error);
}

/* `columns`, which ends with NULL, are those between `name` and `runs`. */
static SpTable *table_new(const char *const *columns)
{
    SpTable *table = sp_table_new();
    sp_table_add_column(table, "name", SP_COLUMN_TEXT);
    for (const char *const *name = columns; *name; name++)
        sp_table_add_column(table, *name,
                            g_str_has_suffix(*name, "_pct") ? SP_COLUMN_PERCENT : SP_COLUMN_NUMBER);
    sp_table_add_column(table, "runs", SP_COLUMN_NUMBER);
    sp_table_add_column(table, "unit", SP_COLUMN_TEXT);
    sp_table_add_column(table, "description", SP_COLUMN_TEXT);
    return table;
}

static void finish_row(SpTable *table, const SpSurveyedStat *stat)
{
    sp_table_add_value(table, sp_value_integer((int64_t)stat->count));
    sp_table_add_text(table, *stat->unit ? stat->unit : NULL);
    sp_table_add_text(table, *stat->description ? stat->description : NULL);
}

static void apply_limit(SpTable *table, GPtrArray *stats, uint64_t limit)
{
    if (limit == 0 || stats->len <= limit)
        return;
    table->footer = g_strdup_printf("... and %u more; -n 0 shows all", stats->len - (guint)limit);
    g_ptr_array_set_size(stats, (gint)limit);
}

static bool holds_word(const char *word, const char *name)
{
    return strcasestr(name, word) != NULL;
}

static GPtrArray *select_stats(const SpSurvey *survey, const char *search,
                               bool (*matches)(const char *search, const char *name))
{
    GPtrArray *stats = g_ptr_array_new();
    for (size_t i = 0; i < survey->count; i++) {
        if (matches(search, survey->stats[i].name))
            g_ptr_array_add(stats, &survey->stats[i]);
    }
    return stats;
}

static GPtrArray *search_stats(const SpSurvey *survey, const char *search)
{
    bool is_glob = sp_is_stat_glob(search);
    g_autoptr(GPtrArray) stats =
        select_stats(survey, search, is_glob ? sp_stat_glob_matches : holds_word);
    if (stats->len || !is_glob)
        return g_steal_pointer(&stats);

    g_autoptr(GString) loose = g_string_new(search);
    g_string_replace(loose, "**", "*", 0);
    g_string_replace(loose, "*", "**", 0);
    GPtrArray *wider = select_stats(survey, loose->str, sp_stat_glob_matches);
    if (wider->len)
        sp_say("note: nothing matches '%s', as * stops at a dot; these match '%s'", search,
               loose->str);
    return wider;
}

SpTable *sp_list_stats(const SpStudy *study, uint64_t limit, const char *search, GError **error)
{
    g_auto(SpSurvey) survey = {0};
    if (!take_survey(&survey, study, error))
        return NULL;
    g_autoptr(GPtrArray) stats = search_stats(&survey, search);
    if (stats->len == 0 && *search) {
        sp_fail(error, "no run has a stat that matches '%s'; --list alone shows all", search);
        return NULL;
    }

    SpTable *table = table_new((const char *const[]){"value", NULL});
    apply_limit(table, stats, limit);
    for (guint i = 0; i < stats->len; i++) {
        const SpSurveyedStat *stat = stats->pdata[i];
        sp_table_add_text(table, stat->name);
        sp_table_add_value(table, stat->first);
        finish_row(table, stat);
    }
    return table;
}

static double rank_of(const SpSurveyedStat *stat)
{
    SpValue variation = sp_surveyed_variation(stat);
    return sp_value_is_absent(variation) ? -1 : sp_value_to_double(variation);
}

static int compare_variation(const void *left, const void *right, void *survey)
{
    const SpSurveyedStat *a = *(const SpSurveyedStat *const *)left;
    const SpSurveyedStat *b = *(const SpSurveyedStat *const *)right;
    size_t n_rows = ((const SpSurvey *)survey)->n_rows;
    if ((a->count == n_rows) != (b->count == n_rows))
        return a->count == n_rows ? -1 : 1;
    return (rank_of(a) < rank_of(b)) - (rank_of(a) > rank_of(b));
}

SpTable *sp_list_varying_stats(const SpStudy *study, uint64_t limit, GError **error)
{
    g_auto(SpSurvey) survey = {0};
    if (!take_survey(&survey, study, error))
        return NULL;
    g_autoptr(GPtrArray) stats = sp_survey_varying(&survey);
    g_ptr_array_sort_with_data(stats, compare_variation, &survey);
    if (stats->len == 0)
        sp_say("note: %s", survey.n_rows > 1 ? "no stat differs across the runs"
                                             : "--varying needs several runs, or --dump all");

    SpTable *table = table_new((const char *const[]){"min", "max", "cv_pct", NULL});
    apply_limit(table, stats, limit);
    for (guint i = 0; i < stats->len; i++) {
        const SpSurveyedStat *stat = stats->pdata[i];
        sp_table_add_text(table, stat->name);
        sp_table_add_value(table, stat->min);
        sp_table_add_value(table, stat->max);
        sp_table_add_value(table, sp_surveyed_variation(stat));
        finish_row(table, stat);
    }
    return table;
}
