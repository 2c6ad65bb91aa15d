/* Reads pprof profiles, as Go, gperftools' converter and many others write them. */
#include <inttypes.h>

#include "stats/format/limits.h"
#include "stats/format/pprof/message.h"
#include "stats/format/split.h"
#include "stats/profile/units.h"
#include "util/hash.h"

#define GPERFTOOLS_HEADER_WORDS 3 /* a header is 0, 3, 0, the period, 0 */

typedef struct {
    const SpPprof *pprof;
    SpSplit split;
    SpParts *parts;
    size_t main_metric; /* the file's, which comes first in ours */
    SpIntMap symbols;   /* (part, function's index) → symbol */
    size_t n_stacks;    /* of all parts */
    bool has_labels;
    bool has_bare_addresses;
} Reader;

/* What pprof read before it had protobuf; it needs the program for its symbols. */
static bool is_legacy(SpSpan head)
{
    static const char *const openings[] = {"heap profile: ", "goroutine profile: total ",
                                           "threadcreate profile: total ",
                                           "--- contention:", "--- mutex:"};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        if (sp_span_starts_with(head, openings[i]))
            return true;
    }
    return head.length >= 2 * sizeof(uint64_t) && sp_load_word(head.data) == 0 &&
           sp_load_word(head.data + sizeof(uint64_t)) == GPERFTOOLS_HEADER_WORDS;
}

static SpMatch detect(const SpSniff *sniff)
{
    return is_legacy(sniff->head) || sp_pprof_is_encoded(sniff->head) ? SP_MATCH_SURE : SP_MATCH_NO;
}

static char *text_copy(const SpPprof *pprof, int64_t index)
{
    SpSpan text = sp_pprof_text(pprof, index);
    return g_strndup(text.data, text.length);
}

static size_t find_main_metric(const SpPprof *pprof)
{
    const Sp__Pprof__Profile *fields = pprof->fields;
    SpSpan wanted = sp_pprof_text(pprof, fields->main_metric);
    for (size_t i = 0; wanted.length && i < fields->n_metrics; i++) {
        if (sp_span_equal(sp_pprof_text(pprof, fields->metrics[i]->name), wanted))
            return i;
    }
    return fields->n_metrics - 1;
}

static size_t column_of(const Reader *reader, SpMetricId metric)
{
    return metric == 0 ? reader->main_metric : metric - (metric <= reader->main_metric);
}

/* The unit that our own writer kept in a comment, or NULL. The caller frees it. */
static char *kept_unit(const SpPprof *pprof, const char *name, const char *unit, unsigned *scale)
{
    g_autofree char *prefix = g_strdup_printf(SP_PPROF_UNIT_COMMENT, name, unit);
    for (size_t i = 0; i < pprof->fields->n_comments; i++) {
        SpSpan comment = sp_pprof_text(pprof, pprof->fields->comments[i]);
        if (!sp_span_starts_with(comment, prefix))
            continue;
        SpSpan rest = sp_span_skip(comment, strlen(prefix));
        uint64_t decimals;
        if (sp_parse_u64(sp_span_take(&rest, ' '), &decimals) && decimals <= SP_MAX_SCALE) {
            *scale = (unsigned)decimals;
            return g_strndup(rest.data, rest.length);
        }
    }
    return NULL;
}

static void add_metric(SpProfile *model, const SpPprof *pprof, const Sp__Pprof__Metric *metric)
{
    g_autofree char *name = text_copy(pprof, metric->name);
    g_autofree char *given_unit = text_copy(pprof, metric->unit);
    unsigned scale = 0;
    g_autofree char *kept = kept_unit(pprof, name, given_unit, &scale);
    const char *base = *name ? name : "samples";
    const char *unit = kept ? kept : sp_unit_short_name(given_unit);
    if (!kept && (!*unit || g_str_equal(unit, "count")))
        unit = g_str_equal(base, "samples") ? "samples" : "events";

    g_autofree char *unique = g_strdup(base);
    SpMetricId same;
    for (unsigned copy = 2; sp_profile_find_metric(model, unique, &same, NULL); copy++) {
        g_free(unique);
        unique = g_strdup_printf("%s#%u", base, copy);
    }
    sp_profile_add_metric(model, unique, unit, scale);
}

/* The value of the first of `keys` that the sample has, or "". The caller frees it. */
static char *find_label(const SpPprof *pprof, const Sp__Pprof__Sample *sample,
                        const char *const *keys)
{
    for (; *keys; keys++) {
        for (size_t i = 0; i < sample->n_labels; i++) {
            const Sp__Pprof__Label *label = sample->labels[i];
            if (sp_span_is(sp_pprof_text(pprof, label->key), *keys))
                return label->text ? text_copy(pprof, label->text)
                                   : g_strdup_printf("%" PRId64, label->number);
        }
    }
    return g_strdup("");
}

/* The format has no processes or threads, but profilers put them in labels. */
static uint32_t find_part(Reader *reader, const Sp__Pprof__Sample *sample)
{
    static const char *const process_names[] = {"process_name", "execname", "comm", NULL};
    static const char *const process_ids[] = {"pid", "process_id", "process id", NULL};
    static const char *const thread_names[] = {"thread", "thread_name", "thread name", NULL};
    static const char *const thread_ids[] = {"tid", "thread_id", "thread id", NULL};
    if (reader->split == SP_SPLIT_NONE)
        return sp_parts_find(reader->parts, "");
    bool by_thread = reader->split == SP_SPLIT_THREAD;
    g_autofree char *name =
        find_label(reader->pprof, sample, by_thread ? thread_names : process_names);
    g_autofree char *id = find_label(reader->pprof, sample, by_thread ? thread_ids : process_ids);
    reader->has_labels |= *name || *id;
    g_autofree char *part_name = sp_part_name(name, id);
    return sp_parts_find(reader->parts, part_name);
}

static uint32_t line_number(int64_t number)
{
    return number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

static SpProfile *part_at(const Reader *reader, uint32_t part)
{
    return reader->parts->reading->profiles->pdata[part];
}

static SpSymbolId function_symbol(Reader *reader, uint32_t part, uint64_t id)
{
    const SpPprof *pprof = reader->pprof;
    SpSymbols *symbols = &part_at(reader, part)->symbols;
    uint32_t index = sp_int_map_find(&pprof->functions, id);
    if (index == SP_NO_INDEX)
        return sp_symbols_add(symbols, sp_span_of(SP_UNKNOWN_SYMBOL));
    SpSymbolId known = sp_int_map_find(&reader->symbols, sp_pair_key(part, index));
    if (known != SP_NO_INDEX)
        return known;

    const Sp__Pprof__Function *function = pprof->fields->functions[index];
    SpSpan name = sp_pprof_text(pprof, function->name);
    if (name.length == 0)
        name = sp_pprof_text(pprof, function->linker_name);
    SpSymbolId symbol = sp_symbols_add_at(symbols, name, sp_pprof_text(pprof, function->file),
                                          line_number(function->first_line));
    return sp_int_map_add(&reader->symbols, sp_pair_key(part, index), symbol);
}

/* "[libc.so.6]", as pprof shows an address that has no function. */
static SpSymbolId module_symbol(const SpPprof *pprof, SpProfile *profile, uint64_t mapping_id)
{
    uint32_t index = sp_int_map_find(&pprof->mappings, mapping_id);
    g_autofree char *path =
        text_copy(pprof, index == SP_NO_INDEX ? 0 : pprof->fields->mappings[index]->file);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = g_strconcat("[", base, "]", NULL);
    return sp_symbols_add(&profile->symbols, sp_span_of(*path ? name : SP_UNKNOWN_SYMBOL));
}

static void add_costs(const Reader *reader, SpCosts *costs, size_t row,
                      const Sp__Pprof__Sample *sample)
{
    for (SpMetricId metric = 0; metric < sample->n_costs; metric++)
        sp_costs_add(costs, row, metric, sample->costs[column_of(reader, metric)]);
}

static bool add_sample(Reader *reader, const Sp__Pprof__Sample *sample, GError **error)
{
    const SpPprof *pprof = reader->pprof;
    uint32_t part = find_part(reader, sample);
    SpProfile *profile = part_at(reader, part);
    SpNodeId node = SP_ROOT_NODE;
    uint32_t innermost_line = 0;
    size_t n_elsewhere = reader->n_stacks - (profile->tree.count - 1);
    for (size_t i = sample->n_location_ids; i > 0; i--) {
        uint32_t index = sp_int_map_find(&pprof->locations, sample->location_ids[i - 1]);
        const Sp__Pprof__Location *location = pprof->fields->locations[index];
        for (size_t j = location->n_lines; j > 0; j--) {
            SpSymbolId symbol = function_symbol(reader, part, location->lines[j - 1]->function_id);
            node = sp_call_tree_child(&profile->tree, node, symbol);
        }
        innermost_line = location->n_lines ? line_number(location->lines[0]->number) : 0;
        if (location->n_lines == 0) {
            reader->has_bare_addresses = true;
            node = sp_call_tree_child(&profile->tree, node,
                                      module_symbol(pprof, profile, location->mapping_id));
        }
        if (!sp_stacks_within_limit(n_elsewhere + profile->tree.count - 1, error))
            return false;
    }
    if (node == SP_ROOT_NODE)
        node = sp_call_tree_child(&profile->tree, node,
                                  sp_symbols_add(&profile->symbols, sp_span_of(SP_UNKNOWN_SYMBOL)));
    reader->n_stacks = n_elsewhere + profile->tree.count - 1;
    if (!sp_costs_within_limit(reader->n_stacks, profile, error))
        return false;
    add_costs(reader, &profile->tree.self, node, sample);

    SpSymbolId symbol = profile->tree.nodes[node].symbol;
    const char *file = sp_symbols_file(&profile->symbols, symbol);
    if (innermost_line && *file) {
        SpLineCosts *lines = &profile->lines;
        SpSourceLine place = {symbol, sp_strings_add(&lines->files, sp_span_of(file)),
                              innermost_line};
        add_costs(reader, &lines->self, sp_line_costs_row(lines, place), sample);
    }
    return sp_profile_within_limits(profile, error) && sp_parts_within_limit(reader->parts, error);
}

static bool add_samples(const SpPprof *pprof, SpReading *reading, GError **error)
{
    const Sp__Pprof__Profile *fields = pprof->fields;
    g_autoptr(SpProfile) model = sp_profile_new(NULL, SP_SHAPE_TREE);
    g_auto(SpParts) parts = {.reading = reading, .model = model};
    Reader reader = {.pprof = pprof, .parts = &parts, .main_metric = find_main_metric(pprof)};
    if (!sp_split_parse(reading->options, &reader.split, error))
        return false;
    for (SpMetricId metric = 0; metric < fields->n_metrics; metric++)
        add_metric(model, pprof, fields->metrics[column_of(&reader, metric)]);
    bool added = true;
    for (size_t i = 0; added && i < fields->n_samples; i++)
        added = add_sample(&reader, fields->samples[i], error);
    sp_int_map_clear(&reader.symbols);
    if (!added)
        return false;

    if (reader.split != SP_SPLIT_NONE && !reader.has_labels)
        return sp_fail(error, "--split %s needs samples with a label such as '%s'",
                       reading->options->split, reader.split == SP_SPLIT_THREAD ? "tid" : "pid");
    if (reader.has_bare_addresses && fields->n_functions == 0)
        sp_notes_add(reading->notes, SP_NOTE_WARNING, sp_input_path(reading->input), 0,
                     "has only addresses, so costs are by module; add names with "
                     "'go tool pprof -proto PROGRAM PROFILE > named.pprof'");
    return true;
}

static bool read_pprof(SpReading *reading, GError **error)
{
    SpSpan bytes = sp_input_read_all(reading->input);
    if (is_legacy(bytes))
        return sp_fail(error, "this is one of pprof's old formats; convert it with "
                              "'go tool pprof -proto PROGRAM PROFILE > new.pprof'");
    g_auto(SpPprof) pprof = {0};
    if (!sp_pprof_decode(&pprof, bytes, error))
        return false;
    if (pprof.fields->n_samples == 0)
        return sp_fail_empty(error, sp_input_path(reading->input), "holds no samples");
    return add_samples(&pprof, reading, error);
}

const SpFormat sp_pprof_format = {
    .name = "pprof", .detect = detect, .read = read_pprof, .takes_split = true};
