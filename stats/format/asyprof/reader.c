/* Reads the call tree that Asymptote's profiler writes. It is a Python literal, but only this one
 * shape of it is parsed, and nothing is ever executed:
 *
 *     profile = dict(name = '…', pos = '…', calls = 1, instructions = 2, nsecs = 3, children = […])
 */
#include "stats/format/format.h"
#include "stats/format/limits.h"

/* How far past a quote to look for the next field. */
#define LOOKAHEAD 128

enum {
    INSTRUCTIONS,
    NANOSECONDS,
};

/* A `dict(`. Its fields may come in any order, so the tree is built once all are read. */
typedef struct {
    uint32_t parent;
    SpSpan name; /* NULL data until given */
    SpSpan position;
    SpCost calls;
    SpCost costs[2];
} Entry;

typedef struct {
    const char *path;
    SpSpan text;
    SpSpan rest;
    GArray *entries;
    uint32_t current; /* the innermost open dict */
    bool in_children;
} Parser;

static void skip_space(SpSpan *rest)
{
    while (rest->length && (sp_is_blank(rest->data[0]) || rest->data[0] == '#')) {
        if (rest->data[0] == '#')
            sp_span_take_line(rest);
        else
            *rest = sp_span_skip(*rest, 1);
    }
}

static bool take(SpSpan *rest, const char *token)
{
    skip_space(rest);
    if (!sp_span_starts_with(*rest, token))
        return false;
    *rest = sp_span_skip(*rest, strlen(token));
    return true;
}

static SpSpan take_word(SpSpan *rest)
{
    skip_space(rest);
    SpSpan word = {rest->data, 0};
    while (word.length < rest->length &&
           (g_ascii_isalnum(word.data[word.length]) || word.data[word.length] == '_'))
        word.length++;
    *rest = sp_span_skip(*rest, word.length);
    return word;
}

static SpMatch detect(const SpSniff *sniff)
{
    SpSpan rest = sniff->head;
    return take(&rest, "profile") && take(&rest, "=") && take(&rest, "dict") ? SP_MATCH_SURE
                                                                             : SP_MATCH_NO;
}

static bool refuse(const Parser *parser, const char *expected, GError **error)
{
    uint64_t number = 1;
    for (const char *at = parser->text.data; at < parser->rest.data; at++)
        number += *at == '\n';
    SpSpan rest = parser->rest;
    SpSpan found = sp_span_take_line(&rest);
    if (parser->rest.length == 0)
        return sp_fail_at(error, parser->path, number, "expected %s; the file is cut short",
                          expected);
    return sp_fail_at(error, parser->path, number, "expected %s, not '%.*s'", expected,
                      SP_SPAN_EXCERPT(found));
}

/* Whether a field's value could end just before `rest`, the remainder of its line. */
static bool ends_value(SpSpan rest)
{
    bool has_comma = take(&rest, ",");
    if (sp_span_trim(rest).length == 0)
        return true;
    if (take(&rest, ")"))
        return rest.length == 0 || take(&rest, ",") || take(&rest, "]");
    return has_comma && take_word(&rest).length && take(&rest, "=");
}

/* Quotes inside a string aren't escaped, so it ends at the first that can end the field. */
static bool read_string(Parser *parser, SpSpan *value, GError **error)
{
    skip_space(&parser->rest);
    SpSpan rest = parser->rest;
    if (!sp_span_starts_with(rest, "'") && !sp_span_starts_with(rest, "\""))
        return refuse(parser, "a quoted string", error);
    for (size_t i = 1; i < rest.length && rest.data[i] != '\n'; i++) {
        if (rest.data[i] != rest.data[0])
            continue;
        SpSpan after = sp_span_skip(rest, i + 1);
        after.length = MIN(after.length, LOOKAHEAD);
        if (ends_value(sp_span_take_line(&after))) {
            *value = (SpSpan){rest.data + 1, i - 1};
            parser->rest = sp_span_skip(rest, i + 1);
            return true;
        }
    }
    return refuse(parser, "a string that ends on its line", error);
}

static bool read_count(Parser *parser, SpCost *count, GError **error)
{
    skip_space(&parser->rest);
    SpSpan rest = parser->rest;
    if (!sp_parse_i64(take_word(&rest), count))
        return refuse(parser, "a count from 0 to 2^63 - 1", error);
    parser->rest = rest;
    return true;
}

static Entry *current_entry(const Parser *parser)
{
    return &g_array_index(parser->entries, Entry, parser->current);
}

static bool open_dict(Parser *parser, GError **error)
{
    if (!take(&parser->rest, "dict") || !take(&parser->rest, "("))
        return refuse(parser, "'dict('", error);
    Entry entry = {.parent = parser->current, .position = sp_span_of("")};
    parser->current = parser->entries->len;
    g_array_append_val(parser->entries, entry);
    parser->in_children = false;
    return sp_stacks_within_limit(parser->entries->len, error);
}

static bool close_dict(Parser *parser, GError **error)
{
    if (!current_entry(parser)->name.data)
        return refuse(parser, "the dict that ends here to have a name", error);
    parser->current = current_entry(parser)->parent;
    parser->in_children = true;
    return true;
}

static bool read_field(Parser *parser, GError **error)
{
    Entry *entry = current_entry(parser);
    SpSpan start = parser->rest;
    SpSpan key = take_word(&parser->rest);
    if (take(&parser->rest, "=")) {
        if (sp_span_is(key, "name"))
            return read_string(parser, &entry->name, error);
        if (sp_span_is(key, "pos"))
            return read_string(parser, &entry->position, error);
        if (sp_span_is(key, "calls"))
            return read_count(parser, &entry->calls, error);
        if (sp_span_is(key, "instructions"))
            return read_count(parser, &entry->costs[INSTRUCTIONS], error);
        if (sp_span_is(key, "nsecs"))
            return read_count(parser, &entry->costs[NANOSECONDS], error);
        if (sp_span_is(key, "children")) {
            parser->in_children = true;
            return take(&parser->rest, "[") || refuse(parser, "'['", error);
        }
    }
    parser->rest = start;
    return refuse(parser, "name, pos, calls, instructions, nsecs or children", error);
}

static bool read_item(Parser *parser, GError **error)
{
    if (take(&parser->rest, ","))
        return true;
    if (!parser->in_children)
        return take(&parser->rest, ")") ? close_dict(parser, error) : read_field(parser, error);
    parser->in_children = !take(&parser->rest, "]");
    return !parser->in_children || open_dict(parser, error);
}

static bool parse(Parser *parser, GError **error)
{
    if (sp_span_trim(parser->text).length == 0)
        return sp_fail_empty(error, parser->path, "the file is empty");
    if (!take(&parser->rest, "profile") || !take(&parser->rest, "="))
        return refuse(parser, "'profile = dict('", error);
    bool parsed = open_dict(parser, error);
    while (parsed && parser->current != SP_NO_INDEX)
        parsed = read_item(parser, error);
    if (!parsed)
        return false;
    skip_space(&parser->rest);
    return parser->rest.length == 0 || refuse(parser, "the end of the file", error);
}

static SpProfile *build_profile(const GArray *entries)
{
    SpProfile *profile = sp_profile_new(NULL, SP_SHAPE_TREE);
    sp_profile_add_metric(profile, "Instructions", "instructions", 0);
    sp_profile_add_metric(profile, "Nanoseconds", "ns", 0);
    profile->has_calls = true;

    SpCallTree *tree = &profile->tree;
    g_autofree SpNodeId *nodes = g_new(SpNodeId, entries->len);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        SpSpan position = sp_span_trim(entry->position);
        position.length -= sp_span_ends_with(position, ":");
        SpSymbolId symbol = sp_symbols_add_at(&profile->symbols, entry->name, position, 0);
        nodes[i] = sp_call_tree_child(tree, i ? nodes[entry->parent] : SP_ROOT_NODE, symbol);
        sp_costs_add(&tree->calls, nodes[i], 0, entry->calls);
        sp_costs_add(&tree->self, nodes[i], INSTRUCTIONS, entry->costs[INSTRUCTIONS]);
        sp_costs_add(&tree->self, nodes[i], NANOSECONDS, entry->costs[NANOSECONDS]);
    }
    return profile;
}

static bool read_asyprof(SpReading *reading, GError **error)
{
    SpSpan text = sp_input_read_all(reading->input);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    Parser parser = {sp_input_path(reading->input), text, text, entries, SP_NO_INDEX, false};
    if (!parse(&parser, error))
        return false;
    g_ptr_array_add(reading->profiles, build_profile(entries));
    return true;
}

const SpFormat sp_asyprof_format = {.name = "asyprof", .detect = detect, .read = read_asyprof};
