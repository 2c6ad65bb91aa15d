#include "stats/cli/command.h"

#include "stats/cli/help.h"

extern const SpCommand sp_profile_command;
extern const SpCommand sp_jobs_command;
extern const SpCommand sp_stats_command;
extern const SpCommand sp_compare_command;
extern const SpCommand sp_check_command;
extern const SpCommand sp_report_command;
extern const SpCommand sp_reduce_command;
extern const SpCommand sp_convert_command;
extern const SpCommand sp_annotate_command;
extern const SpCommand sp_timings_command;
extern const SpCommand sp_record_command;
extern const SpCommand sp_init_command;

static const SpCommand *const commands[] = {
    &sp_profile_command,  &sp_jobs_command,    &sp_stats_command,  &sp_compare_command,
    &sp_check_command,    &sp_report_command,  &sp_reduce_command, &sp_convert_command,
    &sp_annotate_command, &sp_timings_command, &sp_record_command, &sp_init_command,
};

size_t sp_command_count(void)
{
    return G_N_ELEMENTS(commands);
}

const SpCommand *sp_command_at(size_t index)
{
    return commands[index];
}

const SpCommand *sp_command_named(const char *name)
{
    for (size_t i = 0; i < sp_command_count(); i++) {
        if (g_str_equal(sp_command_at(i)->name, name))
            return sp_command_at(i);
    }
    return NULL;
}

int sp_run_command(const SpCommand *command, bool is_implied, char **argv, GError **error)
{
    g_autofree void *options = g_malloc0(command->options_size);
    g_auto(SpCommandLine) line = {0};
    int status = sp_exit_status(
        sp_parse_flags(command->groups, command->runs_a_program, options, argv, &line, error));
    if (status == SP_EXIT_DONE && line.wants_help)
        sp_write_help(command, is_implied, stdout);
    else if (status == SP_EXIT_DONE)
        status = command->run(options, &line, error);
    sp_clear_flags(command->groups, options);
    return status;
}
