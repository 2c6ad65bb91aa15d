#include "stats/measure/stat_glob.h"

#include <glib.h>
#include <string.h>

/* Where to go on from, if a star must take one more character. */
typedef struct {
    const char *glob;
    const char *name;
} Retry;

bool sp_is_stat_glob(const char *text)
{
    return strpbrk(text, "*?") != NULL;
}

bool sp_stat_glob_matches(const char *glob, const char *name)
{
    Retry single = {0};
    Retry twin = {0};
    while (*name) {
        size_t stars = *glob == '*' ? strspn(glob, "*") : 0;
        glob += stars;
        if (stars == 1) {
            single = (Retry){glob, name};
        } else if (stars) {
            twin = (Retry){glob, name};
            single = (Retry){0};
        } else if (*glob == *name || (*glob == '?' && *name != '.')) {
            glob++;
            name++;
        } else if (single.glob && *single.name != '.') {
            glob = single.glob;
            name = ++single.name;
        } else if (twin.glob) {
            glob = twin.glob;
            name = ++twin.name;
            single = (Retry){0};
        } else {
            return false;
        }
    }
    return glob[strspn(glob, "*")] == '\0';
}

bool sp_stat_is_about_host(const char *name)
{
    return g_str_has_prefix(name, "host") && !strchr(name, '.');
}
