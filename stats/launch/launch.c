#include "stats/launch/launch.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stats/record/layout.h"
#include "util/output.h"

#define LIBRARY "libstats-profile-record.so"
#define INSTALLED_LIBRARY_DIR "../lib/stats-profile"

/* LD_PRELOAD is split at the first two, expands the third, and has no way to quote. */
#define UNSAFE_IN_PRELOAD " :$"

static char *find_library(GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *home = g_path_get_dirname(program);
    g_autofree char *beside = g_canonicalize_filename(LIBRARY, home);
    if (g_file_test(beside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&beside);
    g_autofree char *installed = g_canonicalize_filename(INSTALLED_LIBRARY_DIR "/" LIBRARY, home);
    if (g_file_test(installed, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&installed);
    sp_fail(error, "the recorder is neither at %s nor at %s; install stats-profile again", beside,
            installed);
    return NULL;
}

static bool make_directory(SpLaunch *launch, bool needs_plain_name, GError **error)
{
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    bool is_usable = !needs_plain_name || !strpbrk(parent, UNSAFE_IN_PRELOAD);
    g_autofree char *directory =
        g_build_filename(is_usable ? parent : "/tmp", "stats-profile-XXXXXX", NULL);
    if (!g_mkdtemp(directory))
        return sp_fail_at(error, parent, 0, "can't make a directory here: %s; set TMPDIR",
                          g_strerror(errno));
    launch->directory = g_steal_pointer(&directory);
    g_autofree char *complete = g_build_filename(launch->directory, SP_RECORD_COMPLETE, NULL);
    return sp_output_write_file(complete, sp_span_of(""), error);
}

/* Makes the directory, and returns a path of the library that LD_PRELOAD can hold. */
static char *prepare(SpLaunch *launch, GError **error)
{
    g_autofree char *library = find_library(error);
    if (!library)
        return NULL;
    bool needs_link = strpbrk(library, UNSAFE_IN_PRELOAD);
    if (!make_directory(launch, needs_link, error))
        return NULL;
    if (!needs_link)
        return g_steal_pointer(&library);
    g_autofree char *link = g_build_filename(launch->directory, LIBRARY, NULL);
    if (symlink(library, link) == 0)
        return g_steal_pointer(&link);
    sp_fail_at(error, link, 0, "can't link to the recorder: %s", g_strerror(errno));
    return NULL;
}

static char **environment_for(const SpLaunch *launch, const char *library, const char *timer,
                              const char *bias)
{
    const char *earlier = g_getenv("LD_PRELOAD");
    g_autofree char *preload =
        earlier && *earlier ? g_strconcat(earlier, ":", library, NULL) : g_strdup(library);
    char **variables = g_environ_setenv(g_get_environ(), "LD_PRELOAD", preload, true);

    /* ASan would refuse to start behind another preloaded library. Later options win. */
    g_autofree char *asan =
        g_strconcat("verify_asan_link_order=0:", g_getenv("ASAN_OPTIONS"), NULL);
    variables = g_environ_setenv(variables, "ASAN_OPTIONS", asan, true);
    variables = g_environ_setenv(variables, SP_RECORD_DIR_VARIABLE, launch->directory, true);
    variables = g_environ_setenv(variables, SP_RECORD_TIMER_VARIABLE, timer, true);
    return g_environ_setenv(variables, SP_RECORD_BIAS_VARIABLE, bias, true);
}

/* Returns 0 or an errno. */
static int spawn(pid_t *child, char **argv, char **variables, const sigset_t *mask)
{
    sigset_t ignored_by_us;
    sigemptyset(&ignored_by_us);
    sigaddset(&ignored_by_us, SIGXFSZ);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int failure = posix_spawnp(child, argv[0], NULL, &attributes, argv, variables);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* A terminal signals the program itself, so only what another process sends is passed on. */
static int wait_for(pid_t child, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        if (sigwaitinfo(signals, &info) > 0 && info.si_signo != SIGCHLD &&
            info.si_code == SI_USER && info.si_pid != child)
            kill(child, info.si_signo);
    }

    /* One that came with the program's end must not cost its profile. */
    while (sigtimedwait(signals, NULL, &(struct timespec){0}) > 0)
        continue;
    return status;
}

bool sp_launch_recorded(SpLaunch *launch, char **argv, const char *timer, const char *bias,
                        GError **error)
{
    g_autofree char *library = prepare(launch, error);
    if (!library)
        return false;
    g_auto(GStrv) variables = environment_for(launch, library, timer, bias);

    static const int watched[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGPIPE,
                                  SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++)
        sigaddset(&signals, watched[i]);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, the status is lost */
    sigprocmask(SIG_BLOCK, &signals, &launch->earlier_mask);
    launch->holds_signals = true;

    pid_t child;
    int failure = spawn(&child, argv, variables, &launch->earlier_mask);
    if (!failure)
        launch->wait_status = wait_for(child, &signals);

    bool lacks_dot = failure == ENOENT && !strchr(argv[0], '/') && access(argv[0], X_OK) == 0;
    return !failure || sp_fail_at(error, argv[0], 0, "can't run it: %s",
                                  lacks_dot ? "it is not on the PATH; put ./ before its name"
                                            : g_strerror(failure));
}

bool sp_launch_is_complete(const SpLaunch *launch)
{
    g_autofree char *complete = g_build_filename(launch->directory, SP_RECORD_COMPLETE, NULL);
    return g_file_test(complete, G_FILE_TEST_EXISTS);
}

void sp_launch_clear(SpLaunch *launch)
{
    if (!launch->directory)
        return;
    g_autoptr(GDir) listing = g_dir_open(launch->directory, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(launch->directory, name, NULL);
        unlink(path);
    }
    rmdir(launch->directory);
    g_clear_pointer(&launch->directory, g_free);
    if (launch->holds_signals)
        sigprocmask(SIG_SETMASK, &launch->earlier_mask, NULL);
}
