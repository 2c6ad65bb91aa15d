#include "stats/sweep/stray_files.h"

#include "stats/format/dat/extended.h"
#include "stats/format/read.h"
#include "stats/format/stamp.h"
#include "stats/sweep/reduced_files.h"
#include "util/path.h"

#define BACKUP_NAME "~|[._-](bak|backup|old|orig|prev|saved?|copy)\\d*($|[._-])"

typedef enum {
    SOURCE,  /* gem5 wrote it, or `reduce` did, or it is damaged and must be reported */
    DERIVED, /* a stray if the run has a source */
    COPY,
} Standing;

static bool is_usual_trace(const char *path)
{
    g_autofree char *name = sp_plain_file_name(path);
    return g_str_equal(name, "trace.out");
}

static Standing judge_trace(const char *path)
{
    if (is_usual_trace(path))
        return SOURCE;
    g_autofree char *name = g_path_get_basename(path);
    if (g_regex_match_simple(BACKUP_NAME, name, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return COPY;
    g_autoptr(SpInput) input = sp_is_pipe(path) ? NULL : sp_input_open(path, NULL);
    const SpFormat *format = input ? sp_format_detect(input) : NULL;
    return !format || format->takes_trace_options ? SOURCE : DERIVED;
}

/* gem5's own files don't say whose they are. But a CPU is named by its path in a system, and none
 * lies inside another: beside system.cpu, none of "merged", "system.cpu.old" and "old.system.cpu"
 * is one. */
static bool is_no_cpu_beside(const char *name, const char *other)
{
    if (!strchr(name, '.'))
        return strchr(other, '.') && !g_str_has_prefix(other, name);
    if (!strchr(other, '.') || strlen(name) <= strlen(other))
        return false;
    if (g_str_has_suffix(name, other) && name[strlen(name) - strlen(other) - 1] == '.')
        return true;
    char next = name[strlen(other)];
    return g_str_has_prefix(name, other) && next != '_' && !g_ascii_isalnum(next);
}

static Standing judge_dat(const char *path, char *const *paths)
{
    g_autoptr(SpDatFile) file = sp_dat_file_inspect(path, false);
    if (file->is_reduced)
        return sp_dat_file_is_copy(file) ? COPY : SOURCE;
    g_autoptr(SpInput) input = sp_is_pipe(path) ? NULL : sp_input_open(path, NULL);
    if (input && sp_dat_is_extended(input) && !sp_dat_is_reduced(input))
        return DERIVED;

    g_autofree char *name = sp_cpu_of_file(path);
    for (; *paths; paths++) {
        g_autofree char *other = sp_cpu_of_file(*paths);
        if (is_no_cpu_beside(name, other))
            return COPY;
    }
    return SOURCE;
}

/* ".run" for client.run0: a CPU's name without its system and its number. */
static char *kind_of_cpu(const char *path)
{
    g_autofree char *name = sp_cpu_of_file(path);
    const char *dot = strchr(name, '.');
    if (!dot)
        return NULL;
    size_t length = strlen(dot);
    while (g_ascii_isdigit(dot[length - 1]))
        length--;
    return g_strndup(dot, length);
}

/* Nearly every run's files are so, and those need not be opened twice. */
static bool are_named_alike(char *const *paths)
{
    g_autofree char *first = kind_of_cpu(paths[0]);
    for (char *const *path = paths + 1; *path; path++) {
        g_autofree char *kind = kind_of_cpu(*path);
        if (!first || g_strcmp0(kind, first) != 0)
            return false;
    }
    return true;
}

/* A conversion under a name such as profile.merged.dat has none of the run's own CPUs. */
static bool sums_up_others(const char *path, char *const *paths)
{
    static const char *const sums[] = {"all", "merged", "sum", "total", NULL};
    g_autofree char *name = sp_cpu_of_file(path);
    return paths[1] && g_strv_contains(sums, name);
}

GPtrArray *sp_files_without_strays(const SpRunFiles *files, SpFileKind kind, SpNotes *notes)
{
    GPtrArray *kept = g_ptr_array_new();
    char **paths = files->paths[kind];
    if (!paths)
        return kept;
    bool is_dat = kind == SP_FILE_PROFILE || kind == SP_FILE_REDUCED;
    bool has_source = is_dat && files->paths[SP_FILE_TRACE];
    bool is_plain_case = !has_source && (!paths[1] || (is_dat && are_named_alike(paths)));

    guint count = g_strv_length(paths);
    g_autofree Standing *standings = g_new0(Standing, count);
    for (guint i = 0; !is_plain_case && i < count; i++) {
        standings[i] = is_dat ? judge_dat(paths[i], paths) : judge_trace(paths[i]);
        has_source |= standings[i] == SOURCE;
    }
    for (guint i = 0; i < count; i++) {
        bool is_stray =
            standings[i] == COPY || (standings[i] == DERIVED &&
                                     (has_source || (is_dat && sums_up_others(paths[i], paths))));
        if (!is_stray) {
            /* Of two traces of one CPU, the first counts. */
            g_ptr_array_insert(kept, is_usual_trace(paths[i]) ? 0 : -1, paths[i]);
            continue;
        }
        g_autofree char *name = g_path_get_basename(paths[i]);
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "%s is passed over, as a copy or a conversion of its run's own files", name);
    }
    return kept;
}
