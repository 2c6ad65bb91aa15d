#include "stats/profile/subtree.h"

#include <math.h>
#include <stdlib.h>

/* Whether anything at or under each node is kept. */
static bool *find_needed(const SpCallTree *tree, const uint8_t *fates)
{
    bool *needed = g_new0(bool, tree->count);
    for (SpNodeId node = tree->count - 1; node > SP_ROOT_NODE; node--) {
        needed[node] |= fates[node] == SP_NODE_KEEP || fates[node] == SP_NODE_FOLD;
        needed[tree->nodes[node].parent] |= needed[node];
    }
    return needed;
}

static void copy_tree(SpProfile *result, const SpProfile *profile, const uint8_t *fates,
                      bool same_symbols)
{
    const SpCallTree *from = &profile->tree;
    SpCallTree *to = &result->tree;
    g_autofree bool *needed = find_needed(from, fates);
    g_autofree SpNodeId *hosts = g_new0(SpNodeId, from->count); /* where each one's callees go */

    for (SpNodeId id = 1; id < from->count; id++) {
        SpNode node = from->nodes[id];
        SpNodeId host = hosts[id] = hosts[node.parent];
        if (!needed[id] || fates[id] == SP_NODE_REMOVE)
            continue;
        if (fates[id] == SP_NODE_FOLD && host != SP_ROOT_NODE) {
            sp_costs_add_row(&to->self, host, &from->self, id);
            continue;
        }
        bool has_cost = false;
        for (SpMetricId metric = 0; metric < profile->n_metrics; metric++)
            has_cost |= sp_costs_get(&from->self, id, metric) != 0;
        if (fates[id] == SP_NODE_FOLD && !has_cost)
            continue;

        /* An outermost frame has no caller to fold into, so its own cost stays under its name. */
        if (!same_symbols)
            node.symbol = sp_symbols_copy(&result->symbols, &profile->symbols, node.symbol, NULL);
        SpNodeId copy = sp_call_tree_child(to, host, node.symbol);
        sp_costs_add_row(&to->calls, copy, &from->calls, id);
        if (fates[id] != SP_NODE_PASS)
            sp_costs_add_row(&to->self, copy, &from->self, id);
        if (fates[id] != SP_NODE_FOLD)
            hosts[id] = copy;
    }
}

SpProfile *sp_profile_subtree(const SpProfile *profile, const uint8_t *fates)
{
    SpProfile *result = sp_profile_new_like(profile, SP_SHAPE_TREE);
    copy_tree(result, profile, fates, true);
    return result;
}

SpProfile *sp_profile_prune(const SpProfile *profile, SpMetricId metric, double fraction)
{
    const SpCallTree *tree = &profile->tree;
    g_autofree SpCost *totals = sp_call_tree_totals(tree, metric);
    g_autofree uint8_t *fates = g_new0(uint8_t, tree->count);
    double least = fraction * fabs((double)totals[SP_ROOT_NODE]);
    for (SpNodeId node = 1; node < tree->count; node++) {
        SpNodeId parent = tree->nodes[node].parent;
        bool small = parent != SP_ROOT_NODE && fabs((double)totals[node]) < least;
        fates[node] = small || fates[parent] == SP_NODE_FOLD ? SP_NODE_FOLD : SP_NODE_KEEP;
    }
    SpProfile *result = sp_profile_new_like(profile, SP_SHAPE_TREE);
    sp_symbols_clear(&result->symbols);
    copy_tree(result, profile, fates, false);
    sp_symbols_assign_labels(&result->symbols);
    return result;
}

bool sp_function_is_named(const char *name, const char *wanted, SpRename rename)
{
    if (g_str_equal(name, wanted))
        return true;
    g_autofree char *renamed = rename ? rename(name) : NULL;
    if (renamed)
        name = renamed;
    if (!g_str_has_prefix(name, wanted))
        return false;

    /* In f(int)::helper(), the parentheses after f are not the function's own. */
    const char *rest = name + strlen(wanted);
    return *rest == '\0' || (*rest == '(' && !strstr(rest, ")::"));
}

/* A program may be named like one of its functions, as `main` often is; the function is meant. */
static bool *mark_named(const SpSymbols *symbols, const char *function, SpRename rename)
{
    bool *is_named = g_new0(bool, sp_symbols_count(symbols));
    bool found = false;
    SpSymbolId command = SP_NO_SYMBOL;
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        if (!sp_function_is_named(sp_symbols_name(symbols, id), function, rename))
            continue;
        if (g_str_equal(sp_symbols_file(symbols, id), SP_COMMAND_FILE))
            command = id;
        else
            found = is_named[id] = true;
    }
    if (!found && command != SP_NO_SYMBOL)
        is_named[command] = true;
    return is_named;
}

bool sp_profile_keep_under(SpProfile **profile, const char *function, SpRename rename,
                           GError **error)
{
    g_autoptr(SpProfile) whole = NULL;
    const SpSymbols *symbols = &(*profile)->symbols;
    const SpCallTree *tree = &(*profile)->tree;
    if ((*profile)->shape != SP_SHAPE_TREE)
        return sp_fail(error, "--roi needs call stacks, and this profile has none");

    g_autofree bool *is_wanted = mark_named(symbols, function, rename);
    bool found = false;
    g_autofree uint8_t *fates = g_new(uint8_t, tree->count);
    fates[SP_ROOT_NODE] = SP_NODE_REMOVE;
    for (SpNodeId id = 1; id < tree->count; id++) {
        SpNode node = tree->nodes[id];
        fates[id] = is_wanted[node.symbol] ? SP_NODE_KEEP : fates[node.parent];
        found |= is_wanted[node.symbol];
    }
    if (!found)
        return sp_fail(error, "--roi: no function '%s' is in this profile", function);
    whole = *profile;
    *profile = sp_profile_subtree(whole, fates);
    return true;
}
