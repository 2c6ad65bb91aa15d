/* What must hold for any profile, tried on seeded random trees. */
#include "stats/profile/filter.h"
#include "stats/profile/subtree.h"
#include "tests/unit/support.h"

#define N_TREES 200
#define N_FUNCTIONS 6

static const char *const functions[N_FUNCTIONS] = {"main", "memcpy", "tcp_ack",
                                                   "f",    "g",      "do_idle"};

/* Lines of "a;b;c cost", over so few functions that most stacks recur. */
static char *random_stacks(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    for (int lines = g_rand_int_range(random, 1, 40); lines; lines--) {
        for (int depth = g_rand_int_range(random, 1, 9); depth; depth--)
            g_string_append_printf(text, "%s%c",
                                   functions[g_rand_int_range(random, 0, N_FUNCTIONS)],
                                   depth > 1 ? ';' : ' ');
        g_string_append_printf(text, "%d\n", g_rand_int_range(random, 1, 1000));
    }
    return g_string_free(text, false);
}

/* Straight from the text: the cost of the lines that have this frame, or of all. */
static SpCost cost_through(const char *stacks, const char *function)
{
    SpCost sum = 0;
    g_auto(GStrv) lines = g_strsplit(stacks, "\n", -1);
    for (char **line = lines; **line; line++) {
        g_auto(GStrv) words = g_strsplit_set(*line, "; ", -1);
        if (!function || g_strv_contains((const char *const *)words, function))
            sum += g_ascii_strtoll(strchr(*line, ' '), NULL, 10);
    }
    return sum;
}

START_TEST(totals_count_each_sample_once_and_hold_self)
{
    for (guint32 seed = 0; seed < N_TREES; seed++) {
        g_autofree char *stacks = random_stacks(seed);
        g_autoptr(SpProfile) profile = sp_test_tree(stacks);
        g_autoptr(SpCallGraph) graph = sp_profile_graph(profile);
        ck_assert_int_eq(sp_costs_sum(&graph->self, 0), cost_through(stacks, NULL));
        for (SpSymbolId id = 0; id < sp_symbols_count(&profile->symbols); id++) {
            SpCost total = sp_costs_get(&graph->total, id, 0);
            ck_assert_int_eq(total, cost_through(stacks, sp_symbols_name(&profile->symbols, id)));
            ck_assert_int_le(sp_costs_get(&graph->self, id, 0), total);
        }
    }
}
END_TEST

START_TEST(categories_sum_to_the_total)
{
    g_autoptr(SpRules) rules = sp_rules_load("linux", ".", NULL);
    g_auto(SpCategorizer) categorizer = {.rules = rules};
    for (guint32 seed = 0; seed < N_TREES; seed++) {
        g_autofree char *stacks = random_stacks(seed);
        g_autoptr(SpProfile) profile = sp_test_tree(stacks);
        g_auto(SpBreakdown) breakdown = sp_breakdown(&categorizer, profile, 0);
        SpCost by_stack = 0;
        SpCost by_symbol = 0;
        for (SpCategoryId id = 0; id < sp_rules_count(rules); id++) {
            by_stack += breakdown.by_stack[id];
            by_symbol += breakdown.by_symbol[id];
        }
        ck_assert_int_eq(by_stack, cost_through(stacks, NULL));
        ck_assert_int_eq(by_symbol, by_stack);
    }
}
END_TEST

static SpCost total_after(const char *stacks, SpProfileFilter filter)
{
    g_autoptr(SpProfile) profile = sp_test_tree(stacks);
    ck_assert(sp_filter_profile(&profile, &filter, NULL, NULL));
    return sp_profile_total(profile, 0);
}

START_TEST(filters_and_pruning_account_for_every_sample)
{
    g_autoptr(GRegex) regex = g_regex_new("^f$", 0, 0, NULL);
    for (guint32 seed = 0; seed < N_TREES; seed++) {
        g_autofree char *stacks = random_stacks(seed);
        SpCost whole = cost_through(stacks, NULL);
        SpCost through = cost_through(stacks, "f");
        ck_assert_int_eq(total_after(stacks, (SpProfileFilter){.focus = regex}), through);
        ck_assert_int_eq(total_after(stacks, (SpProfileFilter){.ignore = regex}), whole - through);
        ck_assert_int_eq(total_after(stacks, (SpProfileFilter){.hide = regex}), whole);

        g_autoptr(SpProfile) profile = sp_test_tree(stacks);
        g_autoptr(SpProfile) pruned = sp_profile_prune(profile, 0, 0.1);
        ck_assert_int_eq(sp_profile_total(pruned, 0), whole);
    }
}
END_TEST

START_TEST(merging_equals_reading_the_parts_as_one)
{
    for (guint32 seed = 0; seed < N_TREES; seed += 2) {
        g_autofree char *first = random_stacks(seed);
        g_autofree char *second = random_stacks(seed + 1);
        g_autofree char *both = g_strconcat(first, second, NULL);
        g_autoptr(SpProfile) a = sp_test_tree(first);
        g_autoptr(SpProfile) b = sp_test_tree(second);
        g_autoptr(SpProfile) whole = sp_test_tree(both);
        g_autoptr(SpProfile) sum = sp_profile_merge((const SpProfile *[]){a, b}, 2, NULL, NULL);
        g_autofree char *merged = sp_test_stacks(sum, 0);
        g_autofree char *expected = sp_test_stacks(whole, 0);
        ck_assert_str_eq(merged, expected);
    }
}
END_TEST

START_TEST(block_boundaries_change_no_line)
{
    g_autofree char *text = random_stacks(3);
    g_auto(GStrv) expected = g_strsplit(text, "\n", -1);
    g_autofree char *windows = g_strjoinv("\r\n", expected);
    for (size_t size = 1; size < 100; size++) {
        g_autoptr(SpInput) input = sp_input_from_memory("input", sp_span_of(windows));
        sp_input_set_block_size(input, size);
        size_t count = 0;
        for (SpSpan line; sp_input_next_line(input, &line); count++)
            ck_assert(sp_span_is(line, expected[count]));
        ck_assert_uint_eq(count + 1, g_strv_length(expected));
    }
}
END_TEST

SP_SUITE(properties, totals_count_each_sample_once_and_hold_self, categories_sum_to_the_total,
         filters_and_pruning_account_for_every_sample, merging_equals_reading_the_parts_as_one,
         block_boundaries_change_no_line)
