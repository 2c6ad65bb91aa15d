/* Runs a program under the recorder, and gives its profile. */
#pragma once

#include "stats/format/profile_writer.h"
#include "stats/launch/launch.h"
#include "util/output.h"

typedef struct {
    const char *timer; /* "wall" or "cpu"; NULL for the first */
    const char *bias;  /* "auto" or nanoseconds, as typed; NULL for none */
} SpRecordOptions;

/* Starts zeroed. */
typedef struct {
    SpLaunch launch;
    SpProfile *profile;
    int exit_status; /* the program's, as a shell gives it */
} SpRecording;

bool sp_record(SpRecording *recording, char **argv, const SpRecordOptions *options, SpNotes *notes,
               GError **error);

/* Writes the profile, and commits `output`. */
bool sp_recording_save(SpRecording *recording, const SpProfileWriter *writer, const char *title,
                       SpOutput *output, SpNotes *notes, GError **error);

void sp_recording_clear(SpRecording *recording);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpRecording, sp_recording_clear)
