#include "stats/reduce/read.h"

#include <sys/stat.h>

#include "jobs/run_files.h"
#include "stats/format/elf/symbols.h"
#include "stats/format/read.h"
#include "stats/format/stamp.h"
#include "util/path.h"

#define DRAIN_SIZE (1024 * 1024)

/* A reader may stop at --to-tick, and closing the pipe then would kill the simulation. */
static void drain(SpInput *input)
{
    g_autofree char *buffer = g_malloc(DRAIN_SIZE);
    while (sp_input_read(input, buffer, DRAIN_SIZE))
        continue;
}

static GPtrArray *refuse_profile(const char *path, GError **error)
{
    sp_fail_at(error, path, 0, "this is a profile already; name a trace");
    return NULL;
}

/* A .dat file has no place for bare arcs or op records. */
static bool can_be_kept_whole(const SpProfile *profile)
{
    return profile->shape != SP_SHAPE_GRAPH && profile->ops.count == 0;
}

/* Opening one waits for its writer, which would look like a hang. */
static void announce_fifo(const char *path, SpProgress *progress)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISFIFO(status.st_mode))
        return;
    sp_progress_pause(progress);
    sp_say("%s is a FIFO: waiting for its writer, and reading until that closes it", path);
    sp_progress_resume(progress);
}

static GPtrArray *read_trace(const char *path, SpStamp *stamp, const SpReadOptions *options,
                             SpNotes *notes, GError **error)
{
    /* The stamp comes first, so that a trace that is still growing is found to have changed. */
    if (!sp_stamp_trace(stamp, path, error))
        return NULL;
    sp_stamp_add_start(stamp, path);
    announce_fifo(path, options->progress);
    g_autoptr(SpInput) input = sp_input_open(path, error);
    if (!input)
        return NULL;
    if (sp_format_detect(input) == sp_format_find("dat", NULL))
        return refuse_profile(path, error);
    g_autoptr(GPtrArray) profiles = sp_read_input(input, options, notes, error);
    if (profiles && !can_be_kept_whole(profiles->pdata[0]))
        return refuse_profile(path, error);
    if (profiles && sp_is_pipe(path)) {
        drain(input);
        stamp->size = sp_stream_position(sp_input_stream(input));
    }
    return g_steal_pointer(&profiles);
}

/* As a sweep would name it. */
static void name_cpu(SpProfile *profile, const char *path, bool is_alone)
{
    char *name = is_alone ? sp_cpu_of_file(path) : NULL;
    if (!name && !profile->cpu)
        name = g_str_equal(path, "-") ? g_strdup("stdin") : sp_plain_file_name(path);
    if (name) {
        g_free(profile->cpu);
        profile->cpu = name;
    }
}

static bool adopt(GPtrArray *profiles, GPtrArray *found, const char *path, SpOrigin *origin,
                  GError **error)
{
    for (guint i = 0; i < found->len; i++) {
        SpProfile *profile = g_steal_pointer(&found->pdata[i]);
        g_ptr_array_add(profiles, profile);
        name_cpu(profile, path, found->len == 1);
        if (g_ptr_array_find_with_equal_func(origin->cpus, profile->cpu, g_str_equal, NULL))
            return sp_fail_at(error, path, 0,
                              "another trace holds %s too; choose one with --profile-files",
                              profile->cpu);
        g_ptr_array_add(origin->cpus, g_strdup(profile->cpu));
    }
    return true;
}

static void drop_directory(GString *text, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (slash)
        g_string_replace(text, path, slash + 1, 1);
}

/* Without directories, the file is the same wherever its trace lies. */
static void keep_notes(SpOrigin *origin, const SpNotes *notes, const GPtrArray *traces,
                       char *const *binaries)
{
    for (size_t i = 0; i < notes->count; i++) {
        g_autoptr(GString) text = g_string_new(notes->items[i].text);
        if (g_str_has_prefix(text->str, "note: "))
            g_string_erase(text, 0, (gssize)strlen("note: "));
        for (guint j = 0; j < traces->len; j++)
            drop_directory(text, traces->pdata[j]);
        for (size_t j = 0; binaries && binaries[j]; j++) {
            g_autofree char *binary = g_strndup(binaries[j], sp_elf_path_length(binaries[j]));
            drop_directory(text, binary);
        }
        sp_origin_keep_note(origin, notes->items[i].level, text->str);
    }
}

static bool read_all(SpOrigin *origin, const GPtrArray *traces, const SpReadOptions *options,
                     GPtrArray *profiles, SpNotes *notes, GError **error)
{
    for (guint i = 0; i < traces->len; i++) {
        g_array_append_vals(origin->traces, &(SpStamp){0}, 1);
        g_autoptr(GError) cause = NULL;
        g_autoptr(GPtrArray) found =
            read_trace(traces->pdata[i], sp_stamp_at(origin->traces, i), options, notes, &cause);
        if (found && !adopt(profiles, found, traces->pdata[i], origin, error))
            return false;

        /* A CPU that never ran leaves an empty function trace, which must not cost the others. */
        bool others_may_do = profiles->len || i + 1 < traces->len;
        if (others_may_do && g_error_matches(cause, SP_ERROR, SP_ERROR_EMPTY)) {
            sp_notes_add_error(notes, cause);
        } else if (cause) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
    }
    return true;
}

SpOrigin *sp_reduce_read(const GPtrArray *traces, const SpReadOptions *options, GPtrArray *profiles,
                         SpNotes *notes, GError **error)
{
    SpReadOptions mangled = *options;
    mangled.keep_mangled = true;
    g_auto(SpNotes) said = {0};
    g_autoptr(SpOrigin) origin = sp_origin_for_options(options, error);
    bool was_read = origin && read_all(origin, traces, &mangled, profiles, &said, error);
    if (was_read)
        keep_notes(origin, &said, traces, options->binaries);
    sp_notes_move(notes, &said);
    return was_read ? g_steal_pointer(&origin) : NULL;
}
