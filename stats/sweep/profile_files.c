#include "stats/sweep/profile_files.h"

#include "stats/format/dat/extended.h"
#include "stats/format/stamp.h"
#include "stats/sweep/reduced_files.h"
#include "util/path.h"

static GPtrArray *array_of(char **paths)
{
    GPtrArray *array = g_ptr_array_new();
    for (; paths && *paths; paths++)
        g_ptr_array_add(array, *paths);
    return array;
}

/* Function traces lie beside most traces, so they count only for the files reduced from them. */
static GPtrArray *rereadable_traces(const SpRunFiles *run, const GPtrArray *files)
{
    char **paths = run->paths[SP_FILE_TRACE];
    for (guint i = 0; !paths && i < files->len; i++) {
        const SpOrigin *origin = ((const SpDatFile *)files->pdata[i])->origin;
        for (char **ftrace = run->paths[SP_FILE_FTRACE]; origin && *ftrace; ftrace++) {
            if (!sp_is_pipe(*ftrace) && sp_origin_names_trace(origin, *ftrace))
                paths = run->paths[SP_FILE_FTRACE];
        }
    }
    GPtrArray *traces = g_ptr_array_new();
    for (; paths && *paths; paths++) {
        if (!sp_is_pipe(*paths))
            g_ptr_array_add(traces, *paths);
    }
    return traces;
}

static bool must_reread(const GPtrArray *files, const GPtrArray *traces,
                        const SpReadOptions *options, SpNotes *notes)
{
    g_autoptr(SpOrigin) wanted = sp_origin_for_options(options, NULL);
    if (!wanted) /* a binary can't be read, as the trace's reader will say */
        return true;
    for (guint i = 0; i < files->len; i++) {
        const SpDatFile *file = files->pdata[i];
        if (!file->is_reduced || (file->origin && sp_origin_lost_trace(file->origin, traces)))
            continue;
        g_autofree char *reason = sp_why_stale(file, traces, wanted);
        if (reason) {
            sp_notes_add(notes, SP_NOTE_WARNING, file->path, 0,
                         "%s, so the trace is read instead; 'stats-profile reduce' updates it",
                         reason);
            return true;
        }
    }
    return false;
}

/* For the files that nothing has shown to be out of date, or that can't be replaced by a trace. */
static void warn_if_older(const SpDatFile *file, char **traces, SpNotes *notes)
{
    for (; traces && *traces; traces++) {
        if (!sp_is_older(file->path, *traces))
            continue;
        if (sp_is_pipe(*traces))
            sp_notes_add(notes, SP_NOTE_WARNING, file->path, 0,
                         "is older than %s, which is a pipe and can't be read again", *traces);
        else if (!file->is_reduced)
            sp_notes_add(notes, SP_NOTE_WARNING, file->path, 0,
                         "is older than %s; to read that instead, use --profile-files 'trace.out*'",
                         *traces);
    }
}

static GPtrArray *choose_current_files(const SpJob *job, const SpReadOptions *options,
                                       SpNotes *notes)
{
    const SpRunFiles *run = &job->files;
    char **profiles = run->paths[SP_FILE_PROFILE];
    if (!profiles || (!run->paths[SP_FILE_TRACE] && !run->paths[SP_FILE_FTRACE]))
        return array_of(sp_run_files_profiles(run));

    g_autoptr(GPtrArray) files = sp_dat_files_inspect(profiles);
    g_autoptr(GPtrArray) paths = rereadable_traces(run, files);
    if (paths->len == 0 || !must_reread(files, paths, options, notes))
        g_ptr_array_set_size(paths, 0);
    bool rereads = paths->len > 0;
    for (guint i = 0; i < files->len; i++) {
        const SpDatFile *file = files->pdata[i];
        if (file->is_reduced && rereads)
            continue;
        warn_if_older(file, run->paths[SP_FILE_TRACE], notes);
        g_ptr_array_add(paths, profiles[i]);
    }
    return g_steal_pointer(&paths);
}

/* A trace gives no profile of a CPU that never ran `roi`, and its reduced files must do the same.
 * If none ran it, they all stay, for their reader to say so. */
static void drop_cpus_outside(GPtrArray *paths, const char *roi)
{
    g_autoptr(GPtrArray) inside = g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++) {
        char *path = paths->pdata[i];
        g_autoptr(SpInput) input = sp_is_pipe(path) ? NULL : sp_input_open(path, NULL);
        if (!input || !sp_dat_lacks_function(input, roi))
            g_ptr_array_add(inside, path);
    }
    if (inside->len == 0)
        return;
    g_ptr_array_set_size(paths, 0);
    g_ptr_array_extend(paths, inside, NULL, NULL);
}

GPtrArray *sp_choose_profile_files(const SpJob *job, const SpReadOptions *options, SpNotes *notes)
{
    GPtrArray *paths = choose_current_files(job, options, notes);
    if (options->roi && paths->len > 1)
        drop_cpus_outside(paths, options->roi);
    return paths;
}

static char *why_behind_its_traces(const SpDatFile *file, const char *directory)
{
    char *reason = NULL;
    for (guint i = 0; !reason && i < file->origin->traces->len; i++) {
        g_autofree char *trace =
            sp_find_twin(directory, sp_stamp_at(file->origin->traces, i)->name);
        if (trace && !sp_is_pipe(trace))
            reason = sp_why_outdated(file, trace);
    }
    return reason;
}

GPtrArray *sp_check_reduced_file(const SpJob *job, const char *path, SpNotes *notes)
{
    GPtrArray *missing = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(SpDatFile) file = sp_dat_file_inspect(path, false);
    if (!file->origin)
        return missing;

    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *reason = why_behind_its_traces(file, directory);
    if (!reason && !job->is_file)
        reason = sp_why_mixed(file);
    if (reason)
        sp_notes_add(notes, SP_NOTE_DAMAGE, path, 0, "%s; run 'stats-profile reduce' again",
                     reason);

    for (guint i = 0; !job->is_file && i < file->origin->cpus->len; i++) {
        g_autofree char *found = sp_dat_find(directory, file->origin->cpus->pdata[i]);
        if (!found)
            g_ptr_array_add(missing, g_strdup(file->origin->cpus->pdata[i]));
    }
    return missing;
}
