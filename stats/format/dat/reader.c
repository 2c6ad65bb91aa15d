/* Reads profile.<cpu>.dat, as M5 and gem5 up to v20.0 wrote it. */
#include <inttypes.h>

#include "stats/format/dat/extended.h"
#include "stats/format/limits.h"
#include "util/scan.h"

#define SECTION_MARK ">>>"
#define USUAL_NODES 512

typedef enum {
    SECTION_NONE,
    SECTION_SAMPLES,
    SECTION_TREE,
    SECTION_UNKNOWN,
} Section;

/* A node of the file. It is made when first mentioned, as a child or by its own line. */
typedef struct {
    uint64_t id;
    uint64_t line; /* that defines it, or else that names it as a child */
    SpCost count;
    uint32_t parent;
    SpSymbolId symbol; /* SP_NO_SYMBOL until defined */
    SpNodeId node;     /* SP_NO_NODE until placed in the tree */
} Entry;

typedef struct {
    SpInput *input;
    SpProfile *profile;
    Entry *entries;
    uint32_t n_entries;
    uint32_t capacity;
    uint64_t line;
    SpIntMap by_id;
} Parser;

static SpMatch detect(const SpSniff *sniff)
{
    if (sp_span_starts_with(sp_span_trim(sniff->head), SECTION_MARK))
        return SP_MATCH_SURE;
    return g_str_has_prefix(sniff->name, "profile.") && g_str_has_suffix(sniff->name, ".dat") &&
                   sp_span_find(sniff->head, "\n" SECTION_MARK)
               ? SP_MATCH_MAYBE
               : SP_MATCH_NO;
}

static inline bool parse_count(const Parser *parser, SpSpan text, SpCost *count, GError **error)
{
    uint64_t value;
    if (!sp_parse_u64(text, &value) || value > INT64_MAX)
        return sp_input_fail(parser->input, error, "'%.*s' is not a count from 0 to 2^63 - 1",
                             SP_SPAN_EXCERPT(text));
    *count = (SpCost)value;
    return true;
}

static bool parse_sample(Parser *parser, SpSpan line, GError **error)
{
    while (sp_span_ends_with(line, " "))
        line.length--;
    const char *space = memrchr(line.data, ' ', line.length);
    if (!space)
        return sp_input_fail(parser->input, error, "expected 'symbol count', not '%.*s'",
                             SP_SPAN_EXCERPT(line));
    SpSpan name = sp_span_between(line.data, space);
    SpCost count;
    if (!parse_count(parser, sp_span_skip(line, name.length + 1), &count, error))
        return false;
    SpProfile *profile = parser->profile;
    if (profile->has_samples && !sp_span_is(name, "0x0"))
        sp_costs_add(&profile->samples, sp_symbols_add(&profile->symbols, name), 0, count);
    return true;
}

/* Takes an id and its space from `*rest`, and finds or makes its entry. */
static inline bool take_entry(Parser *parser, SpSpan *rest, uint32_t *index, GError **error)
{
    uint64_t id;
    const char *end = sp_scan_hex(rest->data, &id);
    const char *line_end = sp_span_end(*rest);
    if (!end || (end != line_end && *end != ' ')) {
        SpSpan text = sp_span_take(rest, ' ');
        return sp_input_fail(parser->input, error, "'%.*s' is not a hexadecimal node id",
                             SP_SPAN_EXCERPT(text));
    }
    *rest = sp_span_between(end + (end != line_end), line_end);

    *index = sp_int_map_add(&parser->by_id, id, parser->n_entries);
    if (*index < parser->n_entries)
        return true;
    if (!sp_within_limit(parser->n_entries + 1, SP_MAX_DAT_STACKS, "nodes", error))
        return sp_input_place(parser->input, error);
    if (parser->n_entries == parser->capacity) {
        parser->capacity = MAX(parser->capacity * 2, USUAL_NODES);
        parser->entries = g_renew(Entry, parser->entries, parser->capacity);
    }
    parser->entries[parser->n_entries++] = (Entry){
        .id = id,
        .line = parser->line,
        .parent = SP_NO_INDEX,
        .symbol = SP_NO_SYMBOL,
        .node = SP_NO_NODE,
    };
    return true;
}

/* Takes a count and its space from `*rest`. */
static inline bool take_count(const Parser *parser, SpSpan *rest, SpCost *count, GError **error)
{
    SpSpan digits = {rest->data, 0};
    while (digits.length < rest->length && digits.data[digits.length] != ' ')
        digits.length++;
    *rest = sp_span_skip(*rest, MIN(digits.length + 1, rest->length));
    return parse_count(parser, digits, count, error);
}

static bool adopt(Parser *parser, uint32_t parent, SpSpan *rest, GError **error)
{
    uint32_t index;
    if (!take_entry(parser, rest, &index, error))
        return false;
    Entry *child = &parser->entries[index];
    if (child->id == 0)
        return sp_input_fail(parser->input, error, "the root is named as a child: a cycle");
    if (child->parent != SP_NO_INDEX)
        return sp_input_fail(parser->input, error,
                             "node 0x%" PRIx64
                             " gets a second parent; its first is on line %" PRIu64,
                             child->id, parser->entries[child->parent].line);
    child->parent = parent;
    return true;
}

static bool parse_node(Parser *parser, SpSpan line, GError **error)
{
    uint32_t index;
    if (!take_entry(parser, &line, &index, error))
        return false;
    Entry *entry = &parser->entries[index];
    if (entry->symbol != SP_NO_SYMBOL)
        return sp_input_fail(parser->input, error,
                             "node 0x%" PRIx64 " is already defined on line %" PRIu64, entry->id,
                             entry->line);
    entry->line = parser->line;
    entry->symbol = sp_symbols_add(&parser->profile->symbols, sp_span_take(&line, ' '));
    if (line.length == 0)
        return sp_input_fail(parser->input, error,
                             "expected 'id symbol count children'; the line is cut short");
    if (!take_count(parser, &line, &entry->count, error))
        return false;
    while (line.length) {
        if (line.data[0] == ' ')
            line = sp_span_skip(line, 1);
        else if (!adopt(parser, index, &line, error))
            return false;
    }
    return true;
}

static void add_node(SpCallTree *tree, Entry *entry, SpNodeId parent)
{
    entry->node = sp_call_tree_append(tree, parent, entry->symbol);
    sp_costs_add(&tree->self, entry->node, 0, entry->count);
}

/* Places an entry after any of its ancestors that the file has later, or says what is wrong. */
static bool place_with_ancestors(Parser *parser, uint32_t index, GError **error)
{
    const char *path = sp_input_path(parser->input);
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    while (index != SP_NO_INDEX && parser->entries[index].node == SP_NO_NODE) {
        Entry *entry = &parser->entries[index];
        if (entry->symbol == SP_NO_SYMBOL)
            return sp_fail_at(error, path, entry->line,
                              "child 0x%" PRIx64 " is never defined; the file may be cut short",
                              entry->id);
        if (entry->parent == SP_NO_INDEX && entry->id != 0)
            return sp_fail_at(error, path, entry->line,
                              "node 0x%" PRIx64 " is not the child of any node", entry->id);
        if (chain->len == parser->n_entries)
            return sp_fail_at(error, path, entry->line, "node 0x%" PRIx64 " is in a cycle",
                              entry->id);
        g_ptr_array_add(chain, entry);
        index = entry->parent;
    }

    SpNodeId parent = index == SP_NO_INDEX ? SP_ROOT_NODE : parser->entries[index].node;
    for (guint i = chain->len; i > 0; i--) {
        Entry *entry = chain->pdata[i - 1];
        add_node(&parser->profile->tree, entry, parent);
        parent = entry->node;
    }
    return true;
}

static bool build_tree(Parser *parser, GError **error)
{
    if (parser->n_entries == 0)
        return sp_input_fail(
            parser->input, error,
            "no root node in a '>>>function data' section; the file may be cut short");
    if (sp_int_map_find(&parser->by_id, 0) == SP_NO_INDEX)
        return sp_fail_at(error, sp_input_path(parser->input), parser->entries[0].line,
                          "the tree has no root: no node has the id 0x0");
    for (uint32_t index = 0; index < parser->n_entries; index++) {
        Entry *entry = &parser->entries[index];
        bool is_next = entry->parent < index && entry->symbol != SP_NO_SYMBOL;
        if (is_next && entry->node == SP_NO_NODE)
            add_node(&parser->profile->tree, entry, parser->entries[entry->parent].node);
        else if (!place_with_ancestors(parser, index, error))
            return false;
    }
    return true;
}

static Section section_named(SpSpan name)
{
    if (sp_span_is(name, "PC data"))
        return SECTION_SAMPLES;
    return sp_span_is(name, "function data") ? SECTION_TREE : SECTION_UNKNOWN;
}

static bool parse_lines(Parser *parser, GError **error)
{
    Section section = SECTION_NONE;
    SpSpan line;
    while (sp_input_next_line(parser->input, &line)) {
        bool parsed = true;
        parser->line++;
        if (line.length == 0 || (sp_is_blank(line.data[0]) && sp_span_trim(line).length == 0))
            continue;
        if (sp_span_starts_with(line, SECTION_MARK))
            section = section_named(sp_span_trim(sp_span_skip(line, strlen(SECTION_MARK))));
        else if (section == SECTION_SAMPLES)
            parsed = parse_sample(parser, line, error);
        else if (section == SECTION_TREE)
            parsed = parse_node(parser, line, error);
        else if (section == SECTION_NONE)
            parsed = sp_input_fail(parser->input, error, "expected a section such as '>>>PC data'");
        if (!parsed || !sp_names_within_limit(&parser->profile->symbols.keys, error))
            return sp_input_place(parser->input, error);
    }
    if (section == SECTION_NONE)
        return sp_fail_empty(error, sp_input_path(parser->input), "the file is empty");
    return true;
}

static bool read_dat(SpReading *reading, GError **error)
{
    if (sp_dat_is_extended(reading->input))
        return sp_dat_read_extended(reading, error);

    SpProfile *profile = sp_profile_new(NULL, SP_SHAPE_TREE);
    g_ptr_array_add(reading->profiles, profile);
    sp_profile_add_metric(profile, "samples", "samples", 0);
    profile->has_samples = !reading->options->skip_samples;

    Parser parser = {.input = reading->input, .profile = profile};
    sp_int_map_reserve(&parser.by_id, USUAL_NODES);
    bool parsed = parse_lines(&parser, error) && build_tree(&parser, error);
    sp_int_map_clear(&parser.by_id);
    g_free(parser.entries);

    if (parsed && sp_input_line_is_open(reading->input))
        sp_notes_add(reading->notes, SP_NOTE_DAMAGE, sp_input_path(reading->input),
                     sp_input_line_number(reading->input),
                     "the last line has no line end, so the file may be cut short");
    return parsed;
}

const SpFormat sp_dat_format = {.name = "dat", .detect = detect, .read = read_dat};
