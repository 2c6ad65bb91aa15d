/* A gate's verdicts as JUnit XML, which CI servers show as tests. */
#include <stdlib.h>

#include "stats/view/table/cause_tables.h"
#include "stats/view/table/change_text.h"
#include "stats/view/table/comparison_write.h"
#include "util/escape.h"
#include "util/output.h"

typedef enum {
    CASE_PASSED,
    CASE_FAILURE,
    CASE_ERROR,
    CASE_SKIPPED,
    CASE_KINDS,
} CaseKind;

static CaseKind kind_of(SpVerdict verdict, bool allow_inconclusive)
{
    if (verdict == SP_VERDICT_INCONCLUSIVE && allow_inconclusive)
        return CASE_SKIPPED;
    if (verdict == SP_VERDICT_MISSING)
        return CASE_ERROR;
    return verdict == SP_VERDICT_PASS ? CASE_PASSED : CASE_FAILURE;
}

static void append_attribute(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, " %s=\"", name);
    sp_escape_xml(out, value);
    g_string_append_c(out, '"');
}

/* Ends an opening tag with the counts of the pairs from `first` to before `end`. */
static void append_counts(GString *out, const SpComparisonView *view, guint first, guint end)
{
    size_t counts[CASE_KINDS] = {0};
    size_t total = 0;
    for (guint i = first; i < end; i++) {
        const GArray *changes = sp_comparison_pair(view->comparison, i)->changes;
        total += changes->len;
        for (guint j = 0; j < changes->len; j++)
            counts[kind_of(sp_change_at(changes, j)->verdict, view->allow_inconclusive)]++;
    }
    g_string_append_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                           total, counts[CASE_FAILURE], counts[CASE_ERROR], counts[CASE_SKIPPED]);
}

static void append_causes(GString *out, const SpComparisonView *view, const SpPair *pair)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        g_error("out of memory");
    g_autoptr(GPtrArray) tables = sp_cause_tables(pair, view->cause_rows);
    g_autofree char *time = sp_describe_pair_time(view->comparison, pair);
    if (time)
        fprintf(stream, "\n%s\n", time);
    g_autofree char *summary = sp_describe_causes(pair->causes);
    if (summary)
        fprintf(stream, "\n%s\n", summary);
    for (guint i = 0; i < tables->len; i++) {
        fputc('\n', stream);
        sp_table_write_text(tables->pdata[i], stream);
    }
    fclose(stream);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    free(text);
    for (char **line = lines; *line; line++) {
        g_string_append_c(out, '\n');
        sp_escape_xml(out, *line);
    }
}

static void append_case(GString *out, const SpComparisonView *view, const SpPair *pair, guint index)
{
    static const char *const tags[] = {
        [CASE_FAILURE] = "failure", [CASE_ERROR] = "error", [CASE_SKIPPED] = "skipped"};
    const SpChange *change = sp_change_at(pair->changes, index);
    g_autofree char *label = sp_change_label(change);
    g_autofree char *name = g_strconcat(label, change->share ? " (share)" : "", NULL);
    g_string_append(out, "    <testcase");
    append_attribute(out, "classname", pair->name);
    append_attribute(out, "name", name);
    CaseKind kind = kind_of(change->verdict, view->allow_inconclusive);
    if (kind == CASE_PASSED) {
        g_string_append(out, "/>\n");
        return;
    }
    g_autofree char *message = sp_describe_change(change);
    g_string_append_printf(out, ">\n      <%s", tags[kind]);
    append_attribute(out, "message", message);
    if (kind != CASE_SKIPPED)
        append_attribute(out, "type", sp_verdict_name(change->verdict));
    g_string_append_c(out, '>');
    sp_escape_xml(out, message);
    if (index == 0 && pair->causes)
        append_causes(out, view, pair);
    g_string_append_printf(out, "</%s>\n    </testcase>\n", tags[kind]);
}

void sp_write_junit(const SpComparisonView *view, FILE *stream)
{
    guint n_pairs = view->comparison->pairs->len;
    g_autoptr(GString) out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                          "<testsuites name=\"stats-profile check\"");
    append_counts(out, view, 0, n_pairs);
    for (guint i = 0; i < n_pairs; i++) {
        const SpPair *pair = sp_comparison_pair(view->comparison, i);
        if (pair->changes->len == 0)
            continue;
        g_string_append(out, "  <testsuite");
        append_attribute(out, "name", pair->name);
        append_counts(out, view, i, i + 1);
        for (guint j = 0; j < pair->changes->len; j++)
            append_case(out, view, pair, j);
        g_string_append(out, "  </testsuite>\n");
        sp_flush_text(out, stream);
    }
    g_string_append(out, "</testsuites>\n");
    sp_flush_text(out, stream);
}
