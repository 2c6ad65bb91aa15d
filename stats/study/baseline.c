#include "stats/study/baseline.h"

#include "util/path.h"

#define SNIFF_SIZE (1 << 20)

bool sp_is_baseline_file(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autoptr(SpInput) input = sp_input_open(path, NULL);
    SpSpan head = input ? sp_span_trim(sp_input_peek(input, SNIFF_SIZE)) : sp_span_of("");
    if (head.length == 0)
        return sp_has_extension(path, "json");
    bool is_json = sp_span_starts_with(head, "{") || sp_has_extension(path, "json");
    return is_json && sp_span_find(head, "\"" SP_BASELINE_FORMAT "\"");
}

void sp_baseline_terms_clear(SpBaselineTerms *terms)
{
    g_free(terms->dump);
    g_strfreev(terms->stats);
    g_free(terms->profile_options);
    g_free(terms->rules);
}

void sp_baseline_free(SpBaseline *baseline)
{
    if (!baseline)
        return;
    sp_results_unref(baseline->stored);
    g_hash_table_unref(baseline->by_job);
    sp_job_set_free(baseline->jobs);
    sp_baseline_terms_clear(&baseline->terms);
    g_free(baseline);
}

static void digest_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void digest_rule(GChecksum *sum, const SpRules *rules, const SpRule *rule)
{
    digest_text(sum, sp_rules_category(rules, rule->category));
    digest_text(sum, rule->kind);
    digest_text(sum, rule->text);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

char *sp_rules_digest(const SpRules *rules)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    digest_text(sum, sp_rules_category(rules, rules->fallback));
    g_autoptr(GList) symbols = g_list_sort(g_hash_table_get_keys(rules->exact), compare_texts);
    for (const GList *symbol = symbols; symbol; symbol = symbol->next)
        digest_rule(sum, rules, g_hash_table_lookup(rules->exact, symbol->data));
    for (guint i = 0; i < rules->patterns->len; i++)
        digest_rule(sum, rules, rules->patterns->pdata[i]);
    return g_strdup(g_checksum_get_string(sum));
}
