#include "stats/format/profile_writer.h"

#include "util/error.h"
#include "util/path.h"

extern const SpProfileWriter sp_callgrind_writer;
extern const SpProfileWriter sp_pstats_writer;
extern const SpProfileWriter sp_pprof_writer;
extern const SpProfileWriter sp_folded_writer;
extern const SpProfileWriter sp_speedscope_writer;
extern const SpProfileWriter sp_dat_writer;
extern const SpProfileWriter sp_dot_writer;

static const SpProfileWriter *const writers[] = {
    &sp_callgrind_writer,  &sp_pstats_writer, &sp_pprof_writer, &sp_folded_writer,
    &sp_speedscope_writer, &sp_dat_writer,    &sp_dot_writer,
};

const SpProfileWriter *sp_profile_writer_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++) {
        if (g_str_equal(writers[i]->name, name))
            return writers[i];
    }
    return NULL;
}

const SpProfileWriter *sp_profile_writer_for_path(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++) {
        g_auto(GStrv) extensions = g_strsplit(writers[i]->extensions, " ", -1);
        for (char **extension = extensions; *extension; extension++) {
            if (sp_has_extension(path, *extension))
                return writers[i];
        }
    }
    return NULL;
}

bool sp_check_uncompressed_name(const char *path, GError **error)
{
    if (sp_has_extension(path, "zst") || sp_has_extension(path, "gz"))
        return sp_fail(error,
                       "'%s' would not be compressed as its name says; write it without that "
                       "ending, and then run gzip or zstd",
                       path);
    return true;
}

bool sp_profile_writer_suits(const SpProfileWriter *writer, const char *path, GError **error)
{
    return (writer == &sp_pprof_writer && sp_has_extension(path, "gz")) ||
           sp_check_uncompressed_name(path, error);
}
