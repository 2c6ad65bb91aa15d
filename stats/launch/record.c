#include "stats/launch/record.h"

#include <inttypes.h>
#include <math.h>
#include <sys/wait.h>

#include "stats/format/dat/writer.h"
#include "stats/format/elf/demangle.h"
#include "stats/format/recording/reader.h"

#define MAX_BIAS_NS 1e15
#define SIGNAL_STATUS_BASE 128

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

static int exit_status(const char *program, int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);
    sp_say("%s: %s; the profile goes up to its last call or return", program,
           g_strsignal(WTERMSIG(wait_status)));
    return SIGNAL_STATUS_BASE + WTERMSIG(wait_status);
}

bool sp_record(SpRecording *recording, char **argv, const SpRecordOptions *options, SpNotes *notes,
               GError **error)
{
    SpLaunch *launch = &recording->launch;
    const char *timer = options->timer ? options->timer : "wall";
    g_autofree char *setting = bias_setting(options->bias, error);
    if (!setting || !sp_launch_recorded(launch, argv, timer, setting, error))
        return false;
    recording->exit_status = exit_status(argv[0], launch->wait_status);
    if (!sp_launch_is_complete(launch))
        return sp_fail(error,
                       "the recorder lost calls, so there is no profile: it ran out of memory, "
                       "open files or room in TMPDIR, or a signal handler made too many calls");

    uint64_t bias;
    recording->profile = sp_recording_read(launch->directory, timer, &bias, notes, error);
    if (!recording->profile)
        return false;
    if (recording->profile->tree.count == 1)
        return sp_fail_at(
            error, argv[0], 0,
            "no call was recorded; compile it with -finstrument-functions, and link it "
            "dynamically (without -static)");
    if (g_str_equal(setting, "auto"))
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0, "the bias was about %" PRIu64 " ns an event",
                     bias);
    return true;
}

bool sp_recording_save(SpRecording *recording, const SpProfileWriter *writer, const char *title,
                       SpOutput *output, SpNotes *notes, GError **error)
{
    /* Only a .dat file is demangled by its reader. */
    if (writer != &sp_dat_writer && !sp_demangle_profile(&recording->profile, error))
        return false;
    SpWriting writing = {.profile = recording->profile,
                         .title = title,
                         .stream = sp_output_stream(output),
                         .notes = notes};
    return writer->write(&writing, error) && sp_output_commit(output, error);
}

void sp_recording_clear(SpRecording *recording)
{
    sp_profile_free(recording->profile);
    sp_launch_clear(&recording->launch);
}
