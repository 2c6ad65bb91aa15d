#include "util/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/escape.h"
#include "util/guard.h"
#include "util/pool.h"

struct SpOutput {
    char *path;      /* for messages */
    char *target;    /* `path` with symbolic links followed */
    char *temporary; /* NULL when writing in place, and after the commit */
    FILE *stream;
    bool updates_input;
};

/* The temporary files that exist now. Global, because a signal handler can reach nothing else. */
static char *_Atomic unfinished[2 * SP_MAX_THREADS];

static bool replace_unfinished(char *old, char *new)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unfinished); i++) {
        char *expected = old;
        if (atomic_compare_exchange_strong(&unfinished[i], &expected, new))
            return true;
    }
    return false;
}

static void remove_unfinished(int number)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unfinished); i++) {
        const char *path = atomic_exchange(&unfinished[i], NULL);
        if (path)
            unlink(path);
    }
    signal(number, SIG_DFL);
    raise(number);
}

void sp_output_handle_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction action;
        sigaction(fatal[i], NULL, &action);
        if (action.sa_handler == SIG_IGN) /* as under nohup */
            continue;
        action.sa_handler = remove_unfinished;
        sigaction(fatal[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a failed write like any other */
}

static bool fail_to_write(const SpOutput *output, GError **error)
{
    return sp_fail_at(error, output->path, 0, "can't write: %s", g_strerror(errno ? errno : EIO));
}

static FILE *open_temporary(SpOutput *output, const struct stat *existing)
{
    if (existing && access(output->path, W_OK) != 0)
        return NULL;
    output->target = existing ? realpath(output->path, NULL) : strdup(output->path);
    if (!output->target)
        return NULL;

    g_autofree char *directory = g_path_get_dirname(output->target);
    g_autofree char *temporary = g_build_filename(directory, ".stats-profile-XXXXXX", NULL);
    replace_unfinished(NULL, temporary); /* first, as a signal may come once the file exists */
    int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0) {
        replace_unfinished(temporary, NULL);
        return NULL;
    }
    output->temporary = g_steal_pointer(&temporary);
    if (existing)
        fchmod(fd, existing->st_mode & 0777);
    return fdopen(fd, "w");
}

static bool is_standard_output(const struct stat *status)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == status->st_dev &&
           standard.st_ino == status->st_ino;
}

/* Asked on opening, to spare a wait, and on commit, as inputs may have been opened in between. */
static bool may_replace(const SpOutput *output, GError **error)
{
    struct stat status;
    if (output->updates_input || stat(output->target, &status) != 0 || !sp_is_guarded(&status))
        return true;
    return sp_fail_at(error, output->path, 0,
                      "this command reads this file, or has just written it, so it is left as it "
                      "is; name another output");
}

static SpOutput *open_output(const char *path, bool updates_input, GError **error)
{
    g_autoptr(SpOutput) output = g_new0(SpOutput, 1);
    output->updates_input = updates_input;
    bool unnamed = !path || g_str_equal(path, "-");
    output->path = g_strdup(unnamed ? "<stdout>" : path);

    struct stat status;
    bool exists = !unnamed && stat(path, &status) == 0;
    if (unnamed || (exists && is_standard_output(&status)))
        output->stream = stdout;
    else if (exists && !S_ISREG(status.st_mode))
        output->stream = fopen(path, "we");
    else
        output->stream = open_temporary(output, exists ? &status : NULL);

    if (!output->stream) {
        fail_to_write(output, error);
        return NULL;
    }
    if (output->temporary && !may_replace(output, error))
        return NULL;
    return g_steal_pointer(&output);
}

SpOutput *sp_output_open(const char *path, GError **error)
{
    return open_output(path, false, error);
}

SpOutput *sp_output_open_to_update(const char *path, GError **error)
{
    return open_output(path, true, error);
}

FILE *sp_output_stream(const SpOutput *output)
{
    return output->stream;
}

static void forget_temporary(SpOutput *output)
{
    /* If it is no longer listed, a signal handler has it, and the process is about to end. */
    if (replace_unfinished(output->temporary, NULL))
        g_free(output->temporary);
    output->temporary = NULL;
}

bool sp_output_close(SpOutput *output, GError **error)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return fail_to_write(output, error);
    if (output->stream != stdout && fclose(g_steal_pointer(&output->stream)) != 0)
        return fail_to_write(output, error);
    return true;
}

bool sp_output_commit(SpOutput *output, GError **error)
{
    if (output->stream && !sp_output_close(output, error))
        return false;
    if (output->temporary) {
        if (!may_replace(output, error))
            return false;
        if (rename(output->temporary, output->target) != 0)
            return fail_to_write(output, error);
        forget_temporary(output);
        sp_guard_file(output->target);
    }
    return true;
}

void sp_output_free(SpOutput *output)
{
    if (!output)
        return;
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary) {
        unlink(output->temporary);
        forget_temporary(output);
    }
    free(output->target);
    g_free(output->path);
    g_free(output);
}

bool sp_output_write_file(const char *path, SpSpan contents, GError **error)
{
    g_autoptr(SpOutput) output = sp_output_open(path, error);
    if (!output)
        return false;
    if (contents.length)
        fwrite(contents.data, 1, contents.length, output->stream);
    return sp_output_commit(output, error);
}

bool sp_make_directory(const char *path, GError **error)
{
    if (g_mkdir_with_parents(path, 0777) != 0)
        return sp_fail_at(error, path, 0, "can't create this directory: %s", g_strerror(errno));
    return true;
}

void sp_print_written(const char *path)
{
    if (g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout"))
        return;
    g_autoptr(GString) shown = g_string_new(NULL);
    sp_escape_terminal(shown, path);
    puts(shown->str);
}

void sp_flush_text(GString *text, FILE *stream)
{
    fwrite(text->str, 1, text->len, stream);
    g_string_truncate(text, 0);
}
