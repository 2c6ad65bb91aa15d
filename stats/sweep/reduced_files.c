#include "stats/sweep/reduced_files.h"

#include "jobs/twins.h"
#include "stats/format/dat/extended.h"
#include "stats/format/dat/layout.h"
#include "stats/format/stamp.h"
#include "util/guard.h"
#include "util/path.h"

/* A crash can leave a file that ends before it says who wrote it. There is nothing in it to lose.
 */
static bool is_stub(SpInput *input)
{
    SpSpan head = sp_input_peek(input, sizeof SP_DAT_REDUCED);
    return head.length < sizeof SP_DAT_REDUCED && sp_input_finish(input, NULL, NULL) &&
           sp_span_equal(head, (SpSpan){SP_DAT_REDUCED, head.length});
}

SpDatFile *sp_dat_file_inspect(const char *path, bool all)
{
    SpDatFile *file = g_new0(SpDatFile, 1);
    file->path = g_strdup(path);
    g_autoptr(SpInput) input = sp_is_pipe(path) ? NULL : sp_input_open(path, NULL);
    file->is_reduced =
        input && (is_stub(input) || (sp_dat_is_reduced(input) && !sp_dat_is_too_new(input)));
    if (file->is_reduced)
        file->origin = sp_dat_read_origin(input, all, NULL);
    return file;
}

void sp_dat_file_free(SpDatFile *file)
{
    if (!file)
        return;
    sp_origin_free(file->origin);
    g_free(file->path);
    g_free(file);
}

static void free_element(void *file)
{
    sp_dat_file_free(file);
}

GPtrArray *sp_dat_files_inspect(char *const *paths)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(free_element);
    for (; paths && *paths; paths++)
        g_ptr_array_add(files, sp_dat_file_inspect(*paths, true));
    return files;
}

char *sp_dat_path(const char *directory, const char *cpu)
{
    g_autofree char *name = g_strconcat("profile.", cpu, ".dat", NULL);
    return sp_join_path(directory, g_strdelimit(name, "/", '_'));
}

static char *find_beside(const char *directory, const char *name)
{
    g_autofree char *base = g_path_get_basename(name);
    g_autofree char *path = sp_join_path(directory, base);
    return sp_newest_twin(path);
}

char *sp_dat_find(const char *directory, const char *cpu)
{
    g_autofree char *plain = sp_dat_path(directory, cpu);
    return sp_newest_twin(plain);
}

GPtrArray *sp_dat_file_traces(const SpDatFile *file)
{
    GPtrArray *traces = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *directory = g_path_get_dirname(file->path);
    for (guint i = 0; file->origin && i < file->origin->traces->len; i++) {
        const char *name = sp_stamp_at(file->origin->traces, i)->name;
        g_autofree char *path = find_beside(directory, name);
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            sp_guard_file(path);
            g_ptr_array_add(traces, g_steal_pointer(&path));
        }
    }
    return traces;
}

bool sp_dat_file_is_copy(const SpDatFile *file)
{
    g_autofree char *directory = g_path_get_dirname(file->path);
    g_autofree char *name = sp_plain_file_name(file->path);
    bool has_original = false;
    for (guint i = 0; file->origin && i < file->origin->cpus->len; i++) {
        const char *cpu = file->origin->cpus->pdata[i];
        g_autofree char *proper_name = sp_dat_path(".", cpu);
        if (g_str_equal(name, proper_name))
            return false;
        g_autofree char *original = sp_dat_find(directory, cpu);
        has_original |= original != NULL;
    }
    return has_original;
}

static const SpStamp *find_trace(const SpOrigin *origin, const char *path)
{
    g_autofree char *name = sp_plain_file_name(path);
    for (guint i = 0; i < origin->traces->len; i++) {
        const SpStamp *stamp = sp_stamp_at(origin->traces, i);
        if (sp_span_is(sp_without_compression(sp_span_of(stamp->name)), name))
            return stamp;
    }
    return NULL;
}

bool sp_origin_names_trace(const SpOrigin *origin, const char *path)
{
    return find_trace(origin, sp_is_pipe(path) ? SP_PIPE_NAME : path);
}

static bool is_from_pipe(const SpOrigin *origin)
{
    return find_trace(origin, SP_PIPE_NAME);
}

const char *sp_origin_lost_trace(const SpOrigin *origin, const GPtrArray *traces)
{
    guint kept = 0;
    while (kept < traces->len && !find_trace(origin, traces->pdata[kept]))
        kept++;
    if (kept == traces->len || origin->traces->len == 1)
        return NULL;

    g_autofree char *directory = g_path_get_dirname(traces->pdata[kept]);
    for (guint i = 0; i < origin->traces->len; i++) {
        const char *name = sp_stamp_at(origin->traces, i)->name;
        g_autofree char *found = find_beside(directory, name);
        if (!found && !g_str_equal(name, SP_PIPE_NAME))
            return name;
    }
    return NULL;
}

char *sp_why_outdated(const SpDatFile *file, const char *trace)
{
    if (sp_is_older(file->path, trace))
        return g_strdup_printf("is older than %s", trace);
    const SpStamp *then = find_trace(file->origin, trace);
    if (!then)
        return is_from_pipe(file->origin) ? NULL
                                          : g_strdup_printf("was not reduced from %s", trace);

    g_auto(SpStamp) now = {0};
    if (!sp_stamp_trace(&now, trace, NULL))
        return NULL;
    bool is_repacked = !g_str_equal(now.name, then->name);
    if (is_repacked)
        sp_stamp_add_start(&now, trace);
    if (is_repacked ? sp_stamps_start_alike(&now, then) : sp_stamp_equal(&now, then))
        return NULL;
    return g_strdup_printf("%s reduced from other contents than %s has now",
                           is_repacked ? "may have been" : "was", trace);
}

/* Each file is compared with the first of its kin, and so with all. */
char *sp_why_mixed(const SpDatFile *file)
{
    const SpOrigin *origin = file->origin;
    g_autofree char *directory = g_path_get_dirname(file->path);
    g_autofree char *first = NULL;
    for (guint i = 0; !first && origin->cpus->len > 1 && i < origin->cpus->len; i++)
        first = sp_dat_find(directory, origin->cpus->pdata[i]);
    if (!first)
        return NULL;
    g_autoptr(SpDatFile) other = sp_dat_file_inspect(first, false);
    if (!other->origin || (sp_stamps_equal(origin->traces, other->origin->traces) &&
                           sp_origin_same_options(origin, other->origin)))
        return NULL;
    return g_strdup_printf("was not reduced together with %s", first);
}

static char *why_incomplete(const SpDatFile *file)
{
    g_autofree char *directory = g_path_get_dirname(file->path);
    for (guint i = 0; i < file->origin->cpus->len; i++) {
        const char *cpu = file->origin->cpus->pdata[i];
        g_autofree char *found = sp_dat_find(directory, cpu);
        if (!found)
            return g_strdup_printf("was reduced together with %s, whose file is missing", cpu);
    }
    return sp_why_mixed(file);
}

char *sp_why_stale(const SpDatFile *file, const GPtrArray *traces, const SpOrigin *wanted)
{
    if (!file->origin)
        return g_strdup("is cut short or damaged");
    for (guint i = 0; i < traces->len; i++) {
        char *reason = sp_why_outdated(file, traces->pdata[i]);
        if (reason)
            return reason;
    }
    if (file->origin->predates_cpu_models)
        return g_strdup("was reduced by a release that misplaced O3's and Minor's time");
    if (sp_origin_same_options(file->origin, wanted))
        return why_incomplete(file);
    g_autofree char *was = sp_origin_describe_options(file->origin);
    g_autofree char *asked = sp_origin_describe_options(wanted);
    return g_strdup_printf("was reduced %s, not %s", was, asked);
}
