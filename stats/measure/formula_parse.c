/*   sum     = product {("+" | "-") product}
 *   product = factor {("*" | "/") factor}
 *   factor  = ("-" | "+") factor | "(" sum ")" | NUMBER | NAME | "{" NAME "}" | FUNCTION "(" ...
 * ")"
 */
#include "stats/measure/formula.h"
#include "stats/measure/stat_glob.h"
#include "util/text.h"

typedef struct {
    GArray *terms;
    const char *text;
    const char *at;
    SpNameFunc resolve;
    void *data;
    unsigned depth;
    GError **error;
} Parser;

typedef struct {
    const char *name;
    SpTermKind of_glob;
    SpTermKind of_two;
} Function;

static const Function functions[] = {
    {"sum", SP_TERM_GLOB_SUM, SP_TERM_ADD},     {"mean", SP_TERM_GLOB_MEAN, SP_TERM_ADD},
    {"min", SP_TERM_GLOB_MIN, SP_TERM_MIN},     {"max", SP_TERM_GLOB_MAX, SP_TERM_MAX},
    {"default", SP_TERM_STAT, SP_TERM_DEFAULT},
};

static bool fail(const Parser *parser, const char *place, const char *cause)
{
    g_autofree char *before = g_utf8_make_valid(parser->text, place - parser->text);
    g_autofree char *line = g_strdelimit(g_strdup(parser->text), "\t\r\n", ' ');
    return sp_fail(parser->error, "bad formula: %s\n  %s\n  %*s^", cause, line,
                   (int)sp_text_width(before), "");
}

static char peek(Parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    return *parser->at;
}

static bool accept(Parser *parser, char wanted)
{
    bool found = peek(parser) == wanted;
    parser->at += found;
    return found;
}

static guint add_number(Parser *parser, SpValue number)
{
    return sp_terms_add(parser->terms, (SpTerm){.kind = SP_TERM_NUMBER, .number = number});
}

static guint add_operation(Parser *parser, SpTermKind kind, guint left, guint right)
{
    return sp_terms_add(parser->terms, (SpTerm){.kind = kind, .left = left, .right = right});
}

static bool is_name_character(char c)
{
    return g_ascii_isalnum(c) || (unsigned char)c >= 0x80 || (c && strchr("_.:#@", c));
}

static bool parse_number(Parser *parser, guint *result)
{
    const char *start = parser->at;
    while (is_name_character(*parser->at) ||
           ((*parser->at == '-' || *parser->at == '+') && g_ascii_tolower(parser->at[-1]) == 'e'))
        parser->at++;
    SpSpan text = sp_span_between(start, parser->at);
    SpValue number = {.kind = SP_VALUE_EXACT};
    if (!sp_parse_u64(text, &number.magnitude)) {
        number.kind = SP_VALUE_REAL;
        if (!sp_parse_double(text, &number.real))
            return fail(parser, start, "this is no number; a name like it goes in braces");
    }
    *result = add_number(parser, number);
    return true;
}

/* The text in the braces that the parser is at, which the caller frees; NULL on failure. */
static char *take_braces(Parser *parser)
{
    const char *close = strchr(parser->at, '}');
    SpSpan inside = close ? sp_span_trim(sp_span_between(parser->at + 1, close)) : (SpSpan){0};
    if (inside.length == 0) {
        fail(parser, parser->at, close ? "these braces hold no name" : "this '{' is never closed");
        return NULL;
    }
    parser->at = close + 1;
    return g_strndup(inside.data, inside.length);
}

static bool is_at_glob(Parser *parser)
{
    return peek(parser) == '{' && strcspn(parser->at, "*?") < strcspn(parser->at, "}");
}

/* NOLINTBEGIN(misc-no-recursion): SP_FORMULA_MAX_DEPTH bounds it */

static bool parse_sum(Parser *parser, guint *result);

static bool parse_argument(Parser *parser, const Function *function, guint *result)
{
    if (function->of_two == SP_TERM_DEFAULT || !is_at_glob(parser))
        return parse_sum(parser, result);
    char *glob = take_braces(parser);
    if (!glob)
        return false;
    *result = sp_terms_add(parser->terms, (SpTerm){.kind = function->of_glob, .text = glob});
    char next = peek(parser);
    return !next || !strchr("+-*/", next) ||
           fail(parser, parser->at, "a glob stands alone; do this to the function's result");
}

static bool parse_arguments(Parser *parser, const Function *function, const char *start,
                            guint *result)
{
    guint first_term = parser->terms->len;
    int64_t count = 0;
    bool has_glob = false;
    do {
        guint argument;
        has_glob |= is_at_glob(parser);
        if (!parse_argument(parser, function, &argument))
            return false;
        bool is_optional = count == 0 && function->of_two == SP_TERM_DEFAULT;
        for (guint i = first_term; is_optional && i < parser->terms->len; i++)
            sp_term_at(parser->terms, i)->optional = true;
        *result = count++ ? add_operation(parser, function->of_two, *result, argument) : argument;
    } while (accept(parser, ','));

    if (!accept(parser, ')'))
        return fail(parser, parser->at, "expected ',' or ')'");
    if (function->of_two == SP_TERM_DEFAULT && count != 2)
        return fail(parser, start, "default takes a value and its stand-in, as in default(x, 0)");
    if (function->of_glob != SP_TERM_GLOB_MEAN || count == 1)
        return true;
    *result =
        add_operation(parser, SP_TERM_DIVIDE, *result, add_number(parser, sp_value_integer(count)));
    return !has_glob || fail(parser, start, "mean takes one glob, or several values");
}

static bool parse_name_or_call(Parser *parser, guint *result)
{
    const char *start = parser->at;
    while (is_name_character(*parser->at))
        parser->at++;
    g_autofree char *name = g_strndup(start, (size_t)(parser->at - start));
    const char *next = parser->at;
    if (*next == '*' && (next[-1] == '.' || (next[1] == '.' && !g_ascii_isdigit(next[2]))))
        return fail(parser, start, "a glob goes in braces, as in sum({system.cpu*.numCycles})");
    if (!accept(parser, '(')) {
        *result = parser->resolve(name, parser->data);
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        if (g_str_equal(functions[i].name, name))
            return parse_arguments(parser, &functions[i], start, result);
    }
    return fail(parser, start, "unknown function; use sum, mean, min, max or default");
}

static bool parse_quoted_name(Parser *parser, guint *result)
{
    const char *start = parser->at;
    g_autofree char *name = take_braces(parser);
    if (!name)
        return false;
    if (sp_is_stat_glob(name))
        return fail(parser, start, "a glob is many stats; put it in sum, mean, min or max");
    *result = parser->resolve(name, parser->data);
    return true;
}

static bool parse_factor(Parser *parser, guint *result)
{
    bool negated = false;
    while (peek(parser) == '-' || peek(parser) == '+')
        negated ^= *parser->at++ == '-';

    bool parsed;
    if (accept(parser, '('))
        parsed = parse_sum(parser, result) &&
                 (accept(parser, ')') || fail(parser, parser->at, "expected an operator or ')'"));
    else if (*parser->at == '{')
        parsed = parse_quoted_name(parser, result);
    else if (g_ascii_isdigit(*parser->at) || *parser->at == '.')
        parsed = parse_number(parser, result);
    else if (is_name_character(*parser->at))
        parsed = parse_name_or_call(parser, result);
    else
        parsed = fail(parser, parser->at, "expected a number, a name or '('");

    if (parsed && negated)
        *result = add_operation(parser, SP_TERM_SUBTRACT, add_number(parser, sp_value_integer(0)),
                                *result);
    return parsed;
}

static bool parse_product(Parser *parser, guint *result)
{
    if (!parse_factor(parser, result))
        return false;
    while (peek(parser) == '*' || peek(parser) == '/') {
        SpTermKind kind = *parser->at++ == '*' ? SP_TERM_MULTIPLY : SP_TERM_DIVIDE;
        guint right;
        if (!parse_factor(parser, &right))
            return false;
        *result = add_operation(parser, kind, *result, right);
    }
    return true;
}

static bool parse_sum(Parser *parser, guint *result)
{
    if (++parser->depth > SP_FORMULA_MAX_DEPTH)
        return fail(parser, parser->at,
                    "brackets nest deeper than the limit of " G_STRINGIFY(SP_FORMULA_MAX_DEPTH));
    if (!parse_product(parser, result))
        return false;
    while (peek(parser) == '+' || peek(parser) == '-') {
        SpTermKind kind = *parser->at++ == '+' ? SP_TERM_ADD : SP_TERM_SUBTRACT;
        guint right;
        if (!parse_product(parser, &right))
            return false;
        *result = add_operation(parser, kind, *result, right);
    }
    parser->depth--;
    return true;
}

/* NOLINTEND(misc-no-recursion) */

bool sp_formula_parse(GArray *terms, const char *text, size_t start, SpNameFunc resolve, void *data,
                      guint *result, GError **error)
{
    Parser parser = {terms, text, text + start, resolve, data, 0, error};
    if (!parse_sum(&parser, result))
        return false;
    return peek(&parser) == '\0' ||
           fail(&parser, parser.at,
                *parser.at == ')'
                    ? "this ')' closes nothing"
                    : "expected an operator; a name with odd characters goes in braces");
}
