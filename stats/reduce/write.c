#include "stats/reduce/write.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stats/format/dat/writer.h"
#include "stats/format/stamp.h"
#include "stats/reduce/read.h"
#include "stats/sweep/reduced_files.h"
#include "util/output.h"
#include "util/path.h"

static bool refuse_foreign(const char *path, GError **error)
{
    return sp_fail_at(error, path, 0,
                      "'reduce' didn't write this file, or a newer release did, so it is left "
                      "alone; move it away, or use --out-dir");
}

/* A pipe can't be read twice, and its CPUs aren't known yet, so any foreign file is in its way. */
static bool check_before_reading(const SpReduction *reduction, GError **error)
{
    if (!sp_make_directory(reduction->directory, error))
        return false;
    if (access(reduction->directory, W_OK) != 0)
        return sp_fail_at(error, reduction->directory, 0, "can't write here: %s; use --out-dir",
                          g_strerror(errno));
    for (guint i = 0; reduction->has_pipe && i < reduction->old_files->len; i++) {
        const SpDatFile *file = reduction->old_files->pdata[i];
        if (!file->is_reduced)
            return refuse_foreign(file->path, error);
    }
    return true;
}

static bool check_targets(const SpReduction *reduction, const SpOrigin *origin, GError **error)
{
    for (guint i = 0; i < origin->cpus->len; i++) {
        g_autofree char *path = sp_dat_find(reduction->directory, origin->cpus->pdata[i]);
        g_autoptr(SpDatFile) file = path ? sp_dat_file_inspect(path, false) : NULL;
        if (file && !file->is_reduced)
            return refuse_foreign(path, error);
    }
    return true;
}

/* A trace from a machine whose clock is ahead would otherwise seem newer than its reduction. */
static void date_after_traces(const char *path, const GPtrArray *traces, const SpOrigin *origin)
{
    for (guint i = 0; i < traces->len; i++) {
        const char *trace = traces->pdata[i];
        g_auto(SpStamp) now = {0};
        struct stat status;
        if (sp_is_older(path, trace) && stat(trace, &status) == 0 &&
            sp_stamp_trace(&now, trace, NULL) &&
            sp_stamp_equal(&now, sp_stamp_at(origin->traces, i)))
            utimensat(AT_FDCWD, path, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    }
}

static void free_output(void *output)
{
    sp_output_free(output);
}

/* The file is complete, but not yet under its name. */
static SpOutput *draft(const SpReduction *reduction, const SpProfile *profile,
                       const SpOrigin *origin, GError **error)
{
    g_autofree char *path = sp_dat_path(reduction->directory, profile->cpu);
    g_autoptr(SpOutput) output = sp_output_open_to_update(path, error);
    if (!output)
        return NULL;
    SpWriting writing = {.profile = profile, .stream = sp_output_stream(output)};
    if (sp_dat_write(&writing, origin, error) && sp_output_close(output, error))
        return g_steal_pointer(&output);
    sp_error_place(error, path, 0);
    return NULL;
}

/* No file is replaced until all are written, so that a full disk leaves the run as it was. */
static bool write_profiles(SpReduction *reduction, const GPtrArray *profiles,
                           const SpOrigin *origin, GError **error)
{
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(free_output);
    for (guint i = 0; i < profiles->len; i++) {
        SpOutput *output = draft(reduction, profiles->pdata[i], origin, error);
        if (!output)
            return false;
        g_ptr_array_add(drafts, output);
    }
    for (guint i = 0; i < drafts->len; i++) {
        if (!sp_output_commit(drafts->pdata[i], error))
            return false;
        char *path = sp_dat_path(reduction->directory, origin->cpus->pdata[i]);
        date_after_traces(path, reduction->traces, origin);
        g_ptr_array_add(reduction->written, path);
    }
    return true;
}

/* The files of CPUs that the traces no longer hold would be counted with the new ones. */
static bool remove_obsolete(const SpReduction *reduction, GError **error)
{
    for (guint i = 0; i < reduction->old_files->len; i++) {
        const SpDatFile *file = reduction->old_files->pdata[i];
        if (!sp_reduction_replaces(reduction, file) ||
            g_ptr_array_find_with_equal_func(reduction->written, file->path, g_str_equal, NULL))
            continue;
        if (unlink(file->path) != 0 && errno != ENOENT)
            return sp_fail_at(error, file->path, 0, "this is out of date, and can't be removed: %s",
                              g_strerror(errno));
    }
    return true;
}

static SpReduceState reduce(SpReduction *reduction, const SpReadOptions *options, SpNotes *notes,
                            GError **error)
{
    if (!check_before_reading(reduction, error))
        return SP_REDUCE_UNWRITABLE;
    g_autoptr(GPtrArray) profiles = sp_profile_array_new();
    g_autoptr(SpOrigin) origin = sp_reduce_read(reduction->traces, options, profiles, notes, error);
    if (!origin)
        return SP_REDUCE_UNREADABLE;
    if (((const SpProfile *)profiles->pdata[0])->has_tasks && !options->split)
        sp_notes_add(
            notes, SP_NOTE_HINT, NULL, 0,
            "reduced files keep each CPU's stacks, but not tasks, modes or the order in "
            "time; for those, keep the trace, or reduce with --split task or --split mode");
    bool is_written = check_targets(reduction, origin, error) &&
                      write_profiles(reduction, profiles, origin, error) &&
                      remove_obsolete(reduction, error);
    return is_written ? SP_REDUCE_DONE : SP_REDUCE_UNWRITABLE;
}

void sp_reduction_carry_out(SpReduction *reduction, const SpReadOptions *options, SpNotes *notes)
{
    g_autoptr(GError) error = NULL;
    reduction->written = g_ptr_array_new_with_free_func(g_free);
    reduction->state = reduce(reduction, options, notes, &error);
    if (error)
        sp_notes_add_error(notes, error);
}
