#include "stats/format/pstats/marshal.h"

#include "stats/format/limits.h"
#include "util/number.h"

#define LONG_DIGIT_BITS 15
#define UNFINISHED UINT32_MAX /* the count of an object that is still being read */
#define MAX_OBJECTS 8000000

/* The fields of a code object, in order: an integer, an object, its bytecode or its name.
 * A file doesn't say which Python wrote it, so each layout is tried. */
static const char *const code_layouts[] = {
    "iiiiboooooonio",   /* 2.7 */
    "iiiiiboooooonio",  /* 3.0 to 3.7 */
    "iiiiiiboooooonio", /* 3.8 to 3.10 */
    "iiiiibooooonoioo", /* from 3.11 */
};

struct SpMarshal {
    GArray *objects; /* of SpMarshalObject; the root is the first */
    GArray *items;   /* of indexes in `objects`; those of one container are together */
};

typedef struct {
    SpMarshal *marshal;
    SpSpan data;
    SpSpan rest;
    GArray *shared;   /* what 'r' refers to, from Python 3.4 */
    GArray *interned; /* what 'R' refers to, in Python 2 */
    GArray *pending;  /* the items of the containers that are still open */
    const char *code_layout;
    bool met_code;
    unsigned depth;
    size_t n_objects; /* references included */
    GError **error;
} Parser;

static bool read_object(Parser *parser, uint32_t *index);

static bool refuse(const Parser *parser, const char *cause)
{
    return sp_fail(parser->error, "at byte %zu of the marshalled data: %s",
                   (size_t)(parser->rest.data - parser->data.data), cause);
}

static SpMarshalObject *object_at(const SpMarshal *marshal, uint32_t index)
{
    return &g_array_index(marshal->objects, SpMarshalObject, index);
}

static bool take_bytes(Parser *parser, uint64_t count, SpSpan *bytes)
{
    if (count > parser->rest.length)
        return refuse(parser, "the file is cut short, or claims a length that it doesn't have");
    *bytes = (SpSpan){parser->rest.data, count};
    parser->rest = sp_span_skip(parser->rest, count);
    return true;
}

static bool take_unsigned(Parser *parser, unsigned width, uint64_t *value)
{
    SpSpan bytes;
    if (!take_bytes(parser, width, &bytes))
        return false;
    for (*value = 0; width; width--)
        *value = *value << 8 | (unsigned char)bytes.data[width - 1];
    return true;
}

/* Bytes after their length, which takes `width` bytes itself. */
static bool take_counted(Parser *parser, unsigned width, SpSpan *bytes)
{
    uint64_t length;
    return take_unsigned(parser, width, &length) && take_bytes(parser, length, bytes);
}

static bool read_fixed(Parser *parser, char type, SpMarshalObject *object)
{
    uint64_t bits;
    if (!take_unsigned(parser, type == 'i' ? 4 : 8, &bits))
        return false;
    object->kind = type == 'g' ? SP_MARSHAL_REAL : SP_MARSHAL_INTEGER;
    if (type == 'g')
        memcpy(&object->real, &bits, sizeof bits);
    else
        object->integer = type == 'i' ? (int32_t)bits : (int64_t)bits;
    return true;
}

static bool read_long(Parser *parser, SpMarshalObject *object)
{
    uint64_t bits;
    SpSpan digits;
    if (!take_unsigned(parser, 4, &bits))
        return false;
    int64_t size = (int32_t)bits; /* its sign is the number's */
    if (!take_bytes(parser, (uint64_t)ABS(size) * 2, &digits))
        return false;
    int64_t value = 0;
    for (size_t i = digits.length; i; i -= 2) {
        int digit = (unsigned char)digits.data[i - 1] << 8 | (unsigned char)digits.data[i - 2];
        if (__builtin_mul_overflow(value, 1 << LONG_DIGIT_BITS, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return true;
    }
    object->kind = SP_MARSHAL_INTEGER;
    object->integer = size < 0 ? -value : value;
    return true;
}

static bool read_decimal(Parser *parser, SpMarshalObject *object)
{
    SpSpan text;
    object->kind = SP_MARSHAL_REAL;
    return take_counted(parser, 1, &text) &&
           (sp_parse_double(text, &object->real) || refuse(parser, "a float is no number"));
}

static bool read_reference(Parser *parser, const GArray *table, uint32_t *index)
{
    uint64_t number;
    if (!take_unsigned(parser, 4, &number))
        return false;
    if (number >= table->len)
        return refuse(parser, "a reference leads to no earlier object");
    *index = g_array_index(table, uint32_t, number);
    return object_at(parser->marshal, *index)->count != UNFINISHED ||
           refuse(parser, "an object contains itself");
}

/* From here on the functions recurse, at most SP_MARSHAL_MAX_DEPTH objects deep. */

static bool read_item(Parser *parser)
{
    uint32_t index;
    if (!read_object(parser, &index))
        return false;
    g_array_append_val(parser->pending, index);
    return true;
}

static void close_container(Parser *parser, guint start, SpMarshalObject *object)
{
    GArray *items = parser->marshal->items;
    object->first = items->len;
    object->count = parser->pending->len - start;
    if (object->count)
        g_array_append_vals(items, &g_array_index(parser->pending, uint32_t, start), object->count);
    g_array_set_size(parser->pending, start);
}

static bool read_sequence(Parser *parser, unsigned width, SpMarshalObject *object)
{
    uint64_t count;
    if (!take_unsigned(parser, width, &count))
        return false;
    if (count > parser->rest.length)
        return refuse(parser, "the file is cut short, or claims more items than it has");
    guint start = parser->pending->len;
    for (uint64_t i = 0; i < count; i++) {
        if (!read_item(parser))
            return false;
    }
    object->kind = SP_MARSHAL_SEQUENCE;
    close_container(parser, start, object);
    return true;
}

static bool read_dict(Parser *parser, SpMarshalObject *object)
{
    guint start = parser->pending->len;
    while (!sp_span_starts_with(parser->rest, "0")) {
        bool has_key = read_item(parser);
        if (!has_key || !read_item(parser))
            return false;
    }
    parser->rest = sp_span_skip(parser->rest, 1);
    object->kind = SP_MARSHAL_DICT;
    close_container(parser, start, object);
    return true;
}

static bool read_code(Parser *parser, SpMarshalObject *object)
{
    parser->met_code = true;
    object->kind = SP_MARSHAL_CODE;
    for (const char *field = parser->code_layout; *field; field++) {
        SpSpan skipped;
        uint32_t index;
        if (*field == 'i' ? !take_bytes(parser, 4, &skipped) : !read_object(parser, &index))
            return false;
        if (*field != 'b' && *field != 'n')
            continue;
        const SpMarshalObject *part = object_at(parser->marshal, index);
        if (part->kind != SP_MARSHAL_TEXT)
            return refuse(parser, "a code object is of no known Python");
        object->text = part->text;
    }
    return true;
}

static bool read_contents(Parser *parser, char type, SpMarshalObject *object)
{
    SpSpan skipped;
    switch (type) {
    case 'N': /* None, False, True, StopIteration, Ellipsis */
    case 'F':
    case 'T':
    case 'S':
    case '.':
        return true;
    case 'i':
    case 'I':
    case 'g':
        return read_fixed(parser, type, object);
    case 'l':
        return read_long(parser, object);
    case 'f':
        return read_decimal(parser, object);
    case 'y': /* complex */
        return take_bytes(parser, 2 * sizeof(double), &skipped);
    case 's':
    case 't':
    case 'u':
    case 'a':
    case 'A':
    case 'z':
    case 'Z':
        object->kind = SP_MARSHAL_TEXT;
        return take_counted(parser, type == 'z' || type == 'Z' ? 1 : 4, &object->text);
    case '(':
    case '[':
    case '<':
    case '>':
    case ')':
        return read_sequence(parser, type == ')' ? 1 : 4, object);
    case '{':
        return read_dict(parser, object);
    case 'c':
        return read_code(parser, object);
    default:
        return refuse(parser, "an object is of no known type");
    }
}

static bool read_object(Parser *parser, uint32_t *index)
{
    uint64_t code;
    if (!take_unsigned(parser, 1, &code) ||
        !sp_within_limit(++parser->n_objects, MAX_OBJECTS, "marshalled objects", parser->error))
        return false;
    char type = (char)(code % SP_MARSHAL_SHARED);
    if (type == 'r' || type == 'R')
        return read_reference(parser, type == 'r' ? parser->shared : parser->interned, index);
    if (parser->depth == SP_MARSHAL_MAX_DEPTH)
        return refuse(parser, "objects are nested more than " G_STRINGIFY(
                                  SP_MARSHAL_MAX_DEPTH) " deep, as no profile is");

    *index = parser->marshal->objects->len;
    SpMarshalObject unfinished = {.count = UNFINISHED};
    g_array_append_val(parser->marshal->objects, unfinished);
    if (code & SP_MARSHAL_SHARED)
        g_array_append_val(parser->shared, *index);
    if (type == 't')
        g_array_append_val(parser->interned, *index);

    SpMarshalObject object = {0};
    parser->depth++;
    bool parsed = read_contents(parser, type, &object);
    parser->depth--;
    *object_at(parser->marshal, *index) = object;
    return parsed;
}

static SpMarshal *parse_with(SpSpan data, const char *code_layout, bool *met_code, GError **error)
{
    g_autoptr(SpMarshal) marshal = g_new(SpMarshal, 1);
    marshal->objects = g_array_new(false, false, sizeof(SpMarshalObject));
    marshal->items = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) shared = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) interned = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(uint32_t));
    Parser parser = {marshal, data, data, shared, interned, pending, code_layout, .error = error};

    uint32_t root;
    bool parsed = read_object(&parser, &root) &&
                  (parser.rest.length == 0 ||
                   refuse(&parser, "more follows the first object; profiles can't be joined with "
                                   "cat, but 'stats-profile convert' merges them"));
    *met_code = parser.met_code && parser.n_objects <= MAX_OBJECTS;
    return parsed ? g_steal_pointer(&marshal) : NULL;
}

SpMarshal *sp_marshal_parse(SpSpan data, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(code_layouts); i++) {
        bool met_code;
        g_autoptr(GError) cause = NULL;
        SpMarshal *marshal = parse_with(data, code_layouts[i], &met_code, &cause);
        if (marshal)
            return marshal;
        if (!met_code) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
    sp_fail(error,
            "the marshalled data is cut short or damaged, or holds a code object of a Python "
            "other than 2.7 to 3.13");
    return NULL;
}

void sp_marshal_free(SpMarshal *marshal)
{
    if (!marshal)
        return;
    g_array_unref(marshal->objects);
    g_array_unref(marshal->items);
    g_free(marshal);
}

const SpMarshalObject *sp_marshal_root(const SpMarshal *marshal)
{
    return object_at(marshal, 0);
}

const SpMarshalObject *sp_marshal_item(const SpMarshal *marshal, const SpMarshalObject *container,
                                       uint32_t index)
{
    return object_at(marshal, g_array_index(marshal->items, uint32_t, container->first + index));
}
