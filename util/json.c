/* simdjson needs a whole text in memory. So this finds where values end, and hands it those. */
#include "util/json.h"

#include "util/json_mend.h"
#include "util/json_parser.h"
#include "util/pool.h"
#include "util/scan.h"

#define BATCH_SIZE (64 * 1024)
#define MAX_SIZE ((size_t)SP_JSON_MAX_MIB << 20)
#define INVALID "this is not valid JSON: "

void sp_json_reader_clear(SpJsonReader *reader)
{
    for (size_t i = 0; i < SP_JSON_MAX_BATCHES; i++)
        sp_json_parser_free(reader->parsers[i]);
}

static void consume(SpJsonReader *reader, size_t count)
{
    reader->lines_read += sp_count_line_ends((SpSpan){sp_input_peek(reader->input, 0).data, count});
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
    const char *advice = "";
    if (sp_span_starts_with(found, "/") || sp_span_starts_with(found, "#"))
        advice = "; JSON has no comments";
    if (sp_span_starts_with(found, "```"))
        advice = "; remove the Markdown fence";
    return sp_json_fail(reader, error, INVALID "%s '%.*s'%s", cause, SP_SPAN_EXCERPT(found),
                        advice);
}

bool sp_json_may_begin(SpSpan head)
{
    head = sp_span_trim(head);
    while (sp_span_starts_with(head, "```") || sp_span_starts_with(head, "//")) {
        sp_span_take_line(&head);
        head = sp_span_trim(head);
    }
    if (!sp_span_starts_with(head, "{") && !sp_span_starts_with(head, "["))
        return false;
    SpSpan inside = sp_span_trim(sp_span_skip(head, 1));
    if (inside.length == 0 || strchr("\"'{[]}", inside.data[0]))
        return true;
    /* A log or a title may start with a bracket too, as in "[VMEM] WARNING". */
    double number;
    return head.data[0] == '[' &&
           sp_parse_double(sp_span_trim(sp_span_take(&inside, ',')), &number);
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

static SpJsonParse parse(SpJsonReader *reader, size_t slot, SpSpan text, uint64_t line)
{
    if (!reader->parsers[slot])
        reader->parsers[slot] = sp_json_parser_new();
    return sp_json_parse(reader->parsers[slot], text.data, text.length, (uint32_t)line);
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
    reader->lines_read += sp_count_line_ends((SpSpan){text.data, fault});
    return fail_before(reader, "the fault is at or just before", sp_span_skip(text, fault), error);
}

static SpJson *take(SpJsonReader *reader, GError **error)
{
    SpSpan text;
    if (!find_value(reader, &text, error))
        return NULL;
    SpJsonParse result = parse(reader, 0, text, sp_json_line(reader));
    SpSpan parsed = text;
    g_autoptr(GString) mended = result.status == SP_JSON_INVALID ? sp_json_mend(text) : NULL;
    if (mended) {
        parsed = (SpSpan){mended->str, mended->len};
        result = parse(reader, 0, parsed, sp_json_line(reader));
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
static size_t guess_batch(SpSpan ahead)
{
    SpSpan first = sp_span_trim(ahead);
    char opener = first.length ? first.data[0] : '\0';
    const char *closer = opener == '{' ? "}" : opener == '[' ? "]" : "";
    for (const char *comma = sp_span_end(ahead);
         (comma = memrchr(ahead.data, ',', (size_t)(comma - ahead.data)));) {
        SpSpan before = sp_span_trim(sp_span_between(ahead.data, comma));
        if (before.length == 0 || !sp_span_ends_with(before, closer))
            continue;
        SpSpan after = sp_span_trim(sp_span_between(comma + 1, sp_span_end(ahead)));
        if (!*closer || (after.length && after.data[0] == opener))
            return (size_t)(comma - ahead.data);
    }
    return 0;
}

typedef struct {
    SpJsonUse use; /* NULL to skip the items */
    void *data;
} User;

static bool use_item(SpJsonReader *reader, const User *user, const SpJson *item, GError **error)
{
    return !user->use || user->use(item, user->data, error) ||
           sp_error_place(error, sp_input_path(reader->input), item->line);
}

/* Stretches of an array that follow each other, with a comma between. */
typedef struct {
    SpJsonReader *reader;
    const User *user;
    GError **error;
    struct {
        SpSpan text;
        uint64_t line;
        const SpJson *items;
    } each[SP_JSON_MAX_BATCHES];
    size_t count;
    size_t n_used;
    bool has_failed;
} Batches;

static void parse_batch(size_t index, unsigned worker G_GNUC_UNUSED, void *data)
{
    Batches *batches = data;
    batches->each[index].items =
        parse(batches->reader, index, batches->each[index].text, batches->each[index].line).items;
}

static bool use_batch(size_t index, void *data)
{
    Batches *batches = data;
    SP_JSON_EACH (item, batches->each[index].items) {
        batches->has_failed = !use_item(batches->reader, batches->user, item, batches->error);
        if (batches->has_failed)
            return false;
    }
    batches->n_used += batches->each[index].items != NULL;
    return batches->n_used > index;
}

static void guess_batches(Batches *batches)
{
    SpJsonReader *reader = batches->reader;
    size_t most = reader->is_in_long_array && reader->threads > 1 ? SP_JSON_MAX_BATCHES : 1;
    SpSpan rest = sp_input_peek(reader->input, most * BATCH_SIZE);
    for (uint64_t line = sp_json_line(reader); batches->count < most; batches->count++) {
        SpSpan text = {rest.data, guess_batch((SpSpan){rest.data, MIN(rest.length, BATCH_SIZE)})};
        if (text.length == 0)
            break;
        batches->each[batches->count].text = text;
        batches->each[batches->count].line = line;
        line += sp_count_line_ends(text);
        rest = sp_span_skip(rest, text.length + 1);
    }
}

/* Uses the items that come next, as far as they parse in batches. */
static void use_batches(Batches *batches)
{
    SpJsonReader *reader = batches->reader;
    guess_batches(batches);
    unsigned threads = (unsigned)MAX(MIN(reader->threads, batches->count), 1);
    sp_pool_run(&(SpTasks){batches->count, threads, parse_batch, use_batch, batches});
    if (batches->n_used) {
        size_t last = batches->n_used - 1;
        SpSpan text = batches->each[last].text;
        sp_input_skip(reader->input, (size_t)(text.data - batches->each[0].text.data));
        reader->lines_read = batches->each[last].line - 1;
        consume(reader, text.length);
    }
    reader->is_in_long_array = batches->n_used && batches->n_used == batches->count;
    reader->unbatched = reader->is_in_long_array ? 0 : BATCH_SIZE;
}

static bool use_next(SpJsonReader *reader, const char *key, void *data, GError **error)
{
    const User *user = data;
    if (!key && !reader->unbatched) {
        g_autofree Batches *batches = g_new(Batches, 1);
        *batches = (Batches){.reader = reader, .user = user, .error = error};
        use_batches(batches);
        if (batches->n_used || batches->has_failed)
            return !batches->has_failed;
    }
    if (!user->use)
        return sp_json_skip(reader, error);
    SpJson *item = take(reader, error);
    if (item)
        item->key = key;
    return item && use_item(reader, user, item, error);
}

bool sp_json_each(SpJsonReader *reader, SpJsonUse use, void *data, GError **error)
{
    return sp_json_visit(reader, use_next, &(User){use, data}, error);
}

bool sp_json_skip(SpJsonReader *reader, GError **error)
{
    int next = sp_json_peek(reader);
    return next == '[' || next == '{' ? sp_json_each(reader, NULL, NULL, error)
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
