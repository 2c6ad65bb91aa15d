#include "stats/cli/help.h"

#define LINE_WIDTH 80
#define HELP_COLUMN 28

/* Continues a line that is at column `indent`. */
static void write_wrapped(const char *text, int indent, FILE *stream)
{
    SpSpan rest = sp_span_of(text);
    int column = indent;
    for (SpSpan word = sp_span_take_word(&rest); word.length; word = sp_span_take_word(&rest)) {
        if (column > indent && column + 1 + (int)word.length > LINE_WIDTH) {
            fprintf(stream, "\n%*s", indent, "");
            column = indent;
        }
        column +=
            fprintf(stream, "%s%.*s", column > indent ? " " : "", (int)word.length, word.data);
    }
    fputc('\n', stream);
}

static void write_flag(const SpFlag *flag, FILE *stream)
{
    int column =
        flag->letter ? fprintf(stream, "  -%c, ", flag->letter) : fprintf(stream, "      ");
    column += fprintf(stream, "--%s", flag->name);
    if (flag->argument)
        column += fprintf(stream, " %s", flag->argument);
    if (column + 2 > HELP_COLUMN) {
        fputc('\n', stream);
        column = 0;
    }
    fprintf(stream, "%*s", HELP_COLUMN - column, "");
    write_wrapped(flag->help, HELP_COLUMN, stream);
}

static void write_commands(FILE *stream)
{
    fputs("\nCommands:\n", stream);
    for (size_t i = 0; i < sp_command_count(); i++)
        fprintf(stream, "  %-10s%s\n", sp_command_at(i)->name, sp_command_at(i)->summary);
    fprintf(stream, "\nThe default is '%s', below. For another: " SP_PROGRAM " COMMAND --help\n",
            sp_command_at(0)->name);
}

static void write_examples(const SpCommand *command, FILE *stream)
{
    fputs("\nExamples:\n", stream);
    for (const SpExample *example = command->examples; example->arguments; example++)
        fprintf(stream, "  " SP_PROGRAM " %s\n      %s\n", example->arguments, example->purpose);
}

/* In the order in which the command names them. */
static void write_common_flags(const SpCommand *command, FILE *stream)
{
    fputs("\nCommon flags:\n", stream);
    g_auto(GStrv) names = g_strsplit(command->common_flags, " ", -1);
    for (char **name = names; *name; name++)
        write_flag(sp_find_flag(command->groups, *name), stream);
}

static void write_other_flags(const SpCommand *command, FILE *stream)
{
    const char *title = "";
    for (const SpFlagGroup *group = command->groups; group->flags; group++) {
        for (const SpFlag *flag = group->flags; flag->name; flag++) {
            if (sp_flag_is_among(flag, command->common_flags))
                continue;
            if (!g_str_equal(title, group->title))
                fprintf(stream, "\n%s:\n", group->title);
            title = group->title;
            write_flag(flag, stream);
        }
    }
}

void sp_write_help(const SpCommand *command, bool list_commands, FILE *stream)
{
    fprintf(stream, "Usage: " SP_PROGRAM " %s [FLAGS] %s\n",
            list_commands ? "[COMMAND]" : command->name, command->operands);
    if (list_commands) {
        fputs("       " SP_PROGRAM " --version | --man | --completion bash|zsh\n\n"
              "For a sweep of gem5 runs: where did the time go, what changed between runs,\n"
              "and did anything regress?\n",
              stream);
        write_commands(stream);
    }
    fputc('\n', stream);
    write_wrapped(command->description, 0, stream);
    write_common_flags(command, stream);
    write_examples(command, stream);
    write_other_flags(command, stream);
    fputs("\nExit status: 0 done, 1 a check failed, 2 bad usage, bad input or a failed write.\n",
          stream);
}
