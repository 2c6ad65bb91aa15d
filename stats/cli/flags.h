/* Flags as data. Parsing, --help, the man page and shell completion all come from these tables. */
#pragma once

#include <stddef.h>

#include "util/error.h"
#include "util/number.h"

/* The type of the field that a flag sets. Strings are borrowed from argv. */
typedef enum {
    SP_FLAG_SWITCH,        /* bool */
    SP_FLAG_TEXT,          /* const char *; an argument spelled "a|b" allows only those */
    SP_FLAG_OPTIONAL_TEXT, /* const char *; "" unless a word follows that is no flag or path */
    SP_FLAG_LIST,          /* char **, ending with NULL; NULL if the flag wasn't given */
    SP_FLAG_COUNT,         /* SpOptionalCount */
    SP_FLAG_REAL,          /* SpOptionalReal, finite and not negative */
} SpFlagKind;

typedef struct {
    const char *name; /* NULL ends a table */
    char letter;      /* or 0 */
    SpFlagKind kind;
    size_t offset;        /* in the group's struct */
    const char *argument; /* NULL for a switch. FILE and DIR are completed as such */
    const char *help;
} SpFlag;

typedef struct {
    const char *title;   /* in --help; neighbours with the same title share it */
    const SpFlag *flags; /* NULL ends a list of groups */
    size_t offset;       /* of the group's struct in the command's options */
} SpFlagGroup;

/* The flags that were typed, as an array of SpFlag. */
typedef GPtrArray SpGivenFlags;

/* What a command line holds beside the flags' values. */
typedef struct {
    char **operands; /* in `argv`, and so ending with NULL */
    SpGivenFlags *given;
    bool wants_help;
} SpCommandLine;

/* Sets the fields of `options` from `argv`, whose first entry is skipped. The caller clears `line`
 * even after a failure. */
bool sp_parse_flags(const SpFlagGroup *groups, bool stops_at_operand, void *options, char **argv,
                    SpCommandLine *line, GError **error);
void sp_command_line_clear(SpCommandLine *line);

/* Frees the lists in `options`. */
void sp_clear_flags(const SpFlagGroup *groups, void *options);

/* Whether the flag's argument is a fixed choice, such as "self|total". */
bool sp_flag_is_choice(const SpFlag *flag);

/* NULL if there is none of that name. */
const SpFlag *sp_find_flag(const SpFlagGroup *groups, const char *name);

/* Whether its name is one of `names`, which has spaces between them, or is NULL. */
bool sp_flag_is_among(const SpFlag *flag, const char *names);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpCommandLine, sp_command_line_clear)
