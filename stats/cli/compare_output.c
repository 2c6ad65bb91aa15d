#include "stats/cli/compare_output.h"

#include "stats/view/table/cause_tables.h"
#include "stats/view/table/comparison_write.h"
#include "util/output.h"
#include "util/path.h"

#define RANKED_ROWS 20
#define GATE_ROWS 50
#define EXPLAINED_JOBS 5

#define AT(field) offsetof(SpCompareOutputFlags, field)

const SpFlag sp_compare_output_flags[] = {
    {"limit", 'n', SP_FLAG_COUNT, AT(limit), "N",
     "Rows to show (default: only the first of a long list, in text and Markdown; 0 is all)"},
    {"causes", 0, SP_FLAG_TEXT, AT(causes), "FILE",
     "Also write every function, category and parameter that differs, as .csv, .json and so on"},
    {0},
};

static bool is_junit(const SpOutputFlags *flags)
{
    return flags->format ? g_str_equal(flags->format, SP_JUNIT_FORMAT)
                         : flags->path && sp_has_extension(flags->path, "xml");
}

bool sp_output_tells_why(const SpCompareOutputFlags *flags)
{
    return is_junit(&flags->output) || sp_output_is_text(&flags->output) ||
           sp_output_format(&flags->output) == sp_table_format_named("markdown");
}

static bool compares_every(const SpComparer *comparer, SpMeasureKind kind)
{
    for (guint i = 0; i < comparer->checks->len; i++) {
        const SpCheck *check = comparer->checks->pdata[i];
        if (check->kind == kind && !check->pattern)
            return true;
    }
    return false;
}

/* Every stat or symbol of every job is too much to read, and one measure would fill the top. */
static bool is_digest(const SpComparer *comparer, const SpCompareOutputFlags *flags)
{
    return !flags->limit.given && (compares_every(comparer, SP_MEASURE_STAT) ||
                                   compares_every(comparer, SP_MEASURE_SYMBOL));
}

static bool is_not_same(const SpChange *change)
{
    return change->verdict != SP_VERDICT_SAME;
}

GArray *sp_choose_findings(const SpComparer *comparer, const SpCompareOutputFlags *flags)
{
    if (is_digest(comparer, flags))
        return sp_leading_findings(comparer->result, is_not_same, RANKED_ROWS);
    size_t most = comparer->result->is_gate ? GATE_ROWS : 0;
    return sp_rank_findings(comparer->result, SP_ALL_VERDICTS,
                            flags->limit.given ? flags->limit.value : most);
}

static bool save_causes(const SpComparison *result, const char *path, GError **error)
{
    g_autoptr(SpTable) table = sp_all_causes_table(result);
    return sp_print_table(table, &(SpOutputFlags){.path = path}, error);
}

bool sp_print_comparison(SpComparer *comparer, const SpCompareOutputFlags *flags, bool explain,
                         GError **error)
{
    bool as_junit = comparer->result->is_gate && is_junit(&flags->output);
    bool shows_all = flags->limit.given && flags->limit.value == 0;
    if (explain || flags->causes)
        sp_comparer_explain(comparer, shows_all || as_junit || flags->causes ? 0 : EXPLAINED_JOBS);
    if (flags->causes && !save_causes(comparer->result, flags->causes, error))
        return false;

    g_autoptr(SpOutput) output = sp_output_open(flags->output.path, error);
    if (!output)
        return false;
    g_autoptr(GArray) findings = sp_choose_findings(comparer, flags);
    SpComparisonView view = {
        .comparison = comparer->result,
        .findings = findings,
        .is_limited = flags->limit.value > 0,
        .is_digest = is_digest(comparer, flags),
        .has_all_shares =
            comparer->inputs.flags->share && compares_every(comparer, SP_MEASURE_SYMBOL),
        .cause_rows = flags->limit.given ? flags->limit.value : SP_CAUSE_ROWS,
        .allow_inconclusive = comparer->inputs.flags->allow_inconclusive,
    };
    if (as_junit)
        sp_write_junit(&view, sp_output_stream(output));
    else
        sp_write_comparison(&view, sp_output_format(&flags->output), sp_output_stream(output));
    return sp_output_commit(output, error);
}
