#include "stats/format/simpoint/weight_file.h"

#include "stats/format/simpoint/job_weights.h"
#include "stats/format/simpoint/simpoints.h"
#include "util/json.h"
#include "util/path.h"

#define HEAD_SIZE 4096

char *sp_weight_key(const char *benchmark, const char *point)
{
    return benchmark ? g_strconcat(benchmark, "\n", point, NULL) : g_strdup(point);
}

static bool add_json_weights(GHashTable *table, const char *benchmark, const SpJson *points,
                             const char *path, GError **error)
{
    if (!sp_json_is(points, SP_JSON_OBJECT))
        return sp_fail_at(error, path, points->line,
                          "weights are {benchmark: {point: weight}} or {point: weight}");
    SP_JSON_EACH (point, points) {
        g_autofree char *key = sp_weight_key(benchmark, point->key);
        if (g_hash_table_contains(table, key))
            return sp_fail_at(error, path, point->line, "a second weight for '%s'", point->key);
        if (!sp_job_weights_add(table, key, sp_json_span(point)))
            return sp_fail_at(error, path, point->line,
                              "'%s' has no weight; that is a number such as 0.25", point->key);
    }
    return true;
}

static bool read_json(SpWeightFile *file, SpInput *input, GError **error)
{
    g_autofree SpJson *top = sp_json_read(input, error);
    if (!top)
        return false;
    const char *path = sp_input_path(input);
    GHashTable *table = file->tables[0] = sp_job_weights_new();
    file->has_benchmarks = sp_json_is(top, SP_JSON_OBJECT) && sp_json_count(top) &&
                           sp_json_is(top + 1, SP_JSON_OBJECT);
    if (!file->has_benchmarks)
        return add_json_weights(table, NULL, top, path, error);

    SP_JSON_EACH (benchmark, top) {
        /* Some tools keep a benchmark's length beside its points. */
        const SpJson *points = sp_json_get_as(benchmark, "points", SP_JSON_OBJECT);
        if (!add_json_weights(table, benchmark->key, points ? points : benchmark, path, error))
            return false;
    }
    return true;
}

SpWeightFile *sp_weight_file_read(const char *path, GError **error)
{
    g_autoptr(SpInput) input = sp_input_open(path, error);
    if (!input)
        return NULL;
    g_autoptr(SpWeightFile) file = g_new0(SpWeightFile, 1);
    SpSpan head = sp_span_trim(sp_input_peek_text(input, HEAD_SIZE));
    bool was_read;
    if (sp_json_may_begin(head) || sp_has_extension(path, "json")) {
        was_read = read_json(file, input, error);
    } else if (sp_is_simpoint_file(path, head)) {
        was_read = sp_simpoints_read(file, input, error);
    } else {
        file->is_csv = true;
        file->tables[0] = sp_job_weights_parse(input, error);
        was_read = file->tables[0] != NULL;
    }
    return was_read ? g_steal_pointer(&file) : NULL;
}

void sp_weight_file_free(SpWeightFile *file)
{
    if (!file)
        return;
    for (SpNumbering numbering = 0; numbering < SP_NUMBERINGS; numbering++)
        g_clear_pointer(&file->tables[numbering], g_hash_table_unref);
    g_free(file);
}
