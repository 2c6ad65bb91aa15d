#include "jobs/extras.h"

#include "util/text.h"

static void clear_extraction(void *data)
{
    SpExtraction *extraction = data;
    g_free(extraction->name);
    g_free(extraction->glob);
    g_regex_unref(extraction->regex);
}

/* A path from elsewhere would be the same file for every run, or none. */
static bool check_glob(const char *glob, GError **error)
{
    return (*glob && !g_path_is_absolute(glob)) ||
           sp_fail(error,
                   "'%s' must name files inside each run's directory; --join takes one table "
                   "for all runs",
                   glob);
}

static bool add_also(SpExtras *extras, const char *glob, GError **error)
{
    g_ptr_array_add(extras->also, g_strdup(g_str_has_prefix(glob, "./") ? glob + 2 : glob));
    return check_glob(glob, error);
}

static bool add_extraction(SpExtras *extras, const char *text, GError **error)
{
    SpSpan rest = sp_span_of(text);
    SpSpan name = sp_span_trim(sp_span_take(&rest, '='));
    SpSpan glob = sp_span_trim(sp_span_take(&rest, ':'));
    if (!name.length || !glob.length || !rest.length || sp_span_find(name, " "))
        return sp_fail(error,
                       "--extract takes NAME=GLOB:REGEX, as in 'score=simout:Score: (\\S+)', "
                       "not '%s'",
                       text);
    GRegex *regex = sp_regex_new(rest.data, error);
    if (!regex)
        return false;
    SpExtraction fresh = {g_strndup(name.data, name.length), g_strndup(glob.data, glob.length),
                          regex};
    g_array_append_val(extras->extractions, fresh);
    for (guint i = 0; i + 1 < extras->extractions->len; i++) {
        if (g_str_equal(g_array_index(extras->extractions, SpExtraction, i).name, fresh.name))
            return sp_fail(error, "--extract gives the name '%s' twice", fresh.name);
    }
    if (g_regex_get_capture_count(regex) == 0)
        return sp_fail(error, "--extract: put ( ) around the number in '%s'", rest.data);
    return check_glob(fresh.glob, error);
}

typedef bool (*AddFunc)(SpExtras *extras, const char *text, GError **error);

static bool add_all(SpExtras *extras, AddFunc add, char *const *typed, const SpYamlNode *job_file,
                    const char *key, GError **error)
{
    for (char *const *text = typed; text && *text; text++) {
        if (!add(extras, *text, error))
            return false;
    }
    if (typed || !job_file)
        return true;
    g_autoptr(GPtrArray) nodes = sp_yaml_get_scalars(job_file, key, error);
    for (guint i = 0; nodes && i < nodes->len; i++) {
        const SpYamlNode *node = nodes->pdata[i];
        if (!add(extras, node->text, error))
            return sp_yaml_place_error(node, error);
    }
    return nodes;
}

/* `extract` may be a map, from each NAME to its GLOB:REGEX. */
static bool add_extraction_map(SpExtras *extras, const SpYamlNode *map, GError **error)
{
    for (guint i = 0; i < map->count; i++) {
        const SpYamlNode *node = map->items[i];
        if (!sp_yaml_expect(node, SP_YAML_SCALAR, "a GLOB:REGEX", error))
            return false;
        g_autofree char *text = g_strconcat(map->keys[i]->text, "=", node->text, NULL);
        if (!add_extraction(extras, text, error))
            return sp_yaml_place_error(node, error);
    }
    return true;
}

bool sp_extras_init(SpExtras *extras, char *const *also, char *const *extract,
                    const SpYamlNode *job_file, GError **error)
{
    extras->also = g_ptr_array_new_with_free_func(g_free);
    extras->extractions = g_array_new(false, false, sizeof(SpExtraction));
    g_array_set_clear_func(extras->extractions, clear_extraction);
    const SpYamlNode *map = job_file && !extract ? sp_yaml_get(job_file, "extract") : NULL;
    bool is_map = map && map->kind == SP_YAML_MAP;
    if (!add_all(extras, add_also, also, job_file, "also", error) ||
        !(is_map ? add_extraction_map(extras, map, error)
                 : add_all(extras, add_extraction, extract, job_file, "extract", error)))
        return false;

    extras->globs = g_ptr_array_copy(extras->also, NULL, NULL);
    g_ptr_array_set_free_func(extras->globs, NULL);
    for (guint i = 0; i < extras->extractions->len; i++)
        g_ptr_array_add(extras->globs, g_array_index(extras->extractions, SpExtraction, i).glob);
    if (extras->globs->len == 0)
        sp_extras_clear(extras);
    else
        g_ptr_array_add(extras->globs, NULL);
    return true;
}

void sp_extras_clear(SpExtras *extras)
{
    g_clear_pointer(&extras->also, g_ptr_array_unref);
    g_clear_pointer(&extras->extractions, g_array_unref);
    g_clear_pointer(&extras->globs, g_ptr_array_unref);
}
