/* The syntax of an extended .dat file. */
#pragma once

#include "stats/format/format.h"
#include "stats/profile/origin.h"

/* Starts zeroed, but for the first two fields. It owns the two results until they are stolen. */
typedef struct {
    SpInput *input;
    bool keeps_instructions;
    SpProfile *profile;
    SpOrigin *origin; /* empty unless the file is a reduced one */

    SpSpan row; /* the fields not yet taken */
    uint64_t n_rows;
} SpDatParser;

/* The version that a first line gives, or 0. */
uint64_t sp_dat_version(SpSpan line);

/* Parses the first section, or `all` of them. A file without its end mark is an error then. */
bool sp_dat_parse(SpDatParser *parser, bool all, GError **error);

void sp_dat_parser_clear(SpDatParser *parser);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpDatParser, sp_dat_parser_clear)
