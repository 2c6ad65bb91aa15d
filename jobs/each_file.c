#include "jobs/each_file.h"

#include "util/path.h"

char *sp_file_stem(const char *path)
{
    char *name = sp_plain_file_name(path);
    char *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    return name;
}

static void append_path(char ***paths, const char *path)
{
    guint count = *paths ? g_strv_length(*paths) : 0;
    *paths = g_renew(char *, *paths, count + 2);
    (*paths)[count] = g_strdup(path);
    (*paths)[count + 1] = NULL;
}

static void share_directory(SpJob *job, const SpRunFiles *files)
{
    job->shares_dir = true;
    job->files =
        (SpRunFiles){.scanned = true, .failure = files->failure, .has_twins = files->has_twins};
    job->files.paths[SP_FILE_CONFIG] = g_strdupv(files->paths[SP_FILE_CONFIG]);
}

/* The job with the longest stem that the file's name begins with. */
static SpJob *owner_of(GHashTable *by_stem, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    for (char *dot; (dot = strrchr(name, '.'));) {
        *dot = '\0';
        SpJob *job = g_hash_table_lookup(by_stem, name);
        if (job)
            return job;
    }
    return g_hash_table_lookup(by_stem, name);
}

static void hand_out_extras(GHashTable *by_stem, const SpRunFiles *files)
{
    for (char **path = files->paths[SP_FILE_EXTRA]; path && *path; path++) {
        SpJob *job = owner_of(by_stem, *path);
        if (job)
            append_path(&job->files.paths[SP_FILE_EXTRA], *path);
    }
}

/* A glob with a slash finds files below the directory. */
static char *name_for(const SpJob *directory, const char *path, const char *stem)
{
    size_t top = g_str_equal(directory->dir, ".") && !g_str_has_prefix(path, "./")
                     ? 0
                     : strlen(directory->dir);
    g_autofree char *below = g_path_get_dirname(path + top + (path[top] == '/'));
    g_autofree char *inside = sp_join_path(below, stem);
    return sp_join_path(directory->name, inside);
}

void sp_add_job_for_each_file(SpJobSet *set, const SpJob *directory)
{
    const SpRunFiles *files = &directory->files;
    g_autoptr(GHashTable) by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **path = files->paths[SP_FILE_STATS]; path && *path; path++) {
        char *stem = sp_file_stem(*path);
        SpJob *job = sp_job_new(name_for(directory, *path, stem), g_strdup(directory->dir));
        share_directory(job, files);
        append_path(&job->files.paths[SP_FILE_STATS], *path);
        g_ptr_array_add(set->jobs, job);
        g_hash_table_insert(by_stem, stem, job);
    }
    hand_out_extras(by_stem, files);
}

static void free_table(void *table)
{
    g_hash_table_unref(table);
}

static void find_in_directory(const char *directory, GHashTable *by_stem, const SpFileGlobs *globs)
{
    SpRunFiles files = {0};
    sp_run_files_scan(&files, directory, globs, NULL);
    GHashTableIter jobs;
    void *job;
    for (g_hash_table_iter_init(&jobs, by_stem); g_hash_table_iter_next(&jobs, NULL, &job);)
        share_directory(job, &files);
    for (char **path = files.paths[SP_FILE_STATS]; path && *path; path++) {
        g_autofree char *stem = sp_file_stem(*path);
        SpJob *owner = g_hash_table_lookup(by_stem, stem);
        if (owner)
            append_path(&owner->files.paths[SP_FILE_STATS], *path);
    }
    hand_out_extras(by_stem, &files);
    sp_run_files_clear(&files);
}

void sp_find_each_file(SpJobSet *set)
{
    g_autoptr(GHashTable) directories =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_table);
    for (guint i = 0; i < set->jobs->len; i++) {
        SpJob *job = sp_job_set_job(set, i);
        g_autofree char *directory = g_path_get_dirname(job->dir);
        GHashTable *by_stem = g_hash_table_lookup(directories, directory);
        if (!by_stem) {
            by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
            g_hash_table_insert(directories, g_steal_pointer(&directory), by_stem);
        }
        g_hash_table_insert(by_stem, g_path_get_basename(job->dir), job);
    }
    GHashTableIter each;
    void *directory;
    void *by_stem;
    for (g_hash_table_iter_init(&each, directories);
         g_hash_table_iter_next(&each, &directory, &by_stem);)
        find_in_directory(directory, by_stem, &set->globs);
}
