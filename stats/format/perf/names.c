#include "stats/format/perf/names.h"

#include "util/number.h"
#include "util/scan.h"

/* Fields such as the bytes of an instruction vary without end, so memory has a limit. */
#define MAX_KNOWN_KEYS 65536
#define MAX_KNOWN_BYTES (8 << 20)

#define WORD sizeof(uint64_t)
#define UNKNOWN "[unknown]"
#define INLINE_ARROW "->"

/* "[libc.so.6]" for code that has no symbol, as FlameGraph names it. */
static SpSymbolId add_unnamed(SpSymbols *symbols, const SpPerfFrame *frame)
{
    SpSpan module = frame->module;
    if (module.length == 0 && frame->symbol.length == 0)
        return sp_symbols_add(symbols, frame->address);
    if (module.length == 0 || sp_span_is(module, UNKNOWN) || sp_span_is(module, "inlined"))
        return sp_symbols_add(symbols, sp_span_of(UNKNOWN));
    const char *slash = memrchr(module.data, '/', module.length);
    if (slash)
        module = sp_span_between(slash + 1, sp_span_end(module));
    g_autofree char *name = g_strdup_printf("[%.*s]", (int)module.length, module.data);
    return sp_symbols_add(symbols, sp_span_of(name));
}

/* Java's perf-PID.map files name inlined code "outer->inner". */
static void push_inlined(SpSymbols *symbols, SpSpan name, SpPerfStack *stack)
{
    for (size_t at = name.length; at > strlen(INLINE_ARROW); at--) {
        SpSpan before = {name.data, at};
        if (at < name.length && sp_span_ends_with(before, INLINE_ARROW) &&
            !sp_span_ends_with(before, "operator" INLINE_ARROW)) {
            sp_perf_stack_push(stack, sp_symbols_add(symbols, sp_span_skip(name, at)));
            name.length = at - strlen(INLINE_ARROW);
        }
    }
    sp_perf_stack_push(stack, sp_symbols_add(symbols, name));
}

static inline uint64_t spaces_in(const char *at)
{
    return sp_bytes_between(sp_scan_word(at), ' ', ' ');
}

static inline uint64_t hex_digits_in(const char *at)
{
    uint64_t word = sp_scan_word(at);
    return sp_bytes_between(word, '0', '9') | sp_bytes_between(word, 'a', 'f');
}

/* How many of 16 bytes are marked before the first that isn't. */
static inline size_t run_length(uint64_t first_marks, uint64_t second_marks)
{
    uint64_t first = first_marks ^ SP_EACH_BYTE(0x80);
    uint64_t second = second_marks ^ SP_EACH_BYTE(0x80);
    size_t in_second = second ? (size_t)__builtin_ctzll(second) / CHAR_BIT : WORD;
    return first ? (size_t)__builtin_ctzll(first) / CHAR_BIT : WORD + in_second;
}

static inline const char *after_hex_digits(const char *at)
{
    return at + run_length(hex_digits_in(at), hex_digits_in(at + WORD));
}

/* The part of a frame that decides its function: "symbol+" if an offset follows, else all after
 * the address. Empty for text in any unusual form. */
static inline SpSpan key_of(SpSpan text)
{
    const char *end = sp_span_end(text);
    if (text.length == 0)
        return text;
    const char *address = text.data + (text.data[0] == '\t');
    address += run_length(spaces_in(address), spaces_in(address + WORD));
    const char *gap = after_hex_digits(address);
    if (gap == address || gap + 1 >= end || gap[0] != ' ')
        return (SpSpan){0};

    SpSpan key = sp_span_between(gap + 1, end);
    const char *plus = memchr(key.data, '+', key.length);
    if (!plus || key.data[0] == '[' || !sp_span_starts_with(sp_span_between(plus, end), "+0x"))
        return key;
    const char *rest = after_hex_digits(plus + strlen("+0x"));
    bool ends_symbol = rest == end || (rest[0] == ' ' && rest[1] == '(');
    return ends_symbol ? sp_span_between(key.data, plus + 1) : key;
}

SpSymbolId sp_perf_known_frame(const SpPerfNames *names, SpSpan text)
{
    SpSpan key = key_of(text);
    uint32_t known = key.length ? sp_strings_find(&names->keys, key) : SP_NO_INDEX;
    return known == SP_NO_INDEX ? SP_NO_SYMBOL : names->key_symbols[known];
}

static void remember(SpPerfNames *names, SpSpan text, const SpPerfFrame *frame, SpSymbolId symbol)
{
    SpSpan key = key_of(text);
    bool is_whole = key.length && sp_span_end(key) == sp_span_end(text);
    bool is_symbol = frame->symbol.length && key.length == frame->symbol.length + strlen("+");
    bool is_named_by_address = frame->symbol.length == 0 && frame->module.length == 0;
    if (!(is_whole || is_symbol) || is_named_by_address)
        return;
    if (names->keys.count == MAX_KNOWN_KEYS || names->bytes > MAX_KNOWN_BYTES) {
        sp_strings_clear(&names->keys);
        names->bytes = 0;
    }
    if (!names->key_symbols)
        names->key_symbols = g_new(SpSymbolId, MAX_KNOWN_KEYS);
    names->key_symbols[sp_strings_add(&names->keys, key)] = symbol;
    names->bytes += key.length;
}

bool sp_perf_push_frame(SpPerfNames *names, SpSpan text, SpPerfStack *stack)
{
    SpSymbolId known = sp_perf_known_frame(names, text);
    if (known != SP_NO_SYMBOL) {
        sp_perf_stack_push(stack, known);
        return true;
    }
    SpPerfFrame frame;
    if (memchr(text.data, '\0', text.length) || !sp_perf_parse_frame(text, &frame))
        return false;

    size_t first = stack->count;
    if (frame.symbol.length == 0 || sp_span_is(frame.symbol, UNKNOWN))
        sp_perf_stack_push(stack, add_unnamed(names->symbols, &frame));
    else if (sp_span_ends_with(frame.module, ".map") && sp_span_find(frame.symbol, INLINE_ARROW))
        push_inlined(names->symbols, frame.symbol, stack);
    else
        sp_perf_stack_push(stack, sp_symbols_add(names->symbols, frame.symbol));
    if (stack->count == first + 1)
        remember(names, text, &frame, stack->items[first]);
    return true;
}

char *sp_perf_event_of_any_core(SpSpan event)
{
    static const char *const kinds[] = {"cpu_", "armv7_", "armv8_", "armv9_", "apple_"};
    SpSpan unit = sp_span_take(&event, '/');
    bool is_core = false;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        is_core |= sp_span_starts_with(unit, kinds[i]);
    SpSpan terms = sp_span_take(&event, '/');
    if (!is_core || terms.length == 0)
        return NULL;

    /* A raw code means something else on each kind of core. */
    g_autofree char *name = g_strndup(terms.data, terms.length);
    if (g_regex_match_simple("^([^,]*=|(r[[:xdigit:]]+)?(,|$))", name, G_REGEX_RAW, 0))
        return NULL;
    sp_span_skip_prefix(&event, ":");
    return g_strdup_printf("%s%s%.*s", name, event.length ? ":" : "", (int)event.length,
                           event.data);
}

void sp_perf_names_clear(SpPerfNames *names)
{
    sp_strings_clear(&names->keys);
    g_clear_pointer(&names->key_symbols, g_free);
}
