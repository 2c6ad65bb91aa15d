/* Writes a gzipped pprof profile with every metric. Encoded messages that follow each other read
 * as one, so it is written a piece at a time. */
#include <isa-l/igzip_lib.h>

#include "stats/format/pprof/pprof.pb-c.h"
#include "stats/format/stacks.h"
#include "stats/profile/units.h"

#define MAPPING_ID 1
#define PENDING_SIZE (64 * 1024)

typedef struct {
    const SpWriting *writing;
    const SpProfile *stacks;
    SpStrings strings;

    GByteArray *pending; /* encoded, and not yet compressed */
    struct isal_zstream gzip;
    uint8_t workspace[ISAL_DEF_LVL1_DEFAULT];
    uint8_t compressed[PENDING_SIZE];
} Writer;

static void compress_pending(Writer *writer, bool is_last)
{
    struct isal_zstream *gzip = &writer->gzip;
    gzip->next_in = writer->pending->data;
    gzip->avail_in = writer->pending->len;
    gzip->end_of_stream = is_last;
    do {
        gzip->next_out = writer->compressed;
        gzip->avail_out = sizeof writer->compressed;
        isal_deflate(gzip);
        fwrite(writer->compressed, 1, sizeof writer->compressed - gzip->avail_out,
               writer->writing->stream);
    } while (is_last ? gzip->internal_state.state != ZSTATE_END : gzip->avail_in > 0);
    g_byte_array_set_size(writer->pending, 0);
}

static void write_piece(Writer *writer, const Sp__Pprof__Profile *piece)
{
    guint start = writer->pending->len;
    g_byte_array_set_size(writer->pending,
                          start + (guint)sp__pprof__profile__get_packed_size(piece));
    sp__pprof__profile__pack(piece, writer->pending->data + start);
    if (writer->pending->len >= PENDING_SIZE)
        compress_pending(writer, false);
}

static int64_t text_index(Writer *writer, const char *text)
{
    return sp_strings_add(&writer->strings, sp_span_of(text));
}

/* pprof's values are whole numbers. The caller frees the result. */
static char *unit_for(const SpMetric *metric, SpNotes *notes)
{
    const char *standard = sp_unit_long_name(metric->unit, metric->scale);
    if (standard || metric->scale == 0)
        return g_strdup(standard ? standard : "count");
    char *unit = g_strdup_printf("*1e-%u %s", metric->scale, metric->unit);
    sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                 "pprof holds whole numbers, so it will show %s in units of %s", metric->name,
                 unit + strlen("*"));
    return unit;
}

static void write_metric(Writer *writer, const SpMetric *metric, bool is_main)
{
    g_autofree char *unit = unit_for(metric, writer->writing->notes);
    g_autofree char *comment = g_strdup_printf(SP_PPROF_UNIT_COMMENT "%u %s", metric->name, unit,
                                               metric->scale, metric->unit);
    Sp__Pprof__Metric type = SP__PPROF__METRIC__INIT;
    type.name = text_index(writer, metric->name);
    type.unit = text_index(writer, unit);

    Sp__Pprof__Profile piece = SP__PPROF__PROFILE__INIT;
    piece.n_metrics = piece.n_comments = 1;
    piece.metrics = (Sp__Pprof__Metric *[]){&type};
    piece.comments = (int64_t[]){text_index(writer, comment)};
    piece.main_metric = is_main ? type.name : 0;
    write_piece(writer, &piece);
}

/* Tells pprof that there is nothing to look up in a binary. */
static void write_mapping(Writer *writer)
{
    Sp__Pprof__Mapping mapping = SP__PPROF__MAPPING__INIT;
    mapping.id = MAPPING_ID;
    mapping.has_functions = true;
    Sp__Pprof__Profile piece = SP__PPROF__PROFILE__INIT;
    piece.n_mappings = 1;
    piece.mappings = (Sp__Pprof__Mapping *[]){&mapping};
    write_piece(writer, &piece);
}

/* Each symbol is one function at one location. pprof keeps the id 0 for none. */
static uint64_t id_of(SpSymbolId symbol)
{
    return (uint64_t)symbol + 1;
}

static void write_function(Writer *writer, SpSymbolId symbol)
{
    const SpSymbols *symbols = &writer->stacks->symbols;
    Sp__Pprof__Function function = SP__PPROF__FUNCTION__INIT;
    function.id = id_of(symbol);
    function.name = text_index(writer, sp_symbols_name(symbols, symbol));
    function.file = text_index(writer, sp_symbols_file(symbols, symbol));
    function.first_line = sp_symbols_line(symbols, symbol);

    Sp__Pprof__Line line = SP__PPROF__LINE__INIT;
    line.function_id = function.id;
    Sp__Pprof__Location location = SP__PPROF__LOCATION__INIT;
    location.id = function.id;
    location.mapping_id = MAPPING_ID;
    location.n_lines = 1;
    location.lines = (Sp__Pprof__Line *[]){&line};

    Sp__Pprof__Profile piece = SP__PPROF__PROFILE__INIT;
    piece.n_functions = piece.n_locations = 1;
    piece.functions = (Sp__Pprof__Function *[]){&function};
    piece.locations = (Sp__Pprof__Location *[]){&location};
    write_piece(writer, &piece);
}

static void write_samples(Writer *writer)
{
    const SpCallTree *tree = &writer->stacks->tree;
    g_autofree uint64_t *ids = g_new(uint64_t, tree->count); /* the stack grows from the end */
    int64_t costs[SP_MAX_METRICS];
    Sp__Pprof__Sample sample = SP__PPROF__SAMPLE__INIT;
    sample.n_costs = writer->stacks->n_metrics;
    sample.costs = costs;
    Sp__Pprof__Profile piece = SP__PPROF__PROFILE__INIT;
    piece.n_samples = 1;
    piece.samples = (Sp__Pprof__Sample *[]){&sample};

    g_auto(SpTreeWalk) walk = sp_stacks_walk(writer->stacks);
    while (sp_tree_walk_next(&walk)) {
        if (!walk.entering)
            continue;
        sample.n_location_ids = walk.depth;
        sample.location_ids = ids + tree->count - walk.depth;
        sample.location_ids[0] = id_of(tree->nodes[walk.node].symbol);
        bool has_cost = false;
        for (unsigned place = 0; place < sample.n_costs; place++) {
            SpMetricId metric = sp_metric_at_place(writer->writing, place);
            costs[place] = sp_costs_get(&tree->self, walk.node, metric);
            has_cost |= costs[place] != 0;
        }
        if (has_cost)
            write_piece(writer, &piece);
    }
}

static void write_strings(Writer *writer)
{
    for (uint32_t i = 0; i < writer->strings.count; i++) {
        const SpInterned *item = &writer->strings.items[i];
        Sp__Pprof__Profile piece = SP__PPROF__PROFILE__INIT;
        piece.n_strings = 1;
        piece.strings = &(ProtobufCBinaryData){item->length, (uint8_t *)item->text};
        write_piece(writer, &piece);
    }
}

static bool write_pprof(const SpWriting *writing, GError **error)
{
    g_autoptr(SpProfile) stacks = sp_stacks_to_write(writing, "pprof", error);
    if (!stacks)
        return false;
    g_autoptr(GByteArray) pending = g_byte_array_new();
    g_autofree Writer *writer = g_new0(Writer, 1);
    writer->writing = writing;
    writer->stacks = stacks;
    writer->pending = pending;
    isal_deflate_init(&writer->gzip);
    writer->gzip.gzip_flag = IGZIP_GZIP;
    writer->gzip.level = 1;
    writer->gzip.level_buf = writer->workspace;
    writer->gzip.level_buf_size = sizeof writer->workspace;

    text_index(writer, "");
    for (unsigned place = 0; place < stacks->n_metrics; place++)
        write_metric(writer, &stacks->metrics[sp_metric_at_place(writing, place)], place == 0);
    write_mapping(writer);
    for (SpSymbolId symbol = 0; symbol < sp_symbols_count(&stacks->symbols); symbol++)
        write_function(writer, symbol);
    write_samples(writer);
    write_strings(writer);
    compress_pending(writer, true);
    sp_strings_clear(&writer->strings);
    return true;
}

const SpProfileWriter sp_pprof_writer = {"pprof", "pprof pb.gz", write_pprof};
