/* Python's marshal format, from 2.7 to 3.13, as far as a profile needs it. Nothing is executed. */
#pragma once

#include "util/error.h"
#include "util/span.h"

#define SP_MARSHAL_MAX_DEPTH 200

/* Set on the type byte of an object that a later one may refer back to. */
#define SP_MARSHAL_SHARED 0x80

typedef enum {
    SP_MARSHAL_OTHER, /* None, a Boolean, a huge integer and the like */
    SP_MARSHAL_INTEGER,
    SP_MARSHAL_REAL,
    SP_MARSHAL_TEXT, /* str or bytes */
    SP_MARSHAL_SEQUENCE,
    SP_MARSHAL_DICT, /* its items are key, value, key, value… */
    SP_MARSHAL_CODE, /* `text` is its name */
} SpMarshalKind;

typedef struct {
    SpMarshalKind kind;
    uint32_t count; /* of items */
    union {
        int64_t integer;
        double real;
        SpSpan text; /* borrowed from the data */
        uint32_t first;
    };
} SpMarshalObject;

/* Owns its objects. Several containers may share an item, but none contains itself. */
typedef struct SpMarshal SpMarshal;

/* Time and memory are in proportion to the size of `data`, whatever lengths it claims. */
SpMarshal *sp_marshal_parse(SpSpan data, GError **error);
void sp_marshal_free(SpMarshal *marshal);

const SpMarshalObject *sp_marshal_root(const SpMarshal *marshal);
const SpMarshalObject *sp_marshal_item(const SpMarshal *marshal, const SpMarshalObject *container,
                                       uint32_t index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpMarshal, sp_marshal_free)
