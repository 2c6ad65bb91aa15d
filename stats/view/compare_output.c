#include "stats/view/compare_output.h"

#include "stats/study/comparing.h"
#include "stats/view/table/cause_tables.h"
#include "stats/view/table/comparison_write.h"
#include "util/output.h"
#include "util/path.h"

#define RANKED_ROWS 20
#define ROWS_AFTER_ACCOUNT 8
#define GATE_ROWS 50
#define EXPLAINED_JOBS 5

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

static bool compares_every(const SpStudy *study, SpFamily family)
{
    for (guint i = 0; i < study->checks->len; i++) {
        const SpCheck *check = study->checks->pdata[i];
        if (check->family == family && !check->pattern)
            return true;
    }
    return false;
}

/* Every stat or symbol of every job is too much to read, and one measure would fill the top. */
static bool is_digest(const SpStudy *study, const SpCompareOutputFlags *flags)
{
    return !flags->limit.given &&
           (compares_every(study, SP_FAMILY_STAT) || compares_every(study, SP_FAMILY_SYMBOL) ||
            compares_every(study, SP_FAMILY_INSTRUCTION));
}

static bool has_all_shares(const SpStudy *study)
{
    return study->flags.compare.share && compares_every(study, SP_FAMILY_SYMBOL);
}

bool sp_shows_only_trends(const SpStudy *study, const SpCompareOutputFlags *flags)
{
    return is_digest(study, flags) && sp_output_format(&flags->output)->for_people &&
           !has_all_shares(study);
}

static bool is_not_same(const SpChange *change)
{
    return change->verdict != SP_VERDICT_SAME;
}

GArray *sp_choose_findings(const SpStudy *study, const SpCompareOutputFlags *flags)
{
    if (is_digest(study, flags))
        return sp_leading_findings(study->comparison, is_not_same,
                                   sp_pair_with_account(study->comparison) ? ROWS_AFTER_ACCOUNT
                                                                           : RANKED_ROWS);
    size_t most = study->comparison->is_gate ? GATE_ROWS : 0;
    return sp_rank_findings(study->comparison, SP_ALL_VERDICTS,
                            flags->limit.given ? flags->limit.value : most);
}

static bool names_no_measure(const SpStudy *study)
{
    const SpCompareFlags *flags = &study->flags.compare;
    return study->purpose == SP_STUDY_COMPARE && study->reads_stats && !flags->stats &&
           !flags->categories && !flags->symbols && !flags->instructions;
}

bool sp_seeks_causes(const SpStudy *study, const SpCompareOutputFlags *flags, bool explain)
{
    return study->comparison->has_base &&
           (explain || flags->causes || (names_no_measure(study) && sp_output_tells_why(flags)));
}

static bool save_causes(const SpComparison *result, const char *path, GError **error)
{
    g_autoptr(SpTable) table = sp_all_causes_table(result);
    return sp_print_table(table, &(SpOutputFlags){.path = path}, error);
}

bool sp_print_comparison(SpStudy *study, const SpCompareOutputFlags *flags, bool explain,
                         GError **error)
{
    bool as_junit = study->comparison->is_gate && is_junit(&flags->output);
    bool shows_all = flags->limit.given && flags->limit.value == 0;
    if (explain || flags->causes)
        sp_study_explain(study, shows_all || as_junit || flags->causes ? 0 : EXPLAINED_JOBS, 0);
    else if (sp_seeks_causes(study, flags, false))
        sp_study_explain(study, EXPLAINED_JOBS, 1);
    if (flags->causes && !save_causes(study->comparison, flags->causes, error))
        return false;

    g_autoptr(SpOutput) output = sp_output_open(flags->output.path, error);
    if (!output)
        return false;
    g_autoptr(GArray) findings = sp_choose_findings(study, flags);
    SpComparisonView view = {
        .comparison = study->comparison,
        .findings = findings,
        .is_limited = flags->limit.value > 0,
        .is_digest = is_digest(study, flags),
        .details_all_causes = explain || flags->causes,
        .has_all_shares = has_all_shares(study),
        .cause_rows = flags->limit.given ? flags->limit.value : SP_CAUSE_ROWS,
        .allow_inconclusive = study->flags.compare.allow_inconclusive,
    };
    if (as_junit)
        sp_write_junit(&view, sp_output_stream(output));
    else
        sp_write_comparison(&view, sp_output_format(&flags->output), sp_output_stream(output));
    return sp_output_commit(output, error);
}
