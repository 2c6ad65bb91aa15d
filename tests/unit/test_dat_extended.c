#include "stats/format/dat/extended.h"
#include "stats/format/dat/writer.h"
#include "tests/unit/support.h"

#define VERSION_1 "tests/data/dat/version-1.dat"

static char *written(const SpProfile *profile, SpMetricId metric, const SpOrigin *origin)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    SpWriting writing = {.profile = profile, .metric = metric, .stream = stream};
    ck_assert(sp_dat_write(&writing, origin, NULL));
    fclose(stream);
    return text;
}

static SpProfile *round_trip(const SpProfile *profile, SpMetricId metric)
{
    g_autofree char *text = written(profile, metric, NULL);
    return sp_test_profile(text);
}

/* As a reader that knows only gem5's sections sees it. */
static SpProfile *by_the_old_rules(const SpProfile *profile)
{
    g_autofree char *text = written(profile, 0, NULL);
    text[strlen(">>>")] = 'x';
    return sp_test_profile(text);
}

static GString *version_1(void)
{
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(VERSION_1, &text, NULL, NULL));
    return g_string_new(text);
}

static void assert_stacks(const SpProfile *profile, SpMetricId metric, const char *expected)
{
    g_autofree char *stacks = sp_test_stacks(profile, metric);
    ck_assert_str_eq(stacks, expected);
}

START_TEST(a_version_1_file_stays_readable)
{
    g_auto(SpNotes) notes = {0};
    g_autoptr(GPtrArray) profiles = sp_read_file(VERSION_1, &(SpReadOptions){0}, &notes, NULL);
    const SpProfile *profile = profiles->pdata[0];
    assert_stacks(profile, 0, "main 10\nmain;f(int) 20\nmain;f(int);operator new 30\n");
    assert_stacks(profile, 1, "main 1500\nmain;f(int);operator new 250\n");
    ck_assert_str_eq(profile->cpu, "system.cpu0");
    ck_assert_str_eq(profile->metrics[1].name, "wall time");
    ck_assert_str_eq(profile->metrics[1].unit, "s");
    ck_assert_uint_eq(profile->metrics[1].scale, 3);
    ck_assert(profile->has_calls && !profile->has_samples);
    ck_assert_int_eq(sp_costs_get(&profile->tree.calls, 2, 0), 3);
    ck_assert_str_eq(sp_symbols_file(&profile->symbols, 0), "src/a b.c");
    ck_assert_uint_eq(sp_symbols_line(&profile->symbols, 0), 12);
    ck_assert_uint_eq(profile->lines.rows[0].line, 13);
    ck_assert_int_eq(sp_costs_get(&profile->lines.self, 0, 1), 1500);
    assert_contains(notes.items[0].text, "--from-tick 100 --to-tick 900 --roi main");
    assert_contains(notes.items[1].text, "trace.out.gz:7: a warning");
}
END_TEST

START_TEST(the_writer_gives_the_version_1_file)
{
    g_autoptr(GString) expected = version_1();
    g_auto(SpNotes) notes = {0};
    g_autoptr(GPtrArray) profiles =
        sp_test_read(expected->str, &(SpReadOptions){.keep_mangled = true}, &notes, NULL);
    g_autoptr(SpInput) input = sp_input_open(VERSION_1, NULL);
    g_autoptr(SpOrigin) origin = sp_dat_read_origin(input, false, NULL);
    g_autofree char *text = written(profiles->pdata[0], 0, origin);
    ck_assert_str_eq(text, expected->str);
}
END_TEST

START_TEST(names_of_any_bytes_survive_under_both_sets_of_rules)
{
    static const char *const names[] = {" a b ", ">>>end 1", "0x0", "%41", "\n\r\t", "\xff", "top"};
    g_autoptr(SpProfile) profile = sp_test_tree("");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        SpSymbolId symbol = sp_symbols_add(&profile->symbols, sp_span_of(names[i]));
        sp_costs_add(&profile->tree.self, sp_call_tree_child(&profile->tree, 0, symbol), 0, 2);
    }
    g_autoptr(SpProfile) back = round_trip(profile, 0);
    ck_assert_uint_eq(back->tree.count, profile->tree.count);
    for (SpSymbolId id = 0; id < G_N_ELEMENTS(names); id++)
        ck_assert_str_eq(sp_symbols_name(&back->symbols, id), names[id]);

    g_autoptr(SpProfile) old = by_the_old_rules(profile);
    ck_assert_int_eq(sp_profile_total(old, 0), 14);
    ck_assert_int_eq(sp_costs_sum(&old->samples, 0), 14);
}
END_TEST

START_TEST(a_gem5_profile_keeps_its_samples_and_its_one_root)
{
    g_autoptr(SpProfile) profile =
        sp_test_profile(">>>PC data\ng 5\n>>>function data\n0x0 top 1 0xa \n0xa f 2 \n");
    g_autoptr(SpProfile) back = round_trip(profile, 0);
    g_autoptr(SpProfile) old = by_the_old_rules(profile);
    for (int i = 0; i < 2; i++) {
        const SpProfile *each = i ? back : old;
        assert_stacks(each, 0, "top 1\ntop;f 2\n");
        ck_assert(each->has_samples && !each->has_calls && !each->cpu);
        ck_assert_int_eq(sp_costs_get(&each->samples, sp_test_symbol(each, "g"), 0), 5);
    }
}
END_TEST

START_TEST(a_flat_profile_stays_flat_with_the_chosen_metric_first)
{
    g_autoptr(SpProfile) profile = sp_profile_new("cpu", SP_SHAPE_FLAT);
    SpSymbolId f = sp_symbols_add_at(&profile->symbols, sp_span_of("f"), sp_span_of(""), 7);
    static const SpCost costs[] = {INT64_MAX, -4, 9};
    for (SpMetricId metric = 0; metric < G_N_ELEMENTS(costs); metric++) {
        sp_profile_add_metric(profile, (char[]){(char)('a' + metric), '\0'}, "", 0);
        sp_costs_add(&profile->graph->self, f, metric, costs[metric]);
    }
    sp_costs_add(&profile->graph->calls, f, SP_PRIMITIVE_CALLS, 3);

    g_autoptr(SpProfile) back = round_trip(profile, 2);
    ck_assert_int_eq(back->shape, SP_SHAPE_FLAT);
    ck_assert_str_eq(back->metrics[0].name, "c");
    ck_assert_int_eq(sp_profile_total(back, 0), 9);
    ck_assert_int_eq(sp_profile_total(back, 1), INT64_MAX);
    ck_assert_int_eq(sp_profile_total(back, 2), -4);
    ck_assert_int_eq(sp_costs_get(&back->graph->calls, f, SP_PRIMITIVE_CALLS), 3);
    ck_assert_uint_eq(sp_symbols_line(&back->symbols, f), 7);

    g_autoptr(SpProfile) old = by_the_old_rules(back);
    assert_stacks(old, 0, "top;f 9\n");
}
END_TEST

START_TEST(a_graph_is_refused)
{
    g_autoptr(SpProfile) profile = sp_profile_new("cpu", SP_SHAPE_GRAPH);
    g_autoptr(GError) error = NULL;
    ck_assert(!sp_dat_writer.write(&(SpWriting){.profile = profile}, &error));
    assert_contains(error->message, "add -p");
}
END_TEST

START_TEST(a_file_cut_anywhere_is_refused)
{
    g_autoptr(GString) text = version_1();
    for (size_t length = text->len - 1; length-- > 0;)
        g_free(sp_test_read_error(g_string_truncate(text, length)->str));
}
END_TEST

START_TEST(damage_is_refused_at_its_line)
{
    static const char *const cases[][3] = {
        {"reduced 1", "reduced 2", "input:1: this file has format version 2"},
        {"shape tree", "shape flat", "input:20: '1 0 0 1 10 1500' can't be here"},
        {"time s 3", "time s 19", "input:6:"},
        {"roi main", "colour red", "input:11:"},
        {"1 _Z1fi", "1 %zz", "input:17:"},
        {"2 operator%20new", "2 _Z1fi", "input:18:"},
        {"2 1 1 3 20 0", "2 2 1 3 20 0", "input:21:"},
        {"2 1 1 3 20 0", "2 1 3 3 20 0", "input:21:"},
        {"2 1 1 3 20 0", "2 1 1 3 20", "input:21:"},
        {"2 1 1 3 20 0", "2 1 1 3 20 0 0", "input:21:"},
        {"0 0 13 10", "0 1 13 10", "input:26:"},
        {"3 2 2 2 30 250\n", "", "the end mark doesn't match the 20 rows"},
        {"end 21\n", "end 21\n>>>stats-profile reduced 1\n", "input:37: a second profile"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = version_1();
        ck_assert_uint_eq(g_string_replace(text, cases[i][0], cases[i][1], 1), 1);
        g_autofree char *message = sp_test_read_error(text->str);
        assert_contains(message, cases[i][2]);
    }
}
END_TEST

START_TEST(line_ends_blank_lines_and_unknown_sections_do_not_matter)
{
    g_autoptr(GString) text = version_1();
    g_string_replace(text, ">>>nodes", ">>>later\nanything\n>>>nodes", 1);
    g_string_replace(text, "\n", " \r\n\r\n", 0);
    g_string_prepend(text, "\xef\xbb\xbf\n");
    g_autoptr(SpProfile) profile = sp_test_profile(text->str);
    ck_assert_int_eq(sp_profile_total(profile, 1), 1750);
}
END_TEST

SP_SUITE(dat_extended, a_version_1_file_stays_readable, the_writer_gives_the_version_1_file,
         names_of_any_bytes_survive_under_both_sets_of_rules,
         a_gem5_profile_keeps_its_samples_and_its_one_root,
         a_flat_profile_stays_flat_with_the_chosen_metric_first, a_graph_is_refused,
         a_file_cut_anywhere_is_refused, damage_is_refused_at_its_line,
         line_ends_blank_lines_and_unknown_sections_do_not_matter)
