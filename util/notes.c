#include "util/notes.h"

#include <stdio.h>

#include "util/error.h"
#include "util/escape.h"

#define MAX_NOTES 25

/* Takes `text`. */
static void append(SpNotes *notes, SpNoteLevel level, char *text)
{
    bool is_worst_so_far =
        level == SP_NOTE_DAMAGE ? !notes->is_broken : level == SP_NOTE_GAP && !notes->damaged;
    notes->damaged |= is_worst_so_far;
    notes->is_broken |= level == SP_NOTE_DAMAGE;
    if (notes->count >= MAX_NOTES && !is_worst_so_far) {
        notes->dropped++;
        g_free(text);
        return;
    }
    for (size_t i = 0; i < notes->count; i++) {
        if (notes->items[i].level == level && g_str_equal(notes->items[i].text, text)) {
            g_free(text);
            return;
        }
    }
    notes->items = g_renew(SpNote, notes->items, notes->count + 1);
    notes->items[notes->count++] = (SpNote){level, text};
}

void sp_notes_add(SpNotes *notes, SpNoteLevel level, const char *path, uint64_t line,
                  const char *format, ...)
{
    if (!path)
        path = level == SP_NOTE_HINT ? "note" : "warning";
    va_list arguments;
    va_start(arguments, format);
    append(notes, level, sp_message_new(path, line, format, arguments));
    va_end(arguments);
}

void sp_notes_add_error(SpNotes *notes, const GError *error)
{
    append(notes, SP_NOTE_DAMAGE, g_strdup(error->message));
}

void sp_notes_move(SpNotes *notes, SpNotes *from)
{
    for (size_t i = 0; i < from->count; i++)
        append(notes, from->items[i].level, g_steal_pointer(&from->items[i].text));
    notes->dropped += from->dropped;
    sp_notes_clear(from);
}

const char *sp_notes_first_damage(const SpNotes *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        if (notes->items[i].level == (notes->is_broken ? SP_NOTE_DAMAGE : SP_NOTE_GAP))
            return notes->items[i].text;
    }
    return NULL;
}

void sp_notes_print(const SpNotes *notes, GHashTable *hints_seen)
{
    for (size_t i = 0; i < notes->count; i++) {
        const SpNote *note = &notes->items[i];
        bool once = note->level == SP_NOTE_HINT && hints_seen;
        if (!once || g_hash_table_add(hints_seen, g_strdup(note->text)))
            sp_say("%s", note->text);
    }
    if (notes->dropped)
        sp_say("... and %zu more", notes->dropped);
}

void sp_notes_clear(SpNotes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        g_free(notes->items[i].text);
    g_free(notes->items);
    *notes = (SpNotes){0};
}

void sp_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GString) safe = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        sp_escape_terminal(safe, *line);
        g_string_append_c(safe, '\n');
    }
    fputs(safe->str, stderr);
}
