/* stats-profile record: exact calls and times of a program built with -finstrument-functions. */
#include <inttypes.h>
#include <math.h>
#include <sys/wait.h>

#include "stats/cli/command.h"
#include "stats/cli/record_launch.h"
#include "stats/format/dat/writer.h"
#include "stats/format/elf/demangle.h"
#include "stats/format/recording/reader.h"
#include "stats/view/profile/profile_options.h"
#include "util/output.h"

#define MAX_BIAS_NS 1e15
#define SIGNAL_STATUS_BASE 128 /* as in a shell */

typedef struct {
    const char *output;
    const char *bias;
    const char *timer;
    SpProfileOptions table;
} Options;

static const SpProfileWriter *writer_for(const char *path)
{
    const SpProfileWriter *implied = sp_profile_writer_for_path(path);
    return implied ? implied : &sp_dat_writer;
}

static bool check_usage(const Options *options, char **argv, GError **error)
{
    const SpProfileOptions *table = &options->table;
    if (!argv[0])
        return sp_fail(error, "name the program, as in 'stats-profile record -- ./program ARGS'");
    if (options->output && (table->output.format || table->limit.given || table->sort))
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

/* The recorder takes "auto" or whole nanoseconds. */
static char *bias_setting(const char *text, GError **error)
{
    if (!text || g_str_equal(text, "auto"))
        return g_strdup(text ? text : "0");
    double bias;
    if (sp_parse_double(sp_span_of(text), &bias) && bias >= 0 && bias <= MAX_BIAS_NS)
        return g_strdup_printf("%lld", llround(bias));
    sp_fail(error, "--bias takes 'auto' or a number of nanoseconds, not '%s'", text);
    return NULL;
}

static SpProfile *collect(const SpLaunch *launch, const Options *options, const char *program,
                          GError **error)
{
    if (!sp_launch_is_complete(launch)) {
        sp_fail(error, "the recorder lost calls, so there is no profile: it ran out of memory, "
                       "open files or room in TMPDIR, or a signal handler made too many calls");
        return NULL;
    }
    g_auto(SpNotes) notes = {0};
    uint64_t bias;
    g_autoptr(SpProfile) profile =
        sp_recording_read(launch->directory, options->timer, &bias, &notes, error);
    sp_notes_print(&notes, NULL);
    if (profile && profile->tree.count == 1) {
        sp_fail_at(error, program, 0,
                   "no call was recorded; compile it with -finstrument-functions, and link it "
                   "dynamically (without -static)");
        return NULL;
    }
    if (profile && g_strcmp0(options->bias, "auto") == 0)
        sp_say("note: the bias was about %" PRIu64 " ns an event", bias);
    return g_steal_pointer(&profile);
}

/* Only a .dat file is demangled by its reader. */
static bool save(SpProfile **profile, const SpProfileWriter *writer, const char *title,
                 SpOutput *output, GError **error)
{
    if (writer != &sp_dat_writer && !sp_demangle_profile(profile, error))
        return false;
    g_auto(SpNotes) notes = {0};
    SpWriting writing = {*profile, 0, title, sp_output_stream(output), &notes};
    bool saved = writer->write(&writing, error) && sp_output_commit(output, error);
    sp_notes_print(&notes, NULL);
    return saved;
}

/* Through a file named after the program, so that it is just the table that `profile` prints. */
static bool print_table(SpProfile **profile, Options *options, const SpLaunch *launch,
                        const char *program, GError **error)
{
    g_autofree char *name = g_path_get_basename(program);
    g_autofree char *path = g_build_filename(launch->directory, name, NULL);
    g_autoptr(SpOutput) output = sp_output_open(path, error);
    return output && save(profile, &sp_dat_writer, name, output, error) &&
           sp_command_named("profile")->run(&options->table, (char *[]){path, NULL}, error) ==
               SP_EXIT_DONE;
}

static int run(void *data, char **argv, GError **error)
{
    Options *options = data;
    options->timer = options->timer ? options->timer : "wall";
    g_autofree char *bias =
        check_usage(options, argv, error) ? bias_setting(options->bias, error) : NULL;
    if (!bias)
        return SP_EXIT_ERROR;

    /* Opened first, so that a bad path doesn't waste a long run. */
    g_autoptr(SpOutput) output = options->output ? sp_output_open(options->output, error) : NULL;
    g_auto(SpLaunch) launch = {0};
    if ((options->output && !output) ||
        !sp_launch_recorded(&launch, argv, options->timer, bias, error))
        return SP_EXIT_ERROR;
    int signal_number = WIFSIGNALED(launch.wait_status) ? WTERMSIG(launch.wait_status) : 0;
    if (signal_number)
        sp_say("%s: %s; the profile goes up to its last call or return", argv[0],
               g_strsignal(signal_number));

    g_autoptr(SpProfile) profile = collect(&launch, options, argv[0], error);
    if (!profile)
        return SP_EXIT_ERROR;
    if (output ? !save(&profile, writer_for(options->output), argv[0], output, error)
               : !print_table(&profile, options, &launch, argv[0], error))
        return SP_EXIT_ERROR;
    return signal_number ? SIGNAL_STATUS_BASE + signal_number : WEXITSTATUS(launch.wait_status);
}

#define AT(field) offsetof(Options, field)

static const SpFlag record_flags[] = {
    {"output", 'o', SP_FLAG_TEXT, AT(output), "FILE",
     "Write the profile here, as .dat or what the extension implies, and print no table"},
    {"bias", 0, SP_FLAG_TEXT, AT(bias), "NS|auto",
     "Take the recorder's own cost off each event: so many nanoseconds, or measured (default: 0)"},
    {"timer", 0, SP_FLAG_TEXT, AT(timer), "wall|cpu",
     "Elapsed time (default), or each thread's processor time"},
    {0},
};

static const SpFlag table_flags[] = {
    {"sort", 0, SP_FLAG_TEXT, AT(table.sort), "self|total|calls|name",
     "The order of rows (default: self)"},
    {"limit", 'n', SP_FLAG_COUNT, AT(table.limit), "N", "Rows to show (10 as text; 0 is all)"},
    {"format", 0, SP_FLAG_TEXT, AT(table.output.format), SP_TABLE_FORMATS,
     "The format (default: text)"},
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
    .options_size = sizeof(Options),
    .run = run,
};
