#include "stats/profile/categories.h"

#define MAX_REMEMBERED_SYMBOLS 200000

static void forget_symbols(SpCategorizer *categorizer)
{
    sp_strings_clear(&categorizer->seen);
    if (categorizer->verdicts)
        g_ptr_array_unref(g_steal_pointer(&categorizer->verdicts));
}

void sp_categorizer_clear(SpCategorizer *categorizer)
{
    forget_symbols(categorizer);
    g_clear_error(&categorizer->failure);
}

static bool is_user_code(const SpSymbols *symbols, SpSymbolId id)
{
    return g_str_equal(sp_symbols_file(symbols, id), SP_USER_CODE);
}

/* A guest program's function is still `user` once --binary has named it, unless the user's own
 * rules say more. The built-in ones would take its memcpy for the kernel's. */
static const SpRule *match_symbol(SpCategorizer *categorizer, const SpSymbols *symbols,
                                  SpSymbolId id)
{
    const SpRules *rules = categorizer->rules;
    const SpRule *own = sp_rules_match(rules, sp_symbols_name(symbols, id), &categorizer->failure);
    const SpRule *user =
        is_user_code(symbols, id) ? g_hash_table_lookup(rules->exact, SP_USER_CODE) : NULL;
    return user && (!own || rules->is_built_in) ? user : own;
}

/* The rule that claims each symbol, or NULL. The caller frees the array. */
static const SpRule **match_symbols(SpCategorizer *categorizer, const SpSymbols *symbols)
{
    if (categorizer->seen.count > MAX_REMEMBERED_SYMBOLS)
        forget_symbols(categorizer);
    if (!categorizer->verdicts)
        categorizer->verdicts = g_ptr_array_new();

    GPtrArray *verdicts = categorizer->verdicts;
    const SpRule **rules = g_new(const SpRule *, sp_symbols_count(symbols));
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        const SpInterned *key = &symbols->keys.items[id];
        uint32_t known = sp_strings_add_interned(&categorizer->seen, key);
        if (known == verdicts->len)
            g_ptr_array_add(verdicts, (void *)match_symbol(categorizer, symbols, id));
        rules[id] = verdicts->pdata[known];
    }
    return rules;
}

bool sp_categorizer_check(SpCategorizer *categorizer, const SpProfile *unmatched, GError **error)
{
    if (!categorizer || !categorizer->rules || !categorizer->rules->has_users_regex)
        return true;
    if (unmatched)
        g_free(match_symbols(categorizer, &unmatched->symbols));
    if (!categorizer->failure)
        return true;
    sp_fail_at(error, categorizer->rules->origin, 0, "%s", categorizer->failure->message);
    sp_categorizer_clear(categorizer);
    return false;
}

/* For each row of self costs, its own symbol and the symbol that decides its category. */
typedef struct {
    const SpRule **rules; /* by symbol */
    uint32_t count;
    const SpNode *nodes;  /* NULL where rows are symbols */
    SpSymbolId *claimers; /* by node; SP_NO_SYMBOL where no frame is categorised */
} Rows;

static void clear_rows(Rows *rows)
{
    g_free(rows->rules);
    g_free(rows->claimers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, clear_rows)

static Rows rows_of(SpCategorizer *categorizer, const SpProfile *profile)
{
    Rows rows = {
        .rules = match_symbols(categorizer, &profile->symbols),
        .count = sp_symbols_count(&profile->symbols),
    };
    if (profile->shape != SP_SHAPE_TREE)
        return rows;
    const SpRule *user = g_hash_table_lookup(categorizer->rules->exact, SP_USER_CODE);
    rows.count = profile->tree.count;
    rows.nodes = profile->tree.nodes;
    rows.claimers = g_new(SpSymbolId, rows.count);
    rows.claimers[SP_ROOT_NODE] = SP_NO_SYMBOL;
    for (SpNodeId id = 1; id < rows.count; id++) {
        SpNode node = rows.nodes[id];
        SpSymbolId above = rows.claimers[node.parent];
        const SpRule *rule = rows.rules[node.symbol];

        /* A function that is only user code belongs with a caller in the same program. */
        bool defers =
            rule && rule == user && above != SP_NO_SYMBOL && is_user_code(&profile->symbols, above);
        rows.claimers[id] = rule && !defers ? node.symbol : above;
    }
    return rows;
}

static SpSymbolId own_symbol(const Rows *rows, uint32_t row)
{
    return rows->nodes ? rows->nodes[row].symbol : row;
}

static SpSymbolId deciding_symbol(const Rows *rows, uint32_t row)
{
    bool claimed = rows->nodes && rows->claimers[row] != SP_NO_SYMBOL;
    return claimed ? rows->claimers[row] : own_symbol(rows, row);
}

static const SpRule *rule_of(const Rows *rows, SpSymbolId symbol)
{
    return symbol == SP_NO_SYMBOL ? NULL : rows->rules[symbol];
}

static SpCategoryId category_of(const SpRules *rules, const SpRule *rule)
{
    return rule ? rule->category : rules->fallback;
}

SpCategoryId *sp_categorize_rows(SpCategorizer *categorizer, const SpProfile *profile)
{
    g_auto(Rows) rows = rows_of(categorizer, profile);
    SpCategoryId *categories = g_new(SpCategoryId, rows.count);
    for (uint32_t row = 0; row < rows.count; row++)
        categories[row] =
            category_of(categorizer->rules, rule_of(&rows, deciding_symbol(&rows, row)));
    return categories;
}

SpBreakdown sp_breakdown(SpCategorizer *categorizer, const SpProfile *profile, SpMetricId metric)
{
    const SpRules *rules = categorizer->rules;
    const SpCosts *self = sp_profile_self_costs(profile);
    g_auto(Rows) rows = rows_of(categorizer, profile);
    SpBreakdown breakdown = {
        .by_stack = g_new0(SpCost, sp_rules_count(rules)),
        .by_symbol = g_new0(SpCost, sp_rules_count(rules)),
    };
    for (uint32_t row = 0; row < rows.count; row++) {
        SpCost cost = sp_costs_get(self, row, metric);
        const SpRule *rule = rule_of(&rows, deciding_symbol(&rows, row));
        breakdown.by_stack[category_of(rules, rule)] += cost;
        breakdown.by_symbol[category_of(rules, rule_of(&rows, own_symbol(&rows, row)))] += cost;
        breakdown.unclaimed += rule ? 0 : cost;
    }
    return breakdown;
}

void sp_breakdown_clear(SpBreakdown *breakdown)
{
    g_free(breakdown->by_stack);
    g_free(breakdown->by_symbol);
    *breakdown = (SpBreakdown){0};
}

static int compare_claims(const void *a, const void *b, void *symbols)
{
    const SpClaim *x = a;
    const SpClaim *y = b;
    if (x->category != y->category)
        return x->category < y->category ? -1 : 1;
    if (x->cost != y->cost)
        return x->cost > y->cost ? -1 : 1;
    return strcmp(sp_symbols_label(symbols, x->symbol), sp_symbols_label(symbols, y->symbol));
}

GArray *sp_explain_categories(SpCategorizer *categorizer, const SpProfile *profile,
                              SpMetricId metric)
{
    g_auto(Rows) rows = rows_of(categorizer, profile);
    g_auto(SpCosts) by_symbol = {0};
    for (uint32_t row = 0; row < rows.count; row++) {
        SpCost cost = sp_costs_get(sp_profile_self_costs(profile), row, metric);
        if (cost)
            sp_costs_add(&by_symbol, deciding_symbol(&rows, row), 0, cost);
    }
    GArray *claims = g_array_new(false, false, sizeof(SpClaim));
    for (SpSymbolId id = 0; id < sp_symbols_count(&profile->symbols); id++) {
        const SpRule *rule = rows.rules[id];
        SpClaim claim = {category_of(categorizer->rules, rule), id, rule,
                         sp_costs_get(&by_symbol, id, 0)};
        if (claim.cost)
            g_array_append_val(claims, claim);
    }
    g_array_sort_with_data(claims, compare_claims, (void *)&profile->symbols);
    return claims;
}
