#include "jobs/job_file.h"

#include "jobs/discover.h"
#include "jobs/each_file.h"
#include "jobs/groups.h"
#include "util/guard.h"
#include "util/path.h"

bool sp_job_file_check_keys(const SpYamlNode *top, GError **error)
{
    static const char *const keys[] = {
        "name",   "desc",    "root",    "system",    "rules",   "dir",     "groups", "pattern",
        "repeat", "include", "exclude", "config",    "files",   "stats",   "dump",   "checks",
        "also",   "extract", "join",    "each_file", "weights", "figures", NULL,
    };
    static const char *const text_keys[] = {"name",    "root",   "system", "dir",
                                            "pattern", "repeat", "dump",   "weights"};
    if (!sp_yaml_expect_keys(top, keys, "a job file", error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(text_keys); i++) {
        const char *text;
        if (!sp_yaml_get_text(top, text_keys[i], &text, error))
            return false;
    }
    bool has_groups = sp_yaml_get(top, "groups") != NULL;
    const SpYamlNode *pattern = sp_yaml_get(top, "pattern");
    const SpYamlNode *dir = sp_yaml_get(top, "dir");
    if (pattern && has_groups)
        return sp_yaml_fail(pattern, error, "'pattern' stands in place of 'groups'; keep one");
    if (dir && !has_groups)
        return sp_yaml_fail(dir, error,
                            "'dir' needs 'groups'; to find runs by name, use 'pattern'");
    return true;
}

static bool read_globs(SpFileGlobs *globs, const SpYamlNode *files, GError **error)
{
    static const char *const keys[] = {"profile", "stats", NULL};
    SpFileGlobs own = {0};
    if (!sp_yaml_expect_keys(files, keys, "'files'", error) ||
        !sp_yaml_get_text(files, "profile", &own.profile, error) ||
        !sp_yaml_get_text(files, "stats", &own.stats, error))
        return false;
    globs->profile = globs->profile ? globs->profile : own.profile;
    globs->stats = globs->stats ? globs->stats : own.stats;
    return true;
}

char *sp_job_file_path(const SpYamlNode *node)
{
    g_autofree char *beside = g_path_get_dirname(node->path);
    return sp_resolve_path(beside, node->text);
}

/* These are inputs even of a command that has no use for them. */
static void guard_named_files(const SpJobSet *set)
{
    static const char *const keys[] = {"rules", "weights"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const SpYamlNode *node = sp_job_set_setting(set, keys[i]);
        g_autofree char *path = node && node->text ? sp_job_file_path(node) : NULL;
        if (path)
            sp_guard_file(path);
    }
}

bool sp_job_file_load(SpJobSet *set, const char *path, GError **error)
{
    set->job_file = sp_yaml_load(path, error);
    if (!set->job_file || !sp_job_file_check_keys(sp_yaml_root(set->job_file), error))
        return false;
    const SpYamlNode *files = sp_job_set_setting(set, "files");
    bool each_file = false;
    if ((files && !read_globs(&set->globs, files, error)) ||
        !sp_yaml_get_bool(sp_yaml_root(set->job_file), "each_file", &each_file, error))
        return false;
    set->globs.each_file |= each_file;

    const SpYamlNode *name = sp_job_set_setting(set, "name");
    set->name = name ? g_strdup(name->text) : g_path_get_basename(path);
    guard_named_files(set);
    return true;
}

bool sp_job_file_add_jobs(SpJobSet *set, const char *root, unsigned threads, SpNotes *notes,
                          GError **error)
{
    const SpYamlNode *own_root = sp_job_set_setting(set, "root");
    g_autofree char *beside = g_path_get_dirname(sp_yaml_root(set->job_file)->path);
    g_autofree char *top =
        root ? g_strdup(root) : sp_resolve_path(beside, own_root ? own_root->text : ".");

    const SpYamlNode *groups = sp_job_set_setting(set, "groups");
    if (!groups)
        return sp_discover_jobs(set, (char *[]){top, NULL}, threads, notes, error);
    if (!sp_expand_groups(set, groups, top, error))
        return false;
    if (set->globs.each_file)
        sp_find_each_file(set);
    return true;
}
