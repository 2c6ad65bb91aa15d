/* The report's causes: for each job that changed most, what differs from its base. */
#include "stats/profile/merge.h"
#include "stats/profile/plain_name.h"
#include "stats/view/page/report_sections.h"
#include "stats/view/table/cause_tables.h"
#include "stats/view/table/change_text.h"

#define ALL_ROWS 4800 /* in each kind of table, shared out among the jobs */

/* The sums of a side's runs. There are none unless each kept its tree, as the graph would otherwise
 * disagree with the tables. */
static GPtrArray *trees_of(const SpReport *report, const GPtrArray *runs)
{
    GPtrArray *sums = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++) {
        const SpDigest *digest =
            sp_digest_of(report->digests, ((const SpRow *)runs->pdata[i])->job);
        if (!digest || !digest->sum.profile) {
            g_ptr_array_set_size(sums, 0);
            break;
        }
        g_ptr_array_add(sums, (void *)&digest->sum);
    }
    return sums;
}

static const SpMetric *metric_of(const GPtrArray *sums)
{
    return &((const SpCpuResult *)sums->pdata[0])->metric;
}

/* Returns the profile that `tree` borrows, or NULL if the runs can't be added. */
static SpProfile *add_up(const GPtrArray *sums, SpRename rename, SpFlameTree *tree)
{
    g_autofree const SpProfile **parts = g_new(const SpProfile *, sums->len);
    for (guint i = 0; i < sums->len; i++)
        parts[i] = ((const SpCpuResult *)sums->pdata[i])->profile;
    g_autoptr(SpProfile) sum = sp_profile_merge(parts, sums->len, rename, NULL);
    *tree = (SpFlameTree){.profile = sum, .n_runs = sums->len};
    if (!sum || !sp_profile_find_metric(sum, metric_of(sums)->name, &tree->metric, NULL))
        return NULL;
    return g_steal_pointer(&sum);
}

/* NULL if there are no two trees to compare. */
static SpFlame *flame_of_change(const SpReport *report, const SpPair *pair)
{
    g_autoptr(GPtrArray) base = trees_of(report, pair->runs[SP_BASE]);
    g_autoptr(GPtrArray) new = trees_of(report, pair->runs[SP_NEW]);
    if (base->len == 0 || new->len == 0)
        return NULL;
    SpFlameOptions options = {
        .title = pair->name,
        .max_frames = report->digests->max_frames,
        .share = report->study->flags.compare.share || sp_change_at(pair->changes, 0)->share ||
                 !sp_metrics_are_alike(metric_of(base), metric_of(new)),
    };
    bool same_profiler = g_str_equal(metric_of(base)->name, metric_of(new)->name);
    SpRename rename = same_profiler ? NULL : sp_plain_function_name;
    g_autoptr(SpProfile) base_sum = add_up(base, rename, &options.base);
    g_autoptr(SpProfile) new_sum = add_up(new, rename, &options.tree);
    return base_sum && new_sum ? sp_flame_new(&options, NULL) : NULL;
}

/* The headline's change, unless that isn't what makes the pair stand out. */
static const SpChange *leading_change(const SpReport *report, const SpPair *pair)
{
    const SpChange *first = sp_change_at(pair->changes, 0);
    for (guint i = 0; i < pair->changes->len; i++) {
        const SpChange *change = sp_change_at(pair->changes, i);
        bool stands_out = change->verdict == first->verdict ||
                          change->verdict == SP_VERDICT_HIGHER ||
                          change->verdict == SP_VERDICT_LOWER;
        if (stands_out && change->family == SP_FAMILY_STAT &&
            g_strcmp0(change->name, sp_report_headline(report)) == 0)
            return change;
    }
    return first;
}

static void add_panel(SpPage *page, const SpReport *report, const SpPair *pair,
                      const GPtrArray *tables)
{
    g_autofree char *change = sp_describe_change(leading_change(report, pair));
    g_autofree char *cause = sp_describe_causes(pair->causes);
    g_autofree char *time = sp_describe_pair_time(report->study->comparison, pair);
    sp_page_add_panel(page, pair->name);
    if (time)
        sp_page_add_text(page, SP_TONE_PLAIN, "%s", time);
    sp_page_add_text(page, SP_TONE_PLAIN, "%s. %s", change, cause ? cause : "");
    for (guint i = 0; i < tables->len; i++)
        sp_page_add_table(page, tables->pdata[i]);
    g_autoptr(SpFlame) flame = flame_of_change(report, pair);
    if (flame) {
        sp_page_add_heading(page, "Call paths, coloured by change");
        sp_report_add_flame(page, report, flame);
    }
}

/* A page can scroll, so it lists even the small changes that text leaves out. */
static GPtrArray *cause_tables(const SpPair *pair, guint most)
{
    GPtrArray *tables = sp_cause_tables(pair, 0);
    for (guint i = 0; i < tables->len; i++) {
        SpTable *table = tables->pdata[i];
        size_t count = sp_table_row_count(table);
        if (count <= most)
            continue;
        g_array_set_size(table->cells, most * table->columns->len);
        g_free(table->footer);
        table->footer =
            g_strdup_printf("The first %u of %zu; 'compare --causes' lists them all.", most, count);
    }
    return tables;
}

void sp_report_add_lead(SpPage *page, const SpReport *report)
{
    const SpComparison *comparison = report->study->comparison;
    const SpPair *pair = comparison ? sp_pair_with_account(comparison) : NULL;
    g_autofree char *sentence = pair ? sp_describe_pair_time(comparison, pair) : NULL;
    if (sentence)
        sp_page_add_text(page, SP_TONE_PLAIN, "%s", sentence);
}

void sp_report_add_causes(SpPage *page, const SpReport *report)
{
    if (!report->study->comparison)
        return;
    g_autoptr(GPtrArray) pairs = sp_changed_pairs(report->study->comparison);
    guint n_explained = 0;
    for (guint i = 0; i < pairs->len; i++)
        n_explained += ((const SpPair *)pairs->pdata[i])->causes != NULL;
    guint n_panels = 0;
    for (guint i = 0; i < pairs->len; i++) {
        const SpPair *pair = pairs->pdata[i];
        g_autoptr(GPtrArray) tables =
            pair->causes ? cause_tables(pair, ALL_ROWS / n_explained) : NULL;

        if (!tables || tables->len == 0)
            continue;
        if (n_panels++ == 0) {
            sp_page_add_section(page, "Causes");
            sp_page_begin_panels(page, "Job");
        }
        add_panel(page, report, pair, tables);
    }
    if (n_panels)
        sp_page_end_panels(page);
    if (n_panels && n_explained < pairs->len)
        sp_page_add_text(page, SP_TONE_DIM,
                         "Causes were sought for the %u jobs that changed most, of %u.",
                         n_explained, pairs->len);
}
