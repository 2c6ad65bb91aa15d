#include "jobs/select.h"

#include "jobs/config_ini.h"
#include "jobs/discover.h"
#include "jobs/filter.h"
#include "jobs/job_file.h"
#include "jobs/join.h"
#include "jobs/pattern.h"
#include "util/pool.h"

#define DEFAULT_JOB_FILE "jobs.yaml"

unsigned sp_query_threads(const SpJobQuery *query)
{
    if (query->threads.value == 0)
        return sp_pool_default_threads();
    return (unsigned)MIN(query->threads.value, SP_MAX_THREADS);
}

static bool load_job_file(SpJobSet *set, const SpJobQuery *query, char *const *paths,
                          GError **error)
{
    bool has_path = paths && paths[0];
    if (!query->job_file && has_path)
        return true;
    if (!query->job_file && !g_file_test(DEFAULT_JOB_FILE, G_FILE_TEST_EXISTS))
        return sp_fail(error, "no runs given, and no ./" DEFAULT_JOB_FILE "; name a directory of "
                              "runs or use --jobfile. See 'stats-profile --help'");
    if (has_path && paths[1])
        return sp_fail(error, "with a job file, give at most one path, which replaces its 'root'");
    return sp_job_file_load(set, query->job_file ? query->job_file : DEFAULT_JOB_FILE, error);
}

static bool choose_files(SpJobSet *set, const SpJobQuery *query, char *const *paths, GError **error)
{
    const SpYamlNode *job_file = set->job_file ? sp_yaml_root(set->job_file) : NULL;
    if (!sp_extras_init(&set->extras, query->also, query->extract, job_file, error))
        return false;
    set->globs.extras = set->extras.globs ? (char **)set->extras.globs->pdata : NULL;
    bool names_files = paths && paths[0] && !g_file_test(paths[0], G_FILE_TEST_IS_DIR);
    return !set->globs.each_file || set->globs.stats || names_files ||
           sp_fail(error, "--each-file needs --stats-files to say which files, as in '*.log'");
}

static bool find_jobs(SpJobSet *set, const SpJobQuery *query, char *const *paths, SpNotes *notes,
                      GError **error)
{
    unsigned threads = sp_query_threads(query);
    if (!load_job_file(set, query, paths, error) || !choose_files(set, query, paths, error))
        return false;
    if (set->job_file)
        return sp_job_file_add_jobs(set, paths ? paths[0] : NULL, threads, notes, error);
    g_autofree char *absolute = g_canonicalize_filename(paths[0], NULL);
    set->name = g_path_get_basename(absolute);
    return sp_discover_jobs(set, paths, threads, notes, error);
}

static bool join_tables(SpJobSet *set, const SpJobQuery *query, SpNotes *notes, GError **error)
{
    for (char **path = query->join; path && *path; path++) {
        if (!sp_join_table(set, *path, notes, error))
            return false;
    }
    if (query->join || !set->job_file)
        return true;
    g_autoptr(GPtrArray) nodes = sp_yaml_get_scalars(sp_yaml_root(set->job_file), "join", error);
    for (guint i = 0; nodes && i < nodes->len; i++) {
        g_autofree char *path = sp_job_file_path(nodes->pdata[i]);
        if (!sp_join_table(set, path, notes, error))
            return false;
    }
    return nodes;
}

static bool apply_pattern(SpJobSet *set, const SpJobQuery *query, SpNotes *notes, GError **error)
{
    if (query->pattern)
        return sp_apply_pattern(set, query->pattern, notes, error);
    const SpYamlNode *node = sp_job_set_setting(set, "pattern");
    return !node || sp_apply_pattern(set, node->text, notes, error) ||
           sp_yaml_place_error(node, error);
}

static bool add_config_axis(SpJobSet *set, const char *name, const char *key, GError **error)
{
    if (!*name || !strchr(key, '.'))
        return sp_fail(error,
                       "a config axis is AXIS=section.key, as in l1d=system.cpu.dcache.size");
    guint index;
    if (sp_job_set_find_axis(set, name, &index, NULL) && !sp_job_set_axis(set, index)->config_key)
        return sp_fail(error, "the axis '%s' comes from job names already; choose another name",
                       name);
    if (!sp_job_set_add_axis(set, name, &index, error))
        return false;
    SpAxis *axis = sp_job_set_axis(set, index);
    g_free(axis->config_key);
    axis->config_key = g_strdup(key);
    return true;
}

static bool add_config_axes(SpJobSet *set, const SpJobQuery *query, SpNotes *notes, GError **error)
{
    const SpYamlNode *map = sp_job_set_setting(set, "config");
    if (map && !sp_yaml_expect(map, SP_YAML_MAP, "'config'", error))
        return false;
    for (guint i = 0; map && i < map->count; i++) {
        const SpYamlNode *key = map->items[i];
        if (!sp_yaml_expect(key, SP_YAML_SCALAR, "a parameter", error) ||
            !add_config_axis(set, map->keys[i]->text, key->text, error))
            return sp_yaml_place_error(key, error);
    }
    for (size_t i = 0; query->config && query->config[i]; i++) {
        SpSpan rest = sp_span_of(query->config[i]);
        SpSpan name = sp_span_take(&rest, '=');
        g_autofree char *axis = g_strndup(name.data, name.length);
        if (!add_config_axis(set, axis, rest.data, error))
            return false;
    }
    if (map || query->config)
        sp_fill_config_axes(set, sp_query_threads(query), notes);
    return true;
}

static bool mark_repeat(SpJobSet *set, const char *name, GError **error)
{
    guint axis;
    if (!sp_job_set_find_axis(set, name, &axis, error))
        return false;
    sp_job_set_axis(set, axis)->repeat = true;
    return true;
}

static bool mark_repeats(SpJobSet *set, const SpJobQuery *query, GError **error)
{
    if (query->repeat) {
        for (guint axis = 0; axis < set->axes->len; axis++)
            sp_job_set_axis(set, axis)->repeat = false;
        for (size_t i = 0; query->repeat[i]; i++) {
            if (!mark_repeat(set, query->repeat[i], error))
                return false;
        }
        return true;
    }
    const SpYamlNode *node = sp_job_set_setting(set, "repeat");
    return !node || mark_repeat(set, node->text, error) || sp_yaml_place_error(node, error);
}

static bool filter_by_name(SpJobSet *set, const SpJobQuery *query, SpNotes *notes, GError **error)
{
    guint found = set->jobs->len;
    if (!sp_filter_by_setting(set, "include", true, notes, error) ||
        !sp_filter_by_setting(set, "exclude", false, notes, error) ||
        !sp_filter_by_name(set, query->include, true, notes, error) ||
        !sp_filter_by_name(set, query->exclude, false, notes, error))
        return false;
    return set->jobs->len || sp_fail(error, "include and exclude leave none of the %u jobs", found);
}

static void choose_systems(SpJobSet *set, const SpJobQuery *query)
{
    const SpYamlNode *fallback = sp_job_set_setting(set, "system");
    for (guint i = 0; i < set->jobs->len; i++) {
        SpJob *job = sp_job_set_job(set, i);
        if (query->system)
            job->system = query->system;
        else if (!job->system && fallback)
            job->system = fallback->text;
        if (g_strcmp0(job->system, "all") == 0)
            job->system = NULL;
    }
}

/* As when `dir` leaves out a group: such repeats would agree perfectly. */
static void warn_of_shared_directories(SpJobSet *set, SpNotes *notes)
{
    g_autoptr(GHashTable) by_directory = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < set->jobs->len; i++) {
        SpJob *job = sp_job_set_job(set, i);
        if (job->is_file || job->shares_dir)
            continue;
        const SpJob *other = g_hash_table_lookup(by_directory, job->dir);
        if (other && g_strcmp0(other->system, job->system) == 0) {
            char *message =
                g_strdup_printf("%s: the jobs '%s' and '%s' both read this one run; put "
                                "every group in 'dir'",
                                job->dir, other->name, job->name);
            sp_job_set_note_omission(set, message, notes);
            return;
        }
        if (!other)
            g_hash_table_insert(by_directory, job->dir, job);
    }
}

SpJobSet *sp_select_jobs(const SpJobQuery *query, char *const *paths, SpNotes *notes,
                         GError **error)
{
    g_autoptr(SpJobSet) set = sp_job_set_new();
    set->globs = query->globs;
    if (!find_jobs(set, query, paths, notes, error) || !filter_by_name(set, query, notes, error) ||
        !apply_pattern(set, query, notes, error) || !add_config_axes(set, query, notes, error) ||
        !mark_repeats(set, query, error) || !join_tables(set, query, notes, error))
        return NULL;
    choose_systems(set, query);
    for (size_t i = 0; query->where && query->where[i]; i++) {
        if (!sp_filter_where(set, query->where[i], notes, error))
            return NULL;
    }
    warn_of_shared_directories(set, notes);
    return g_steal_pointer(&set);
}
