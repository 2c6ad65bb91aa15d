#include "stats/view/table/comparison_write.h"

#include "stats/view/table/cause_tables.h"
#include "stats/view/table/comparison_tables.h"
#include "stats/view/table/overlap_table.h"
#include "util/escape.h"

#define MAX_HEADLINES 6
#define MAX_ACCOUNTS 5
#define MAX_REASONS 20
#define ROWS_AT_A_TIME 4096

typedef struct {
    const SpComparisonView *view;
    const SpTableFormat *format;
    FILE *stream;
    bool is_markdown;
    bool has_started;
} Page;

static void start_block(Page *page)
{
    fputs(page->has_started ? "\n" : "", page->stream);
    page->has_started = true;
}

/* `markup` starts the line in Markdown. */
static void write_line(const Page *page, const char *markup, const char *text)
{
    g_autoptr(GString) line = g_string_new(page->is_markdown ? markup : "");
    (page->is_markdown ? sp_escape_markdown : sp_escape_terminal)(line, text);
    fprintf(page->stream, "%s\n", line->str);
}

static void write_paragraph(Page *page, const char *markup, const char *text)
{
    start_block(page);
    write_line(page, markup, text);
}

static void write_table(Page *page, const SpTable *table)
{
    if (page->is_markdown && table->title)
        write_paragraph(page, "", table->title);
    start_block(page);
    page->format->write(table, page->stream);
    if (page->is_markdown && table->footer)
        write_paragraph(page, "", table->footer);
}

/* Once for each pair and reason, as a lost run is missing in every measure. */
static void write_reasons(Page *page)
{
    g_autoptr(GArray) missing =
        page->view->comparison->is_gate
            ? sp_rank_findings(page->view->comparison, 1U << SP_VERDICT_MISSING, 0)
            : g_array_ref((GArray *)page->view->findings);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < missing->len && g_hash_table_size(said) < MAX_REASONS; i++) {
        SpFinding finding = g_array_index(missing, SpFinding, i);
        if (finding.change->verdict != SP_VERDICT_MISSING ||
            !g_hash_table_add(said,
                              g_strconcat(finding.pair->name, "\n", finding.change->reason, NULL)))
            continue;
        if (g_hash_table_size(said) == 1)
            start_block(page);
        g_autofree char *reason = sp_describe_change(finding.change);
        g_autofree char *line = g_strdup_printf("%s: %s", finding.pair->name, reason);
        write_line(page, "- ", line);
    }
}

static bool are_same_settings(const GArray *a, const GArray *b)
{
    bool are_same = a->len && a->len == b->len;
    for (guint i = 0; are_same && i < a->len; i++) { /* their texts are interned */
        const SpSettingChange *x = &g_array_index(a, SpSettingChange, i);
        const SpSettingChange *y = &g_array_index(b, SpSettingChange, i);
        are_same = x->name == y->name && x->value[SP_BASE] == y->value[SP_BASE] &&
                   x->value[SP_NEW] == y->value[SP_NEW];
    }
    return are_same;
}

/* In Markdown, all but the first are folded. `first` is the pair that was explained first. */
static void write_pair_causes(Page *page, const SpPair *pair, const SpPair *first)
{
    g_autoptr(GPtrArray) tables = sp_cause_tables(pair, page->view->cause_rows);
    if (tables->len == 0)
        return;
    g_autofree char *change = sp_describe_change(sp_change_at(pair->changes, 0));
    g_autofree char *heading = g_strdup_printf("What changed in %s, where %s", pair->name, change);
    bool is_folded = page->is_markdown && pair != first;
    if (is_folded) {
        g_autoptr(GString) tag = g_string_new("\n<details><summary>");
        sp_escape_xml(tag, heading);
        fprintf(page->stream, "%s</summary>\n", tag->str);
    } else {
        write_paragraph(page, "### ", heading);
    }
    g_autofree char *time = sp_describe_pair_time(page->view->comparison, pair);
    if (time)
        write_line(page, "\n", time);
    g_autofree char *summary = sp_describe_causes(pair->causes);
    if (summary)
        write_line(page, "\n", summary);

    bool repeats =
        pair != first && are_same_settings(pair->causes->settings, first->causes->settings);
    for (guint i = 0; i < tables->len - repeats; i++)
        write_table(page, tables->pdata[i]);
    if (repeats) {
        g_autofree char *line =
            g_strdup_printf("The same parameters differ as in %s.", first->name);
        write_paragraph(page, "", line);
    }
    fputs(is_folded ? "\n</details>\n" : "", page->stream);
}

/* Why the job that changed most took another time, and a line for each of the next few. */
static void write_account(Page *page, const SpPair *pair)
{
    const SpComparisonView *view = page->view;
    g_autofree char *time = sp_describe_pair_time(view->comparison, pair);
    g_autofree char *function = sp_describe_causes(pair->causes);
    write_paragraph(page, "", time);
    if (function)
        write_line(page, "", function);
    g_autoptr(GPtrArray) tables = view->details_all_causes ? sp_cause_tables(pair, view->cause_rows)
                                                           : sp_brief_cause_tables(pair);
    for (guint i = 0; i < tables->len; i++)
        write_table(page, tables->pdata[i]);

    g_autoptr(GPtrArray) pairs = sp_changed_pairs(view->comparison);
    guint n_lines = 0;
    for (guint i = 1; !view->details_all_causes && i < MIN(pairs->len, MAX_ACCOUNTS); i++) {
        g_autofree char *line = sp_describe_pair_time(view->comparison, pairs->pdata[i]);
        if (line && n_lines++ == 0)
            start_block(page);
        if (line)
            write_line(page, "- ", line);
    }
}

/* `told` is the pair whose causes were written already, or NULL. */
static void write_causes(Page *page, const SpPair *told)
{
    g_autoptr(GPtrArray) pairs = sp_changed_pairs(page->view->comparison);
    guint n_explained = 0;
    for (; n_explained < pairs->len; n_explained++) {
        const SpPair *pair = pairs->pdata[n_explained];
        if (!pair->causes)
            break;
        if (pair != told)
            write_pair_causes(page, pair, pairs->pdata[0]);
    }
    if (n_explained && n_explained < pairs->len) {
        g_autofree char *line = g_strdup_printf(
            "Causes were sought for %u of %u jobs; -n 0 shows all.", n_explained, pairs->len);
        write_paragraph(page, "", line);
    }
}

char *sp_describe_gate(const SpComparison *comparison, bool allow_inconclusive)
{
    g_autofree char *counts = sp_count_verdicts(comparison);
    bool passes = sp_comparison_passes(comparison, allow_inconclusive);
    return g_strdup_printf("%s: %s", passes ? "PASSED" : "FAILED", counts);
}

static void write_counts(Page *page)
{
    const SpComparison *comparison = page->view->comparison;
    size_t n_changes = sp_comparison_count(comparison);
    g_autofree char *counts = comparison->is_gate ? NULL : sp_count_verdicts(comparison);
    g_autoptr(GString) text = g_string_new(NULL);
    if (counts)
        g_string_append_printf(text, "%s. ", counts);
    if (page->view->findings->len && page->view->findings->len < n_changes)
        g_string_append_printf(text, "Showing %u of %zu; -n 0 shows all. ",
                               page->view->findings->len, n_changes);
    if (text->len)
        write_paragraph(page, "", g_strchomp(text->str));
    if (page->view->is_digest && comparison->counts[SP_VERDICT_MISSING])
        write_paragraph(page, "", "A missing measure is absent from some run, or NaN there.");
    if (comparison->counts[SP_VERDICT_INCONCLUSIVE])
        write_paragraph(page, "", "An inconclusive change may be noise: more repeats are needed.");
}

/* What an architect asks first, and what a ranking by relative change buries under small counters.
 */
static bool is_headline(const SpChange *change)
{
    static const char *const names[] = {"simTicks", "sim_ticks", "simInsts", "sim_insts", NULL};
    bool is_ipc = g_str_has_suffix(change->name, ".ipc") && !strstr(change->name, ".commitStats");
    return change->family == SP_FAMILY_STAT && change->verdict != SP_VERDICT_MISSING &&
           (is_ipc || g_strv_contains(names, change->name));
}

/* Takes `table`, which may be NULL. */
static void write_if_any(Page *page, SpTable *table)
{
    if (table && sp_table_row_count(table))
        write_table(page, table);
    sp_table_free(table);
}

static void write_digest(Page *page, const GArray *findings, const char *title)
{
    const SpComparison *comparison = page->view->comparison;
    SpTable *table = sp_digest_table(comparison, findings);
    table->title = g_strconcat(
        title, comparison->pairs->len > 1 ? ", each in the job where it changed most" : "", NULL);
    write_if_any(page, table);
}

static void write_for_people(Page *page)
{
    const SpComparisonView *view = page->view;
    const SpComparison *comparison = view->comparison;
    g_autofree char *outcome = sp_describe_gate(comparison, view->allow_inconclusive);

    /* A pull request is read from the top, and a log from the bottom. */
    if (comparison->is_gate && page->is_markdown)
        write_paragraph(page, "## ", outcome);
    const SpPair *told = sp_pair_with_account(comparison);
    if (told)
        write_account(page, told);
    if (view->is_digest)
        write_digest(page, view->findings, "The largest changes");
    else
        write_if_any(page, sp_findings_table(comparison, view->findings));
    write_reasons(page);
    if (view->is_digest) {
        g_autoptr(GArray) headlines = sp_leading_findings(comparison, is_headline, MAX_HEADLINES);
        write_digest(page, headlines, "Overall");
    } else if (!comparison->is_gate) {
        write_if_any(page, sp_geomean_table(comparison, view->findings));
    }
    if (view->has_all_shares)
        write_if_any(page, sp_overlap_table(comparison));
    write_counts(page);
    if (view->details_all_causes)
        write_causes(page, told);
    if (comparison->is_gate && !page->is_markdown)
        write_paragraph(page, "", outcome);
}

static GArray *list_in_job_order(const SpComparison *comparison)
{
    GArray *findings = g_array_new(false, false, sizeof(SpFinding));
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const SpPair *pair = sp_comparison_pair(comparison, i);
        for (guint j = 0; j < pair->changes->len; j++)
            g_array_append_vals(findings, &(SpFinding){pair, sp_change_at(pair->changes, j)}, 1);
    }
    return findings;
}

/* In parts, as every stat of thousands of jobs would make a table of gigabytes. */
static void write_for_programs(const Page *page)
{
    const SpComparisonView *view = page->view;
    g_autoptr(GArray) findings = view->is_limited ? g_array_ref((GArray *)view->findings)
                                                  : list_in_job_order(view->comparison);
    for (guint first = 0; first < findings->len; first += ROWS_AT_A_TIME) {
        guint count = MIN(findings->len - first, ROWS_AT_A_TIME);
        g_autoptr(SpTable) table = sp_comparison_table(
            view->comparison, &g_array_index(findings, SpFinding, first), count);
        table->follows_a_part = first > 0;
        table->precedes_a_part = first + count < findings->len;
        page->format->write(table, page->stream);
    }
}

void sp_write_comparison(const SpComparisonView *view, const SpTableFormat *format, FILE *stream)
{
    Page page = {view, format, stream, .is_markdown = format->write == sp_table_write_markdown};
    if (page.is_markdown || format->write == sp_table_write_text) {
        write_for_people(&page);
    } else if (format->for_people) {
        g_autoptr(SpTable) table = sp_findings_table(view->comparison, view->findings);
        format->write(table, stream);
    } else {
        write_for_programs(&page);
    }
}
