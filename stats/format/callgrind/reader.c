/* Reads the callgrind format, as Valgrind, Cachegrind, Xdebug, pprof and others write it. */
#include <inttypes.h>

#include "stats/format/callgrind/costs.h"
#include "stats/format/callgrind/graph.h"
#include "stats/format/callgrind/marks.h"
#include "stats/format/limits.h"

/* Xdebug puts this before each run that it appends to a file. */
#define NEW_RUN "==== NEW PROFILING FILE"

/* "(12) name" gives a name a number, and "(12)" uses it. */
typedef struct {
    SpIntMap slots; /* number → index in `names` */
    GArray *names;  /* of ids in the graph's `names` */
} Abbreviations;

typedef struct {
    SpInput *input;
    SpProfile *profile;
    SpCallgrindHeader header;
    SpCallgrindGraph graph;
    Abbreviations files;
    Abbreviations functions;

    /* Names are ids in the graph's `names`, and any id here may be SP_NO_INDEX. */
    uint32_t no_file;
    uint32_t function_file; /* from fl= */
    uint32_t file;          /* of the lines that follow, which differs for inlined code */
    uint32_t callee_name;
    uint32_t callee_file;
    SpCallgrindId function;
    SpCallgrindId callee;
    SpArcId call; /* whose inclusive cost the next line gives */

    bool keeps_lines;
    SpSourceLine place; /* of the last self cost */
    uint32_t row;       /* of `place` in the profile's lines */

    SpCallgrindCosts last;
} Parser;

/* The letters that start a line such as "fn=main" or "events: Ir". */
static SpSpan key_of(SpSpan line)
{
    size_t length = 0;
    while (length < line.length && g_ascii_isalpha(line.data[length]))
        length++;
    return (SpSpan){line.data, length};
}

static SpMatch detect(const SpSniff *sniff)
{
    SpSpan rest = sniff->head;
    if (sp_span_starts_with(rest, "# callgrind format"))
        return SP_MATCH_SURE;
    while (rest.length) {
        SpSpan line = sp_span_trim(sp_span_take_line(&rest));
        if (line.length == 0 || line.data[0] == '#' || sp_span_starts_with(line, NEW_RUN))
            continue;
        SpSpan key = key_of(line);
        SpSpan value = sp_span_skip(line, key.length);
        if (!sp_span_starts_with(value, ":"))
            break;
        /* A timing log may have a step named "events". */
        value = sp_span_trim(sp_span_skip(value, 1));
        if (sp_span_is(key, "events") && value.length && !g_ascii_isdigit(value.data[0]))
            return SP_MATCH_SURE;
    }
    return sp_span_find(sniff->head, "\nevents:") && sp_span_find(sniff->head, "\nfn=")
               ? SP_MATCH_MAYBE
               : SP_MATCH_NO;
}

/* Names */

static bool read_name(Parser *parser, Abbreviations *known, SpSpan text, uint32_t *name,
                      GError **error)
{
    SpSpan rest = text;
    uint64_t number;
    bool is_numbered = sp_span_starts_with(text, "(") && memchr(text.data, ')', text.length) &&
                       sp_parse_u64(sp_span_skip(sp_span_take(&rest, ')'), 1), &number);
    if (is_numbered)
        text = sp_span_trim(rest);
    uint32_t slot = is_numbered ? sp_int_map_add(&known->slots, number, known->names->len) : 0;
    if (is_numbered && text.length == 0) {
        if (slot == known->names->len)
            return sp_input_fail(parser->input, error,
                                 "(%" PRIu64 ") is used before it is given a name", number);
        *name = g_array_index(known->names, uint32_t, slot);
        return true;
    }

    bool is_unknown = known == &parser->files && sp_span_is(text, SP_CALLGRIND_NO_FILE);
    *name = is_unknown ? parser->no_file : sp_strings_add(&parser->graph.names, text);
    if (is_numbered) {
        g_array_set_size(known->names, MAX(known->names->len, slot + 1));
        g_array_index(known->names, uint32_t, slot) = *name;
    }
    return true;
}

static void enter_file(Parser *parser, uint32_t file)
{
    if (file == parser->file)
        return;
    parser->file = file;
    parser->place.file = SP_NO_INDEX;
    parser->row = SP_NO_INDEX;
}

/* Some Python converters never write fl=, and name a function's file with fi=. */
static void enter_function(Parser *parser, uint32_t name)
{
    if (parser->function_file != SP_NO_INDEX)
        enter_file(parser, parser->function_file);
    parser->function = sp_callgrind_function(&parser->graph, name, parser->file);
    parser->place.symbol =
        sp_callgrind_describe(&parser->graph, parser->function, &parser->profile->symbols);
    parser->row = parser->callee_file = SP_NO_INDEX;
}

static bool read_call(Parser *parser, SpSpan value, GError **error)
{
    SpSpan word = sp_span_take_word(&value);
    SpCost count;
    if (!sp_callgrind_parse_count(word, &count))
        return sp_input_fail(parser->input, error, "'%.*s' is not a count of calls",
                             SP_SPAN_EXCERPT(word));
    if (parser->callee_name != SP_NO_INDEX) {
        uint32_t file = parser->callee_file == SP_NO_INDEX ? parser->file : parser->callee_file;
        parser->callee = sp_callgrind_function(&parser->graph, parser->callee_name, file);
    }
    parser->callee_name = parser->callee_file = SP_NO_INDEX;
    if (parser->function == SP_NO_INDEX || parser->callee == SP_NO_INDEX)
        return sp_input_fail(parser->input, error, "a call needs fn= and cfn= before it");
    parser->call = sp_call_graph_arc(parser->graph.costs, parser->function, parser->callee);
    sp_costs_add(&parser->graph.costs->arc_calls, parser->call, SP_CALLS, count);
    parser->profile->has_calls |= count > 0;
    return true;
}

static bool read_setting(Parser *parser, SpSpan key, SpSpan value, GError **error)
{
    uint32_t name;
    if (sp_span_is(key, "calls"))
        return read_call(parser, value, error);
    if (sp_span_is(key, "cfn"))
        return read_name(parser, &parser->functions, value, &parser->callee_name, error);
    if (sp_span_is(key, "cfi") || sp_span_is(key, "cfl"))
        return read_name(parser, &parser->files, value, &parser->callee_file, error);
    if (sp_span_is(key, "fn")) {
        if (!read_name(parser, &parser->functions, value, &name, error))
            return false;
        enter_function(parser, name);
        return true;
    }
    if (sp_span_is(key, "fl") || sp_span_is(key, "fi") || sp_span_is(key, "fe")) {
        if (!read_name(parser, &parser->files, value, &name, error))
            return false;
        enter_file(parser, name);
        if (sp_span_is(key, "fl"))
            parser->function_file = name;
        return true;
    }

    /* Jumps and object files cost nothing, but a jump may be the first to give a name. */
    if (sp_span_is(key, "jfi") || sp_span_is(key, "jfl"))
        return read_name(parser, &parser->files, value, &name, error);
    return !sp_span_is(key, "jfn") || read_name(parser, &parser->functions, value, &name, error);
}

/* Cost lines */

static void add_costs(const Parser *parser, SpCosts *to, size_t row)
{
    for (unsigned i = 0; i < parser->last.count; i++)
        sp_costs_add(to, row, parser->header.metrics[i], parser->last.costs[i]);
}

static void add_self_costs(Parser *parser)
{
    SpCallgrindHeader *header = &parser->header;
    add_costs(parser, &parser->graph.costs->self, parser->function);
    for (unsigned i = 0; i < parser->last.count; i++)
        header->part_sums[i] += (uint64_t)parser->last.costs[i];

    bool has_line = parser->keeps_lines && header->line_position < header->n_positions;
    uint64_t line = has_line ? parser->last.positions[header->line_position] : 0;
    if (line == 0 || line > INT32_MAX || parser->file == parser->no_file)
        return;
    SpLineCosts *lines = &parser->profile->lines;
    if (parser->place.file == SP_NO_INDEX)
        parser->place.file =
            sp_strings_add_interned(&lines->files, &parser->graph.names.items[parser->file]);
    if (parser->row == SP_NO_INDEX || parser->place.line != line) {
        parser->place.line = (uint32_t)line;
        parser->row = sp_line_costs_row(lines, parser->place);
    }
    add_costs(parser, &lines->self, parser->row);
}

static bool read_costs(Parser *parser, SpSpan line, GError **error)
{
    if (!sp_callgrind_parse_costs(&parser->last, &parser->header, line, error))
        return false;
    if (parser->call != SP_NO_INDEX) {
        add_costs(parser, &parser->graph.costs->arc_total, parser->call);
        parser->call = SP_NO_INDEX;
    } else if (parser->last.count) {
        if (parser->function == SP_NO_INDEX)
            enter_function(parser, sp_strings_add(&parser->graph.names, sp_span_of("")));
        add_self_costs(parser);
    }
    return true;
}

/* The file */

static void forget(Abbreviations *known)
{
    sp_int_map_clear(&known->slots);
    g_array_set_size(known->names, 0);
}

/* Each run numbers its names afresh. */
static bool start_run(Parser *parser, GError **error)
{
    forget(&parser->files);
    forget(&parser->functions);
    return parser->call == SP_NO_INDEX ||
           sp_input_fail(parser->input, error, "the run before this line is cut short");
}

static bool is_within_limits(const Parser *parser, GError **error)
{
    const SpCallgrindGraph *graph = &parser->graph;
    size_t n_arcs = graph->costs->arcs->len;
    size_t n_numbers = MAX(parser->files.slots.count, parser->functions.slots.count);
    return sp_names_within_limit(&graph->names, error) &&
           sp_within_limit(MAX(graph->index.count, n_numbers), SP_MAX_NAMES, "functions", error) &&
           sp_within_limit(n_arcs, SP_MAX_STACKS, "arcs", error) &&
           sp_costs_within_limit(graph->index.count + n_arcs + parser->profile->lines.count,
                                 parser->profile, error) &&
           sp_profile_within_limits(parser->profile, error);
}

static bool read_line(Parser *parser, SpSpan line, GError **error)
{
    if (line.length == 0 || line.data[0] == '#')
        return true;
    if (line.data[0] == '=' && sp_span_starts_with(line, NEW_RUN))
        return start_run(parser, error);
    SpSpan key = key_of(line);
    if (key.length == 0)
        return read_costs(parser, line, error);
    if (parser->call != SP_NO_INDEX)
        return sp_input_fail(parser->input, error, "expected the cost of the call before this");
    SpSpan rest = sp_span_skip(line, key.length);
    if (sp_span_starts_with(rest, "="))
        return read_setting(parser, key, sp_span_trim(sp_span_skip(rest, 1)), error);
    if (sp_span_starts_with(rest, ":"))
        return sp_callgrind_header_read(&parser->header, key, sp_span_trim(sp_span_skip(rest, 1)),
                                        error);
    return sp_input_fail(parser->input, error, "'%.*s' is not a line of the callgrind format",
                         SP_SPAN_EXCERPT(line));
}

static bool read_lines(Parser *parser, SpNotes *notes, GError **error)
{
    const char *path = sp_input_path(parser->input);
    bool is_cut = false;
    SpSpan line;
    while (!is_cut && sp_input_next_line(parser->input, &line)) {
        bool may_be_cut = sp_input_line_is_open(parser->input) && parser->function != SP_NO_INDEX;
        if (may_be_cut && parser->header.awaits_last_key && key_of(line).length == 0)
            break; /* its last number may have lost digits */
        is_cut = !read_line(parser, sp_span_trim(line), may_be_cut ? NULL : error);
        if (is_cut && !may_be_cut)
            return false;
        if (!is_within_limits(parser, error))
            return sp_input_place(parser->input, error);
    }
    if (parser->function == SP_NO_INDEX) {
        if (!parser->header.n_events || parser->header.awaits_last_key)
            return sp_fail_empty(error, path, "holds no costs");
        /* Valgrind writes such dumps, so they can be merged; but no gate should pass on one. */
        sp_notes_add(notes, SP_NOTE_DAMAGE, path, 0, "holds no costs");
    }

    if (is_cut || parser->call != SP_NO_INDEX || parser->header.awaits_last_key)
        sp_notes_add(notes, SP_NOTE_DAMAGE, path, sp_input_line_number(parser->input),
                     "the file is cut short; what comes before is used");
    if (parser->last.has_relative_costs)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "costs are written as *, +N and -N, which the format allows only for "
                     "positions; each is read as relative to the line before");
    if (parser->last.first_negative_line)
        sp_notes_add(notes, SP_NOTE_WARNING, path, parser->last.first_negative_line,
                     "a cost is negative; such costs are subtracted");
    return parser->header.n_events || sp_fail_at(error, path, 0, "there is no 'events:' line");
}

static void finish_profile(Parser *parser, SpNotes *notes)
{
    SpProfile *profile = parser->profile;
    if (!sp_callgrind_build(&parser->graph, profile))
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "some functions of a callgrind file call each other, and it has no recursion "
                     "levels (f'2), so their totals are upper bounds; self costs are exact");
    profile->has_calls &= !parser->header.calls_are_placeholders;
    if (parser->function == SP_NO_INDEX) {
        profile->has_calls = true; /* so that a sum with other dumps keeps theirs */
    } else if (profile->graph->arcs->len == 0) {
        profile->shape = SP_SHAPE_FLAT;
        profile->graph->has_arc_totals = false;
        sp_costs_clear(&profile->graph->total);
    }
}

static bool read_callgrind(SpReading *reading, GError **error)
{
    SpProfile *profile = sp_profile_new(NULL, SP_SHAPE_GRAPH);
    g_ptr_array_add(reading->profiles, profile);
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(uint32_t));
    Parser parser = {
        .input = reading->input,
        .profile = profile,
        .graph.costs = sp_call_graph_new(),
        .files.names = files,
        .functions.names = functions,
        .function_file = SP_NO_INDEX,
        .callee_name = SP_NO_INDEX,
        .callee_file = SP_NO_INDEX,
        .function = SP_NO_INDEX,
        .callee = SP_NO_INDEX,
        .call = SP_NO_INDEX,
        .keeps_lines = !reading->options->skip_lines,
    };
    parser.file = parser.no_file = sp_strings_add(&parser.graph.names, sp_span_of(""));
    sp_callgrind_header_init(&parser.header, reading, profile);

    bool parsed = read_lines(&parser, reading->notes, error);
    if (parsed)
        finish_profile(&parser, reading->notes);
    sp_callgrind_header_clear(&parser.header);
    sp_callgrind_graph_clear(&parser.graph);
    sp_int_map_clear(&parser.files.slots);
    sp_int_map_clear(&parser.functions.slots);
    return parsed;
}

const SpFormat sp_callgrind_format = {
    .name = "callgrind", .detect = detect, .read = read_callgrind};
