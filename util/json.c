/* simdjson needs a whole text in memory. So this finds where values end, and hands it those. */
#include "util/json.h"

#include "util/json_mend.h"
#include "util/json_parser.h"

#define BATCH_SIZE (32 * 1024)
#define MAX_SIZE ((size_t)SP_JSON_MAX_MIB << 20)
#define INVALID "this is not valid JSON: "

void sp_json_reader_clear(SpJsonReader *reader)
{
    sp_json_parser_free(reader->parser);
}

static uint64_t count_line_ends(SpSpan text)
{
    uint64_t count = 0;
    const char *end = sp_span_end(text);
    for (const char *at = text.data; at < end && (at = memchr(at, '\n', (size_t)(end - at))); at++)
        count++;
    return count;
}

static void consume(SpJsonReader *reader, size_t count)
{
    reader->lines_read += count_line_ends((SpSpan){sp_input_peek(reader->input, 0).data, count});
    reader->unbatched -= MIN(count, reader->unbatched);
    sp_input_skip(reader->input, count);
}

int sp_json_peek(SpJsonReader *reader)
{
    for (SpSpan ahead; (ahead = sp_input_peek(reader->input, 1)).length;) {
        size_t n_blanks = 0;
        while (n_blanks < ahead.length && sp_is_blank(ahead.data[n_blanks]))
            n_blanks++;
        if (n_blanks == 0)
            return (unsigned char)ahead.data[0];
        consume(reader, n_blanks);
    }
    return EOF;
}

static bool fail_cut(SpJsonReader *reader, GError **error)
{
    reader->is_cut = true;

    /* A failed read looks like an early end, and is the better cause. */
    return sp_input_finish(reader->input, NULL, error) &&
           sp_json_fail(reader, error, "the JSON is cut short");
}

static bool fail_too_deep(SpJsonReader *reader, GError **error)
{
    return sp_json_fail(reader, error, "nesting too deep: the limit is %d levels",
                        SP_JSON_MAX_DEPTH);
}

static bool fail_before(SpJsonReader *reader, const char *cause, SpSpan rest, GError **error)
{
    SpSpan found = sp_span_take_line(&rest);
    return sp_json_fail(reader, error, INVALID "%s '%.*s'", cause, SP_SPAN_EXCERPT(found));
}

/* The search for the end of one value. */
typedef struct {
    size_t length;
    unsigned depth;
    char *closers; /* the bracket that ends each open array or object */
    bool is_in_string;
    bool is_done;
} Extent;

static void extend_string(Extent *extent, SpSpan ahead)
{
    for (; extent->length < ahead.length; extent->length++) {
        char c = ahead.data[extent->length];
        if (c == '"' || c == '\n') {
            extent->is_in_string = c == '\n';
            extent->is_done = c == '\n' || extent->depth == 0;
            extent->length += c == '"';
            return;
        }
        extent->length += c == '\\';
    }
}

/* It ends early at a bracket of the wrong kind, for the parser to say what is amiss. */
static void extend(Extent *extent, SpSpan ahead)
{
    while (extent->length < ahead.length && !extent->is_done) {
        char c = ahead.data[extent->length];
        bool closes = c == ']' || c == '}';
        if (extent->is_in_string) {
            extend_string(extent, ahead);
        } else if (extent->depth == 0 && (closes || c == ',' || sp_is_blank(c))) {
            extent->is_done = true;
        } else {
            extent->length++;
            extent->is_in_string = c == '"';
            if (c == '[' || c == '{') {
                extent->closers[extent->depth++] = c == '[' ? ']' : '}';
                extent->is_done = extent->depth > SP_JSON_MAX_DEPTH;
            } else if (closes) {
                extent->is_done = c != extent->closers[--extent->depth] || extent->depth == 0;
            }
        }
    }
}

static bool find_value(SpJsonReader *reader, SpSpan *text, GError **error)
{
    if (sp_json_peek(reader) == EOF)
        return fail_cut(reader, error);
    char closers[SP_JSON_MAX_DEPTH + 1];
    Extent extent = {.closers = closers};
    SpSpan ahead;
    do {
        ahead = sp_input_peek(reader->input, extent.length + 1);
        if (ahead.length <= extent.length)
            break;
        extend(&extent, ahead);
    } while (!extent.is_done && extent.length <= MAX_SIZE);

    *text = (SpSpan){ahead.data, MIN(extent.length, ahead.length)};
    if (text->length > MAX_SIZE)
        return sp_json_fail(reader, error, "a JSON value is larger than the limit of %d MiB",
                            SP_JSON_MAX_MIB);
    if (extent.depth > SP_JSON_MAX_DEPTH)
        return fail_too_deep(reader, error);
    if (text->length == 0)
        return fail_before(reader, "expected a value before", ahead, error);
    if (!extent.is_in_string && (extent.is_done || extent.depth == 0))
        return true;
    consume(reader, text->length);
    if (extent.is_done)
        return sp_json_fail(reader, error, INVALID "a string lacks its closing quote");
    reader->is_cut_in_value = true;
    return fail_cut(reader, error);
}

static SpJsonParse parse(SpJsonReader *reader, SpSpan text)
{
    if (!reader->parser)
        reader->parser = sp_json_parser_new();
    return sp_json_parse(reader->parser, text.data, text.length, (uint32_t)sp_json_line(reader));
}

static bool fail_parse(SpJsonReader *reader, SpSpan text, SpJsonParse result, GError **error)
{
    if (result.status == SP_JSON_TOO_MANY)
        return sp_json_fail(reader, error, "a JSON value has more parts than the limit of %d",
                            SP_JSON_MAX_VALUES);
    if (result.status == SP_JSON_NO_MEMORY)
        return sp_json_fail(reader, error, "there is not enough memory for this JSON value");
    if (result.status == SP_JSON_TOO_DEEP)
        return fail_too_deep(reader, error);
    size_t fault = MIN(result.fault, text.length - 1);
    reader->lines_read += count_line_ends((SpSpan){text.data, fault});
    return fail_before(reader, "the fault is at or just before", sp_span_skip(text, fault), error);
}

static SpJson *take(SpJsonReader *reader, GError **error)
{
    SpSpan text;
    if (!find_value(reader, &text, error))
        return NULL;
    SpJsonParse result = parse(reader, text);
    SpSpan parsed = text;
    g_autoptr(GString) mended = result.status == SP_JSON_INVALID ? sp_json_mend(text) : NULL;
    if (mended) {
        parsed = (SpSpan){mended->str, mended->len};
        result = parse(reader, parsed);
    }
    if (result.status != SP_JSON_PARSED) {
        fail_parse(reader, parsed, result, error);
        return NULL;
    }
    consume(reader, text.length);
    return result.items + 1;
}

const SpJson *sp_json_take(SpJsonReader *reader, GError **error)
{
    return take(reader, error);
}

/* Fails unless one of `choices` comes next. */
static bool expect(SpJsonReader *reader, const char *choices, GError **error)
{
    int next = sp_json_peek(reader);
    if (next == EOF)
        return fail_cut(reader, error);
    if (next != '\0' && strchr(choices, next))
        return true;
    g_autofree char *cause = g_strdup_printf("expected '%c' before", choices[0]);
    return fail_before(reader, cause, sp_input_peek(reader->input, 1), error);
}

static bool visit_member(SpJsonReader *reader, SpJsonVisit visit, void *data, GError **error)
{
    const SpJson *name = expect(reader, "\"", error) ? take(reader, error) : NULL;
    g_autofree char *key = name ? g_strdup(name->text) : NULL;
    if (!key || !expect(reader, ":", error))
        return false;
    consume(reader, 1);
    return visit(reader, key, data, error);
}

bool sp_json_visit(SpJsonReader *reader, SpJsonVisit visit, void *data, GError **error)
{
    if (!expect(reader, "{[", error))
        return false;
    if (++reader->depth > SP_JSON_MAX_DEPTH)
        return fail_too_deep(reader, error);
    bool is_array = sp_json_peek(reader) == '[';
    const char *separators = is_array ? ",]" : ",}";
    consume(reader, 1);
    while (sp_json_peek(reader) != separators[1]) {
        if (sp_json_peek(reader) == EOF)
            return fail_cut(reader, error);
        bool visited =
            is_array ? visit(reader, NULL, data, error) : visit_member(reader, visit, data, error);
        if (!visited || !expect(reader, separators, error))
            return false;
        consume(reader, sp_json_peek(reader) == ',');
    }
    consume(reader, 1);
    reader->depth--;
    return true;
}

/* Guesses how much of `ahead` is whole items: up to the last comma that stands between two values
 * like the first. The guess is right if that much parses. */
static SpSpan guess_batch(SpSpan ahead)
{
    char opener = ahead.data[0];
    const char *closer = opener == '{' ? "}" : opener == '[' ? "]" : "";
    for (size_t length = ahead.length; length;) {
        const char *comma = memrchr(ahead.data, ',', length);
        length = comma ? (size_t)(comma - ahead.data) : 0;
        SpSpan before = sp_span_trim((SpSpan){ahead.data, length});
        if (!comma || !sp_span_ends_with(before, closer))
            continue;
        SpSpan after = sp_span_trim(sp_span_skip(ahead, length + 1));
        if (!*closer || (after.length && after.data[0] == opener))
            return before;
    }
    return (SpSpan){ahead.data, 0};
}

/* The next items of an array, or NULL if they must be taken one at a time. */
static const SpJson *take_batch(SpJsonReader *reader)
{
    if (reader->unbatched)
        return NULL;
    SpSpan ahead = sp_input_peek(reader->input, BATCH_SIZE);
    ahead = sp_span_trim((SpSpan){ahead.data, MIN(ahead.length, BATCH_SIZE)});
    SpSpan batch = guess_batch(ahead);
    const SpJson *items = batch.length ? parse(reader, batch).items : NULL;
    if (items)
        consume(reader, batch.length);
    else
        reader->unbatched = ahead.length;
    return items;
}

typedef struct {
    SpJsonUse use;
    void *data;
} User;

static bool use_item(SpJsonReader *reader, const User *user, const SpJson *item, GError **error)
{
    return user->use(item, user->data, error) ||
           sp_error_place(error, sp_input_path(reader->input), item->line);
}

static bool use_next(SpJsonReader *reader, const char *key, void *user, GError **error)
{
    const SpJson *batch = key ? NULL : take_batch(reader);
    SP_JSON_EACH (item, batch) {
        if (!use_item(reader, user, item, error))
            return false;
    }
    if (batch)
        return true;
    SpJson *item = take(reader, error);
    if (item)
        item->key = key;
    return item && use_item(reader, user, item, error);
}

bool sp_json_each(SpJsonReader *reader, SpJsonUse use, void *data, GError **error)
{
    return sp_json_visit(reader, use_next, &(User){use, data}, error);
}

static bool skip_next(SpJsonReader *reader, const char *key, void *data G_GNUC_UNUSED,
                      GError **error)
{
    return (!key && take_batch(reader)) || sp_json_skip(reader, error);
}

bool sp_json_skip(SpJsonReader *reader, GError **error)
{
    int next = sp_json_peek(reader);
    return next == '[' || next == '{' ? sp_json_visit(reader, skip_next, NULL, error)
                                      : take(reader, error) != NULL;
}

bool sp_json_end(SpJsonReader *reader, GError **error)
{
    return sp_json_peek(reader) == EOF ||
           sp_json_fail(reader, error, "more follows the end of the JSON");
}

SpJson *sp_json_read(SpInput *input, GError **error)
{
    g_auto(SpJsonReader) reader = {.input = input};
    const SpJson *value = take(&reader, error);
    bool is_whole = value && sp_json_end(&reader, error) && sp_input_finish(input, NULL, error);
    return is_whole ? sp_json_copy(value) : NULL;
}
