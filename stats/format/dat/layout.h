/* The names in an extended .dat file, for its reader and its writer. See docs/stored-files.md. */
#pragma once

#define SP_DAT_VERSION 1

#define SP_DAT_MARK ">>>"

/* The first line is one of these, a space and the version. Only `reduce` writes the second. */
#define SP_DAT_OURS SP_DAT_MARK "stats-profile "
#define SP_DAT_EXTENDED SP_DAT_OURS "extended"
#define SP_DAT_REDUCED SP_DAT_OURS "reduced"

#define SP_DAT_SYMBOLS SP_DAT_MARK "symbols"
#define SP_DAT_NODES SP_DAT_MARK "nodes"
#define SP_DAT_FLAT SP_DAT_MARK "flat costs"
#define SP_DAT_SAMPLES SP_DAT_MARK "samples"
#define SP_DAT_FILES SP_DAT_MARK "source files"
#define SP_DAT_LINES SP_DAT_MARK "source lines"

/* Release 1.0 passes over these two, so their rows are not in the count below. The first follows
 * the header. */
#define SP_DAT_TRACE SP_DAT_MARK "trace"
#define SP_DAT_INSTRUCTIONS SP_DAT_MARK "instructions"

/* Followed by a space and the number of rows in the sections above. */
#define SP_DAT_END SP_DAT_MARK "end"

/* The keys of notes, by SpNoteLevel. A gap is read back as damage. */
#define SP_DAT_NOTE_KEYS "hint", "warning", "damage", "damage"
