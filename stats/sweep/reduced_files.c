#include "stats/sweep/reduced_files.h"

#include "stats/format/dat/extended.h"
#include "stats/format/dat/layout.h"
#include "stats/format/stamp.h"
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

static char *find_twin(const char *plain_path)
{
    static const char *const suffixes[] = {"", ".gz", ".zst"};
    char *newest = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path = g_strconcat(plain_path, suffixes[i], NULL);
        if (newest ? sp_is_older(newest, path) : g_file_test(path, G_FILE_TEST_EXISTS)) {
            g_free(newest);
            newest = g_steal_pointer(&path);
        }
    }
    return newest;
}

char *sp_find_twin(const char *directory, const char *name)
{
    g_autofree char *plain_name = sp_plain_file_name(name);
    g_autofree char *plain_path = sp_join_path(directory, plain_name);
    return find_twin(plain_path);
}

char *sp_dat_find(const char *directory, const char *cpu)
{
    g_autofree char *plain = sp_dat_path(directory, cpu);
    return find_twin(plain);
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
        g_autofree char *found = sp_find_twin(directory, name);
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

    /* Of a trace that has been compressed or unpacked since, only the age tells anything. */
    g_auto(SpStamp) now = {0};
    if (sp_stamp_trace(&now, trace, NULL) && g_str_equal(now.name, then->name) &&
        !sp_stamp_equal(&now, then))
        return g_strdup_printf("was reduced from other contents than %s has now", trace);
    return NULL;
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
    if (sp_origin_same_options(file->origin, wanted))
        return why_incomplete(file);
    g_autofree char *was = sp_origin_describe_options(file->origin);
    g_autofree char *asked = sp_origin_describe_options(wanted);
    return g_strdup_printf("was reduced %s, not %s", was, asked);
}
