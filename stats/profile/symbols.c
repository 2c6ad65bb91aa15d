#include "stats/profile/symbols.h"

#include <stdlib.h>

#include "util/number.h"

/* The bytes before any NUL, which would be taken for a key's separator. */
static void append_part(GString *key, SpSpan part)
{
    part = sp_span_take(&part, '\0');
    g_string_append_len(key, part.data, (gssize)part.length);
    g_string_append_c(key, '\0');
}

SpSymbolId sp_symbols_add_at(SpSymbols *symbols, SpSpan name, SpSpan file, uint32_t line)
{
    if (file.length == 0 && line == 0)
        return sp_symbols_add(symbols, name);
    char digits[SP_NUMBER_SIZE];
    g_autoptr(GString) key = g_string_sized_new(name.length + file.length + sizeof digits);
    append_part(key, name.length ? name : sp_span_of(SP_UNKNOWN_SYMBOL));
    append_part(key, file.length ? file : sp_span_of(""));
    g_string_append(key, sp_format_scaled(digits, false, line, 0));
    symbols->has_files = true;
    return sp_strings_add(&symbols->keys, (SpSpan){key->str, key->len});
}

SpSymbolId sp_symbols_copy(SpSymbols *symbols, const SpSymbols *from, SpSymbolId id,
                           const char *name)
{
    return sp_symbols_add_at(symbols, sp_span_of(name ? name : sp_symbols_name(from, id)),
                             sp_span_of(sp_symbols_file(from, id)), sp_symbols_line(from, id));
}

static const char *key_part(const SpSymbols *symbols, SpSymbolId id, unsigned index)
{
    const SpInterned *item = &symbols->keys.items[id];
    SpSpan rest = {item->text, item->length};
    for (; index; index--)
        sp_span_take(&rest, '\0');
    return rest.data;
}

const char *sp_symbols_file(const SpSymbols *symbols, SpSymbolId id)
{
    return symbols->has_files ? key_part(symbols, id, 1) : "";
}

uint32_t sp_symbols_line(const SpSymbols *symbols, SpSymbolId id)
{
    return symbols->has_files ? (uint32_t)strtoul(key_part(symbols, id, 2), NULL, 10) : 0;
}

const char *sp_symbols_label(const SpSymbols *symbols, SpSymbolId id)
{
    const char *label =
        symbols->labels ? g_hash_table_lookup(symbols->labels, GUINT_TO_POINTER(id)) : NULL;
    return label ? label : sp_symbols_name(symbols, id);
}

static char *qualified_label(const SpSymbols *symbols, SpSymbolId id)
{
    const char *name = sp_symbols_name(symbols, id);
    const char *file = sp_symbols_file(symbols, id);
    uint32_t line = sp_symbols_line(symbols, id);
    if (line)
        return g_strdup_printf("%s (%s:%u)", name, file, line);
    return *file ? g_strdup_printf("%s (%s)", name, file) : g_strdup(name);
}

void sp_symbols_assign_labels(SpSymbols *symbols)
{
    if (!symbols->has_files)
        return;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        char *name = (char *)sp_symbols_name(symbols, id);
        if (!g_hash_table_add(names, name))
            g_hash_table_add(shared, name);
    }
    if (!symbols->labels)
        symbols->labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (SpSymbolId id = 0; id < sp_symbols_count(symbols); id++) {
        if (g_hash_table_contains(shared, sp_symbols_name(symbols, id)))
            g_hash_table_insert(symbols->labels, GUINT_TO_POINTER(id),
                                qualified_label(symbols, id));
    }
}

void sp_symbols_clear(SpSymbols *symbols)
{
    sp_strings_clear(&symbols->keys);
    if (symbols->labels)
        g_hash_table_unref(symbols->labels);
    *symbols = (SpSymbols){0};
}
