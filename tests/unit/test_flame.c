#include "stats/view/flame/flame_data.h"
#include "tests/unit/support.h"

static SpFlame *flame_of(const SpFlameOptions *options)
{
    g_autoptr(GError) error = NULL;
    SpFlame *flame = sp_flame_new(options, &error);
    assert_no_error(error);
    return flame;
}

/* A line of "depth name [base>]total self width [shade]" for each frame. */
static void assert_frames(const SpFlame *flame, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < flame->n_frames; i++) {
        const SpFlameFrame *frame = sp_flame_frame(flame, i);
        const char *label = sp_flame_shade(flame, frame->shade)->label;
        char number[SP_NUMBER_SIZE];
        g_string_append_printf(text, "%u %s ", frame->depth,
                               sp_strings_text(flame->names, frame->name));
        if (!sp_value_is_absent(sp_flame_base(flame, frame).total))
            g_string_append_printf(text, "%s>",
                                   sp_value_format(number, sp_flame_base(flame, frame).total));
        g_string_append_printf(text, "%s ", sp_value_format(number, frame->total));
        g_string_append_printf(text, "%s %g%s%s\n", sp_value_format(number, frame->self),
                               frame->width, *label ? " " : "", label);
    }
    ck_assert_str_eq(text->str, expected);
}

START_TEST(frames_come_depth_first_and_by_name)
{
    g_autoptr(SpProfile) profile = sp_test_tree("main;z 1\nmain;a;b 2\nmain 4\nmain;idle 0\n");
    g_autoptr(SpFlame) flame = flame_of(&(SpFlameOptions){.tree.profile = profile});
    assert_frames(flame, "0 all 7 0 7\n1 main 7 4 7\n2 a 2 0 2\n3 b 2 2 2\n2 z 1 1 1\n");
    g_autofree char *omissions = sp_flame_omissions(flame, SIZE_MAX);
    ck_assert_str_eq(omissions, "");
}
END_TEST

START_TEST(frames_left_out_do_not_become_self_cost)
{
    g_autoptr(SpProfile) profile = sp_test_tree("main;a 5\nmain;b;c 1\nmain 2\n");
    g_autoptr(SpFlame) flame =
        flame_of(&(SpFlameOptions){.tree.profile = profile, .max_frames = 3});
    assert_frames(flame, "0 all 8 0 8\n1 main 8 2 8\n2 a 5 5 5\n");
    g_autofree char *omissions = sp_flame_omissions(flame, SIZE_MAX);
    assert_contains(omissions, "the narrowest 2.");
}
END_TEST

START_TEST(categories_colour_the_frames)
{
    g_autoptr(SpProfile) profile = sp_test_tree("main;memcpy 3\n");
    g_auto(SpStrings) names = {0};
    sp_strings_add(&names, sp_span_of("copy"));
    sp_strings_add(&names, sp_span_of("other"));
    g_autoptr(SpFlame) flame = flame_of(&(SpFlameOptions){
        .tree.profile = profile, .categories = (uint32_t[]){1, 1, 0}, .category_names = &names});
    assert_frames(flame, "0 all 3 0 3\n1 main 3 0 3 other\n2 memcpy 3 3 3 copy\n");
    ck_assert_uint_eq(sp_flame_shade(flame, sp_flame_frame(flame, 2)->shade)->fill,
                      sp_series_colour(0));
}
END_TEST

START_TEST(a_change_shows_what_vanished_and_what_is_new)
{
    g_autoptr(SpProfile) base = sp_test_tree("m;gone 30\nm;same 100\nm;up 50\n");
    g_autoptr(SpProfile) next = sp_test_tree("m;up 60\nm;new 10\nm;same 100\n");
    g_autoptr(SpFlame) flame =
        flame_of(&(SpFlameOptions){.tree.profile = next, .base.profile = base});
    assert_frames(flame, "0 all 180>170 0 200 −1%\n1 m 180>170 0 200 −1%\n"
                         "2 gone 30>0 0 30 −50% or more\n2 new 0>10 10 10 +50% or more\n"
                         "2 same 100>100 100 100 within 1%\n2 up 50>60 60 60 +10%\n");
}
END_TEST

START_TEST(repeats_compare_by_their_means_or_shares)
{
    g_autoptr(SpProfile) base = sp_test_tree("a 30\nb 90\n");
    g_autoptr(SpProfile) next = sp_test_tree("a 20\nb 20\n");
    SpFlameOptions options = {.tree = {next, .n_runs = 2}, .base = {base, .n_runs = 3}};
    g_autoptr(SpFlame) means = flame_of(&options);
    assert_frames(means, "0 all 40>20 0 40 −50% or more\n1 a 10>10 10 10 within 1%\n"
                         "1 b 30>10 10 30 −50% or more\n");
    options.share = true;
    g_autoptr(SpFlame) shares = flame_of(&options);
    assert_frames(shares, "0 all 100>100 0 125 within 1%\n1 a 25>50 50 50 +50% or more\n"
                          "1 b 75>50 50 75 −10%\n");
}
END_TEST

START_TEST(negative_costs_keep_callees_inside_their_callers)
{
    g_autoptr(SpProfile) profile = sp_test_tree("m;a 5\nm;b 0\n");
    sp_costs_add(&profile->tree.self, 3, 0, -3);
    g_autoptr(SpFlame) flame = flame_of(&(SpFlameOptions){.tree.profile = profile});
    assert_frames(flame, "0 all 2 0 8\n1 m 2 0 8\n2 a 5 5 5\n2 b -3 -3 3\n");
}
END_TEST

START_TEST(a_very_deep_stack_is_cut_and_says_so)
{
    g_autoptr(SpProfile) profile = sp_test_tree("f 0\n");
    SpNodeId node = 1;
    for (int depth = 1; depth < 100000; depth++)
        node = sp_call_tree_append(&profile->tree, node, 0);
    sp_costs_add(&profile->tree.self, node, 0, 9);
    g_autoptr(SpFlame) flame = flame_of(&(SpFlameOptions){.tree.profile = profile});
    ck_assert_uint_eq(flame->n_frames, 10001);
    ck_assert_uint_eq(sp_flame_frame(flame, 10000)->total.magnitude, 9);
    g_autofree char *omissions = sp_flame_omissions(flame, SIZE_MAX);
    assert_contains(omissions, "90000 beyond a depth of 10000");
}
END_TEST

START_TEST(what_has_no_stacks_or_other_units_is_refused)
{
    g_autoptr(SpProfile) tree = sp_test_tree("f 1\n");
    g_autoptr(SpProfile) flat = sp_profile_new(NULL, SP_SHAPE_FLAT);
    sp_profile_add_metric(flat, "samples", "samples", 0);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        sp_flame_new(&(SpFlameOptions){.tree.profile = tree, .base.profile = flat}, &error));
    assert_contains(error->message, "needs whole call stacks");

    g_clear_error(&error);
    SpMetricId ticks = sp_profile_add_metric(tree, "ticks", "ticks", 0);
    ck_assert_ptr_null(
        sp_flame_new(&(SpFlameOptions){.tree.profile = tree, .base = {tree, ticks, 1}}, &error));
    assert_contains(error->message, "can't compare ticks with samples");
}
END_TEST

START_TEST(stored_graphs_keep_to_their_budget)
{
    g_autoptr(GString) stacks = g_string_new(NULL);
    for (int i = 1; i <= 2000; i++)
        g_string_append_printf(stacks, "main;function_%d_ %d\n", i, i);
    g_autoptr(SpProfile) profile = sp_test_tree(stacks->str);
    g_autoptr(SpFlame) flame = flame_of(&(SpFlameOptions){.tree.profile = profile});
    g_autoptr(GString) whole = sp_flames_to_json((SpFlame *[]){flame, flame}, 2, SIZE_MAX);
    ck_assert_ptr_nonnull(strstr(whole->str, "function_1_"));

    g_autoptr(GString) cut = sp_flames_to_json((SpFlame *[]){flame, flame}, 2, 20000);
    ck_assert_uint_le(cut->len, 20000);
    ck_assert_uint_ge(cut->len, 15000);
    ck_assert_ptr_nonnull(strstr(cut->str, "function_2000_"));
    ck_assert_ptr_null(strstr(cut->str, "function_1_"));
    ck_assert_ptr_nonnull(strstr(cut->str, "Frames left out"));
}
END_TEST

SP_SUITE(flame, frames_come_depth_first_and_by_name, frames_left_out_do_not_become_self_cost,
         categories_colour_the_frames, a_change_shows_what_vanished_and_what_is_new,
         repeats_compare_by_their_means_or_shares, negative_costs_keep_callees_inside_their_callers,
         a_very_deep_stack_is_cut_and_says_so, what_has_no_stacks_or_other_units_is_refused,
         stored_graphs_keep_to_their_budget)
