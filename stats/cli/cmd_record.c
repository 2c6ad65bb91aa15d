/* stats-profile record: exact calls and times of a program built with -finstrument-functions. */
#include "stats/cli/command.h"
#include "stats/cli/flag_words.h"
#include "stats/format/dat/writer.h"
#include "stats/launch/record.h"
#include "stats/view/table/table_output.h"

typedef struct {
    const char *output;
    SpRecordOptions recording;
    const char *sort;
    SpOptionalCount limit;
    const char *format;
} Options;

#define AT(field) offsetof(Options, field)

/* These are flags of `profile` too. */
static const SpFlag table_flags[] = {
    {"sort", 0, SP_FLAG_TEXT, AT(sort), "self|total|calls|name",
     "The order of rows (default: self)"},
    {"limit", 'n', SP_FLAG_COUNT, AT(limit), "N", "Rows to show (10 as text; 0 is all)"},
    {"format", 0, SP_FLAG_TEXT, AT(format), SP_TABLE_FORMATS, "The format (default: text)"},
    {0},
};

static const SpProfileWriter *writer_for(const char *path)
{
    const SpProfileWriter *implied = sp_profile_writer_for_path(path);
    return implied ? implied : &sp_dat_writer;
}

static bool check_usage(const Options *options, const SpCommandLine *line, GError **error)
{
    char **argv = line->operands;
    if (!argv[0])
        return sp_fail(error, "name the program, as in 'stats-profile record -- ./program ARGS'");
    if (options->output && sp_was_any_given(line->given, table_flags))
        return sp_fail(error, "--format, --limit and --sort are for the table, and -o writes a "
                              "profile instead; give them to 'stats-profile -f FILE' afterwards");
    if (!options->output)
        return true;
    g_autofree char *output = g_canonicalize_filename(options->output, NULL);
    g_autofree char *program = g_canonicalize_filename(argv[0], NULL);
    if (strchr(argv[0], '/') && g_str_equal(output, program))
        return sp_fail(error, "-o would replace the program '%s'; choose another name", argv[0]);
    return sp_profile_writer_suits(writer_for(options->output), options->output, error);
}

/* Through a file named after the program, so that it is just the table that `profile` prints. */
static bool print_table(SpRecording *recording, Options *options, const char *program,
                        GError **error)
{
    g_autofree char *name = g_path_get_basename(program);
    g_autofree char *path = g_build_filename(recording->launch.directory, name, NULL);
    g_autoptr(SpOutput) output = sp_output_open(path, error);
    g_auto(SpNotes) notes = {0};
    if (!output || !sp_recording_save(recording, &sp_dat_writer, name, output, &notes, error))
        return false;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("profile"));
    sp_add_flag_words(words, table_flags, options);
    g_ptr_array_add(words, g_strdup(path));
    g_ptr_array_add(words, NULL);
    return sp_run_command(sp_command_named("profile"), false, (char **)words->pdata, error) ==
           SP_EXIT_DONE;
}

static int run(void *data, const SpCommandLine *line, GError **error)
{
    char **argv = line->operands;
    Options *options = data;
    if (!check_usage(options, line, error))
        return SP_EXIT_ERROR;

    /* Opened first, so that a bad path doesn't waste a long run. */
    g_autoptr(SpOutput) output = options->output ? sp_output_open(options->output, error) : NULL;
    if (options->output && !output)
        return SP_EXIT_ERROR;
    g_auto(SpRecording) recording = {0};
    g_auto(SpNotes) notes = {0};
    bool done = sp_record(&recording, argv, &options->recording, &notes, error) &&
                (!output || sp_recording_save(&recording, writer_for(options->output), argv[0],
                                              output, &notes, error));
    sp_notes_print(&notes, NULL);
    if (!done || (!output && !print_table(&recording, options, argv[0], error)))
        return SP_EXIT_ERROR;
    return recording.exit_status;
}

static const SpFlag record_flags[] = {
    {"output", 'o', SP_FLAG_TEXT, AT(output), "FILE",
     "Write the profile here, as .dat or what the extension implies, and print no table"},
    {"bias", 0, SP_FLAG_TEXT, AT(recording.bias), "NS|auto",
     "Take the recorder's own cost off each event: so many nanoseconds, or measured (default: 0)"},
    {"timer", 0, SP_FLAG_TEXT, AT(recording.timer), "wall|cpu",
     "Elapsed time (default), or each thread's processor time"},
    {0},
};

static const SpFlagGroup groups[] = {
    {"Recording", record_flags, 0},
    {"The table, without -o", table_flags, 0},
    {0},
};

static const SpExample examples[] = {
    {"record -- ./program input.txt", "The costliest functions, with exact call counts"},
    {"record -o out.dat --bias auto -- ./program", "A profile for any view, less the overhead"},
    {0},
};

const SpCommand sp_record_command = {
    .name = "record",
    .summary = "Profile a native program built with -finstrument-functions",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .description = "Runs PROGRAM, and records every call and return in its threads and child "
                   "processes. Compile it with -finstrument-functions, and link it dynamically. "
                   "Its input and output are left alone, and its exit status is passed on.",
    .examples = examples,
    .runs_a_program = true,
    .groups = groups,
    .common_flags = "output limit",
    .options_size = sizeof(Options),
    .run = run,
};
