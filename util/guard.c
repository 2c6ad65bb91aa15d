#include "util/guard.h"

#include <glib.h>
#include <pthread.h>

#include "util/intern.h"

/* Global, because the rule is about the whole process: no reader or writer can be left out. */
static struct {
    pthread_mutex_t lock;
    GString *paths; /* those not looked at yet, each ending with NUL */
    SpStrings identities;
} guarded = {.lock = PTHREAD_MUTEX_INITIALIZER};

typedef struct {
    uint64_t device;
    uint64_t inode;
} Identity;

void sp_guard_file(const char *path)
{
    if (g_str_equal(path, "-"))
        path = "/dev/stdin";
    pthread_mutex_lock(&guarded.lock);
    if (!guarded.paths)
        guarded.paths = g_string_new(NULL);
    g_string_append_len(guarded.paths, path, (gssize)strlen(path) + 1);
    pthread_mutex_unlock(&guarded.lock);
}

static void identify_paths(void)
{
    GString *paths = guarded.paths;
    for (size_t at = 0; at < paths->len; at += strlen(paths->str + at) + 1) {
        struct stat status;
        if (stat(paths->str + at, &status) != 0)
            continue;
        Identity identity = {status.st_dev, status.st_ino};
        sp_strings_add(&guarded.identities, (SpSpan){(const char *)&identity, sizeof identity});
    }
    g_string_truncate(paths, 0);
}

bool sp_is_guarded(const struct stat *status)
{
    Identity identity = {status->st_dev, status->st_ino};
    pthread_mutex_lock(&guarded.lock);
    if (guarded.paths)
        identify_paths();
    uint32_t found =
        sp_strings_find(&guarded.identities, (SpSpan){(const char *)&identity, sizeof identity});
    pthread_mutex_unlock(&guarded.lock);
    return found != SP_NO_INDEX;
}
