#include "jobs/twins.h"

#include "util/input.h"
#include "util/path.h"

#define CHUNK_SIZE ((size_t)256 * 1024)

const char *const sp_twin_suffixes[SP_TWIN_SUFFIX_COUNT] = {"", ".gz", ".zst"};

bool sp_drop_older_twins(GPtrArray *paths)
{
    guint before = paths->len;
    for (guint i = paths->len - 1; i > 0; i--) {
        SpSpan plain = sp_without_compression(sp_span_of(paths->pdata[i]));
        for (guint j = i; j > 0; j--) {
            SpSpan earlier = sp_span_of(paths->pdata[j - 1]);
            if (earlier.length < plain.length ||
                memcmp(earlier.data, plain.data, plain.length) != 0)
                break;
            if (sp_span_equal(plain, sp_without_compression(earlier))) {
                bool is_newer = sp_is_older(earlier.data, paths->pdata[i]);
                g_ptr_array_remove_index(paths, is_newer ? j - 1 : i);
                break;
            }
        }
    }
    return paths->len < before;
}

static char *twin_path(const char *path, size_t index)
{
    SpSpan plain = sp_without_compression(sp_span_of(path));
    return g_strdup_printf("%.*s%s", (int)plain.length, plain.data, sp_twin_suffixes[index]);
}

char *sp_newest_twin(const char *path)
{
    char *newest = NULL;
    for (size_t i = 0; i < SP_TWIN_SUFFIX_COUNT; i++) {
        g_autofree char *twin = twin_path(path, i);
        if (newest ? sp_is_older(newest, twin) : g_file_test(twin, G_FILE_TEST_EXISTS)) {
            g_free(newest);
            newest = g_steal_pointer(&twin);
        }
    }
    return newest;
}

static bool have_same_contents(const char *path, const char *other_path)
{
    g_autoptr(SpInput) input = sp_input_open(path, NULL);
    g_autoptr(SpInput) other = sp_input_open(other_path, NULL);
    if (!input || !other)
        return false;
    g_autofree char *ours = g_malloc(CHUNK_SIZE);
    g_autofree char *theirs = g_malloc(CHUNK_SIZE);
    for (size_t count = CHUNK_SIZE; count == CHUNK_SIZE;) {
        count = sp_input_read(input, ours, CHUNK_SIZE);
        if (sp_input_read(other, theirs, CHUNK_SIZE) != count || memcmp(ours, theirs, count) != 0)
            return false;
    }
    return true;
}

bool sp_check_twins(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    for (size_t i = 0; i < SP_TWIN_SUFFIX_COUNT; i++) {
        g_autofree char *twin = twin_path(path, i);
        if (!g_str_equal(twin, path) && g_file_test(twin, G_FILE_TEST_IS_REGULAR) &&
            !have_same_contents(path, twin))
            return sp_fail_at(error, path, 0,
                              "%s has other contents, so either could be this run's; remove one",
                              twin);
    }
    return true;
}
