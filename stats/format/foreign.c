#include "stats/format/foreign.h"

#include <glib.h>

#define TAR_MAGIC_OFFSET 257

const char *sp_foreign_kind(SpSpan head)
{
    static const struct {
        size_t offset;
        const char *magic;
        const char *kind;
    } kinds[] = {
        {0, "7z\xbc\xaf", "a 7z archive; unpack it"},
        {TAR_MAGIC_OFFSET, "ustar", "a tar archive; unpack it"},
        {0, "\x89HDF", "an HDF5 file, which can't be read; have gem5 write stats.txt or JSON"},
        {0, "SQLite format", "an SQLite database; export its table as CSV"},
        {0, "\177ELF", "a program; --binary takes those"},
        {0, "%PDF", "a PDF document"},
        {0, "version https://git-lfs", "a Git LFS pointer; 'git lfs pull' fetches the file"},
        {0, "[root]", "gem5's configuration; name its directory, and use --config"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (head.length > kinds[i].offset &&
            sp_span_starts_with(sp_span_skip(head, kinds[i].offset), kinds[i].magic))
            return kinds[i].kind;
    }
    if (sp_span_starts_with(head, "{") && sp_span_find(head, "\"cxx_class\""))
        return "gem5's configuration; name its directory, and use --config";
    if (sp_span_starts_with(head, "{") && sp_span_find(head, "\"stats-profile-baseline\""))
        return "a saved baseline; compare, check and report take one as the base";
    return NULL;
}
