#include "stats/format/dat/sections.h"

#include <inttypes.h>

#include "stats/format/dat/layout.h"
#include "stats/format/limits.h"

#define REMEDY "write it again from its source"

/* Takes the fields of `parser->row`; false if they are not valid. */
typedef bool (*RowParser)(SpDatParser *parser);

/* Fields */

static bool take_count(SpDatParser *parser, uint64_t *value)
{
    return sp_parse_u64(sp_span_take(&parser->row, ' '), value);
}

static bool take_below(SpDatParser *parser, uint64_t limit, uint32_t *value)
{
    uint64_t wide = 0;
    bool valid = take_count(parser, &wide) && wide < limit;
    *value = (uint32_t)wide;
    return valid;
}

/* A row's own number. */
static bool take_exactly(SpDatParser *parser, uint64_t expected)
{
    uint64_t value;
    return take_count(parser, &value) && value == expected;
}

static bool take_symbol(SpDatParser *parser, SpSymbolId *symbol)
{
    return take_below(parser, sp_symbols_count(&parser->profile->symbols), symbol);
}

static bool take_line_number(SpDatParser *parser, uint32_t *line)
{
    return take_below(parser, (uint64_t)UINT32_MAX + 1, line);
}

/* NULL if it is badly escaped. */
static char *take_text(SpDatParser *parser)
{
    SpSpan field = sp_span_take(&parser->row, ' ');
    return g_uri_unescape_segment(field.data, sp_span_end(field), NULL);
}

static bool take_costs(SpDatParser *parser, SpCosts *costs, size_t row, unsigned n_columns)
{
    for (unsigned column = 0; column < n_columns; column++) {
        SpCost cost;
        if (!sp_parse_i64(sp_span_take(&parser->row, ' '), &cost))
            return false;
        sp_costs_add(costs, row, column, cost);
    }
    return true;
}

static bool take_metrics(SpDatParser *parser, SpCosts *costs, size_t row)
{
    return take_costs(parser, costs, row, parser->profile->n_metrics);
}

/* The first section */

static bool take_only_text(SpDatParser *parser, char **text)
{
    if (*text)
        return false;
    *text = take_text(parser);
    return *text;
}

static bool take_tick(SpDatParser *parser, SpOptionalCount *tick)
{
    tick->given = true;
    return take_count(parser, &tick->value);
}

static bool take_stamp(SpDatParser *parser, GArray *stamps, bool has_base)
{
    SpStamp stamp = {.name = take_text(parser)};
    bool valid = stamp.name && !strchr(stamp.name, '/') && take_count(parser, &stamp.size) &&
                 take_only_text(parser, &stamp.digest) &&
                 (!has_base || sp_parse_hex(sp_span_take(&parser->row, ' '), &stamp.base));
    g_array_append_val(stamps, stamp);
    return valid;
}

static bool parse_origin_row(SpDatParser *parser, SpSpan key)
{
    static const char *const note_keys[] = {SP_DAT_NOTE_KEYS};
    SpOrigin *origin = parser->origin;
    if (sp_span_is(key, "trace"))
        return take_stamp(parser, origin->traces, false);
    if (sp_span_is(key, "binary"))
        return take_stamp(parser, origin->binaries, true);
    if (sp_span_is(key, "from-tick"))
        return take_tick(parser, &origin->from_tick);
    if (sp_span_is(key, "to-tick"))
        return take_tick(parser, &origin->to_tick);
    if (sp_span_is(key, "roi"))
        return take_only_text(parser, &origin->roi);

    g_autofree char *text = take_text(parser);
    if (text && sp_span_is(key, "traced-cpu")) {
        g_ptr_array_add(origin->cpus, g_steal_pointer(&text));
        return true;
    }
    for (SpNoteLevel level = 0; text && level < G_N_ELEMENTS(note_keys); level++) {
        if (sp_span_is(key, note_keys[level])) {
            sp_origin_keep_note(origin, level, text);
            return true;
        }
    }
    return false;
}

static bool parse_shape(SpDatParser *parser)
{
    SpSpan shape = sp_span_take(&parser->row, ' ');
    bool is_tree = sp_span_is(shape, "tree");
    parser->profile = sp_profile_new(NULL, is_tree ? SP_SHAPE_TREE : SP_SHAPE_FLAT);
    return is_tree || sp_span_is(shape, "flat");
}

static bool parse_metric(SpDatParser *parser)
{
    g_autofree char *name = take_text(parser);
    g_autofree char *unit = take_text(parser);
    uint32_t scale;
    if (!name || !unit || !take_below(parser, SP_MAX_SCALE + 1, &scale) ||
        parser->profile->n_metrics == SP_MAX_METRICS)
        return false;
    sp_profile_add_metric(parser->profile, name, unit, scale);
    return true;
}

static bool parse_header_row(SpDatParser *parser)
{
    SpProfile *profile = parser->profile;
    SpSpan key = sp_span_take(&parser->row, ' ');
    if (!profile)
        return sp_span_is(key, "shape") && parse_shape(parser);
    if (sp_span_is(key, "cpu"))
        return take_only_text(parser, &profile->cpu);
    if (sp_span_is(key, "metric"))
        return parse_metric(parser);
    if (sp_span_is(key, "has-calls"))
        profile->has_calls = true;
    else if (sp_span_is(key, "has-samples"))
        profile->has_samples = true;
    else
        return parse_origin_row(parser, key);
    return true;
}

static bool parse_trace_fact(SpDatParser *parser)
{
    SpSpan key = sp_span_take(&parser->row, ' ');
    if (sp_span_is(key, "split"))
        return take_only_text(parser, &parser->origin->split);
    if (sp_span_is(key, "untraced"))
        return sp_parse_i64(sp_span_take(&parser->row, ' '), &parser->profile->untraced);
    return false;
}

/* The tables */

static bool parse_symbol(SpDatParser *parser)
{
    SpSymbols *symbols = &parser->profile->symbols;
    SpSymbolId id = sp_symbols_count(symbols);
    if (!take_exactly(parser, id))
        return false;
    g_autofree char *name = take_text(parser);
    bool has_place = parser->row.length > 0;
    g_autofree char *file = take_text(parser);
    uint32_t line = 0;
    return name && file && (!has_place || take_line_number(parser, &line)) &&
           sp_symbols_add_at(symbols, sp_span_of(name), sp_span_of(file), line) == id;
}

static bool parse_node(SpDatParser *parser)
{
    SpCallTree *tree = &parser->profile->tree;
    SpNode node;
    if (!take_exactly(parser, tree->count) || !take_below(parser, tree->count, &node.parent) ||
        !take_symbol(parser, &node.symbol))
        return false;
    SpNodeId id = sp_call_tree_append(tree, node.parent, node.symbol);
    return take_costs(parser, &tree->calls, id, 1) && take_metrics(parser, &tree->self, id);
}

static bool parse_flat(SpDatParser *parser)
{
    SpCallGraph *graph = parser->profile->graph;
    SpSymbolId symbol;
    return graph && take_symbol(parser, &symbol) &&
           take_costs(parser, &graph->calls, symbol, SP_PRIMITIVE_CALLS + 1) &&
           take_metrics(parser, &graph->self, symbol);
}

static bool parse_sample(SpDatParser *parser)
{
    SpSymbolId symbol;
    return take_symbol(parser, &symbol) && take_metrics(parser, &parser->profile->samples, symbol);
}

static bool parse_file(SpDatParser *parser)
{
    SpStrings *files = &parser->profile->lines.files;
    uint32_t id = files->count;
    g_autofree char *name = take_exactly(parser, id) ? take_text(parser) : NULL;
    return name && sp_strings_add(files, sp_span_of(name)) == id;
}

static bool parse_source_line(SpDatParser *parser)
{
    SpLineCosts *lines = &parser->profile->lines;
    SpSourceLine place;
    return take_symbol(parser, &place.symbol) &&
           take_below(parser, lines->files.count, &place.file) &&
           take_line_number(parser, &place.line) &&
           take_metrics(parser, &lines->self, sp_line_costs_row(lines, place));
}

static bool take_string(SpDatParser *parser, SpStrings *strings, uint32_t *id)
{
    g_autofree char *text = take_text(parser);
    if (text)
        *id = sp_strings_add(strings, sp_span_of(text));
    return text != NULL;
}

static bool parse_instruction(SpDatParser *parser)
{
    SpInstructionCosts *instructions = &parser->profile->instructions;
    SpInstruction at;
    return take_symbol(parser, &at.symbol) &&
           sp_parse_hex(sp_span_take(&parser->row, ' '), &at.address) &&
           take_line_number(parser, &at.offset) &&
           take_string(parser, &instructions->strings, &at.text) &&
           take_string(parser, &instructions->strings, &at.file) &&
           take_line_number(parser, &at.line) &&
           take_metrics(parser, &instructions->self, sp_instruction_costs_row(instructions, at));
}

/* The file */

/* NULL for a section to pass over. */
static RowParser section_named(SpSpan heading)
{
    static const struct {
        const char *heading;
        RowParser parse;
    } sections[] = {
        {SP_DAT_SYMBOLS, parse_symbol}, {SP_DAT_NODES, parse_node},
        {SP_DAT_FLAT, parse_flat},      {SP_DAT_SAMPLES, parse_sample},
        {SP_DAT_FILES, parse_file},     {SP_DAT_LINES, parse_source_line},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (sp_span_is(heading, sections[i].heading))
            return sections[i].parse;
    }
    return NULL;
}

static bool next_row(SpDatParser *parser)
{
    while (sp_input_next_line(parser->input, &parser->row)) {
        parser->row = sp_span_trim(parser->row);
        if (parser->row.length)
            return true;
    }
    return false;
}

static bool fail_cut(const SpDatParser *parser, GError **error)
{
    return sp_input_fail(parser->input, error, "the file is cut short; " REMEDY);
}

static bool fail_row(const SpDatParser *parser, SpSpan row, GError **error)
{
    if (sp_input_line_is_open(parser->input))
        return fail_cut(parser, error);
    return sp_input_fail(parser->input, error, "'%.*s' can't be here: the file is damaged; " REMEDY,
                         SP_SPAN_EXCERPT(row));
}

uint64_t sp_dat_version(SpSpan line)
{
    sp_span_take_word(&line);
    sp_span_take_word(&line);
    uint64_t version;
    return sp_parse_u64(sp_span_take_word(&line), &version) ? version : 0;
}

static bool parse_version(SpDatParser *parser, GError **error)
{
    if (!next_row(parser))
        return fail_cut(parser, error);
    uint64_t version = sp_dat_version(parser->row);
    if (version == 0)
        return fail_row(parser, parser->row, error);
    if (version > SP_DAT_VERSION)
        return sp_input_fail(parser->input, error,
                             "this file has format version %" PRIu64 ", and this release reads up "
                             "to version %d; use a newer stats-profile",
                             version, SP_DAT_VERSION);
    return true;
}

static bool is_within_limits(const SpProfile *profile, GError **error)
{
    size_t n_rows = profile->tree.count + profile->instructions.count +
                    (profile->graph ? profile->graph->arcs->len : 0);
    return sp_within_limit(n_rows, SP_MAX_DAT_STACKS, "nodes", error) &&
           sp_profile_within_limits(profile, error);
}

/* Stops at the next heading. */
static bool parse_rows(SpDatParser *parser, RowParser parse, GError **error)
{
    while (next_row(parser)) {
        SpSpan row = parser->row;
        if (sp_span_starts_with(row, SP_DAT_MARK))
            return true;
        if (parse && (!parse(parser) || parser->row.length))
            return fail_row(parser, row, error);
        parser->n_rows += parse && parse != parse_trace_fact && parse != parse_instruction;
        if (!is_within_limits(parser->profile, error))
            return sp_input_place(parser->input, error);
    }
    return fail_cut(parser, error);
}

static bool parse_end(SpDatParser *parser, GError **error)
{
    sp_span_take(&parser->row, ' ');
    if (!take_exactly(parser, parser->n_rows))
        return sp_input_fail(parser->input, error,
                             "the end mark doesn't match the %" PRIu64
                             " rows above: the file is damaged or cut short; " REMEDY,
                             parser->n_rows);
    while (next_row(parser)) {
        if (sp_span_starts_with(parser->row, SP_DAT_OURS) || section_named(parser->row) ||
            sp_span_is(parser->row, SP_DAT_MARK "function data"))
            return sp_input_fail(parser->input, error,
                                 "a second profile starts here; give each a file of its own");
    }
    return true;
}

bool sp_dat_parse(SpDatParser *parser, bool all, GError **error)
{
    parser->origin = sp_origin_new();
    if (!parse_version(parser, error) || !parse_rows(parser, parse_header_row, error))
        return false;
    if (!parser->profile || parser->profile->n_metrics == 0)
        return sp_input_fail(parser->input, error, "no metric is named above; " REMEDY);
    bool has_facts = sp_span_is(parser->row, SP_DAT_TRACE);
    parser->origin->predates_cpu_models = !has_facts && sp_profile_is_of_trace(parser->profile);
    if (has_facts && !parse_rows(parser, parse_trace_fact, error))
        return false;
    if (!all)
        return true;
    while (!sp_span_starts_with(parser->row, SP_DAT_END " ")) {
        bool is_kept = parser->keeps_instructions && sp_span_is(parser->row, SP_DAT_INSTRUCTIONS);
        if (!parse_rows(parser, is_kept ? parse_instruction : section_named(parser->row), error))
            return false;
    }
    return parse_end(parser, error);
}

void sp_dat_parser_clear(SpDatParser *parser)
{
    sp_profile_free(parser->profile);
    sp_origin_free(parser->origin);
}
