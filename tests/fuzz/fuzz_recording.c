/* What the recorder leaves behind, which the recorded program may have written over. An input is
 * the list of modules, a NUL, and the tree. */
#include <stdlib.h>
#include <unistd.h>

#include "stats/format/recording/reader.h"
#include "stats/profile/function_list.h"
#include "stats/record/layout.h"
#include "tests/fuzz/fuzz.h"
#include "util/output.h"

static char *write_part(const char *directory, const char *name, SpSpan contents)
{
    char *path = g_build_filename(directory, name, NULL);
    if (!sp_output_write_file(path, contents, NULL))
        abort();
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SpSpan tree = sp_fuzz_span(data, size);
    SpSpan listed = sp_span_take(&tree, '\0');

    /* The reader opens each module, and made-up paths must not reach real files. */
    g_autofree char *modules = g_strdup_printf("%.*s", (int)listed.length, listed.data);
    g_strdelimit(modules, "/", '_');

    g_autofree char *directory = g_dir_make_tmp("fuzz-recording-XXXXXX", NULL);
    g_autofree char *tree_path = write_part(directory, SP_RECORD_TREE_PREFIX, tree);
    g_autofree char *modules_path =
        write_part(directory, SP_RECORD_TREE_PREFIX SP_RECORD_MODULES_SUFFIX, sp_span_of(modules));

    g_auto(SpNotes) notes = {0};
    g_autoptr(GError) error = NULL;
    uint64_t bias;
    g_autoptr(SpProfile) profile = sp_recording_read(directory, "wall", &bias, &notes, &error);
    unlink(tree_path);
    unlink(modules_path);
    rmdir(directory);
    if (!profile == !error)
        abort();
    if (profile)
        sp_function_list_free(sp_function_list_new(profile, 0, SP_BY_SELF, 0));
    return 0;
}
