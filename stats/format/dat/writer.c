#include "stats/format/dat/writer.h"

#include <inttypes.h>

#include "stats/format/dat/layout.h"

/* With letters and digits, all of printable ASCII but the space and '%'. */
#define UNESCAPED "!\"#$&'()*+,/:;<=>?@[\\]^`{|}"

#define LEGACY_ROOT "top"

typedef struct {
    const SpProfile *profile;
    SpMetricId main_metric;
    FILE *stream;
    GPtrArray *names; /* by symbol, escaped */
    uint64_t n_rows;
} Writer;

static char *escape(const char *text)
{
    return g_uri_escape_string(text, UNESCAPED, false);
}

/* In gem5's sections, these two would be taken for a heading and for a null address. */
static char *escape_name(const char *name)
{
    if (!g_str_has_prefix(name, SP_DAT_MARK) && !g_str_equal(name, "0x0"))
        return escape(name);
    g_autofree char *rest = escape(name + 1);
    return g_strdup_printf("%%%02X%s", (unsigned)name[0], rest);
}

static void put_text(const Writer *writer, const char *text)
{
    g_autofree char *escaped = escape(text);
    fprintf(writer->stream, " %s", escaped);
}

static void put_number(const Writer *writer, int64_t number)
{
    char digits[SP_NUMBER_SIZE];
    fputc(' ', writer->stream);
    fputs(sp_value_format(digits, sp_value_integer(number)), writer->stream);
}

static void end_row(Writer *writer)
{
    fputc('\n', writer->stream);
    writer->n_rows++;
}

/* The main metric goes first, and the others keep their order. */
static SpMetricId metric_at(const Writer *writer, unsigned column)
{
    return column == 0 ? writer->main_metric : column - (column <= writer->main_metric);
}

static void end_row_with_costs(Writer *writer, const SpCosts *costs, size_t row)
{
    for (unsigned column = 0; column < writer->profile->n_metrics; column++)
        put_number(writer, sp_costs_get(costs, row, metric_at(writer, column)));
    end_row(writer);
}

/* `text` may be NULL. */
static void write_setting(Writer *writer, const char *key, const char *text)
{
    fputs(key, writer->stream);
    if (text)
        put_text(writer, text);
    end_row(writer);
}

static void write_header(Writer *writer, bool is_reduced)
{
    const SpProfile *profile = writer->profile;
    fprintf(writer->stream, "%s %d\n", is_reduced ? SP_DAT_REDUCED : SP_DAT_EXTENDED,
            SP_DAT_VERSION);
    write_setting(writer, "shape", profile->shape == SP_SHAPE_TREE ? "tree" : "flat");
    if (profile->cpu)
        write_setting(writer, "cpu", profile->cpu);
    if (profile->has_calls)
        write_setting(writer, "has-calls", NULL);
    if (profile->has_samples)
        write_setting(writer, "has-samples", NULL);
    for (unsigned column = 0; column < profile->n_metrics; column++) {
        const SpMetric *metric = &profile->metrics[metric_at(writer, column)];
        fputs("metric", writer->stream);
        put_text(writer, metric->name);
        put_text(writer, metric->unit);
        put_number(writer, metric->scale);
        end_row(writer);
    }
}

static void write_stamps(Writer *writer, const char *key, const GArray *stamps, bool with_base)
{
    for (guint i = 0; i < stamps->len; i++) {
        const SpStamp *stamp = sp_stamp_at(stamps, i);
        fputs(key, writer->stream);
        put_text(writer, stamp->name);
        fprintf(writer->stream, " %" PRIu64 " %s", stamp->size, stamp->digest);
        if (with_base)
            fprintf(writer->stream, " 0x%" PRIx64, stamp->base);
        end_row(writer);
    }
}

static void write_tick(Writer *writer, const char *key, SpOptionalCount tick)
{
    char digits[SP_NUMBER_SIZE];
    if (tick.given)
        write_setting(writer, key, sp_format_scaled(digits, false, tick.value, 0));
}

static void write_origin(Writer *writer, const SpOrigin *origin)
{
    static const char *const note_keys[] = {SP_DAT_NOTE_KEYS};
    write_stamps(writer, "trace", origin->traces, false);
    write_stamps(writer, "binary", origin->binaries, true);
    write_tick(writer, "from-tick", origin->from_tick);
    write_tick(writer, "to-tick", origin->to_tick);
    if (origin->roi)
        write_setting(writer, "roi", origin->roi);
    for (guint i = 0; i < origin->cpus->len; i++)
        write_setting(writer, "traced-cpu", origin->cpus->pdata[i]);
    for (guint i = 0; i < origin->notes->len; i++) {
        const SpNote *note = &g_array_index(origin->notes, SpNote, i);
        write_setting(writer, note_keys[note->level], note->text);
    }
}

static void write_trace_facts(const Writer *writer, const SpOrigin *origin)
{
    Writer uncounted = *writer;
    fputs(SP_DAT_TRACE "\n", writer->stream);
    SpCost untraced = writer->profile->untraced;
    write_tick(&uncounted, "untraced",
               (SpOptionalCount){.given = untraced != 0, .value = (uint64_t)untraced});
    if (origin && origin->split)
        write_setting(&uncounted, "split", origin->split);
}

static void write_symbols(Writer *writer)
{
    const SpSymbols *symbols = &writer->profile->symbols;
    fputs(SP_DAT_SYMBOLS "\n", writer->stream);
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        fprintf(writer->stream, "%u %s", id, (const char *)writer->names->pdata[id]);
        if (*sp_symbols_file(symbols, id) || sp_symbols_line(symbols, id)) {
            put_text(writer, sp_symbols_file(symbols, id));
            put_number(writer, sp_symbols_line(symbols, id));
        }
        end_row(writer);
    }
}

static void write_nodes(Writer *writer)
{
    const SpCallTree *tree = &writer->profile->tree;
    fputs(SP_DAT_NODES "\n", writer->stream);
    for (SpNodeId id = 1; id < tree->count; id++) {
        fprintf(writer->stream, "%u %u %u", id, tree->nodes[id].parent, tree->nodes[id].symbol);
        put_number(writer, sp_costs_get(&tree->calls, id, 0));
        end_row_with_costs(writer, &tree->self, id);
    }
}

static void write_flat_costs(Writer *writer)
{
    const SpCallGraph *graph = writer->profile->graph;
    fputs(SP_DAT_FLAT "\n", writer->stream);
    for (SpSymbolId id = 0; id < writer->names->len; id++) {
        fprintf(writer->stream, "%u", id);
        put_number(writer, sp_costs_get(&graph->calls, id, SP_CALLS));
        put_number(writer, sp_costs_get(&graph->calls, id, SP_PRIMITIVE_CALLS));
        end_row_with_costs(writer, &graph->self, id);
    }
}

static void write_samples(Writer *writer)
{
    fputs(SP_DAT_SAMPLES "\n", writer->stream);
    for (SpSymbolId id = 0; id < writer->names->len; id++) {
        fprintf(writer->stream, "%u", id);
        end_row_with_costs(writer, &writer->profile->samples, id);
    }
}

static void write_source_lines(Writer *writer)
{
    const SpLineCosts *lines = &writer->profile->lines;
    fputs(SP_DAT_FILES "\n", writer->stream);
    for (uint32_t id = 0; id < lines->files.count; id++) {
        fprintf(writer->stream, "%u", id);
        put_text(writer, sp_strings_text(&lines->files, id));
        end_row(writer);
    }
    fputs(SP_DAT_LINES "\n", writer->stream);
    for (uint32_t row = 0; row < lines->count; row++) {
        SpSourceLine place = lines->rows[row];
        fprintf(writer->stream, "%u %u %u", place.symbol, place.file, place.line);
        end_row_with_costs(writer, &lines->self, row);
    }
}

static void write_instructions(const Writer *writer)
{
    const SpInstructionCosts *instructions = &writer->profile->instructions;
    Writer uncounted = *writer;
    fputs(SP_DAT_INSTRUCTIONS "\n", writer->stream);
    for (uint32_t row = 0; row < instructions->count; row++) {
        const SpInstruction *at = &instructions->rows[row];
        fprintf(writer->stream, "%u %" PRIx64 " %u", at->symbol, at->address, at->offset);
        put_text(writer, sp_instruction_text(instructions, row));
        put_text(writer, sp_instruction_file(instructions, row));
        put_number(writer, at->line);
        end_row_with_costs(&uncounted, &instructions->self, row);
    }
}

/* gem5's sections have no negative counts. */
static SpCost legacy_count(const Writer *writer, const SpCosts *costs, size_t row)
{
    SpCost cost = sp_costs_get(costs, row, writer->main_metric);
    return MAX(cost, 0);
}

static void write_legacy_samples(const Writer *writer)
{
    const SpProfile *profile = writer->profile;
    g_autoptr(SpCallGraph) graph = sp_profile_function_costs(profile);
    const SpCosts *costs = profile->has_samples ? &profile->samples : &graph->self;
    fputs(SP_DAT_MARK "PC data\n", writer->stream);
    for (SpSymbolId id = 0; id < writer->names->len; id++) {
        SpCost count = legacy_count(writer, costs, id);
        if (count)
            fprintf(writer->stream, "%s %" PRId64 "\n", (const char *)writer->names->pdata[id],
                    count);
    }
}

static void write_legacy_node(const Writer *writer, const SpCallTree *tree, const SpTreeWalk *links,
                              SpNodeId node, SpNodeId id)
{
    SpSymbolId symbol = tree->nodes[node].symbol;
    const char *name = symbol == SP_NO_SYMBOL ? LEGACY_ROOT : writer->names->pdata[symbol];
    fprintf(writer->stream, "0x%x %s %" PRId64 " ", id, name,
            legacy_count(writer, &tree->self, node));
    for (SpNodeId child = links->first_child[node]; child != SP_NO_NODE;
         child = links->next_sibling[child])
        fprintf(writer->stream, "0x%x ", child);
    fputc('\n', writer->stream);
}

static void write_legacy_tree(const Writer *writer, const SpCallTree *tree)
{
    g_auto(SpTreeWalk) links = sp_tree_walk_start(tree, NULL, NULL);

    /* A tree that came from gem5 has its root already. */
    SpNodeId first = links.first_child[SP_ROOT_NODE];
    bool has_root = first != SP_NO_NODE && links.next_sibling[first] == SP_NO_NODE &&
                    g_str_equal(writer->names->pdata[tree->nodes[first].symbol], LEGACY_ROOT);
    SpNodeId root = has_root ? first : SP_ROOT_NODE;

    fputs(SP_DAT_MARK "function data\n", writer->stream);
    for (SpNodeId node = root; node < tree->count; node++)
        write_legacy_node(writer, tree, &links, node, node == root ? 0 : node);
}

/* gem5's layout must have a tree, so each function becomes a child of the root. */
static void write_flat_as_legacy_tree(const Writer *writer)
{
    SpCallTree tree;
    sp_call_tree_init(&tree);
    for (SpSymbolId id = 0; id < writer->names->len; id++)
        sp_costs_add_row(&tree.self, sp_call_tree_append(&tree, SP_ROOT_NODE, id),
                         &writer->profile->graph->self, id);
    write_legacy_tree(writer, &tree);
    sp_call_tree_clear(&tree);
}

bool sp_dat_write(const SpWriting *writing, const SpOrigin *origin, GError **error)
{
    const SpProfile *profile = writing->profile;
    if (profile->shape == SP_SHAPE_GRAPH)
        return sp_fail(error, "a .dat file holds call stacks or flat costs, and this profile has "
                              "only arcs; add -p to write its self costs");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (SpSymbolId id = 0; id < sp_symbols_count(&profile->symbols); id++)
        g_ptr_array_add(names, escape_name(sp_symbols_name(&profile->symbols, id)));
    Writer writer = {profile, writing->metric, writing->stream, names, 0};

    write_header(&writer, origin != NULL);
    if (origin)
        write_origin(&writer, origin);
    if (profile->untraced || (origin && sp_profile_is_of_trace(profile)) ||
        (origin && origin->split))
        write_trace_facts(&writer, origin);
    write_symbols(&writer);
    if (profile->shape == SP_SHAPE_TREE)
        write_nodes(&writer);
    else
        write_flat_costs(&writer);
    if (profile->samples.n_rows)
        write_samples(&writer);
    if (profile->lines.count)
        write_source_lines(&writer);
    if (profile->instructions.count)
        write_instructions(&writer);

    write_legacy_samples(&writer);
    if (profile->shape == SP_SHAPE_TREE)
        write_legacy_tree(&writer, &profile->tree);
    else
        write_flat_as_legacy_tree(&writer);
    fprintf(writer.stream, SP_DAT_END " %" PRIu64 "\n", writer.n_rows);
    return true;
}

static bool write_dat(const SpWriting *writing, GError **error)
{
    return sp_dat_write(writing, NULL, error);
}

const SpProfileWriter sp_dat_writer = {.name = "dat", .extensions = "dat", .write = write_dat};
