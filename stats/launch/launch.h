/* Runs a program with the recorder preloaded. */
#pragma once

#include <signal.h>

#include "util/error.h"

typedef struct {
    char *directory; /* temporary; the recorder writes here */
    int wait_status;
    bool holds_signals;
    sigset_t earlier_mask;
} SpLaunch;

/* Returns when the program has ended. It shares our streams, and gets the signals that are sent to
 * us. `launch` starts zeroed. */
bool sp_launch_recorded(SpLaunch *launch, char **argv, const char *timer, const char *bias,
                        GError **error);

/* Whether every call that the recorder saw is in the directory. */
bool sp_launch_is_complete(const SpLaunch *launch);

/* Removes the directory. A signal that comes after the program's end is held back until then. */
void sp_launch_clear(SpLaunch *launch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpLaunch, sp_launch_clear)
