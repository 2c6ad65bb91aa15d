#include "stats/view/table/instruction_table.h"

#include <inttypes.h>
#include <stdlib.h>

#include "stats/format/elf/demangle.h"
#include "stats/profile/subtree.h"
#include "stats/view/table/profile_text.h"

typedef struct {
    const SpProfile *profile;
    const SpInstructionChoice *choice;
    SpTable *table;
    SpMetricId executions;
    bool has_source;
    SpCosts whole; /* one row: the function's own costs */
} Listing;

static bool *find_functions(const SpProfile *profile, const char *name)
{
    const SpSymbols *symbols = &profile->symbols;
    g_autofree char *demangled = sp_demangle(name);
    bool *is_named = g_new0(bool, sp_symbols_count(symbols) + 1);
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        const char *own = sp_symbols_name(symbols, id);
        is_named[id] =
            sp_function_is_named(own, name, sp_demangle) || g_strcmp0(own, demangled) == 0;
    }
    return is_named;
}

static int costliest_first(const void *a, const void *b, void *data)
{
    const Listing *listing = data;
    const SpCosts *costs = &listing->profile->instructions.self;
    SpCost first = sp_costs_get(costs, *(const uint32_t *)a, listing->choice->metric);
    SpCost second = sp_costs_get(costs, *(const uint32_t *)b, listing->choice->metric);
    return (first < second) - (first > second);
}

static GArray *find_rows(Listing *listing, const bool *is_named)
{
    const SpInstructionCosts *instructions = &listing->profile->instructions;
    g_autofree uint32_t *order = sp_instruction_costs_order(instructions);
    GArray *rows = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < instructions->count; i++) {
        if (!is_named[instructions->rows[order[i]].symbol])
            continue;
        g_array_append_val(rows, order[i]);
        listing->has_source |= *sp_instruction_file(instructions, order[i]) != '\0';
    }
    return rows;
}

static bool shows_metric(const Listing *listing, SpMetricId metric)
{
    const SpMetric *own = &listing->profile->metrics[metric];
    return !listing->choice->is_for_people || metric == listing->choice->metric ||
           g_str_equal(own->unit, "ticks") || g_str_equal(own->name, "mispredicts");
}

static void add_columns(const Listing *listing)
{
    SpTable *table = listing->table;
    bool is_for_people = listing->choice->is_for_people;
    sp_table_add_column(table, "address", SP_COLUMN_TEXT);
    sp_table_add_column(table, "instruction", SP_COLUMN_TEXT);
    sp_table_add_column(table, "executions", SP_COLUMN_NUMBER);
    if (is_for_people)
        sp_table_add_column(table, "self%", SP_COLUMN_PERCENT);
    for (SpMetricId metric = 0; metric < listing->profile->n_metrics; metric++) {
        if (shows_metric(listing, metric))
            sp_table_add_column(table, listing->profile->metrics[metric].name, SP_COLUMN_NUMBER);
    }
    if (!is_for_people || listing->has_source) {
        sp_table_add_column(table, "file", SP_COLUMN_TEXT);
        sp_table_add_column(table, "line", SP_COLUMN_NUMBER);
    }
}

/* The cells after the instruction's text. `line` is 0 where the source is unknown. */
static void add_costs(const Listing *listing, const SpCosts *costs, size_t row, const char *file,
                      uint32_t line)
{
    SpTable *table = listing->table;
    SpMetricId chosen = listing->choice->metric;
    bool is_for_people = listing->choice->is_for_people;
    sp_table_add_value(table, sp_value_integer(sp_costs_get(costs, row, listing->executions)));
    if (is_for_people)
        sp_table_add_value(table, sp_value_percent(sp_costs_get(costs, row, chosen),
                                                   sp_costs_get(&listing->whole, 0, chosen)));
    for (SpMetricId metric = 0; metric < listing->profile->n_metrics; metric++) {
        if (shows_metric(listing, metric))
            sp_table_add_value(table, sp_value_integer(sp_costs_get(costs, row, metric)));
    }
    if (is_for_people && !listing->has_source)
        return;
    const char *slash = is_for_people ? strrchr(file, '/') : NULL;
    sp_table_add_text(table, slash ? slash + 1 : *file ? file : NULL);
    sp_table_add_value(table, line ? sp_value_integer(line) : SP_ABSENT);
}

static void add_instruction(const Listing *listing, uint32_t row)
{
    const SpInstructionCosts *instructions = &listing->profile->instructions;
    const SpInstruction *at = &instructions->rows[row];
    if (at->address)
        sp_table_add_printf(listing->table, "0x%" PRIx64, at->address);
    else
        sp_table_add_printf(listing->table, "%s+%u",
                            sp_symbols_name(&listing->profile->symbols, at->symbol), at->offset);
    sp_table_add_text(listing->table, sp_instruction_text(instructions, row));
    add_costs(listing, &instructions->self, row, sp_instruction_file(instructions, row), at->line);
}

/* Without commit times, a stall may be known to be the function's, but no one instruction's. */
static void add_rest(const Listing *listing, const GArray *rows)
{
    const SpProfile *profile = listing->profile;
    g_auto(SpCosts) rest = {0};
    sp_costs_add_row(&rest, 0, &listing->whole, 0);
    for (guint i = 0; i < rows->len; i++) {
        for (SpMetricId metric = 0; metric < profile->n_metrics; metric++)
            sp_costs_add(&rest, 0, metric,
                         -sp_costs_get(&profile->instructions.self,
                                       g_array_index(rows, uint32_t, i), metric));
    }
    if (sp_costs_row_is_zero(&rest, 0))
        return;
    sp_table_add_text(listing->table, NULL);
    sp_table_add_text(listing->table, SP_UNRESOLVED_SYMBOL);
    add_costs(listing, &rest, 0, "", 0);
}

static void fill(Listing *listing, GArray *rows)
{
    const SpInstructionChoice *choice = listing->choice;
    const SpMetric *metric = &listing->profile->metrics[choice->metric];
    g_autofree char *amount =
        sp_describe_cost(metric, sp_costs_get(&listing->whole, 0, choice->metric));
    listing->table->title = g_strdup_printf("%s: %s", choice->function, amount);
    add_columns(listing);
    if (choice->limit)
        g_array_sort_with_data(rows, costliest_first, listing);
    for (guint i = 0; i < rows->len && (!choice->limit || i < choice->limit); i++)
        add_instruction(listing, g_array_index(rows, uint32_t, i));
    add_rest(listing, rows);
}

SpTable *sp_instruction_table(const SpProfile *profile, const SpInstructionChoice *choice,
                              GError **error)
{
    Listing listing = {.profile = profile, .choice = choice};
    if (profile->instructions.count == 0 ||
        !sp_profile_find_metric(profile, "insts", &listing.executions, NULL)) {
        sp_fail(error, "--asm needs a gem5 Exec trace whose functions have names, from its own "
                       "symbols or from --binary");
        return NULL;
    }
    g_autofree bool *is_named = find_functions(profile, choice->function);
    g_autoptr(GArray) rows = find_rows(&listing, is_named);
    if (rows->len == 0) {
        sp_fail(error, "--asm: no instruction of a function '%s' ran", choice->function);
        return NULL;
    }
    g_autoptr(SpCallGraph) graph = sp_profile_function_costs(profile);
    for (SpSymbolId id = 0; id < sp_symbols_count(&profile->symbols); id++) {
        if (is_named[id])
            sp_costs_add_row(&listing.whole, 0, &graph->self, id);
    }
    listing.table = sp_table_new();
    fill(&listing, rows);
    sp_costs_clear(&listing.whole);
    return listing.table;
}
