#include "stats/profile/filter.h"

#include "stats/profile/subtree.h"
#include "util/text.h"

/* What is true of a symbol, or of some frame on a stack. */
enum {
    FOCUSED = 1,
    IGNORED = 2,
    HIDDEN = 4,
};

static uint8_t *mark_symbols(const SpSymbols *symbols, const SpProfileFilter *filter,
                             GError **error)
{
    uint8_t *marks = g_new0(uint8_t, sp_symbols_count(symbols));
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        const char *name = sp_symbols_name(symbols, id);
        if (!filter->focus || sp_regex_matches(filter->focus, name, error))
            marks[id] |= FOCUSED;
        if (filter->ignore && sp_regex_matches(filter->ignore, name, error))
            marks[id] |= IGNORED;
        if (filter->hide && sp_regex_matches(filter->hide, name, error))
            marks[id] |= HIDDEN;
    }
    return marks;
}

/* Whether each row of self costs is idle; NULL if that doesn't matter. */
static bool *mark_idle(const SpProfile *profile, const SpProfileFilter *filter,
                       SpCategorizer *categorizer)
{
    if (!filter->no_idle)
        return NULL;
    uint32_t n_rows = profile->graph ? sp_symbols_count(&profile->symbols) : profile->tree.count;
    SpCategoryId idle = sp_rules_find(categorizer->rules, SP_IDLE_CATEGORY);
    g_autofree SpCategoryId *categories = sp_categorize_rows(categorizer, profile);
    bool *is_idle = g_new0(bool, n_rows);
    bool any = false;
    for (uint32_t row = 0; row < n_rows; row++) {
        is_idle[row] = categories[row] == idle;
        any |= is_idle[row];
    }
    if (!any)
        g_clear_pointer(&is_idle, g_free);
    return is_idle;
}

static SpProfile *filter_tree(const SpProfile *profile, const uint8_t *marks, const bool *is_idle)
{
    const SpCallTree *tree = &profile->tree;
    g_autofree uint8_t *stacks = g_new0(uint8_t, tree->count);
    g_autofree uint8_t *fates = g_new0(uint8_t, tree->count);
    for (SpNodeId id = 1; id < tree->count; id++) {
        SpNode node = tree->nodes[id];
        stacks[id] = stacks[node.parent] | marks[node.symbol];
        bool counts =
            (stacks[id] & FOCUSED) && !(stacks[id] & IGNORED) && !(is_idle && is_idle[id]);
        if (marks[node.symbol] & HIDDEN)
            fates[id] = counts ? SP_NODE_FOLD : SP_NODE_REMOVE;
        else
            fates[id] = counts ? SP_NODE_KEEP : SP_NODE_PASS;
    }
    return sp_profile_subtree(profile, fates);
}

/* A flat profile of the symbols that `keep` (NULL for all) marks, with the costs in `self`. */
static SpProfile *flatten(const SpProfile *profile, const SpCosts *self, const SpCosts *calls,
                          const bool *keep)
{
    SpProfile *flat = sp_profile_new_like(profile, SP_SHAPE_FLAT);
    flat->has_calls &= calls != NULL;
    for (SpSymbolId id = 0; id < sp_symbols_count(&profile->symbols); id++) {
        if (keep && !keep[id])
            continue;
        sp_costs_add_row(&flat->graph->self, id, self, id);
        if (calls)
            sp_costs_add_row(&flat->graph->calls, id, calls, id);
    }
    return flat;
}

static void replace(SpProfile **profile, SpProfile *replacement)
{
    sp_profile_free(*profile);
    *profile = replacement;
}

static bool use_flat_costs(SpProfile **profile, GError **error)
{
    const SpProfile *whole = *profile;
    if (whole->has_samples && whole->samples.n_rows == 0)
        return sp_fail(error, "there are no PC samples; leave out -p to use the call tree");
    if (whole->has_samples) {
        replace(profile, flatten(whole, &whole->samples, NULL, NULL));
    } else if (whole->shape != SP_SHAPE_FLAT) {
        g_autoptr(SpCallGraph) graph = sp_profile_function_costs(whole);
        replace(profile, flatten(whole, &graph->self, &graph->calls, NULL));
    }
    return true;
}

bool sp_filter_profile(SpProfile **profile, const SpProfileFilter *filter,
                       SpCategorizer *categorizer, GError **error)
{
    if (filter->flat && !use_flat_costs(profile, error))
        return false;
    const SpProfile *whole = *profile;
    g_autofree bool *is_idle = mark_idle(whole, filter, categorizer);
    bool by_name = filter->focus || filter->ignore || filter->hide;
    if (!by_name && !is_idle)
        return true;

    g_autoptr(GError) failure = NULL;
    g_autofree uint8_t *marks = mark_symbols(&whole->symbols, filter, &failure);
    if (failure)
        return sp_fail(error, "%s", failure->message);
    if (whole->shape == SP_SHAPE_TREE) {
        replace(profile, filter_tree(whole, marks, is_idle));
        return true;
    }
    if (filter->hide)
        return sp_fail(error, "--hide needs call stacks, and this profile has none");
    if (by_name && whole->shape == SP_SHAPE_GRAPH)
        return sp_fail(error, "--focus and --ignore need call stacks, and this profile has only "
                              "arcs; add -p to filter its self costs");

    /* A graph doesn't say how much of a caller's total was idle, so it becomes flat too. */
    g_autofree bool *keep = g_new(bool, sp_symbols_count(&whole->symbols));
    for (SpSymbolId id = 0; id < sp_symbols_count(&whole->symbols); id++)
        keep[id] = marks[id] == FOCUSED && !(is_idle && is_idle[id]);
    replace(profile, flatten(whole, &whole->graph->self, &whole->graph->calls, keep));
    return true;
}

void sp_profile_filter_clear(SpProfileFilter *filter)
{
    g_clear_pointer(&filter->focus, g_regex_unref);
    g_clear_pointer(&filter->ignore, g_regex_unref);
    g_clear_pointer(&filter->hide, g_regex_unref);
}
