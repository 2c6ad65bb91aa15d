#include "util/path.h"

#include <glib.h>
#include <sys/stat.h>

SpSpan sp_without_compression(SpSpan name)
{
    if (sp_span_ends_with(name, ".gz"))
        name.length -= strlen(".gz");
    else if (sp_span_ends_with(name, ".zst"))
        name.length -= strlen(".zst");
    return name;
}

char *sp_plain_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    SpSpan name = sp_without_compression(sp_span_of(slash ? slash + 1 : path));
    return g_strndup(name.data, name.length);
}

bool sp_has_extension(const char *path, const char *extension)
{
    if (strlen(path) <= strlen(extension))
        return false;
    const char *ending = path + strlen(path) - strlen(extension);
    return ending[-1] == '.' && g_ascii_strcasecmp(ending, extension) == 0;
}

char *sp_resolve_path(const char *directory, const char *path)
{
    if (path[0] == '~' && (path[1] == '\0' || path[1] == '/'))
        return g_build_filename(g_get_home_dir(), path + 1, NULL);
    if (g_path_is_absolute(path) || g_str_equal(directory, "."))
        return g_strdup(path);
    return g_str_equal(path, ".") ? g_strdup(directory) : g_build_filename(directory, path, NULL);
}

char *sp_confined_path(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name + strspn(name, "/"), "/", -1);
    for (char **part = parts; *part; part++) {
        if (g_str_equal(*part, ".."))
            g_strdelimit(*part, ".", '_');
    }
    return g_strjoinv("/", parts);
}

char *sp_join_path(const char *directory, const char *name)
{
    if (directory[0] == '\0' || g_str_equal(directory, "."))
        return g_strdup(name);
    return g_strconcat(directory, g_str_has_suffix(directory, "/") ? "" : "/", name, NULL);
}

bool sp_is_older(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    if (stat(path, &a) != 0 || stat(other, &b) != 0)
        return false;
    if (a.st_mtim.tv_sec != b.st_mtim.tv_sec)
        return a.st_mtim.tv_sec < b.st_mtim.tv_sec;
    return a.st_mtim.tv_nsec < b.st_mtim.tv_nsec;
}

bool sp_is_empty_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;
}
