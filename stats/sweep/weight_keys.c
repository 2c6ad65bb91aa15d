#include "stats/sweep/weight_keys.h"

#include "stats/format/simpoint/job_weights.h"

/* In place of an axis. */
#define JOB_NAME (-1)
#define NOTHING (-2)

/* One way to read the keys, and the weights that it gives. */
typedef struct {
    int benchmark_axis;
    int point_axis;

    GPtrArray *weights; /* of doubles in the files' tables, or NULL: source by source, job by job */
    guint n_missing;
    guint n_distinct;              /* how many of the files' weights it uses */
    const SpWeightSource *unclear; /* whose runs could be numbered in two ways */
} Reading;

static void clear_reading(void *reading)
{
    g_ptr_array_unref(((Reading *)reading)->weights);
}

static const char *text_on(const SpJob *job, int axis)
{
    if (axis == NOTHING)
        return NULL;
    return axis == JOB_NAME ? job->name : sp_job_value(job, (guint)axis);
}

/* gem5 names a checkpoint cpt.simpoint_NN_inst_N_weight_W_interval_N_warmup_N. */
static const char *end_of_point(const char *text)
{
    const char *checkpoint = strstr(text, "simpoint_");
    const char *rest = checkpoint ? strstr(checkpoint, "_inst_") : NULL;
    return rest ? rest : text + strlen(text);
}

/* "7" for "simpoint07-run"; NULL if there is no digit. The caller frees it. */
static char *last_number_in(const char *text)
{
    const char *end = end_of_point(text);
    while (end > text && !g_ascii_isdigit(end[-1]))
        end--;
    const char *start = end;
    while (start > text && g_ascii_isdigit(start[-1]))
        start--;
    while (end - start > 1 && *start == '0')
        start++;
    return start < end ? g_strndup(start, (size_t)(end - start)) : NULL;
}

static double *look_up(GHashTable *table, const SpJob *job, const Reading *reading)
{
    const char *benchmark = text_on(job, reading->benchmark_axis);
    const char *point = text_on(job, reading->point_axis);
    g_autofree char *key = sp_weight_key(benchmark, point);
    double *weight = g_hash_table_lookup(table, key);
    g_autofree char *number = weight ? NULL : last_number_in(point);
    if (!number)
        return weight;
    g_autofree char *numbered = sp_weight_key(benchmark, number);
    return g_hash_table_lookup(table, numbered);
}

static guint count_found(const SpWeightSource *source, GHashTable *table, const Reading *reading)
{
    guint count = 0;
    for (guint i = 0; i < source->jobs->len; i++)
        count += look_up(table, source->jobs->pdata[i], reading) != NULL;
    return count;
}

static bool tables_agree(const SpWeightSource *source, GHashTable *a, GHashTable *b,
                         const Reading *reading)
{
    for (guint i = 0; i < source->jobs->len; i++) {
        const SpJob *job = source->jobs->pdata[i];
        if (*look_up(a, job, reading) != *look_up(b, job, reading))
            return false;
    }
    return true;
}

/* The axis's name may say how SimPoints are numbered. Otherwise gem5's order holds if it fits. */
static GHashTable *choose_table(const SpWeightSource *source, const char *axis_name,
                                Reading *reading)
{
    GHashTable *const *tables = source->file->tables;
    if (!tables[SP_BY_CLUSTER])
        return tables[0];
    if (g_str_equal(axis_name, "cluster"))
        return tables[SP_BY_CLUSTER];
    if (g_str_equal(axis_name, "interval"))
        return tables[SP_BY_INTERVAL];

    GHashTable *best = tables[SP_BY_ORDER];
    guint most = count_found(source, best, reading);
    if (most == source->jobs->len)
        return best;
    for (SpNumbering numbering = SP_BY_ORDER + 1; numbering < SP_NUMBERINGS; numbering++) {
        guint count = count_found(source, tables[numbering], reading);
        if (count > most) {
            most = count;
            best = tables[numbering];
        } else if (count == source->jobs->len &&
                   !tables_agree(source, best, tables[numbering], reading)) {
            reading->unclear = source;
        }
    }
    return best;
}

static const char *name_of(const SpJobSet *jobs, int axis)
{
    return axis < 0 ? "job" : sp_job_set_axis(jobs, (guint)axis)->name;
}

static Reading try_reading(const GPtrArray *sources, const SpJobSet *jobs, int benchmark_axis,
                           int point_axis)
{
    Reading reading = {benchmark_axis, point_axis, .weights = g_ptr_array_new()};
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < sources->len; i++) {
        const SpWeightSource *source = sources->pdata[i];
        GHashTable *table = choose_table(source, name_of(jobs, point_axis), &reading);
        for (guint j = 0; j < source->jobs->len; j++) {
            double *weight = look_up(table, source->jobs->pdata[j], &reading);
            g_ptr_array_add(reading.weights, weight);
            reading.n_missing += !weight;
            reading.n_distinct += weight && g_hash_table_add(used, weight);
        }
    }
    return reading;
}

static bool names_points(const char *axis_name)
{
    static const char *const names[] = {"point",      "simpoint", "sp",      "cpt",
                                        "checkpoint", "interval", "cluster", NULL};
    return g_strv_contains(names, axis_name);
}

static GArray *try_readings(const GPtrArray *sources, const SpJobSet *jobs)
{
    GArray *readings = g_array_new(false, false, sizeof(Reading));
    g_array_set_clear_func(readings, clear_reading);
    const SpWeightSource *first = sources->pdata[0];
    const SpWeightFile *file = first->file;
    int n_axes = (int)jobs->axes->len;
    bool weighs_jobs =
        g_hash_table_contains(file->tables[0], text_on(first->jobs->pdata[0], JOB_NAME));
    bool has_point_axis = false;
    for (int axis = 0; axis < n_axes; axis++)
        has_point_axis |= names_points(name_of(jobs, axis));

    for (int point = 0; !weighs_jobs && point < n_axes; point++) {
        if (has_point_axis && !names_points(name_of(jobs, point)))
            continue;
        for (int benchmark = 0; benchmark < (file->has_benchmarks ? n_axes : 1); benchmark++) {
            Reading reading =
                try_reading(sources, jobs, file->has_benchmarks ? benchmark : NOTHING, point);
            g_array_append_val(readings, reading);
        }
    }
    Reading by_name = try_reading(sources, jobs, NOTHING, JOB_NAME);
    g_array_append_val(readings, by_name);
    return readings;
}

/* Positive if `a` is the better: it leaves fewer jobs without a weight, or uses more weights. */
static int64_t compare_readings(const Reading *a, const Reading *b)
{
    if (a->n_missing != b->n_missing)
        return (int64_t)b->n_missing - a->n_missing;
    if (b->point_axis == JOB_NAME && a->n_missing == 0 && a->n_distinct > 1)
        return 1;
    return (int64_t)a->n_distinct - b->n_distinct;
}

static bool give_same_weights(const Reading *a, const Reading *b)
{
    return memcmp(a->weights->pdata, b->weights->pdata, a->weights->len * sizeof(void *)) == 0;
}

static const Reading *choose_reading(const GArray *readings, const SpJobSet *jobs, GError **error)
{
    const Reading *best = &g_array_index(readings, Reading, 0);
    const Reading *rival = NULL;
    for (guint i = 1; i < readings->len; i++) {
        const Reading *reading = &g_array_index(readings, Reading, i);
        int64_t order = compare_readings(best, reading);
        if (order < 0) {
            best = reading;
            rival = NULL;
        } else if (order == 0 && !give_same_weights(best, reading)) {
            rival = reading;
        }
    }
    if (best->n_missing == 0 && rival) {
        sp_fail(error,
                "--weights: the points could be the values of '%s' or of '%s'; name their axis "
                "'point'",
                name_of(jobs, best->point_axis), name_of(jobs, rival->point_axis));
        return NULL;
    }
    if (best->n_missing == 0 && best->unclear) {
        sp_fail_at(error, best->unclear->path, 0,
                   "the runs' numbers could be intervals, clusters, or places counted from 1; name "
                   "their axis 'interval' or 'cluster', or count from 0 as gem5's checkpoints do");
        return NULL;
    }
    return best;
}

static const char *advice_for(const SpWeightFile *file)
{
    if (file->is_csv)
        return "add a row, or use --exclude";
    return file->has_benchmarks
               ? "--pattern must give it a benchmark and a point of this file, as in "
                 "'{bench:.+}_{point}'"
               : "--pattern must give it a point of this file, as in '{bench}/simpoint{point}'";
}

GHashTable *sp_match_weights(const GPtrArray *sources, const SpJobSet *jobs, uint64_t *point_axis,
                             GError **error)
{
    g_autoptr(GArray) readings = try_readings(sources, jobs);
    const Reading *reading = choose_reading(readings, jobs, error);
    if (!reading)
        return NULL;
    g_autoptr(GHashTable) weights = sp_job_weights_new();
    guint place = 0;
    for (guint i = 0; i < sources->len; i++) {
        const SpWeightSource *source = sources->pdata[i];
        for (guint j = 0; j < source->jobs->len; j++) {
            const SpJob *job = source->jobs->pdata[j];
            const double *weight = reading->weights->pdata[place++];
            if (!weight) {
                sp_fail_at(error, source->path, 0, "no weight for the job '%s'; %s", job->name,
                           advice_for(source->file));
                return NULL;
            }
            g_hash_table_insert(weights, g_strdup(job->name), g_memdup2(weight, sizeof *weight));
        }
    }
    *point_axis = reading->point_axis < 0 ? 0 : UINT64_C(1) << reading->point_axis;
    return g_steal_pointer(&weights);
}
