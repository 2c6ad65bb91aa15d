#include "util/escape.h"

#include <stdbool.h>
#include <string.h>

#include "util/number.h"
#include "util/privacy.h"

/* What one format writes for an ASCII character; NULL for the character itself. */
typedef const char *const Replacements[128];

static void append_ascii(GString *out, char c, Replacements replacements)
{
    const char *replacement = replacements[(int)c];
    if (replacement)
        g_string_append(out, replacement);
    else
        g_string_append_c(out, c);
}

/* C1 controls steer terminals, and XML forbids U+FFFE and U+FFFF. */
static bool is_showable(gunichar c)
{
    return c >= 0xa0 && c <= 0x10ffff && c != 0xfffe && c != 0xffff;
}

static void append_escaped(GString *out, const char *text, Replacements replacements)
{
    while (*text) {
        const char *start = text;
        while (g_ascii_isprint(*text) && !replacements[(int)*text])
            text++;
        g_string_append_len(out, start, text - start);

        unsigned char byte = (unsigned char)*text;
        if (byte == 0)
            break;
        if (byte < 0x80 && replacements[byte]) {
            append_ascii(out, *text++, replacements);
        } else if (is_showable(g_utf8_get_char_validated(text, -1))) {
            const char *next = g_utf8_next_char(text);
            g_string_append_len(out, text, next - text);
            text = next;
        } else {
            append_ascii(out, '\\', replacements);
            g_string_append_printf(out, "x%02x", byte);
            text++;
        }
    }
}

void sp_escape_terminal(GString *out, const char *text)
{
    static Replacements replacements = {['\t'] = " "};
    append_escaped(out, text, replacements);
}

void sp_escape_xml(GString *out, const char *text)
{
    static Replacements replacements = {
        ['&'] = "&amp;",  ['<'] = "&lt;",   ['>'] = "&gt;",  ['"'] = "&quot;",
        ['\''] = "&#39;", ['\n'] = "&#10;", ['\t'] = "&#9;",
    };
    append_escaped(out, text, replacements);
}

void sp_escape_json(GString *out, const char *text)
{
    static Replacements replacements = {
        ['"'] = "\\\"", ['\\'] = "\\\\", ['\n'] = "\\n",
        ['\r'] = "\\r", ['\t'] = "\\t",  ['<'] = "\\u003c",
    };
    g_string_append_c(out, '"');
    append_escaped(out, text, replacements);
    g_string_append_c(out, '"');
}

void sp_escape_dot(GString *out, const char *text)
{
    /* Graphviz expands entities even in plain labels. */
    static Replacements replacements = {['"'] = "\\\"", ['\\'] = "\\\\", ['&'] = "&amp;"};
    append_escaped(out, text, replacements);
}

/* A plain number such as -1 is no formula, and must stay a number. */
static bool looks_like_formula(const char *text)
{
    const char *first = text + strspn(text, " \t\r\n");
    if (*first == '\0' || !strchr("=+-@", *first))
        return false;
    double number;
    return !(g_ascii_isdigit(first[1]) && sp_parse_double(sp_span_of(first), &number));
}

static void append_field(GString *out, const char *text, bool quoted, Replacements replacements)
{
    if (quoted)
        g_string_append_c(out, '"');
    if (looks_like_formula(text))
        g_string_append_c(out, '\'');
    append_escaped(out, text, replacements);
    if (quoted)
        g_string_append_c(out, '"');
}

void sp_escape_csv(GString *out, const char *text)
{
    static Replacements replacements = {['"'] = "\"\"", ['\n'] = "\n", ['\t'] = "\t"};
    append_field(out, text, strpbrk(text, "\",\n") != NULL, replacements);
}

void sp_escape_tsv(GString *out, const char *text)
{
    /* Readers of TSV honour quotes only at the start of a field. */
    static Replacements quoted = {['"'] = "\"\""};
    static Replacements bare = {0};
    bool needs_quotes = text[0] == '"';
    append_field(out, text, needs_quotes, needs_quotes ? quoted : bare);
}

void sp_escape_markdown(GString *out, const char *text)
{
    static Replacements replacements = {
        ['\\'] = "\\\\", ['|'] = "\\|",   ['*'] = "\\*", ['`'] = "\\`",
        ['['] = "\\[",   [']'] = "\\]",   ['~'] = "\\~", ['<'] = "&lt;",
        ['>'] = "&gt;",  ['&'] = "&amp;", ['$'] = "\\$", ['\t'] = " ",
    };
    g_autoptr(GString) escaped = g_string_new(NULL);
    g_autofree char *private = sp_shorten_homes(text);
    append_escaped(escaped, private ? private : text, replacements);

    /* An underscore inside a word is no emphasis, and symbols read better without the backslash. */
    for (const char *c = escaped->str; *c; c++) {
        bool inside_word = c > escaped->str && g_ascii_isalnum(c[-1]) && g_ascii_isalnum(c[1]);
        if (*c == '_' && !inside_word)
            g_string_append_c(out, '\\');
        g_string_append_c(out, *c);
    }
}

void sp_escape_latex(GString *out, const char *text)
{
    /* A row that starts with [ or * would be read as an argument of the \\ before it. */
    static Replacements replacements = {
        ['\\'] = "\\textbackslash{}",
        ['~'] = "\\textasciitilde{}",
        ['^'] = "\\textasciicircum{}",
        ['<'] = "\\textless{}",
        ['>'] = "\\textgreater{}",
        ['|'] = "\\textbar{}",
        ['&'] = "\\&",
        ['%'] = "\\%",
        ['$'] = "\\$",
        ['#'] = "\\#",
        ['_'] = "\\_",
        ['{'] = "\\{",
        ['}'] = "\\}",
        ['['] = "{[}",
        ['*'] = "{*}",
        ['\t'] = " ",
    };
    append_escaped(out, text, replacements);
}
