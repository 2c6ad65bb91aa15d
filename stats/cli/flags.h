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

/* Sets the fields of the zeroed `options` from `argv`, whose first entry is skipped.
 * `*operands` points into `argv` at what is left, and `*wants_help` is set by -h or --help. */
bool sp_parse_flags(const SpFlagGroup *groups, bool stops_at_operand, void *options, char **argv,
                    char ***operands, bool *wants_help, GError **error);

/* Frees the lists in `options`. */
void sp_clear_flags(const SpFlagGroup *groups, void *options);

/* Whether the flag's argument is a fixed choice, such as "self|total". */
bool sp_flag_is_choice(const SpFlag *flag);

/* The first flag of a table that was given, or NULL. `fields` is the struct that the table fills
 * in. */
const SpFlag *sp_first_given_flag(const SpFlag *flags, const void *fields);
