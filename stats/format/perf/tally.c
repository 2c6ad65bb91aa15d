#include "stats/format/perf/tally.h"

#include "stats/format/perf/names.h"
#include "stats/format/perf/shapes.h"

typedef struct {
    bool is_open;
    SpPerfHeader header;
    SpSpan header_text;
    uint64_t header_line;
    SpPerfStack stack;
    size_t n_frame_lines;
    SpSymbolId location; /* of the header, if that is known yet */
    SpSymbolId source;   /* the innermost frame's line, or SP_NO_SYMBOL */
} Sample;

/* The symbols for one of the tally's first levels. */
typedef struct {
    const char *file;
    SpStrings texts;
    GArray *symbols; /* by text */
    SpSpan last_text;
    SpSymbolId last_symbol;
} Field;

struct SpPerfParser {
    SpPerfTally *tally;
    const SpPerfLayout *layout;
    SpSplit split;
    SpPerfNames names;     /* for lines of call chains */
    SpPerfNames locations; /* for the ends of headers */
    SpPerfShapes shapes;
    Sample sample;
    uint64_t chunk;
    uint64_t line;

    Field fields[SP_PERF_COMMAND_DEPTH];
    SpIntMap stack_nodes; /* hash of a whole stack → its node, but for collisions */
};

SpPerfParser *sp_perf_parser_new(SpPerfTally *tally, const SpPerfLayout *layout, SpSplit split)
{
    *tally = (SpPerfTally){
        .profile = sp_profile_new(NULL, SP_SHAPE_TREE),
        .problems = g_array_new(false, false, sizeof(SpPerfProblem)),
    };
    sp_profile_add_metric(tally->profile, "weight", "events", 0);
    sp_profile_add_metric(tally->profile, "samples", "samples", 0);
    sp_profile_add_metric(tally->profile, "periods", "samples", 0);

    SpPerfParser *parser = g_new0(SpPerfParser, 1);
    parser->tally = tally;
    parser->layout = layout;
    parser->split = split;
    parser->names.symbols = parser->locations.symbols = &tally->profile->symbols;
    for (unsigned depth = 1; depth <= SP_PERF_COMMAND_DEPTH; depth++) {
        parser->fields[depth - 1] = (Field){
            .file = depth == SP_PERF_COMMAND_DEPTH ? SP_COMMAND_FILE : "",
            .symbols = g_array_new(false, false, sizeof(SpSymbolId)),
        };
    }
    return parser;
}

void sp_perf_parser_free(SpPerfParser *parser)
{
    sp_perf_names_clear(&parser->names);
    sp_perf_names_clear(&parser->locations);
    for (size_t i = 0; i < G_N_ELEMENTS(parser->fields); i++) {
        sp_strings_clear(&parser->fields[i].texts);
        g_array_unref(parser->fields[i].symbols);
    }
    sp_int_map_clear(&parser->stack_nodes);
    g_free(parser->sample.stack.items);
    g_free(parser);
}

void sp_perf_tally_clear(SpPerfTally *tally)
{
    for (guint i = 0; i < tally->problems->len; i++)
        g_free(g_array_index(tally->problems, SpPerfProblem, i).text);
    g_array_unref(tally->problems);
    sp_profile_free(tally->profile);
}

static void add_problem(SpPerfParser *parser, SpNoteLevel level, uint64_t line, const char *what,
                        SpSpan text)
{
    SpPerfTally *tally = parser->tally;
    tally->is_broken |= level == SP_NOTE_DAMAGE;
    if (tally->n_problems++ >= SP_PERF_MAX_PROBLEMS)
        return;
    char *message = g_strdup_printf("%s: '%.*s'", what, SP_SPAN_EXCERPT(sp_span_trim(text)));
    SpPerfProblem problem = {parser->chunk, line, level, message};
    g_array_append_val(tally->problems, problem);
}

static void skip_line(SpPerfParser *parser, uint64_t line, SpSpan text)
{
    add_problem(parser, SP_NOTE_DAMAGE, line, "skipped a line that belongs to no sample", text);
}

static SpSymbolId add_field(SpPerfParser *parser, Field *field, SpSpan text)
{
    uint32_t index = sp_strings_add(&field->texts, text);
    if (index == field->symbols->len) {
        SpSymbols *symbols = parser->names.symbols;
        bool is_event = field == &parser->fields[SP_PERF_EVENT_DEPTH - 1];
        g_autofree char *common = is_event ? sp_perf_event_of_any_core(text) : NULL;
        SpSpan name = common ? sp_span_of(common) : text;
        SpSymbolId symbol = name.length
                                ? sp_symbols_add_at(symbols, name, sp_span_of(field->file), 0)
                                : sp_symbols_add(symbols, sp_span_of(SP_PERF_ABSENT));
        g_array_append_val(field->symbols, symbol);
    }
    field->last_text = (SpSpan){sp_strings_text(&field->texts, index), text.length};
    field->last_symbol = g_array_index(field->symbols, SpSymbolId, index);
    return field->last_symbol;
}

static inline SpSymbolId field_symbol(SpPerfParser *parser, unsigned depth, SpSpan text)
{
    Field *field = &parser->fields[depth - 1];
    bool is_same = field->last_text.data && sp_span_equal(field->last_text, text);
    return is_same ? field->last_symbol : add_field(parser, field, text);
}

static SpSpan task_of(SpPerfParser *parser, const SpPerfHeader *header)
{
    if (parser->split == SP_SPLIT_NONE)
        return (SpSpan){0};
    if (parser->split == SP_SPLIT_PROCESS && header->pid.length)
        return header->pid;
    parser->tally->has_lone_ids |= parser->split == SP_SPLIT_PROCESS && header->tid.length;
    return header->tid;
}

static bool is_node_of(const SpCallTree *tree, SpNodeId node, const SpPerfStack *stack)
{
    for (size_t i = 0; i < stack->count; i++) {
        if (tree->nodes[node].symbol != stack->items[i])
            return false;
        node = tree->nodes[node].parent;
    }
    return node == SP_ROOT_NODE;
}

/* Most stacks recur, and one look-up for all frames misses the cache less than one for each. */
static SpNodeId find_node(SpPerfParser *parser, const SpPerfStack *stack)
{
    SpCallTree *tree = &parser->tally->profile->tree;
    uint64_t hash =
        sp_hash_span((SpSpan){(const char *)stack->items, stack->count * sizeof(SpSymbolId)});
    SpNodeId node = sp_int_map_find(&parser->stack_nodes, hash);
    if (node != SP_NO_NODE && is_node_of(tree, node, stack))
        return node;
    node = SP_ROOT_NODE;
    for (size_t i = stack->count; i > 0; i--)
        node = sp_call_tree_child(tree, node, stack->items[i - 1]);
    sp_int_map_add(&parser->stack_nodes, hash, node);
    return node;
}

static void count_sample(SpPerfParser *parser, Sample *sample)
{
    SpPerfTally *tally = parser->tally;
    const SpPerfHeader *header = &sample->header;
    SpSymbolId event = field_symbol(parser, SP_PERF_EVENT_DEPTH, header->event);
    if (!tally->first_event) {
        tally->first_event = sp_symbols_name(parser->names.symbols, event);
        tally->first_chunk = parser->chunk;
    }
    tally->has_chains |= sample->n_frame_lines > 0;
    sp_perf_stack_push(&sample->stack,
                       field_symbol(parser, SP_PERF_COMMAND_DEPTH, header->command));
    sp_perf_stack_push(&sample->stack,
                       field_symbol(parser, SP_PERF_TASK_DEPTH, task_of(parser, header)));
    sp_perf_stack_push(&sample->stack, event);

    SpCallTree *tree = &tally->profile->tree;
    SpNodeId node = find_node(parser, &sample->stack);
    if (sample->source != SP_NO_SYMBOL)
        node = sp_call_tree_child(tree, node, sample->source);
    bool has_period = header->period.length > 0;
    uint64_t weight = 1;
    tree->self.overflowed |=
        (has_period && !sp_parse_u64(header->period, &weight)) || weight > INT64_MAX;
    sp_costs_add(&tree->self, node, SP_PERF_WEIGHT, (SpCost)(weight & INT64_MAX));
    sp_costs_add(&tree->self, node, SP_PERF_SAMPLES, 1);
    SpNodeId event_node = sp_call_tree_child(tree, SP_ROOT_NODE, event);
    sp_costs_add(&tree->self, event_node, SP_PERF_PERIODS, has_period);
}

static void close_sample(SpPerfParser *parser)
{
    Sample *sample = &parser->sample;
    if (!sample->is_open)
        return;
    sample->is_open = false;
    const SpPerfHeader *header = &sample->header;
    if (header->is_record) {
        if (sp_span_starts_with(header->event, "PERF_RECORD_LOST"))
            add_problem(parser, SP_NOTE_GAP, sample->header_line, "perf lost samples",
                        sp_span_between(header->event.data, sp_span_end(sample->header_text)));
        return;
    }
    if (sample->stack.count == 0 && sample->location != SP_NO_SYMBOL)
        sp_perf_stack_push(&sample->stack, sample->location);
    else if (sample->stack.count == 0 && header->location.length)
        sp_perf_push_frame(&parser->locations, header->location, &sample->stack);
    if (sample->stack.count || header->is_certain)
        count_sample(parser, sample);
    else
        skip_line(parser, sample->header_line, sample->header_text);
}

static void open_sample(SpPerfParser *parser, const SpPerfHeader *header, SpSpan text)
{
    close_sample(parser);
    Sample *sample = &parser->sample;
    sample->is_open = true;
    sample->header = *header;
    sample->header_text = text;
    sample->header_line = parser->line;
    sample->stack.count = sample->n_frame_lines = 0;
    sample->location = sample->source = SP_NO_SYMBOL;
}

static bool add_frame(SpPerfParser *parser, SpSpan line)
{
    Sample *sample = &parser->sample;
    if (!sample->is_open) {
        SpPerfFrame frame;
        if (parser->layout->headers != SP_PERF_NO_HEADERS || !sp_perf_parse_frame(line, &frame))
            return false;
        open_sample(parser, &(SpPerfHeader){0}, line);
    }
    bool added = sp_perf_push_frame(&parser->names, line, &sample->stack);
    sample->n_frame_lines += added;
    return added;
}

static void add_annotation(SpPerfParser *parser, SpSpan line)
{
    Sample *sample = &parser->sample;
    bool follows_innermost = sample->n_frame_lines + (sample->header.location.length > 0) == 1;
    SpSpan file;
    uint32_t number;
    if (follows_innermost && sp_perf_parse_source(line, &file, &number))
        sample->source = sp_symbols_add_at(parser->names.symbols, file, file, number);
}

/* For a line without a time. A frame needn't be indented, and a command may be named "dd". */
static bool may_be_frame(const Sample *sample, const SpPerfHeader *header, SpSpan line)
{
    if (!sample->is_open || sample->header.location.length)
        return false;
    SpSpan text = sp_span_trim(line);
    return header->is_certain ? sp_span_ends_with(text, ")") : sp_span_find(text, " ") != NULL;
}

static bool add_untabbed_line(SpPerfParser *parser, SpSpan line)
{
    Sample *sample = &parser->sample;
    SpPerfHeader header;
    if (!sp_perf_parse_header(line, &header))
        return add_frame(parser, line);
    if (!header.has_time) {
        if (may_be_frame(sample, &header, line) && add_frame(parser, line))
            return true;
        bool has_own_address = header.location.length && parser->layout->one_line_samples;
        if (sample->is_open && !has_own_address && sp_perf_is_annotation(line)) {
            add_annotation(parser, line);
            return true;
        }
        if (!header.is_certain && !header.is_record && !has_own_address &&
            parser->layout->headers != SP_PERF_LOOSE_HEADERS)
            return false;
    }
    sp_perf_shapes_learn(&parser->shapes, line, &header);
    open_sample(parser, &header, line);
    return true;
}

static bool add_like_header(SpPerfParser *parser, SpSpan line)
{
    SpPerfHeader header;
    SpSpan tail;
    if (!sp_perf_shapes_match(&parser->shapes, line, &header, &tail))
        return false;
    SpSymbolId known = sp_perf_known_frame(&parser->locations, header.location);
    if (known == SP_NO_SYMBOL)
        header.location = sp_perf_find_location(tail);
    open_sample(parser, &header, line);
    parser->sample.location = known;
    return true;
}

/* -F +srccode prints it after a call chain's blank line. */
static bool is_source_code(const Sample *sample, SpSpan line)
{
    return !sample->is_open && sp_span_starts_with(line, "|");
}

static void add_line(SpPerfParser *parser, SpSpan line)
{
    Sample *sample = &parser->sample;
    bool expects_frame = sample->is_open && sample->header.location.length == 0;
    SpSymbolId known = expects_frame ? sp_perf_known_frame(&parser->names, line) : SP_NO_SYMBOL;
    if (known != SP_NO_SYMBOL) {
        sp_perf_stack_push(&sample->stack, known);
        sample->n_frame_lines++;
    } else if (add_like_header(parser, line) || is_source_code(sample, line)) {
        return;
    } else if (sp_span_trim(line).length == 0 || sp_perf_is_comment(line)) {
        close_sample(parser);
    } else if (!(line.data[0] == '\t' ? add_frame(parser, line)
                                      : add_untabbed_line(parser, line))) {
        skip_line(parser, parser->line, line);
    }
}

/* Only the file's last line can lack a line end. Editors drop that too, so the test is whether
 * the line ends as a whole one does. */
static bool is_cut_short(const SpPerfParser *parser, SpSpan line, SpSpan previous)
{
    const SpPerfLayout *layout = parser->layout;
    SpSpan text = sp_span_trim(line);
    if (text.length == 0 || sp_perf_is_comment(line))
        return false;
    if (!parser->sample.is_open && layout->has_chains && layout->headers != SP_PERF_NO_HEADERS)
        return !sp_span_find(line, "PERF_RECORD_"); /* a header without its call chain */
    SpPerfHeader header;
    bool has_time = sp_perf_parse_header(line, &header) && header.has_time;
    if (!has_time && sp_perf_is_annotation(line))
        return false;
    if (layout->one_line_samples)
        return sp_span_ends_with(sp_span_trim(previous), ")") && !sp_span_ends_with(text, ")");
    SpPerfFrame frame;
    return layout->has_modules && sp_perf_parse_frame(line, &frame) && frame.module.length == 0;
}

uint64_t sp_perf_parse_chunk(SpPerfParser *parser, uint64_t chunk, SpSpan text)
{
    parser->chunk = chunk;
    parser->line = 0;
    bool ends_open = !sp_span_ends_with(text, "\n");
    for (SpSpan previous = {0}; text.length;) {
        SpSpan line = sp_span_take_line(&text);
        parser->line++;
        if (text.length == 0 && ends_open && is_cut_short(parser, line, previous)) {
            parser->sample.is_open &= parser->layout->one_line_samples;
            add_problem(parser, SP_NOTE_DAMAGE, parser->line,
                        "skipped the last sample, which is cut short", line);
        } else {
            add_line(parser, line);
        }
        previous = line;
    }
    close_sample(parser);
    return parser->line;
}
