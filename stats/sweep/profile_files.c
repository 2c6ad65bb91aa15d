#include "stats/sweep/profile_files.h"

#include "jobs/cpus.h"
#include "stats/format/dat/extended.h"
#include "stats/format/stamp.h"
#include "stats/sweep/reduced_files.h"
#include "stats/sweep/stray_files.h"
#include "stats/trace/cpu_config.h"
#include "util/path.h"

/* What a run's profiles could come from. The arrays borrow their paths. */
typedef struct {
    GPtrArray *dats;
    GPtrArray *traces; /* those that the globs name */
} Candidates;

static void clear_candidates(Candidates *candidates)
{
    g_ptr_array_unref(candidates->dats);
    g_ptr_array_unref(candidates->traces);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Candidates, clear_candidates)

static void add_once(GPtrArray *chosen, const char *path)
{
    if (!g_ptr_array_find_with_equal_func(chosen, path, g_str_equal, NULL))
        g_ptr_array_add(chosen, g_strdup(path));
}

static GPtrArray *copy_of(const GPtrArray *paths)
{
    GPtrArray *copy = g_ptr_array_new_full(paths->len, g_free);
    for (guint i = 0; i < paths->len; i++)
        g_ptr_array_add(copy, g_strdup(paths->pdata[i]));
    return copy;
}

static GPtrArray *array_of(char **paths)
{
    GPtrArray *array = g_ptr_array_new();
    for (; paths && *paths; paths++)
        g_ptr_array_add(array, *paths);
    return array;
}

/* A pipe leaves no name, so it counts as the FIFO that the glob matches, or as gem5's usual one. */
static bool was_reduced_from(const char *path, const char *glob, const GPtrArray *matches)
{
    g_autoptr(SpDatFile) file = sp_dat_file_inspect(path, false);
    g_autofree char *plain_glob = sp_plain_file_name(glob);
    g_autofree char *last_part = g_path_get_basename(glob);
    bool matches_a_pipe = matches->len && sp_is_pipe(matches->pdata[0]);
    for (guint i = 0; file->origin && i < file->origin->traces->len; i++) {
        const char *name = sp_stamp_at(file->origin->traces, i)->name;
        bool is_pipe = g_str_equal(name, SP_PIPE_NAME);
        if (!(is_pipe && matches_a_pipe) &&
            !sp_glob_matches_path(plain_glob, is_pipe ? "trace.out" : name) &&
            !sp_glob_matches_path(last_part, name))
            return false;
    }
    return true;
}

static Candidates find_candidates(const SpJob *job, const char *glob, SpNotes *notes)
{
    const SpRunFiles *files = &job->files;
    if (job->is_file)
        return (Candidates){g_ptr_array_new(), array_of(files->paths[SP_FILE_PROFILE])};
    if (!glob)
        return (Candidates){sp_files_without_strays(files, SP_FILE_PROFILE, notes),
                            sp_files_without_strays(files, SP_FILE_TRACE, notes)};

    Candidates found = {sp_files_without_strays(files, SP_FILE_REDUCED, notes),
                        array_of(files->paths[SP_FILE_PROFILE])};
    for (guint i = found.dats->len; i > 0; i--) {
        if (!was_reduced_from(found.dats->pdata[i - 1], glob, found.traces))
            g_ptr_array_remove_index(found.dats, i - 1);
    }
    return found;
}

/* The traces that can be read in a reduced file's place: those that the globs name, or else those
 * that it names itself. Empty if that would give less than the file holds. */
static GPtrArray *replacements_for(const char *path, const GPtrArray *named)
{
    g_autoptr(SpDatFile) file = sp_dat_file_inspect(path, false);
    GPtrArray *traces = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; file->is_reduced && i < named->len; i++) {
        if (!sp_is_pipe(named->pdata[i]))
            add_once(traces, named->pdata[i]);
    }
    if (traces->len == 0)
        g_ptr_array_extend_and_steal(traces, sp_dat_file_traces(file));
    if (file->origin && sp_origin_lost_trace(file->origin, traces))
        g_ptr_array_set_size(traces, 0);
    return traces;
}

static bool is_stale(const char *path, const GPtrArray *traces, const SpOrigin *wanted,
                     SpNotes *notes)
{
    /* Without `wanted`, a binary can't be read, as the trace's reader will say. */
    if (!wanted || wanted->has_time_axis)
        return true;
    g_autoptr(SpDatFile) file = sp_dat_file_inspect(path, true);
    g_autofree char *reason = sp_why_stale(file, traces, wanted);
    if (reason)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "%s, so the trace is read instead; 'stats-profile reduce' updates it", reason);
    return reason != NULL;
}

/* For the files that nothing has shown to be out of date, or that can't be replaced by a trace. */
static void note_if_older(const char *path, const GPtrArray *traces, SpNotes *notes)
{
    for (guint i = 0; i < traces->len; i++) {
        const char *trace = traces->pdata[i];
        if (!sp_is_older(path, trace))
            continue;
        g_autoptr(SpDatFile) file = sp_dat_file_inspect(path, false);
        if (sp_is_pipe(trace))
            sp_notes_add(notes, SP_NOTE_DAMAGE, path, 0,
                         "is older than %s, which is a pipe and can't be read again", trace);
        else if (!file->is_reduced)
            sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                         "is older than %s; to read that instead, use --profile-files 'trace.out*'",
                         trace);
    }
}

static bool has_first_of(GPtrArray *chosen, const GPtrArray *traces)
{
    return traces->len &&
           g_ptr_array_find_with_equal_func(chosen, traces->pdata[0], g_str_equal, NULL);
}

/* One stale file makes its traces be read, and those replace all the files that came from them. */
static GPtrArray *weigh_dats_against_traces(const Candidates *candidates,
                                            const SpReadOptions *options, SpNotes *notes)
{
    const GPtrArray *dats = candidates->dats;
    GPtrArray *chosen = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(SpOrigin) wanted = sp_origin_for_options(options, NULL);
    g_autoptr(GPtrArray) replacements =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < dats->len; i++) {
        GPtrArray *traces = replacements_for(dats->pdata[i], candidates->traces);
        g_ptr_array_add(replacements, traces);
        if (traces->len == 0 || has_first_of(chosen, traces) ||
            !is_stale(dats->pdata[i], traces, wanted, notes))
            continue;
        for (guint j = 0; j < traces->len; j++)
            add_once(chosen, traces->pdata[j]);
    }
    for (guint i = 0; i < dats->len; i++) {
        if (has_first_of(chosen, replacements->pdata[i]))
            continue;
        note_if_older(dats->pdata[i], candidates->traces, notes);
        g_ptr_array_add(chosen, g_strdup(dats->pdata[i]));
    }
    return chosen;
}

static GPtrArray *choose_current_files(const SpJob *job, const char *glob,
                                       const SpReadOptions *options, SpNotes *notes)
{
    const SpRunFiles *files = &job->files;
    g_auto(Candidates) candidates = find_candidates(job, glob, notes);
    bool may_have_traces =
        candidates.traces->len || files->paths[SP_FILE_FTRACE] || files->has_others || glob;
    if (candidates.dats->len && may_have_traces)
        return weigh_dats_against_traces(&candidates, options, notes);
    if (candidates.dats->len || candidates.traces->len)
        return copy_of(candidates.dats->len ? candidates.dats : candidates.traces);
    g_autoptr(GPtrArray) function_traces = sp_files_without_strays(files, SP_FILE_FTRACE, notes);
    return copy_of(function_traces);
}

/* A trace gives no profile of a CPU that never ran `roi`, and its reduced files must do the same.
 * If none ran it, they all stay, for their reader to say so. */
static void drop_cpus_outside(GPtrArray *paths, const char *roi)
{
    g_autoptr(GPtrArray) inside = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(SpInput) input = sp_is_pipe(path) ? NULL : sp_input_open(path, NULL);
        if (!input || !sp_dat_lacks_function(input, roi))
            g_ptr_array_add(inside, g_strdup(path));
    }
    if (inside->len == 0)
        return;
    g_ptr_array_set_size(paths, 0);
    g_ptr_array_extend_and_steal(paths, g_steal_pointer(&inside));
}

GPtrArray *sp_choose_profile_files(const SpJob *job, const SpFileGlobs *globs,
                                   const SpReadOptions *options, SpNotes *notes)
{
    GPtrArray *paths = choose_current_files(job, globs->profile, options, notes);
    if (options->roi && paths->len > 1)
        drop_cpus_outside(paths, options->roi);
    return paths;
}

static char *why_behind_its_traces(const SpDatFile *file)
{
    g_autoptr(GPtrArray) traces = sp_dat_file_traces(file);
    char *reason = NULL;
    for (guint i = 0; !reason && i < traces->len; i++)
        reason = sp_why_outdated(file, traces->pdata[i]);
    return reason;
}

/* Of a file that 1.0.0 reduced. Of several CPUs, only its own counts, if its name tells which. */
static SpAttribution first_attribution(const SpOrigin *origin, const char *path)
{
    g_autoptr(GHashTable) configs = sp_cpu_configs_beside(path);
    g_autofree char *own = sp_cpu_of_file(path);
    bool knows_own = own && g_hash_table_contains(configs, own);
    SpAttribution attribution = SP_AS_EVER;
    for (guint i = 0; i < (knows_own ? 1 : origin->cpus->len); i++) {
        const SpCpuConfig *config =
            g_hash_table_lookup(configs, knows_own ? own : origin->cpus->pdata[i]);
        if (!config || !config->stamps)
            attribution = SP_PERHAPS_MISPLACED;
        else if (config->stamps > SP_STAMP_BEGIN)
            return SP_MISPLACED;
    }
    return attribution;
}

GPtrArray *sp_check_reduced_file(const SpJob *job, const char *path, SpAttribution *attribution,
                                 SpNotes *notes)
{
    GPtrArray *missing = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(SpDatFile) file = sp_dat_file_inspect(path, false);
    if (!file->origin)
        return missing;
    *attribution = SP_BY_CPU_MODEL;

    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *reason = why_behind_its_traces(file);
    if (!reason && !job->is_file)
        reason = sp_why_mixed(file);
    if (reason)
        sp_notes_add(notes, SP_NOTE_DAMAGE, path, 0, "%s; run 'stats-profile reduce' again",
                     reason);
    if (file->origin->predates_cpu_models)
        *attribution = first_attribution(file->origin, path);
    if (*attribution == SP_MISPLACED)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "release 1.0 reduced this, and charged O3's and Minor's stalls to the "
                     "wrong instructions; its counts are right, but trace the run again for times");

    for (guint i = 0; !job->is_file && i < file->origin->cpus->len; i++) {
        g_autofree char *found = sp_dat_find(directory, file->origin->cpus->pdata[i]);
        if (!found)
            g_ptr_array_add(missing, g_strdup(file->origin->cpus->pdata[i]));
    }
    return missing;
}
