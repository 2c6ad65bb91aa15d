#include "stats/reduce/plan.h"

#include <sys/stat.h>

#include "stats/format/stamp.h"
#include "stats/sweep/stray_files.h"
#include "util/path.h"

/* A compressed trace takes about as long as a plain one of this many times its size. */
#define COMPRESSION_WEIGHT 20

static void add_trace(SpReduction *reduction, const char *path)
{
    if (sp_is_dat_path(path) ||
        g_ptr_array_find_with_equal_func(reduction->traces, path, g_str_equal, NULL))
        return;
    g_ptr_array_add(reduction->traces, g_strdup(path));
    reduction->has_pipe |= sp_is_pipe(path);
}

/* Takes `paths`. */
static void add_traces(SpReduction *reduction, GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++)
        add_trace(reduction, paths->pdata[i]);
    g_ptr_array_unref(paths);
}

/* Such as what a shell makes of <(zcat ...). */
static bool names_a_descriptor(const char *path)
{
    return g_str_equal(path, "/dev/stdin") || g_str_has_prefix(path, "/dev/fd/") ||
           g_str_has_prefix(path, "/proc/");
}

static char *choose_directory(const SpReduction *reduction, const SpJob *job, bool is_only_job,
                              const SpReduceRequest *request)
{
    if (request->out_dir) {
        g_autofree char *below = sp_confined_path(job->name);
        return is_only_job && job->is_file ? g_strdup(request->out_dir)
                                           : sp_join_path(request->out_dir, below);
    }
    char **reduced = job->files.paths[SP_FILE_REDUCED];
    if (reduction->traces->len == 0)
        return reduced ? g_path_get_dirname(reduced[0]) : g_strdup(job->dir);
    const char *first = reduction->traces->pdata[0];
    return names_a_descriptor(first) ? g_strdup(".") : g_path_get_dirname(first);
}

/* A backup of a reduced file is the user's, and is neither judged nor removed. */
static GPtrArray *inspect_directory(const char *directory)
{
    SpRunFiles listed = {0};
    sp_run_files_scan(&listed, directory, &(SpFileGlobs){0}, NULL);
    GPtrArray *files = sp_dat_files_inspect(listed.paths[SP_FILE_PROFILE]);
    sp_run_files_clear(&listed);
    for (guint i = files->len; i > 0; i--) {
        if (sp_dat_file_is_copy(files->pdata[i - 1]))
            g_ptr_array_remove_index(files, i - 1);
    }
    return files;
}

/* When a trace is deleted after reducing it, the function trace beside it must not take over. */
static bool may_use_function_traces(const SpReduction *reduction)
{
    for (guint i = 0; i < reduction->old_files->len; i++) {
        const SpOrigin *origin = ((const SpDatFile *)reduction->old_files->pdata[i])->origin;
        if (origin && origin->traces->len &&
            !g_str_has_prefix(sp_stamp_at(origin->traces, 0)->name, "ftrace."))
            return false;
    }
    return true;
}

/* A trace with a name of its own is known from the files that were made of it. */
static void add_remembered_traces(SpReduction *reduction)
{
    for (guint i = 0; i < reduction->old_files->len; i++)
        add_traces(reduction, sp_dat_file_traces(reduction->old_files->pdata[i]));
}

static void find_files(SpReduction *reduction, const SpJob *job, bool is_only_job,
                       const SpReduceRequest *request, SpNotes *notes)
{
    const SpRunFiles *files = &job->files;
    reduction->traces = g_ptr_array_new_with_free_func(g_free);
    reduction->has_named_traces = job->is_file && !request->is_whole_run;
    for (char **path = files->paths[SP_FILE_PROFILE]; path && *path; path++)
        add_trace(reduction, *path);
    add_traces(reduction, sp_files_without_strays(files, SP_FILE_TRACE, notes));
    reduction->directory = choose_directory(reduction, job, is_only_job, request);
    reduction->old_files = inspect_directory(reduction->directory);
    if (reduction->traces->len == 0 && may_use_function_traces(reduction))
        add_traces(reduction, sp_files_without_strays(files, SP_FILE_FTRACE, notes));
    if (reduction->traces->len == 0 && !job->is_file) {
        add_remembered_traces(reduction);
        reduction->has_named_traces = reduction->traces->len > 0;
    }
}

static bool check_twins(const SpReduction *reduction, const SpJob *job, SpNotes *notes)
{
    for (guint i = 0; i < reduction->traces->len; i++) {
        g_autoptr(GError) error = NULL;
        if (!sp_run_files_check_twins(&job->files, reduction->traces->pdata[i], &error)) {
            sp_notes_add_error(notes, error);
            return false;
        }
    }
    return true;
}

bool sp_reduction_replaces(const SpReduction *reduction, const SpDatFile *file)
{
    if (!file->is_reduced || !reduction->has_named_traces || !file->origin)
        return file->is_reduced;
    for (guint i = 0; i < reduction->traces->len; i++) {
        if (sp_origin_names_trace(file->origin, reduction->traces->pdata[i]))
            return true;
    }
    return false;
}

static SpReduceState judge_stale(const SpDatFile *file, const char *reason,
                                 const SpReduction *reduction, SpNotes *notes)
{
    const char *lost = file->origin ? sp_origin_lost_trace(file->origin, reduction->traces) : NULL;
    if (lost)
        sp_notes_add(notes, SP_NOTE_DAMAGE, file->path, 0,
                     "%s, but its trace %s is gone; --force reduces the others", reason, lost);
    else if (reduction->traces->len == 0)
        sp_notes_add(notes, SP_NOTE_DAMAGE, file->path, 0,
                     "%s, and there is no trace to reduce again", reason);
    else
        return SP_REDUCE_NEEDED;
    return SP_REDUCE_UNREADABLE;
}

static SpReduceState judge(const SpReduction *reduction, const SpJob *job, const SpOrigin *wanted,
                           SpNotes *notes)
{
    const SpDatFile *current = NULL;
    for (guint i = 0; i < reduction->old_files->len; i++) {
        const SpDatFile *file = reduction->old_files->pdata[i];
        if (!sp_reduction_replaces(reduction, file))
            continue;
        g_autofree char *reason = sp_why_stale(file, reduction->traces, wanted);
        if (reason)
            return judge_stale(file, reason, reduction, notes);
        current = current ? current : file;
    }
    if (current) {
        sp_origin_repeat_notes(current->origin, current->path, notes);
        return SP_REDUCE_UP_TO_DATE;
    }
    if (reduction->traces->len)
        return SP_REDUCE_NEEDED;
    if (job->is_file)
        sp_notes_add(notes, SP_NOTE_DAMAGE, job->files.paths[SP_FILE_PROFILE][0], 0,
                     "this is a profile already; name a trace");
    else
        sp_notes_add(notes, SP_NOTE_DAMAGE, job->dir, 0,
                     "no trace to reduce; name it trace.out, or find it with --profile-files");
    return SP_REDUCE_UNREADABLE;
}

void sp_reduction_plan(SpReduction *reduction, const SpJob *job, bool is_only_job,
                       const SpReduceRequest *request, SpNotes *notes)
{
    find_files(reduction, job, is_only_job, request, notes);
    g_autoptr(GError) error = NULL;
    g_autoptr(SpOrigin) wanted = sp_origin_for_options(&request->read, &error);
    if (!wanted)
        sp_notes_add_error(notes, error);

    if (!wanted || job->files.failure)
        reduction->state = SP_REDUCE_UNREADABLE;
    else if (reduction->has_pipe || (request->force && reduction->traces->len))
        reduction->state = SP_REDUCE_NEEDED;
    else
        reduction->state = judge(reduction, job, wanted, notes);
    if (reduction->state == SP_REDUCE_NEEDED && !check_twins(reduction, job, notes))
        reduction->state = SP_REDUCE_UNREADABLE;
}

uint64_t sp_reduction_weight(const SpReduction *reduction)
{
    uint64_t weight = 0;
    for (guint i = 0; i < reduction->traces->len; i++) {
        SpSpan path = sp_span_of(reduction->traces->pdata[i]);
        bool is_compressed = sp_without_compression(path).length < path.length;
        struct stat status;
        if (stat(path.data, &status) == 0)
            weight += (uint64_t)status.st_size * (is_compressed ? COMPRESSION_WEIGHT : 1);
    }
    return weight;
}

void sp_reduction_clear(SpReduction *reduction)
{
    g_clear_pointer(&reduction->traces, g_ptr_array_unref);
    g_clear_pointer(&reduction->old_files, g_ptr_array_unref);
    g_clear_pointer(&reduction->written, g_ptr_array_unref);
    g_clear_pointer(&reduction->directory, g_free);
}
