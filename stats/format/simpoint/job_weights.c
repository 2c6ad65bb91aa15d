#include "stats/format/simpoint/job_weights.h"

#include <math.h>

#include "stats/format/limits.h"
#include "util/csv.h"
#include "util/typed_number.h"

#define HEAD_SIZE 4096

enum {
    JOB,
    WEIGHT,
};

static const char *const columns[] = {"job", "weight", NULL};

GHashTable *sp_job_weights_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

bool sp_job_weights_add(GHashTable *weights, const char *job, SpSpan text)
{
    bool is_percent = sp_span_ends_with(text, "%");
    text.length -= is_percent;
    SpValue value;
    if (!sp_parse_typed_value(sp_span_trim(text), &value))
        return false;
    double weight = sp_value_to_double(value) / (is_percent ? 100 : 1);
    if (!isfinite(weight) || weight < 0)
        return false;
    g_hash_table_insert(weights, g_strdup(job), g_memdup2(&weight, sizeof weight));
    return true;
}

static bool read_rows(SpInput *input, SpCsv *csv, GHashTable *weights, GError **error)
{
    g_autoptr(GError) failure = NULL;
    while (sp_csv_next(csv, &failure)) {
        SpSpan name = sp_csv_field(csv, JOB);
        SpSpan weight = sp_csv_field(csv, WEIGHT);
        g_autofree char *job = g_strndup(name.data, name.length);
        if (g_hash_table_contains(weights, job))
            return sp_input_fail(input, error, "a second weight for '%s'", job);
        if (!sp_within_limit(g_hash_table_size(weights) + 1, SP_MAX_WEIGHTS, "weights", error))
            return sp_input_place(input, error);
        if (!sp_job_weights_add(weights, job, weight))
            return sp_input_fail(input, error,
                                 "'%.*s' is no weight; each row is job,weight with a number such "
                                 "as 0.25",
                                 SP_SPAN_EXCERPT(weight));
    }
    if (!failure)
        return sp_input_finish(input, NULL, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

GHashTable *sp_job_weights_parse(SpInput *input, GError **error)
{
    g_autoptr(SpCsv) csv = sp_csv_has_header(sp_input_peek_text(input, HEAD_SIZE), columns)
                               ? sp_csv_open(input, columns, error)
                               : sp_csv_open_bare(input, columns);
    g_autoptr(GHashTable) weights = sp_job_weights_new();
    return csv && read_rows(input, csv, weights, error) ? g_steal_pointer(&weights) : NULL;
}
