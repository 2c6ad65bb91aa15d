/* The table of commands. A command parses nothing itself: it gets its flags in a struct. */
#pragma once

#include "stats/cli/flag_rules.h"

#define SP_PROGRAM "stats-profile"

enum {
    SP_EXIT_DONE = 0,
    SP_EXIT_CHECK_FAILED = 1,
    SP_EXIT_ERROR = 2,
};

typedef struct {
    const char *arguments; /* what follows the program's name; NULL ends a list */
    const char *purpose;
} SpExample;

typedef struct {
    const char *name;
    const char *summary; /* one line, without a full stop */
    const char *operands;
    const char *description; /* one paragraph, unwrapped */
    const SpExample *examples;
    bool runs_a_program; /* so flags after the first operand are that program's */

    const SpFlagGroup *groups;
    const char *common_flags; /* the names of those that --help leads with, with spaces between */
    size_t options_size;

    /* Returns the exit status; setting `error` makes that 2. */
    int (*run)(void *options, const SpCommandLine *line, GError **error);
} SpCommand;

/* The first is the default. */
size_t sp_command_count(void);
const SpCommand *sp_command_at(size_t index);

/* NULL if there is none of that name. */
const SpCommand *sp_command_named(const char *name);

/* Parses the words after `argv[0]`, and runs the command or prints its help. `is_implied` if the
 * user didn't name it. */
int sp_run_command(const SpCommand *command, bool is_implied, char **argv, GError **error);

static inline int sp_exit_status(bool succeeded)
{
    return succeeded ? SP_EXIT_DONE : SP_EXIT_ERROR;
}
