/* gem5's ftrace.<cpu>: a line "tick: symbol (ticks spent there)" for each change of function.
 * The first line is only a number, and the last has no number and no line end. */
#include "stats/format/tick_range.h"
#include "stats/trace/cpu_config.h"
#include "stats/trace/ftrace_tails.h"
#include "stats/trace/results.h"
#include "util/path.h"

#define FILE_PREFIX "ftrace."

typedef struct {
    uint64_t start;
    uint64_t length;
    SpSpan symbol;
} Visit;

typedef struct {
    SpReading *reading;
    SpTickRange range;
    SpCodeMap code;
    SpProfile *profile;
    uint64_t first_tick;
    uint64_t last_tick;

    SpVisitTails tails;
    SpSymbolId last_symbol;
    uint64_t last_ticks;
    uint64_t last_start;
    bool has_empty_visit; /* only O3 commits instructions of three functions in one cycle */
} Reader;

/* Takes a final "(123)" from `text`. */
static bool take_length(SpSpan *text, uint64_t *length)
{
    const char *open = text->length ? memrchr(text->data, '(', text->length) : NULL;
    if (!open || !sp_span_ends_with(*text, ")") ||
        !sp_parse_u64(sp_span_between(open + 1, sp_span_end(*text) - 1), length))
        return false;
    *text = sp_span_trim(sp_span_between(text->data, open));
    return true;
}

static bool is_first_line(SpSpan line)
{
    uint64_t length;
    line = sp_span_trim(line);
    return take_length(&line, &length) && line.length == 0;
}

/* True if the line has its length too. Without a tick, `start` is SP_NO_TICK. */
static bool parse_visit(SpSpan line, Visit *visit)
{
    *visit = (Visit){.start = sp_exec_take_tick(&line)};
    visit->symbol = sp_span_trim(line);
    return visit->start != SP_NO_TICK && take_length(&visit->symbol, &visit->length);
}

static void add_visit(Reader *reader, Visit visit)
{
    uint64_t end = visit.start + MIN(visit.length, UINT64_MAX - visit.start);
    reader->has_empty_visit |= visit.start == reader->last_start;
    reader->last_start = visit.start;
    reader->first_tick = MIN(reader->first_tick, visit.start);
    reader->last_tick = MAX(reader->last_tick, end);
    uint64_t ticks = sp_tick_range_overlap(reader->range, visit.start, end);
    if (!ticks && !sp_tick_range_holds(reader->range, visit.start))
        return;

    SpExecLine address = {0};
    address.has_pc =
        sp_span_starts_with(visit.symbol, "0") && sp_parse_hex(visit.symbol, &address.pc);
    address.symbol = (SpSpan){visit.symbol.data, address.has_pc ? 0 : visit.symbol.length};
    SpSymbolId function = sp_code_map_find(&reader->code, &address).function;

    SpProfile *profile = reader->profile;
    SpSymbolId symbol =
        sp_symbols_add(&profile->symbols, sp_span_of(sp_code_map_name(&reader->code, function)));
    sp_costs_add(&profile->graph->self, symbol, 0, (SpCost)MIN(ticks, INT64_MAX));
    profile->graph->self.overflowed |= ticks > INT64_MAX;

    if (reader->last_symbol != SP_NO_SYMBOL && reader->last_symbol != symbol) {
        sp_visit_tails_add(&reader->tails, reader->last_symbol, symbol, reader->last_ticks);
    }
    reader->last_symbol = symbol;
    reader->last_ticks = ticks;
}

static bool read_visits(Reader *reader, GError **error)
{
    SpInput *input = reader->reading->input;
    uint64_t endless_line = 0;
    for (SpSpan line; sp_input_next_line(input, &line);) {
        if (sp_span_trim(line).length == 0 || is_first_line(line))
            continue;
        if (endless_line)
            return sp_fail_at(error, sp_input_path(input), endless_line,
                              "expected 'tick: symbol (ticks)'");
        Visit visit;
        if (parse_visit(line, &visit)) {
            add_visit(reader, visit);
            continue;
        }
        bool is_last_visit =
            visit.start != SP_NO_TICK && visit.symbol.length && !sp_span_find(visit.symbol, " (");
        endless_line = sp_input_line_number(input);
        if (is_last_visit)
            add_visit(reader, visit);
        else if (sp_input_line_is_open(input))
            sp_notes_add(reader->reading->notes, SP_NOTE_DAMAGE, sp_input_path(input), endless_line,
                         "the trace is cut short in mid-line; what came before is used");
        else
            return sp_input_fail(input, error, "expected 'tick: symbol (ticks)'");
    }
    return true;
}

static void reader_clear(Reader *reader)
{
    sp_code_map_clear(&reader->code);
    sp_profile_free(reader->profile);
    sp_visit_tails_clear(&reader->tails);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static bool is_of_o3(const Reader *reader)
{
    g_autoptr(GHashTable) configs = sp_cpu_configs_beside(sp_input_path(reader->reading->input));
    const char *cpu = reader->profile->cpu;
    const SpCpuConfig *config = cpu ? g_hash_table_lookup(configs, cpu) : NULL;
    return config && config->stamps ? config->stamps == SP_STAMP_FETCH : reader->has_empty_visit;
}

static void set_doubts_apart(Reader *reader)
{
    SpProfile *profile = reader->profile;
    SpCosts *self = &profile->graph->self;
    SpCost doubts = self->overflowed ? 0
                                     : sp_visit_tails_take(&reader->tails, self,
                                                           sp_symbols_count(&profile->symbols));
    if (!doubts)
        return;
    const char *name = sp_code_map_name(&reader->code, SP_FUNCTION_UNRESOLVED);
    sp_costs_add(self, sp_symbols_add(&profile->symbols, sp_span_of(name)), 0, doubts);
    sp_note_unresolved_time(reader->reading->notes);
}

static bool read_ftrace(SpReading *reading, GError **error)
{
    const char *path = sp_input_path(reading->input);
    if (reading->options->roi)
        return sp_fail_at(error, path, 0,
                          "--roi needs call stacks, and a function trace has none; run gem5 with "
                          "--debug-flags=Exec");

    g_autofree char *name = sp_plain_file_name(path);
    const char *cpu = g_str_has_prefix(name, FILE_PREFIX) ? name + strlen(FILE_PREFIX) : NULL;
    g_auto(Reader) reader = {
        .reading = reading,
        .range = sp_tick_range(reading->options),
        .profile = sp_profile_new(cpu, SP_SHAPE_FLAT),
        .first_tick = SP_NO_TICK,
        .last_start = SP_NO_TICK,
        .last_symbol = SP_NO_SYMBOL,
    };
    sp_profile_add_metric(reader.profile, "ticks", "ticks", 0);
    if (!sp_code_map_init(&reader.code, reading->options, error) || !read_visits(&reader, error))
        return false;

    if (reader.first_tick == SP_NO_TICK)
        return sp_fail_empty(error, path,
                             "empty; in syscall emulation only the O3 CPU writes it, and Minor "
                             "never does. Use --debug-flags=Exec instead");
    if (sp_symbols_count(&reader.profile->symbols) == 0)
        return sp_tick_range_fail(path, reader.first_tick, reader.last_tick, error);
    if (is_of_o3(&reader))
        set_doubts_apart(&reader);
    sp_code_map_check_binaries(&reader.code, path, reading->notes);
    g_ptr_array_add(reading->profiles, g_steal_pointer(&reader.profile));
    return true;
}

static SpMatch detect_ftrace(const SpSniff *sniff)
{
    SpSpan rest = sp_span_trim(sniff->head);
    SpSpan first = sp_span_take_line(&rest);
    SpSpan second = sp_span_take_line(&rest);
    if (is_first_line(first) && sp_exec_take_tick(&second) != SP_NO_TICK)
        return SP_MATCH_SURE;
    Visit visit;
    if (parse_visit(first, &visit) && !sp_span_find(visit.symbol, " "))
        return SP_MATCH_SURE;
    return g_str_has_prefix(sniff->name, FILE_PREFIX) ? SP_MATCH_MAYBE : SP_MATCH_NO;
}

const SpFormat sp_ftrace_format = {
    .name = "ftrace",
    .detect = detect_ftrace,
    .read = read_ftrace,
    .takes_trace_options = true,
};
