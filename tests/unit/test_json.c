#include "tests/unit/support.h"
#include "util/json.h"

static SpJson *read_text(const char *text, GError **error)
{
    g_autoptr(SpInput) input = sp_input_from_memory("in", sp_span_of(text));
    sp_input_set_block_size(input, 16);
    return sp_json_read(input, error);
}

START_TEST(numbers_are_exact_and_may_be_nan)
{
    static const char *const expected[] = {"18446744073709551615",
                                           "-9007199254740993",
                                           "0.1",
                                           "1490280136435425.001",
                                           "1500",
                                           "1e+20",
                                           "nan",
                                           "inf",
                                           "-inf",
                                           "",
                                           ""};
    g_autofree SpJson *list =
        read_text("[18446744073709551615, -9007199254740993, 0.10, 1490280136435425.001, 1.5e3, "
                  "100000000000000000000, NaN, Infinity, -Infinity, \"1\", null]",
                  NULL);
    ck_assert_uint_eq(sp_json_count(list), G_N_ELEMENTS(expected));
    char text[SP_NUMBER_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        ck_assert_str_eq(sp_value_format(text, sp_json_number(sp_json_at(list, i))), expected[i]);
}
END_TEST

START_TEST(members_know_their_keys_and_lines)
{
    g_autofree SpJson *object = read_text(
        "\n{\"a\": {\"b\": [1, {}]},\r\n\n \"\\u00e9\\\"\": \"x\\ny\", \"t\": true}\n", NULL);
    ck_assert_str_eq(sp_json_text(sp_json_at(sp_json_get(sp_json_get(object, "a"), "b"), 0)), "1");
    ck_assert_str_eq(sp_json_string(sp_json_get(object, "é\"")), "x\ny");
    ck_assert_uint_eq(sp_json_get(object, "a")->line, 2);
    ck_assert_uint_eq(sp_json_get(object, "t")->line, 4);
    ck_assert_ptr_null(sp_json_get(object, "b"));
}
END_TEST

START_TEST(plain_slips_are_mended)
{
    g_autofree SpJson *list =
        read_text("[\"caf\xe9\", \"a\tb\", \"\\ud83d \\ud83d\\ude00\", {\"k\": \",]\",},]", NULL);
    ck_assert_str_eq(sp_json_string(sp_json_at(list, 0)), "caf\\xe9");
    ck_assert_str_eq(sp_json_string(sp_json_at(list, 1)), "a\tb");
    ck_assert_str_eq(sp_json_string(sp_json_at(list, 2)), "\ufffd \U0001f600");
    ck_assert_str_eq(sp_json_string(sp_json_get(sp_json_at(list, 3), "k")), ",]");
}
END_TEST

START_TEST(faults_are_named_by_line)
{
    static const char *const cases[][2] = {
        {"[1,\n2,\nnope]", "in:3: this is not valid JSON"},
        {"{\"a\": 1,\n\"b\" 2}", "in:2: this is not valid JSON"},
        {"{\"a\": [1,\n2},\n\"b\": 3}", "in:2: this is not valid JSON"},
        {"[\n\"a,\n\"b\"]", "in:2: this is not valid JSON: a string lacks"},
        {"[\n\n\"\\q\"]", "in:3: this is not valid JSON"},
        {"[1 2]", "in:1: this is not valid JSON"},
        {"[1.]", "in:1: this is not valid JSON"},
        {"[1,,2]", "in:1: this is not valid JSON"},
        {"]", "in:1: this is not valid JSON"},
        {"{\"a\":\n\"b", "in:2: the JSON is cut short"},
        {"", "in:1: the JSON is cut short"},
        {"{}\n{}", "in:2: more follows"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_msg(!read_text(cases[i][0], &error), "read '%s'", cases[i][0]);
        assert_contains(error->message, cases[i][1]);
    }
}
END_TEST

static bool count_item(const SpJson *item, void *data, GError **error)
{
    uint64_t *count = data;
    uint64_t number = 0;
    sp_json_u64(sp_json_get(item, "n"), &number);
    return (number == ++*count && item->line == number) || sp_fail(error, "out of step");
}

/* The items hold what looks like the gap between two items, to mislead the guess of a batch. */
START_TEST(a_long_array_gives_each_item_once)
{
    static const char *const fillers[] = {"0", "\"},{\"", "[{},{},{}]", "\"\\\\\"", "[1,]"};
    for (guint32 seed = 1; seed <= G_N_ELEMENTS(fillers); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = g_string_new("[");
        for (int n = 1; n <= 20000; n++)
            g_string_append_printf(text, "%s{\"n\":%d,\"x\":%s}", n > 1 ? ",\n" : "", n,
                                   fillers[g_rand_int_range(random, 0, (gint32)seed)]);
        g_string_append(text, "],[{},{}]");
        g_autoptr(SpInput) input = sp_input_from_memory("in", sp_span_of(text->str));
        g_auto(SpJsonReader) reader = {.input = input, .threads = seed % 3};
        g_autoptr(GError) error = NULL;
        uint64_t count = 0;
        sp_json_each(&reader, count_item, &count, &error);
        assert_no_error(error);
        ck_assert_uint_eq(count, 20000);
        ck_assert_int_eq(sp_json_peek(&reader), ',');
    }
}
END_TEST

SP_SUITE(json, numbers_are_exact_and_may_be_nan, members_know_their_keys_and_lines,
         plain_slips_are_mended, faults_are_named_by_line, a_long_array_gives_each_item_once)
