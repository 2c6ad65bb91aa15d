/* Whatever the data and the size, no label is cut off or overlaps another. */
#include <math.h>

#include "stats/view/chart/fit.h"
#include "stats/view/chart/scale.h"
#include "stats/view/chart/short_names.h"
#include "tests/unit/picture.h"
#include "tests/unit/support.h"

#define RANDOM_CHARTS 600

#define PICK(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]

static const char *random_text(GRand *random)
{
    static const char *const texts[] = {
        NULL,
        "x",
        "IPC",
        "TimingSimple",
        "a few short words, which can wrap",
        "WWWWWWWWWWWWWWWWWWWWMMMMMMMM",
        "缓存未命中率 é \xff\x01",
        "system.cpu.dcache.overallMisses::total/system.cpu.commitStats0.numInsts_and_then_more",
        ("A very long sentence that goes on, and on, well past the edge of any picture that is "
         "made "
         "for one column of a paper, and then goes on for a good while after that, too"),
    };
    return PICK(random, texts);
}

static void add_random_categories(SpChart *chart, GRand *random, int count)
{
    static const int group_sizes[] = {0, 0, 1, 2, 5};
    int group_size = PICK(random, group_sizes);
    bool numeric = g_rand_int_range(random, 0, 3) == 0;
    const char *stem = random_text(random);
    const char *group_stem = random_text(random);
    double growth = g_rand_double_range(random, 0.5, 4);
    for (int i = 0; i < count; i++) {
        g_autofree char *label = g_strdup_printf("%d%s", i, stem ? stem : "");
        g_autofree char *group =
            g_strdup_printf("%s%d", group_stem ? group_stem : "", i / MAX(group_size, 1));
        if (sp_chart_kind(chart) == SP_CHART_HISTOGRAM)
            sp_chart_add_bin(chart, pow(i, growth), pow(i + 1, growth), label);
        else if (numeric || sp_chart_kind(chart) == SP_CHART_SCATTER)
            sp_chart_add_x(chart, pow(i + 1, growth), stem ? label : NULL);
        else if (i == count - 1 && g_rand_boolean(random))
            sp_chart_add_summary(chart, "geomean");
        else
            sp_chart_add_category(chart, group_size ? group : NULL, label);
    }
}

static void set_random_points(SpChart *chart, GRand *random, int n_series, int n_categories)
{
    static const double spreads[] = {0, 1e-300, 1e-7, 0.01, 1, 350, 4e9, 1e19, 1e299};
    static const double offsets[] = {0, 0, -0.5, -1, 1, 1e6};
    static const double missing_shares[] = {0, 0, 0.2, 1};
    double spread = PICK(random, spreads);
    double offset = PICK(random, offsets);
    double missing = PICK(random, missing_shares);
    for (int i = 0; i < n_series * n_categories; i++) {
        double value = spread * (offset + g_rand_double(random));
        SpChartPoint point = {sp_value_real(value),
                              g_rand_boolean(random),
                              value - spread / 4,
                              value + spread / 4,
                              .noise = g_rand_boolean(random),
                              .on_front = g_rand_boolean(random)};
        if (g_rand_double(random) >= missing)
            sp_chart_set(chart, (size_t)(i % n_series), (size_t)(i / n_series), point);
    }
}

static SpChart *random_chart(GRand *random)
{
    static const int series_counts[] = {0, 1, 1, 2, 3, 9, 20};
    static const int category_counts[] = {0, 1, 2, 3, 6, 12, 30, 132};
    SpChartLabels labels = {0};
    const char **fields[] = {&labels.title,    &labels.value,  &labels.unit, &labels.note,
                             &labels.category, &labels.series, &labels.noise};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        *fields[i] = random_text(random);
    SpChartKind kind = (SpChartKind)g_rand_int_range(random, 0, SP_CHART_HEATMAP + 1);
    SpChart *chart = sp_chart_new(kind, &labels);
    int n_series = PICK(random, series_counts);
    int n_categories = PICK(random, category_counts);
    for (int i = 0; i < n_series; i++)
        sp_chart_add_series(chart, random_text(random));
    add_random_categories(chart, random, n_categories);
    set_random_points(chart, random, n_series, n_categories);
    if (g_rand_boolean(random))
        sp_chart_set_reference(chart, 1);
    bool takes_panels = kind == SP_CHART_BARS || kind == SP_CHART_LINES;
    for (int left = g_rand_int_range(random, -4, 6); takes_panels && left > 0; left--)
        set_random_points(sp_chart_add_panel(chart, random_text(random), NULL), random, n_series,
                          n_categories);
    return chart;
}

static SpChartRange random_range(GRand *random)
{
    static const SpChartRange ranges[] = {
        {{0}, {0}},
        {{0}, {0}},
        {{true, 0.3}, {0}},
        {{0}, {true, 0.5}},
        {{true, 0.25}, {true, 0.75}},
        {{true, 3}, {true, 200}},
    };
    return PICK(random, ranges);
}

START_TEST(labels_never_overlap_or_get_cut_off)
{
    static const SpChartStyle sizes[] = {
        {0},
        {0},
        {.width = 240, .height = 160},
        {.width = 317, .height = 211},
        {.width = 800, .height = 500},
        {.width = 1200, .height = 160},
        {.width = 240, .height = 900},
    };
    for (guint32 seed = 0; seed < RANDOM_CHARTS; seed++) {
        GRand *random = g_rand_new_with_seed(seed);
        g_autoptr(SpChart) chart = random_chart(random);
        SpChartStyle style = PICK(random, sizes);
        style.log = g_rand_int_range(random, 0, 4) == 0;
        style.value_range = random_range(random);
        style.x_range = sp_chart_has_numeric_x(chart) ? random_range(random) : (SpChartRange){0};
        style.value_labels = g_rand_int_range(random, 0, 3) == 0;
        style.legend = (SpLegendPlace)g_rand_int_range(random, 0, SP_LEGEND_NONE + 1);
        style.font_size = g_rand_int_range(random, 0, 4) == 0 ? 10 : 0;
        g_rand_free(random);
        g_autoptr(SpPicture) picture = sp_test_draw(chart, style);
        g_autofree char *fault = sp_picture_fault(picture);
        ck_assert_msg(!fault, "seed %u: %s", seed, fault);
    }
}
END_TEST

START_TEST(shortened_labels_keep_what_tells_them_apart)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(labels, g_strdup("results/spec2017/reference/l1d_16kB/out_of_order/seed_1"));
    g_ptr_array_add(labels, g_strdup("results/spec2017/reference/l1d_32kB/out_of_order/seed_1"));
    g_ptr_array_add(labels, g_strdup("geomean"));
    ck_assert(sp_fit_labels(labels, 10, 80));
    ck_assert_str_eq(labels->pdata[2], "geomean");
    ck_assert_str_eq(labels->pdata[0], "…16kB…");
    ck_assert_str_eq(labels->pdata[1], "…32kB…");
}
END_TEST

START_TEST(the_names_of_a_factorial_sweep_stay_distinct)
{
    static const char *const predictors[] = {"bpBiModeBP", "bpLocalBP", "bpTournamentBP"};
    static const char *const prefetchers[] = {"pfnone", "pfstride", "pftagged"};
    for (int room = 130; room < 500; room += 40) {
        g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
        for (int i = 0; i < 36; i++)
            g_ptr_array_add(labels, g_strdup_printf("%s_rob%d_%s_l164kB_iw%d_cw%d_%s_rpLRU",
                                                    i % 2 ? "stream" : "ptrchase", 64 << i / 2 % 2,
                                                    predictors[i / 4 % 3], 2 + i / 2 % 2,
                                                    2 + i / 2 % 2, prefetchers[i / 12]));
        sp_fit_labels(labels, 10, room);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < labels->len; i++)
            ck_assert_msg(g_hash_table_add(seen, labels->pdata[i]), "%s", (char *)labels->pdata[i]);
        ck_assert(sp_widest_label(labels, 10) <= room);
    }
}
END_TEST

START_TEST(a_long_name_wraps_between_its_parts)
{
    g_autoptr(GPtrArray) lines =
        sp_wrap_label("cpu.dcache.overallMisses::total at 1.5GHz", 10, 70, 9);
    g_ptr_array_add(lines, NULL);
    g_autofree char *joined = g_strjoinv("|", (char **)lines->pdata);
    ck_assert_str_eq(joined, "cpu.dcache.|overall|Misses::total|at 1.5GHz");
}
END_TEST

static char *tick_labels(SpScaleKind kind, double low, double high)
{
    SpScale scale = sp_scale_new(kind, (SpExtent){low, high}, 6, false);
    GString *labels = g_string_new(NULL);
    for (size_t i = 0; i < scale.n_ticks; i++)
        g_string_append_printf(labels, "%s%s", i ? " " : "", scale.ticks[i].label);
    ck_assert(scale.low <= low && high <= scale.high * (1 + copysign(1e-9, scale.high)));
    return g_string_free(labels, false);
}

START_TEST(ticks_are_round)
{
    static const struct {
        SpScaleKind kind;
        double low;
        double high;
        const char *labels;
    } cases[] = {
        {SP_SCALE_LINEAR, 0, 0.62, "0 0.2 0.4 0.6 0.8"},
        {SP_SCALE_LINEAR, 0, 100.00000000001, "0 20 40 60 80 100"},
        {SP_SCALE_LINEAR, -13, 9, "−15 −10 −5 0 5 10"},
        {SP_SCALE_LINEAR, 0, 2.4e9, "0 0.5G 1.0G 1.5G 2.0G 2.5G"},
        {SP_SCALE_LINEAR, 1.547, 1.672, "1.50 1.55 1.60 1.65 1.70"},
        {SP_SCALE_LINEAR, 0, 3e-7, "0 0.5e-7 1.0e-7 1.5e-7 2.0e-7 2.5e-7 3.0e-7"},
        {SP_SCALE_LINEAR, 0, 0, "0 0.2 0.4 0.6 0.8 1.0"},
        {SP_SCALE_LINEAR, 5, 5, "4.4 4.6 4.8 5.0 5.2 5.4 5.6"},
        {SP_SCALE_LOG, 0.012, 950, "0.01 0.1 1 10 100 1000"},
        {SP_SCALE_LOG, 3, 70, "2 5 10 20 50 100"},
        {SP_SCALE_LOG, 0.93, 1.31, "0.9 1.0 1.1 1.2 1.3 1.4"},
        {SP_SCALE_SIGNED_LOG, -4, 350, "−10 0 10 100 1000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *labels = tick_labels(cases[i].kind, cases[i].low, cases[i].high);
        ck_assert_str_eq(labels, cases[i].labels);
    }
}
END_TEST

START_TEST(brief_numbers_have_three_digits)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0, "0"},           {17, "17"},          {-3.14159, "−3.14"}, {0.012345, "0.0123"},
        {12513.3, "12513"}, {135379000, "135M"}, {1.5e-9, "1.50e-9"},
    };
    char buffer[SP_NUMBER_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        ck_assert_str_eq(sp_format_brief(buffer, cases[i].value), cases[i].text);
}
END_TEST

SP_SUITE(chart_layout, labels_never_overlap_or_get_cut_off,
         shortened_labels_keep_what_tells_them_apart, the_names_of_a_factorial_sweep_stay_distinct,
         a_long_name_wraps_between_its_parts, ticks_are_round, brief_numbers_have_three_digits)
