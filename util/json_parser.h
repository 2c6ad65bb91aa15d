/* simdjson behind a C interface, for util/json.c alone. */
#pragma once

#include <stddef.h>

#include "util/json_node.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SpJsonParser SpJsonParser;

typedef enum {
    SP_JSON_PARSED,
    SP_JSON_INVALID,
    SP_JSON_TOO_DEEP,
    SP_JSON_TOO_MANY,
    SP_JSON_NO_MEMORY,
} SpJsonStatus;

typedef struct {
    SpJsonStatus status;
    SpJson *items; /* an array, which lasts until the parser's next use */
    size_t fault;  /* after a failure, how far into the text it is */
} SpJsonParse;

SpJsonParser *sp_json_parser_new(void);
void sp_json_parser_free(SpJsonParser *parser);

/* Parses values that commas separate. The text starts on line `line`. */
SpJsonParse sp_json_parse(SpJsonParser *parser, const char *text, size_t length, uint32_t line);

#ifdef __cplusplus
}
#endif
