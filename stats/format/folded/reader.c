/* Reads folded stacks: "main;f;g 12", or "main;f;g 12 15" in a differential file. */
#include "stats/format/format.h"
#include "stats/format/limits.h"
#include "stats/format/weights.h"

#define LONG_LINE 8192
#define HEAD_SIZE ((size_t)64 * 1024)

/* One way to read the file. */
typedef struct {
    SpProfile *profile;
    SpWeightSum sums[2];
} Reading;

/* A function may be named "worker 2", so only the whole file shows whether it is differential. */
typedef struct {
    SpInput *input;
    SpNotes *notes;
    Reading plain;
    Reading differential; /* fed until a line has only one count */
    bool has_terminators;
    uint64_t n_lines;
    uint64_t n_paired_lines;
    uint64_t first_single_line;
} Parser;

/* Takes the last word of `line`, and the one blank before it, if that word is a number. */
static bool take_count(SpSpan *line, SpWeight *count)
{
    size_t start = line->length;
    while (start && !sp_is_blank(line->data[start - 1]))
        start--;
    if (start == 0 || !sp_weight_parse(sp_span_skip(*line, start), count))
        return false;
    line->length = start - 1;
    return true;
}

static bool parse_line(SpSpan line, SpSpan *stack, SpWeight *count)
{
    *stack = sp_span_between(line.data, sp_span_end(sp_span_trim(line)));
    return !memchr(line.data, '\0', line.length) && take_count(stack, count);
}

static bool is_blank_or_comment(SpSpan line)
{
    SpSpan stack;
    SpWeight count;
    if (sp_span_starts_with(line, "#"))
        return sp_span_starts_with(line, "# ") || !parse_line(line, &stack, &count);
    return sp_span_trim(line).length == 0;
}

static SpMatch detect(const SpSniff *sniff)
{
    size_t n_good = 0;
    size_t n_bad = 0;
    bool has_callers = false;
    bool has_comments = false;
    bool has_nul = memchr(sniff->head.data, '\0', sniff->head.length) != NULL;
    for (SpSpan rest = sniff->head; rest.length;) {
        SpSpan line = sp_span_take_line(&rest);
        SpSpan stack;
        SpWeight count;
        if (is_blank_or_comment(line)) {
            has_comments |= line.length > 0;
        } else if (parse_line(line, &stack, &count)) {
            n_good++;
            has_callers |= sp_span_find(stack, ";") && !sp_span_find(stack, "; "); /* not prose */
        } else if (sp_span_end(line) < sp_span_end(sniff->head)) {
            n_bad++;
        } else if (n_good + n_bad == 0 && !has_comments) {
            /* One stack may be longer than the head. */
            return !has_nul && line.length > LONG_LINE && sp_span_find(line, ";") ? SP_MATCH_MAYBE
                                                                                  : SP_MATCH_NO;
        }
    }
    if (has_nul)
        return has_callers && n_good >= n_bad ? SP_MATCH_MAYBE : SP_MATCH_NO;
    if (has_callers && n_good >= n_bad)
        return SP_MATCH_SURE;
    return n_good > 0 && n_bad == 0 ? SP_MATCH_MAYBE : SP_MATCH_NO;
}

static void add_count(Reading *reading, SpNodeId node, SpMetricId metric, SpWeight count)
{
    sp_weight_add(&reading->sums[metric], reading->profile, node, metric, count);
}

/* Some programs end every stack with ';'. Where only some end so, the last frame has no name. */
static bool has_terminators(SpSpan head)
{
    head.length = MIN(head.length, HEAD_SIZE);
    while (head.length) {
        SpSpan line = sp_span_take_line(&head);
        SpSpan stack;
        SpWeight count;
        if (is_blank_or_comment(line) || !parse_line(line, &stack, &count))
            continue;
        take_count(&stack, &count);
        if (!sp_span_ends_with(sp_span_trim(stack), ";"))
            return false;
    }
    return true;
}

static bool is_within_limits(const SpProfile *profile, GError **error)
{
    return sp_stacks_within_limit(profile->tree.count - 1, error) &&
           sp_names_within_limit(&profile->symbols.keys, error);
}

/* It stops short once the profile is past a limit. */
static SpNodeId add_stack(const Parser *parser, SpProfile *profile, SpSpan stack)
{
    SpNodeId node = SP_ROOT_NODE;
    stack = sp_span_trim(stack);
    bool ends_nameless = sp_span_ends_with(stack, ";") && !parser->has_terminators;
    do {
        SpSymbolId symbol = sp_symbols_add(&profile->symbols, sp_span_take(&stack, ';'));
        node = sp_call_tree_child(&profile->tree, node, symbol);
    } while (stack.length && is_within_limits(profile, NULL));
    if (ends_nameless)
        node = sp_call_tree_child(&profile->tree, node, sp_symbols_add(&profile->symbols, stack));
    return node;
}

static void add_line(Parser *parser, SpSpan line)
{
    uint64_t number = sp_input_line_number(parser->input);
    SpSpan stack;
    SpWeight last;
    if (memchr(line.data, '\0', line.length)) {
        sp_notes_add(parser->notes, SP_NOTE_DAMAGE, sp_input_path(parser->input), number,
                     "skipped a line that holds a NUL byte");
        return;
    }
    if (!parse_line(line, &stack, &last)) {
        sp_notes_add(parser->notes, SP_NOTE_DAMAGE, sp_input_path(parser->input), number,
                     "skipped '%.*s'; expected 'caller;callee count'", SP_SPAN_EXCERPT(line));
        return;
    }
    parser->n_lines++;
    add_count(&parser->plain, add_stack(parser, parser->plain.profile, stack), 0, last);

    SpWeight before;
    if (!take_count(&stack, &before)) {
        parser->first_single_line = parser->first_single_line ? parser->first_single_line : number;
        return;
    }
    parser->n_paired_lines++;
    if (!parser->first_single_line) {
        SpNodeId node = add_stack(parser, parser->differential.profile, stack);
        add_count(&parser->differential, node, 0, last);
        add_count(&parser->differential, node, 1, before);
    }
}

static Reading *choose_reading(Parser *parser)
{
    const char *path = sp_input_path(parser->input);
    uint64_t single = parser->first_single_line;
    bool is_cut = parser->n_paired_lines > 1 && sp_input_line_is_open(parser->input) &&
                  single == sp_input_line_number(parser->input);
    if (single && !is_cut) {
        if (parser->n_paired_lines > parser->n_lines / 2 + 1)
            sp_notes_add(parser->notes, SP_NOTE_DAMAGE, path, single,
                         "this line ends in one number and most end in two; the file is not read "
                         "as differential, so the first of two is part of a name");
        return &parser->plain;
    }
    if (is_cut)
        sp_notes_add(parser->notes, SP_NOTE_DAMAGE, path, single,
                     "skipped the last line, which is cut short");
    sp_notes_add(parser->notes, SP_NOTE_HINT, NULL, 0,
                 "a differential file has two counts a line, here the metrics 'before' and "
                 "'after' (the default)");
    return &parser->differential;
}

static bool read_folded(SpReading *reading, GError **error)
{
    g_autoptr(SpProfile) plain = sp_profile_new(NULL, SP_SHAPE_TREE);
    g_autoptr(SpProfile) differential = sp_profile_new(NULL, SP_SHAPE_TREE);
    sp_profile_add_metric(plain, "samples", "samples", 0);
    sp_profile_add_metric(differential, "after", "samples", 0);
    sp_profile_add_metric(differential, "before", "samples", 0);
    Parser parser = {
        .input = reading->input,
        .notes = reading->notes,
        .plain.profile = plain,
        .differential.profile = differential,
        .has_terminators = has_terminators(sp_input_peek_text(reading->input, HEAD_SIZE)),
    };

    SpSpan line;
    while (sp_input_next_line(reading->input, &line)) {
        if (!is_blank_or_comment(line))
            add_line(&parser, line);
        if (!is_within_limits(plain, error) || !is_within_limits(differential, error))
            return sp_input_place(reading->input, error);
    }
    const char *path = sp_input_path(reading->input);
    if (parser.n_lines == 0)
        return sp_fail_empty(error, path, "holds no lines of the form 'caller;callee count'");

    const Reading *chosen = choose_reading(&parser);
    for (SpMetricId metric = 0; metric < chosen->profile->n_metrics; metric++) {
        if (chosen->sums[metric].was_rounded)
            sp_notes_add(reading->notes, SP_NOTE_WARNING, path, 0,
                         "counts are rounded to %u decimals",
                         chosen->profile->metrics[metric].scale);
    }
    SpProfile **kept = chosen == &parser.plain ? &plain : &differential;
    g_ptr_array_add(reading->profiles, g_steal_pointer(kept));
    return true;
}

const SpFormat sp_folded_format = {.name = "folded", .detect = detect, .read = read_folded};
