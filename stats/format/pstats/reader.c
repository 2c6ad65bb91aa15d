/* Reads what Python's `profile` and `cProfile` save: a marshalled dict of
 * (file, line, name) → (primitive calls, calls, self seconds, total seconds, callers). */
#include <math.h>

#include "stats/format/format.h"
#include "stats/format/limits.h"
#include "stats/format/pstats/marshal.h"
#include "util/path.h"

#define NANOSECOND_SCALE 9
#define NANOSECONDS_A_SECOND 1e9
#define MOST_SECONDS 9e9
#define UNREMARKABLE_PERCENT 1 /* of a total above the whole */

/* References let a small file name the same thing again and again. Real profiles stay far below
 * this many bytes of names for each byte of the file. */
#define MOST_EXPANSION 64
#define BYTES_A_KEY 64

typedef const SpMarshalObject *Object;

typedef struct {
    const SpMarshal *marshal;
    SpProfile *profile;
    uint64_t bytes_left;
    bool is_sampled; /* its counts are of samples, and its lines are those that were running */
} Reader;

/* The four numbers of a function, or of one of its callers. */
typedef struct {
    SpCost calls[2]; /* in the file's order */
    SpCost self;
    SpCost total;
} Figures;

static bool is_one_of(char byte, const char *types)
{
    char type = (char)(byte & ~SP_MARSHAL_SHARED);
    return type && strchr(types, type);
}

static SpMatch detect(const SpSniff *sniff)
{
    SpSpan head = sniff->head;
    if (head.length == 0 || !is_one_of(head.data[0], "{[()"))
        return SP_MATCH_NO;
    bool is_dict = is_one_of(head.data[0], "{");
    if (is_dict && head.length > 2 && is_one_of(head.data[1], "()") && head.data[2] == 3)
        return SP_MATCH_SURE;

    /* Other marshalled data deserves a better message than "unknown format". */
    bool is_empty = is_dict && head.length == 2 && head.data[1] == '0';
    bool is_binary = memchr(head.data, '\0', MIN(head.length, 8)) != NULL;
    bool is_named =
        sp_has_extension(sniff->name, "prof") || sp_has_extension(sniff->name, "pstats");
    return is_empty || is_binary || is_named ? SP_MATCH_MAYBE : SP_MATCH_NO;
}

static Object item(const Reader *reader, Object container, uint32_t index)
{
    return sp_marshal_item(reader->marshal, container, index);
}

static bool is_tuple(Object object, uint32_t count)
{
    return object->kind == SP_MARSHAL_SEQUENCE && object->count == count;
}

static bool read_key(Reader *reader, Object key, SpSymbolId *symbol, GError **error)
{
    if (!is_tuple(key, 3))
        return sp_fail(error, "not a Python profile: a key is not (file, line, name)");
    Object file = item(reader, key, 0);
    Object line = item(reader, key, 1);
    Object name = item(reader, key, 2);
    if (file->kind != SP_MARSHAL_TEXT || line->kind != SP_MARSHAL_INTEGER ||
        (name->kind != SP_MARSHAL_TEXT && name->kind != SP_MARSHAL_CODE))
        return sp_fail(error, "not a Python profile: a key is not (file, line, name)");
    if (__builtin_sub_overflow(reader->bytes_left,
                               BYTES_A_KEY + file->text.length + name->text.length,
                               &reader->bytes_left))
        return sp_fail(error, "not a Python profile: its references expand it more than %d times",
                       MOST_EXPANSION);

    /* `python -m profile` names the script's own entry by its code object. */
    g_autofree char *code_name =
        name->kind == SP_MARSHAL_CODE
            ? g_strdup_printf("<code %.*s>", (int)name->text.length, name->text.data)
            : NULL;
    *symbol =
        sp_symbols_add_at(&reader->profile->symbols, code_name ? sp_span_of(code_name) : name->text,
                          file->text, (uint32_t)CLAMP(line->integer, 0, INT32_MAX));
    return sp_names_within_limit(&reader->profile->symbols.keys, error);
}

/* pyinstrument, which samples, gives -1 for the calls that it doesn't know. */
static bool read_count(Object object, SpCost *count)
{
    *count = MAX(object->integer, 0);
    return object->kind == SP_MARSHAL_INTEGER && object->integer >= -1;
}

/* Negative times are real: a calibrated `profile` may subtract too much. */
static bool read_time(Object object, SpCost *nanoseconds)
{
    if (object->kind != SP_MARSHAL_INTEGER && object->kind != SP_MARSHAL_REAL)
        return false;
    double seconds = object->kind == SP_MARSHAL_REAL ? object->real : (double)object->integer;
    if (isnan(seconds) || fabs(seconds) > MOST_SECONDS)
        return false;
    *nanoseconds = llroundl((long double)seconds * NANOSECONDS_A_SECOND);
    return true;
}

static bool read_figures(const Reader *reader, Object tuple, Figures *figures)
{
    return read_count(item(reader, tuple, 0), &figures->calls[0]) &&
           read_count(item(reader, tuple, 1), &figures->calls[1]) &&
           read_time(item(reader, tuple, 2), &figures->self) &&
           read_time(item(reader, tuple, 3), &figures->total);
}

/* The time of the samples in which a caller was above `callee`. Recursion repeats them. */
static SpCost sampled_time(const Figures *callee, SpCost n_samples)
{
    SpCost n_all = callee->calls[1];
    return n_samples < n_all ? llroundl((long double)callee->total * n_samples / n_all)
                             : callee->total;
}

/* cProfile gives (calls, primitive calls, self, total), and `profile` a bare count. */
static bool read_callers(Reader *reader, SpSymbolId callee, const Figures *own, Object callers,
                         GError **error)
{
    SpCallGraph *graph = reader->profile->graph;
    for (uint32_t i = 0; i < callers->count; i += 2) {
        SpSymbolId caller;
        if (!read_key(reader, item(reader, callers, i), &caller, error))
            return false;
        Object value = item(reader, callers, i + 1);
        Figures figures = {0};
        SpCost count;
        if (reader->is_sampled && read_count(value, &count)) {
            figures.total = sampled_time(own, count);
            graph->has_arc_self = false;
        } else if (read_count(value, &count)) {
            figures.calls[0] = figures.calls[1] = count;
            graph->has_arc_self = graph->has_arc_totals = false;
        } else if (!is_tuple(value, 4) || !read_figures(reader, value, &figures)) {
            return sp_fail(error,
                           "a caller of '%s' has neither a count nor two counts and two "
                           "finite times",
                           sp_symbols_name(&reader->profile->symbols, callee));
        }
        SpArcId arc = sp_call_graph_arc(graph, caller, callee);
        sp_costs_add(&graph->arc_calls, arc, SP_CALLS, figures.calls[0]);
        sp_costs_add(&graph->arc_calls, arc, SP_PRIMITIVE_CALLS, figures.calls[1]);
        sp_costs_add(&graph->arc_self, arc, 0, figures.self);
        sp_costs_add(&graph->arc_total, arc, 0, figures.total);
    }
    return true;
}

static void add_line_cost(SpProfile *profile, SpSymbolId symbol, SpCost cost)
{
    SpLineCosts *lines = &profile->lines;
    SpSourceLine place = {.symbol = symbol, .line = sp_symbols_line(&profile->symbols, symbol)};
    if (place.line == 0 || cost == 0)
        return;
    place.file =
        sp_strings_add(&lines->files, sp_span_of(sp_symbols_file(&profile->symbols, symbol)));
    sp_costs_add(&lines->self, sp_line_costs_row(lines, place), 0, cost);
}

/* The key that Python's sampling profiler adds, from 3.15 on. */
static bool is_sampling_mark(const Reader *reader, Object key)
{
    Object word = is_tuple(key, 1) ? item(reader, key, 0) : NULL;
    return word && word->kind == SP_MARSHAL_TEXT && sp_span_is(word->text, "__sampled__");
}

static bool read_function(Reader *reader, Object key, Object value, GError **error)
{
    SpProfile *profile = reader->profile;
    SpSymbolId symbol;
    if (!read_key(reader, key, &symbol, error))
        return false;
    Figures figures;
    if (!is_tuple(value, 5) || !read_figures(reader, value, &figures) ||
        item(reader, value, 4)->kind != SP_MARSHAL_DICT)
        return sp_fail(error,
                       "the entry of '%s' is not two counts, two finite times and its callers",
                       sp_symbols_name(&profile->symbols, symbol));
    sp_costs_add(&profile->graph->self, symbol, 0, figures.self);
    sp_costs_add(&profile->graph->total, symbol, 0, figures.total);
    if (reader->is_sampled) {
        add_line_cost(profile, symbol, figures.self);
    } else {
        sp_costs_add(&profile->graph->calls, symbol, SP_PRIMITIVE_CALLS, figures.calls[0]);
        sp_costs_add(&profile->graph->calls, symbol, SP_CALLS, figures.calls[1]);
        profile->has_calls |= figures.calls[1] > 0;
    }
    return read_callers(reader, symbol, &figures, item(reader, value, 4), error);
}

/* Rounding can put a total a little above the sum of all self times, which is undone. It is truly
 * above where cProfile saved only one of several functions with the same key, and is then kept.
 * False if one is far above. */
static bool fit_totals(SpProfile *profile)
{
    const SpCosts *totals = &profile->graph->total;
    uint32_t n_symbols = sp_symbols_count(&profile->symbols);
    SpCost whole = sp_profile_total(profile, 0);
    bool all_fit = true;
    for (SpSymbolId id = 0; id < n_symbols; id++) {
        SpCost total = sp_costs_get(totals, id, 0);
        if (total <= whole || whole < 0)
            continue;
        if (total - whole <= n_symbols)
            totals->columns[0][id] = whole;
        else
            all_fit &= total - whole <= whole / 100 * UNREMARKABLE_PERCENT;
    }
    return all_fit;
}

static bool read_pstats(SpReading *reading, GError **error)
{
    const char *path = sp_input_path(reading->input);
    SpSpan data = sp_input_read_all(reading->input);
    if (data.length == 0)
        return sp_fail_empty(error, path, "the file is empty");
    g_autoptr(SpMarshal) marshal = sp_marshal_parse(data, error);
    if (!marshal)
        return false;
    Object root = sp_marshal_root(marshal);
    if (root->kind != SP_MARSHAL_DICT)
        return sp_fail(error, "not a Python profile: the marshalled object is no dict");
    if (root->count == 0)
        return sp_fail_empty(error, path, "holds no functions");

    SpProfile *profile = sp_profile_new(NULL, SP_SHAPE_GRAPH);
    g_ptr_array_add(reading->profiles, profile);
    sp_profile_add_metric(profile, "time", "s", NANOSECOND_SCALE);
    profile->graph->has_arc_self = profile->graph->has_arc_totals = true;
    Reader reader = {marshal, profile, (uint64_t)data.length * MOST_EXPANSION, false};
    for (uint32_t i = 0; i < root->count; i += 2)
        reader.is_sampled |= is_sampling_mark(&reader, item(&reader, root, i));
    if (reader.is_sampled && root->count == 2)
        return sp_fail_empty(error, path, "holds no samples");
    for (uint32_t i = 0; i < root->count; i += 2) {
        if (is_sampling_mark(&reader, item(&reader, root, i)))
            continue;
        if (!read_function(&reader, item(&reader, root, i), item(&reader, root, i + 1), error))
            return false;
    }
    if (!fit_totals(profile))
        sp_notes_add(
            reading->notes, SP_NOTE_WARNING, path, 0,
            "some total times exceed the sum of all self times, so their shares pass 100%%; of "
            "functions with the same file, line and name, cProfile saves only one");
    return true;
}

const SpFormat sp_pstats_format = {.name = "pstats", .detect = detect, .read = read_pstats};
