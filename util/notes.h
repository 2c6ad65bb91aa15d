/* Warnings that travel with a result, so that they print in job order whichever thread read it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SP_NOTE_HINT,    /* true of many runs alike, so printed once a command */
    SP_NOTE_WARNING, /* the numbers are whole, but may not be what the user expects */
    SP_NOTE_DAMAGE,  /* data was lost or skipped: an error under --strict, and no gate passes */
    SP_NOTE_GAP,     /* damage to single entries of a whole file, whose values can still be shown */
} SpNoteLevel;

typedef struct {
    SpNoteLevel level;
    char *text;
} SpNote;

/* Starts zeroed. One thread at a time. */
typedef struct {
    SpNote *items;
    size_t count;
    size_t dropped; /* past the cap that keeps one bad file from flooding the terminal */
    bool damaged;
    bool is_broken; /* by more than gaps */
} SpNotes;

/* `path` may be NULL and `line` 0. A repeat of an earlier note is ignored. */
void sp_notes_add(SpNotes *notes, SpNoteLevel level, const char *path, uint64_t line,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Records an error as damage. */
void sp_notes_add_error(SpNotes *notes, const GError *error);

/* Appends the notes of `from`, and clears it. */
void sp_notes_move(SpNotes *notes, SpNotes *from);

/* The text of the first damage, else of the first gap, or NULL. */
const char *sp_notes_first_damage(const SpNotes *notes);

/* Prints to stderr. Hints in the string set `hints_seen` (may be NULL) are skipped, others added.
 */
void sp_notes_print(const SpNotes *notes, GHashTable *hints_seen);

void sp_notes_clear(SpNotes *notes);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpNotes, sp_notes_clear)

/* One line on stderr, for commands; control characters in users' text are made harmless. */
void sp_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
