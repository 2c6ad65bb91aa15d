#include "jobs/discover.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "jobs/each_file.h"
#include "util/hash.h"
#include "util/int_map.h"
#include "util/path.h"
#include "util/pool.h"
#include "util/text.h"

/* A directory to look at. Its job's name is its path from the top. */
typedef struct {
    SpJob *job;
    SpListing listing;
    bool is_link;
    bool under_link;
    bool under_run;
} Visit;

typedef struct {
    SpJobSet *set;
    SpNotes *notes;
    GArray *level; /* of Visit: those being listed now */
    GArray *next;
    GArray *links;          /* kept for last, so that a run is known by its real path */
    GHashTable *hollow;     /* the jobs that is_hollow() */
    GPtrArray *only_extras; /* of SpJob: these are the runs if there are no others */
    SpIntMap seen;          /* (device, inode) → whether it was first reached through a link */
} Walk;

static void list_one(size_t index, G_GNUC_UNUSED unsigned worker, void *data)
{
    const Walk *walk = data;
    Visit *visit = &g_array_index(walk->level, Visit, index);
    sp_run_files_scan(&visit->job->files, visit->job->dir, &walk->set->globs, &visit->listing);
}

/* A link back into the tree would loop, or count a run twice. Several links to one place outside it
 * are followed, as their names are the user's way to arrange runs. */
static bool is_revisit(Walk *walk, const Visit *visit)
{
    bool linked = visit->is_link || visit->under_link;
    uint64_t key = sp_hash_mix(visit->listing.device, 0) ^ visit->listing.inode;
    uint32_t first_linked = sp_int_map_find(&walk->seen, key);
    sp_int_map_add(&walk->seen, key, linked);
    if (first_linked == SP_NO_INDEX || !linked)
        return false;
    return !first_linked || (visit->is_link && visit->under_link);
}

static void queue_children(GArray *queue, const Visit *parent, GPtrArray *names, bool are_links)
{
    if (names && are_links)
        sp_natural_sort(names);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        Visit child = {
            .job = sp_job_new(sp_join_path(parent->job->name, name),
                              sp_join_path(parent->job->dir, name)),
            .is_link = are_links,
            .under_link = parent->is_link || parent->under_link,
            .under_run = parent->under_run,
        };
        g_array_append_val(queue, child);
    }
}

/* gem5 makes its output files at the start, so the process that only launches MultiSim's runs
 * leaves empty ones. Unlike a run that crashed, it has no configuration. */
static bool is_hollow(const SpRunFiles *files)
{
    for (SpFileKind kind = 0; kind < SP_FILE_KINDS; kind++) {
        for (char **path = files->paths[kind]; path && *path; path++) {
            if (kind == SP_FILE_CONFIG || !sp_is_empty_file(*path))
                return false;
        }
    }
    return true;
}

static void settle(Walk *walk, Visit *visit)
{
    g_autoptr(GPtrArray) directories = visit->listing.directories;
    g_autoptr(GPtrArray) links = visit->listing.links;
    g_autoptr(GPtrArray) dangling = visit->listing.dangling;
    g_autoptr(SpJob) job = visit->job;
    if (!job->files.failure && is_revisit(walk, visit)) {
        sp_notes_add(walk->notes, SP_NOTE_WARNING, job->dir, 0,
                     "skipped: a symbolic link leads here, and it was scanned already");
        return;
    }
    bool each_file = walk->set->globs.each_file;
    bool has_inputs = !each_file && sp_run_files_any(&job->files);
    if (has_inputs && (directories || links || dangling) && is_hollow(&job->files))
        g_hash_table_add(walk->hollow, job);
    else
        visit->under_run |= has_inputs;
    queue_children(walk->next, visit, directories, false);
    queue_children(walk->links, visit, links, true);

    /* Inside a run, a link to nothing was a checkpoint or a disk image. Elsewhere it was a run. */
    if (!visit->under_run)
        queue_children(walk->links, visit, dangling, true);

    /* A directory that can't be listed may be a run, so it stays a job, and is reported. */
    if (each_file && !job->files.failure)
        sp_add_job_for_each_file(walk->set, job);
    else if (has_inputs || job->files.failure)
        g_ptr_array_add(walk->set->jobs, g_steal_pointer(&job));
    else if (job->files.paths[SP_FILE_EXTRA])
        g_ptr_array_add(walk->only_extras, g_steal_pointer(&job));
}

static void drop_hollow_parents(const Walk *walk, guint first)
{
    GPtrArray *jobs = walk->set->jobs;
    g_autoptr(GHashTable) parents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = first; i < jobs->len; i++) {
        const char *name = sp_job_set_job(walk->set, i)->name;
        for (size_t length = 0; name[length]; length++) {
            if (length == 0 || name[length] == '/')
                g_hash_table_add(parents, g_strndup(name, length));
        }
    }
    for (guint i = jobs->len; i > first; i--) {
        const SpJob *job = sp_job_set_job(walk->set, i - 1);
        if (g_hash_table_contains(walk->hollow, job) && g_hash_table_contains(parents, job->name))
            g_ptr_array_remove_index(jobs, i - 1);
    }
}

static void walk_tree(SpJobSet *set, const char *top, unsigned threads, SpNotes *notes)
{
    g_autoptr(GArray) level = g_array_new(false, false, sizeof(Visit));
    g_autoptr(GArray) next = g_array_new(false, false, sizeof(Visit));
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Visit));
    g_autoptr(GHashTable) hollow = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) only_extras = g_ptr_array_new_with_free_func((GDestroyNotify)sp_job_free);
    Walk walk = {set, notes, level, next, links, hollow, only_extras, {0}};
    guint first_job = set->jobs->len;

    Visit first = {.job = sp_job_new(g_strdup(""), g_strdup(top))};
    g_array_append_val(level, first);
    while (level->len) {
        sp_pool_run(&(SpTasks){level->len, threads, list_one, NULL, &walk});
        for (guint i = 0; i < level->len; i++)
            settle(&walk, &g_array_index(level, Visit, i));
        GArray *source = next->len ? next : links;
        g_array_set_size(level, 0);
        g_array_append_vals(level, source->data, source->len);
        g_array_set_size(source, 0);
    }
    sp_int_map_clear(&walk.seen);
    if (g_hash_table_size(hollow))
        drop_hollow_parents(&walk, first_job);
    if (set->jobs->len == first_job)
        g_ptr_array_extend_and_steal(set->jobs, g_steal_pointer(&only_extras));
}

static char *base_name_of(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_path_get_basename(absolute);
}

static bool add_path(SpJobSet *set, const char *path, unsigned threads, SpNotes *notes,
                     GError **error)
{
    bool is_stdin = g_str_equal(path, "-");
    struct stat status = {0};
    if (!is_stdin && stat(path, &status) != 0)
        return sp_fail_at(error, path, 0, "%s", g_strerror(errno));

    if (!S_ISDIR(status.st_mode)) {
        const char *label = is_stdin ? "stdin" : path;
        SpJob *job =
            sp_job_new(set->globs.each_file ? sp_file_stem(label) : g_path_get_basename(label),
                       g_path_get_dirname(path));
        job->is_file = true;
        sp_run_files_set_single(&job->files, path, &set->globs);
        g_ptr_array_add(set->jobs, job);
        return true;
    }

    g_autofree char *top = g_strdup(path);
    for (size_t length = strlen(top); length > 1 && top[length - 1] == '/'; length--)
        top[length - 1] = '\0';
    guint first = set->jobs->len;
    walk_tree(set, top, threads, notes);
    if (first == set->jobs->len)
        return sp_fail_at(error, path, 0,
                          "no runs found: no directory here holds %s or %s. Other names go in "
                          "--profile-files or --stats-files",
                          set->globs.profile ? set->globs.profile
                                             : "profile.*.dat, trace.out*, ftrace.*",
                          set->globs.stats ? set->globs.stats : "stats.txt");
    SpJob *outermost = sp_job_set_job(set, first);
    if (outermost->name[0] == '\0') {
        g_free(outermost->name);
        outermost->name = base_name_of(top);
    }
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return sp_natural_compare((*(SpJob *const *)a)->name, (*(SpJob *const *)b)->name);
}

/* Sorts the jobs, and returns one whose name is taken twice, or NULL. */
static const SpJob *sort_and_find_clash(SpJobSet *set)
{
    g_ptr_array_sort(set->jobs, compare_names);
    for (guint i = 1; i < set->jobs->len; i++) {
        if (g_str_equal(sp_job_set_job(set, i - 1)->name, sp_job_set_job(set, i)->name))
            return sp_job_set_job(set, i);
    }
    return NULL;
}

static char *whole_path_of(const SpJob *job, bool each_file)
{
    if (!job->is_file && !job->shares_dir)
        return g_strdup(job->dir);
    const char *path = job->files.paths[SP_FILE_STATS][0];
    if (!each_file)
        return g_strdup(path);
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *stem = sp_file_stem(path);
    return sp_join_path(directory, stem);
}

bool sp_discover_jobs(SpJobSet *set, char *const *paths, unsigned threads, SpNotes *notes,
                      GError **error)
{
    for (char *const *path = paths; *path; path++) {
        if (!add_path(set, *path, threads, notes, error))
            return false;
    }
    if (!sort_and_find_clash(set))
        return true;

    for (guint i = 0; i < set->jobs->len; i++) {
        SpJob *job = sp_job_set_job(set, i);
        g_free(job->name);
        job->name = whole_path_of(job, set->globs.each_file);
    }
    const SpJob *twice = sort_and_find_clash(set);
    return !twice ||
           sp_fail_at(error, twice->name, 0, "this run is given twice%s",
                      twice->shares_dir ? ", or --stats-files matches two of its files" : "");
}
