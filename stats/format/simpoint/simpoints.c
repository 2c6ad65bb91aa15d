#include "stats/format/simpoint/simpoints.h"

#include <inttypes.h>

#include "stats/format/limits.h"
#include "stats/format/simpoint/job_weights.h"
#include "util/number.h"

static const char *const weight_words[] = {"weights", "weight", NULL};
static const char *const interval_words[] = {"simpts", "simpoints", "simpoint", NULL};

typedef struct {
    uint64_t interval;
    const char *cluster;
    const char *weight;
} Point;

/* The path with the last of `words` in its name replaced by one of `others`, if that is a file. */
static char *find_companion(const char *path, const char *const *words, const char *const *others)
{
    const char *slash = strrchr(path, '/');
    for (const char *const *word = words; *word; word++) {
        const char *at = g_strrstr(slash ? slash : path, *word);
        for (const char *const *other = others; at && *other; other++) {
            g_autofree char *companion =
                g_strdup_printf("%.*s%s%s", (int)(at - path), path, *other, at + strlen(*word));
            if (g_file_test(companion, G_FILE_TEST_IS_REGULAR))
                return g_steal_pointer(&companion);
        }
    }
    return NULL;
}

bool sp_is_simpoint_file(const char *path, SpSpan head)
{
    SpSpan line = sp_span_trim(sp_span_take_line(&head));
    bool has_tab = sp_span_find(line, "\t");
    double value;
    uint64_t cluster;
    if (!sp_parse_double(sp_span_take_word(&line), &value))
        return false;
    if (line.length && !sp_parse_u64(sp_span_trim(line), &cluster))
        return false;

    /* A table of job and weight may have tabs and numbers for names. */
    g_autofree char *companion =
        has_tab ? find_companion(path, weight_words, interval_words) : NULL;
    return !has_tab || companion;
}

/* The first column of each line, by the cluster's number as text. */
static GHashTable *read_columns(SpInput *input, GError **error)
{
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    SpSpan line;
    while (sp_input_next_line(input, &line)) {
        SpSpan value = sp_span_take_word(&line);
        SpSpan second = sp_span_trim(line);
        uint64_t cluster = g_hash_table_size(values);
        double number;
        if (value.length == 0)
            continue;
        if (!sp_parse_double(value, &number) || (second.length && !sp_parse_u64(second, &cluster)))
            sp_fail(error, "each line is a weight or an interval, and then a cluster's number");
        else if (!g_hash_table_insert(values, g_strdup_printf("%" PRIu64, cluster),
                                      g_strndup(value.data, value.length)))
            sp_fail(error, "a second line for the cluster %" PRIu64, cluster);
        else if (sp_within_limit(g_hash_table_size(values), SP_MAX_WEIGHTS, "clusters", error))
            continue;
        sp_error_place(error, sp_input_path(input), sp_input_line_number(input));
        return NULL;
    }
    return sp_input_finish(input, NULL, error) ? g_steal_pointer(&values) : NULL;
}

typedef struct {
    const char *path;
    GHashTable *by_cluster;
} Column;

static int by_interval(const void *a, const void *b)
{
    uint64_t x = ((const Point *)a)->interval;
    uint64_t y = ((const Point *)b)->interval;
    return (x > y) - (x < y);
}

static bool pair_up(GArray *points, Column weights, Column intervals, GError **error)
{
    GHashTableIter clusters;
    void *cluster;
    void *weight;
    g_hash_table_iter_init(&clusters, weights.by_cluster);
    while (g_hash_table_iter_next(&clusters, &cluster, &weight)) {
        const char *interval = g_hash_table_lookup(intervals.by_cluster, cluster);
        Point point = {.cluster = cluster, .weight = weight};
        if (!interval || !sp_parse_u64(sp_span_of(interval), &point.interval))
            return sp_fail_at(error, intervals.path, 0,
                              "no interval for the cluster %s, which %s weighs", point.cluster,
                              weights.path);
        g_array_append_val(points, point);
    }
    if (points->len != g_hash_table_size(intervals.by_cluster))
        return sp_fail_at(error, weights.path, 0, "has %u clusters, and %s has %u", points->len,
                          intervals.path, g_hash_table_size(intervals.by_cluster));
    g_array_sort(points, by_interval);
    return true;
}

static bool fill_tables(SpWeightFile *file, Column weights, Column intervals, GError **error)
{
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(Point));
    if (!pair_up(points, weights, intervals, error))
        return false;
    for (SpNumbering numbering = 0; numbering < SP_NUMBERINGS; numbering++)
        file->tables[numbering] = sp_job_weights_new();

    for (guint i = 0; i < points->len; i++) {
        const Point *point = &g_array_index(points, Point, i);
        if (i && point->interval == point[-1].interval)
            return sp_fail_at(error, intervals.path, 0, "two clusters have the interval %" PRIu64,
                              point->interval);
        char numbers[SP_NUMBERINGS][SP_NUMBER_SIZE];
        sp_format_scaled(numbers[SP_BY_ORDER], false, i, 0);
        sp_format_scaled(numbers[SP_BY_ORDER_FROM_1], false, i + 1, 0);
        sp_format_scaled(numbers[SP_BY_INTERVAL], false, point->interval, 0);
        g_strlcpy(numbers[SP_BY_CLUSTER], point->cluster, SP_NUMBER_SIZE);
        for (SpNumbering numbering = 0; numbering < SP_NUMBERINGS; numbering++) {
            if (!sp_job_weights_add(file->tables[numbering], numbers[numbering],
                                    sp_span_of(point->weight)))
                return sp_fail_at(error, weights.path, 0, "'%s', of the cluster %s, is no weight",
                                  point->weight, point->cluster);
        }
    }
    return true;
}

bool sp_simpoints_parse(SpWeightFile *file, SpInput *weights, SpInput *intervals, GError **error)
{
    g_autoptr(GHashTable) weight_column = read_columns(weights, error);
    g_autoptr(GHashTable) interval_column = weight_column ? read_columns(intervals, error) : NULL;
    return interval_column &&
           fill_tables(file, (Column){sp_input_path(weights), weight_column},
                       (Column){sp_input_path(intervals), interval_column}, error);
}

bool sp_simpoints_read(SpWeightFile *file, SpInput *input, GError **error)
{
    const char *path = sp_input_path(input);
    g_autofree char *other_path = find_companion(path, weight_words, interval_words);
    bool has_weights = other_path != NULL;
    if (!has_weights)
        other_path = find_companion(path, interval_words, weight_words);
    if (!other_path)
        return sp_fail_at(error, path, 0,
                          "SimPoint's files come in pairs, as x.weights and x.simpts, and the "
                          "other is not beside this one");

    g_autoptr(SpInput) other = sp_input_open(other_path, error);
    return other && sp_simpoints_parse(file, has_weights ? input : other,
                                       has_weights ? other : input, error);
}
