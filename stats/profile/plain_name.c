#include "stats/profile/plain_name.h"

#include <glib.h>

#include "stats/profile/symbols.h"

#define INTERNAL_ALIAS "__GI_"
#define FEWEST_ADDRESS_DIGITS 6

static SpSpan cut_at(SpSpan name, const char *mark)
{
    const char *found = sp_span_find(name, mark);
    return found && found > name.data ? sp_span_between(name.data, found) : name;
}

static SpSpan without_address(SpSpan name)
{
    SpSpan rest = name;
    while (rest.length && g_ascii_isxdigit(rest.data[rest.length - 1]))
        rest.length--;
    if (name.length - rest.length < FEWEST_ADDRESS_DIGITS || !sp_span_ends_with(rest, " 0x"))
        return name;
    rest.length -= strlen(" 0x");
    return rest.length ? rest : name;
}

static SpSpan without_depth(SpSpan name)
{
    size_t end = name.length;
    while (end && g_ascii_isdigit(name.data[end - 1]))
        end--;
    if (end > 1 && end < name.length && name.data[end - 1] == '\'')
        name.length = end - 1;
    return name;
}

static SpSpan without_clone_suffix(SpSpan name)
{
    static const char *const marks[] = {" [clone ", ".isra.", ".constprop.", ".part.", ".lto_priv.",
                                        ".llvm.",   ".cold.", "@@",          "@GLIBC"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        name = cut_at(name, marks[i]);
    return sp_span_ends_with(name, ".cold") ? cut_at(name, ".cold") : name;
}

/* Where the bracket that `name` ends with opens; 0 if it doesn't. */
static size_t find_opening(SpSpan name, char open, char close)
{
    size_t depth = 0;
    for (size_t at = name.length; at--;) {
        depth += name.data[at] == close;
        if (depth == 0 || (name.data[at] == open && --depth == 0))
            return name.data[at] == open ? at : 0;
    }
    return 0;
}

static SpSpan without_parameters(SpSpan name)
{
    static const char *const qualifiers[] = {" &&", " &", " volatile", " const"};
    SpSpan bare = name;
    for (size_t i = 0; i < G_N_ELEMENTS(qualifiers); i++) {
        if (sp_span_ends_with(bare, qualifiers[i]))
            bare.length -= strlen(qualifiers[i]);
    }
    bare.length = find_opening(bare, '(', ')');
    bool is_all_name =
        bare.length == 0 || sp_span_ends_with(bare, "operator") || sp_span_ends_with(bare, " ");
    return is_all_name ? name : bare;
}

/* Only a template's name has one: "void sort<int>". */
static SpSpan without_return_type(SpSpan name)
{
    if (!sp_span_ends_with(name, ">") || sp_span_find(name, "operator"))
        return name;
    size_t depth = 0;
    for (size_t at = name.length; at--;) {
        char c = name.data[at];
        depth += c == '>' || c == ')' || c == '}';
        depth -= depth && (c == '<' || c == '(' || c == '{');
        if (c == ' ' && depth == 0)
            return sp_span_skip(name, at + 1);
    }
    return name;
}

/* glibc picks among variants such as __strlen_avx2 by the processor, which a model seldom matches.
 */
static SpSpan without_variant(SpSpan name)
{
    static const char *const marks[] = {"_sse",  "_ssse3", "_avx",   "_evex",    "_erms", "_sve",
                                        "_simd", "_asimd", "_a64fx", "_generic", "_mops"};
    if (!sp_span_starts_with(name, "__mem") && !sp_span_starts_with(name, "__str"))
        return name;
    SpSpan bare = name;
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        bare = cut_at(bare, marks[i]);
    if (bare.length == name.length)
        return name;

    /* On x86, these two are names of the same code. */
    return sp_span_is(bare, "__memmove") ? sp_span_of("memcpy") : sp_span_skip(bare, strlen("__"));
}

/* Each profiler picks its own among the names at one address. */
static SpSpan without_alias(SpSpan name)
{
    static const char *const aliases[][2] = {
        {"__libc_malloc", "malloc"},
        {"__libc_calloc", "calloc"},
        {"__libc_realloc", "realloc"},
        {"__libc_free", "free"},
        {"cfree", "free"},
        {"__libc_start_main_impl", "__libc_start_main"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (sp_span_is(name, aliases[i][0]))
            return sp_span_of(aliases[i][1]);
    }
    return name;
}

char *sp_plain_function_name(const char *name)
{
    if (g_str_equal(name, "[unknown]") || g_str_equal(name, "???"))
        return g_strdup(SP_UNKNOWN_SYMBOL);
    SpSpan whole = without_clone_suffix(without_depth(without_address(sp_span_of(name))));
    SpSpan plain = without_parameters(whole);
    if (plain.length < whole.length)
        plain = without_return_type(plain);
    if (sp_span_starts_with(plain, INTERNAL_ALIAS))
        plain = sp_span_skip(plain, strlen(INTERNAL_ALIAS));
    plain = without_alias(without_variant(plain));
    return g_strndup(plain.data, plain.length);
}

char *sp_stable_function_name(const char *name)
{
    return g_strndup(name, without_address(sp_span_of(name)).length);
}
