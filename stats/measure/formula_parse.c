/*   sum     = product {("+" | "-") product}
 *   product = factor {("*" | "/") factor}
 *   factor  = ("-" | "+") factor | atom ["^" factor]
 *   atom    = "(" sum ")" | NUMBER | NAME | "{" NAME "}" | FUNCTION "(" sum {"," sum} ")"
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

typedef struct Function Function;

/* Parses the arguments, up to the ')'. `start` is where the function's name is. */
typedef bool (*ArgumentsFunc)(Parser *parser, const Function *function, const char *start,
                              guint *result);

struct Function {
    const char *name;
    ArgumentsFunc parse;
    SpTermKind operation; /* on its values */
    SpTermKind of_glob;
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

static bool parse_glob(Parser *parser, SpTermKind kind, guint *result)
{
    char *glob = take_braces(parser);
    if (!glob)
        return false;
    *result = sp_terms_add(parser->terms, (SpTerm){.kind = kind, .text = glob});
    char next = peek(parser);
    return !next || !strchr("+-*/^", next) ||
           fail(parser, parser->at, "a glob stands alone; do this to the function's result");
}

/* sum, min and max, of any mix of globs and values. */
static bool parse_fold(Parser *parser, const Function *function, G_GNUC_UNUSED const char *start,
                       guint *result)
{
    bool is_first = true;
    do {
        guint argument;
        if (!(is_at_glob(parser) ? parse_glob(parser, function->of_glob, &argument)
                                 : parse_sum(parser, &argument)))
            return false;
        *result =
            is_first ? argument : add_operation(parser, function->operation, *result, argument);
        is_first = false;
    } while (accept(parser, ','));
    return true;
}

/* The term if it is the name of a stat and was added last, so that nothing else uses it. */
static SpTerm *lone_stat(const Parser *parser, guint index, guint first_term)
{
    SpTerm *term = sp_term_at(parser->terms, index);
    return index == first_term && term->kind == SP_TERM_STAT ? term : NULL;
}

/* A mean is a quotient of two operands, so that weights apply to each of them. */
static guint divide_by_count(Parser *parser, guint sum)
{
    guint count = sp_terms_add(parser->terms, (SpTerm){.kind = SP_TERM_MEAN_COUNT});
    return add_operation(parser, SP_TERM_DIVIDE, sum, count);
}

static guint add_reciprocal(Parser *parser, guint term)
{
    return add_operation(parser, SP_TERM_DIVIDE, add_number(parser, sp_value_integer(1)), term);
}

static guint finish_mean(Parser *parser, const Function *function, guint total, int64_t count)
{
    guint n = add_number(parser, sp_value_integer(count));
    if (function->of_glob == SP_TERM_GLOB_GEOMEAN)
        return add_operation(parser, SP_TERM_POWER, total, add_reciprocal(parser, n));
    if (function->of_glob == SP_TERM_GLOB_HMEAN)
        return add_operation(parser, SP_TERM_DIVIDE, n, total);
    return add_operation(parser, SP_TERM_DIVIDE, total, n);
}

static bool parse_mean(Parser *parser, const Function *function, const char *start, guint *result)
{
    static const char one_glob[] = "a mean takes one glob, or several values";
    bool is_arithmetic = function->of_glob == SP_TERM_MEAN_SUM;
    if (is_at_glob(parser)) {
        if (!parse_glob(parser, function->of_glob, result))
            return false;
        *result = is_arithmetic ? divide_by_count(parser, *result) : *result;
        return peek(parser) != ',' || fail(parser, start, one_glob);
    }

    guint first_term = parser->terms->len;
    int64_t count = 0;
    do {
        guint value;
        if (is_at_glob(parser))
            return fail(parser, start, one_glob);
        if (!parse_sum(parser, &value))
            return false;
        if (function->of_glob == SP_TERM_GLOB_HMEAN)
            value = add_reciprocal(parser, value);
        *result = count++ ? add_operation(parser, function->operation, *result, value) : value;
    } while (accept(parser, ','));

    SpTerm *distribution = is_arithmetic ? lone_stat(parser, *result, first_term) : NULL;
    if (distribution)
        distribution->kind = SP_TERM_MEAN_SUM;
    *result = distribution ? divide_by_count(parser, *result)
                           : finish_mean(parser, function, *result, count);
    return true;
}

static bool parse_percentile(Parser *parser, const Function *function, const char *start,
                             guint *result)
{
    guint first_term = parser->terms->len;
    bool is_glob = is_at_glob(parser);
    if (!(is_glob ? parse_glob(parser, function->of_glob, result) : parse_sum(parser, result)))
        return false;
    if (!(is_glob || lone_stat(parser, *result, first_term)) || !accept(parser, ','))
        return fail(parser, start,
                    "percentile takes a distribution and a number, as in percentile({NAME}, 99)");

    peek(parser);
    const char *place = parser->at;
    guint number;
    if (!parse_sum(parser, &number))
        return false;
    SpTerm percent = *sp_term_at(parser->terms, number);
    if (percent.kind != SP_TERM_NUMBER || !(sp_value_to_double(percent.number) <= 100))
        return fail(parser, place, "expected a number from 0 to 100");
    sp_term_at(parser->terms, *result)->kind = SP_TERM_PERCENTILE;
    sp_term_at(parser->terms, *result)->number = percent.number;
    return true;
}

static bool parse_default(Parser *parser, const Function *function, const char *start,
                          guint *result)
{
    static const char usage[] = "default takes a value and its stand-in, as in default(x, 0)";
    guint first_term = parser->terms->len;
    guint stand_in;
    if (!parse_sum(parser, result))
        return false;
    for (guint i = first_term; i < parser->terms->len; i++)
        sp_term_at(parser->terms, i)->optional = true;
    if (!accept(parser, ','))
        return fail(parser, start, usage);
    if (!parse_sum(parser, &stand_in))
        return false;
    *result = add_operation(parser, function->operation, *result, stand_in);
    return peek(parser) != ',' || fail(parser, start, usage);
}

static bool parse_one_value(Parser *parser, const Function *function, const char *start,
                            guint *result)
{
    if (!parse_sum(parser, result))
        return false;
    *result = add_operation(parser, function->operation, *result, *result);
    return peek(parser) != ',' || fail(parser, start, "this function takes one value");
}

/* Appends AXIS=VALUE and a line end. A value with a comma or a bracket in it goes in quotes. */
static bool parse_condition(Parser *parser, GString *conditions)
{
    peek(parser);
    const char *start = parser->at;
    SpSpan axis = sp_span_trim((SpSpan){start, strcspn(start, "=,)\n")});
    parser->at += axis.length;
    if (axis.length == 0 || !accept(parser, '='))
        return fail(parser, start, "expected AXIS=VALUE, as in at(ipc, config=base)");

    char quote = peek(parser);
    bool is_quoted = quote == '"' || quote == '\'';
    const char ends[] = {quote, '\n', '\0'};
    SpSpan value = {parser->at + is_quoted,
                    strcspn(parser->at + is_quoted, is_quoted ? ends : ",)\n")};
    parser->at = sp_span_end(value);
    if (is_quoted ? !accept(parser, quote) : value.length == 0)
        return fail(parser, start,
                    is_quoted ? "this quote is never closed" : "this axis needs a value");
    value = is_quoted ? value : sp_span_trim(value);
    g_string_append_printf(conditions, "%.*s=%.*s\n", (int)axis.length, axis.data,
                           (int)value.length, value.data);
    return true;
}

static bool parse_at(Parser *parser, G_GNUC_UNUSED const Function *function, const char *start,
                     guint *result)
{
    if (!parse_sum(parser, result))
        return false;
    g_autoptr(GString) conditions = g_string_new(NULL);
    while (accept(parser, ',')) {
        if (!parse_condition(parser, conditions))
            return false;
    }
    if (conditions->len == 0)
        return fail(parser, start, "at takes a value and a job, as in at(ipc, config=base)");
    if (parser->terms->len > SP_FORMULA_MAX_TERMS)
        return fail(
            parser, start,
            "the formulas have more terms than the limit of " G_STRINGIFY(SP_FORMULA_MAX_TERMS));
    *result = sp_terms_add_at(parser->terms, *result, g_strchomp(conditions->str));
    return true;
}

static const Function functions[] = {
    {"sum", parse_fold, SP_TERM_ADD, SP_TERM_GLOB_SUM},
    {"min", parse_fold, SP_TERM_MIN, SP_TERM_GLOB_MIN},
    {"max", parse_fold, SP_TERM_MAX, SP_TERM_GLOB_MAX},
    {"mean", parse_mean, SP_TERM_ADD, SP_TERM_MEAN_SUM},
    {"geomean", parse_mean, SP_TERM_MULTIPLY, SP_TERM_GLOB_GEOMEAN},
    {"hmean", parse_mean, SP_TERM_ADD, SP_TERM_GLOB_HMEAN},
    {"percentile", parse_percentile, .of_glob = SP_TERM_PERCENTILE},
    {"default", parse_default, .operation = SP_TERM_DEFAULT},
    {.name = "at", .parse = parse_at},
    {"sqrt", parse_one_value, .operation = SP_TERM_SQRT},
    {"log", parse_one_value, .operation = SP_TERM_LOG},
    {"abs", parse_one_value, .operation = SP_TERM_ABS},
};

static bool parse_call(Parser *parser, const char *name, const char *start, guint *result)
{
    const char *names[G_N_ELEMENTS(functions) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        names[i] = functions[i].name;
        if (g_str_equal(names[i], name))
            return functions[i].parse(parser, &functions[i], start, result) &&
                   (accept(parser, ')') || fail(parser, parser->at, "expected ',' or ')'"));
    }
    g_autofree char *advice = sp_suggest(name, names);
    g_autofree char *cause = g_strconcat("unknown function; ", advice, NULL);
    return fail(parser, start, cause);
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
    if (accept(parser, '('))
        return parse_call(parser, name, start, result);
    *result = parser->resolve(name, parser->data);
    return true;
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

static bool parse_atom(Parser *parser, guint *result)
{
    if (accept(parser, '('))
        return parse_sum(parser, result) &&
               (accept(parser, ')') || fail(parser, parser->at, "expected an operator or ')'"));
    if (*parser->at == '{')
        return parse_quoted_name(parser, result);
    if (g_ascii_isdigit(*parser->at) || *parser->at == '.')
        return parse_number(parser, result);
    if (is_name_character(*parser->at))
        return parse_name_or_call(parser, result);
    return fail(parser, parser->at, "expected a number, a name or '('");
}

static bool parse_factor(Parser *parser, guint *result)
{
    if (++parser->depth > SP_FORMULA_MAX_DEPTH)
        return fail(parser, parser->at,
                    "brackets nest deeper than the limit of " G_STRINGIFY(SP_FORMULA_MAX_DEPTH));
    bool negated = false;
    while (peek(parser) == '-' || peek(parser) == '+')
        negated ^= *parser->at++ == '-';

    if (!parse_atom(parser, result))
        return false;
    if (accept(parser, '^')) {
        guint exponent;
        if (!parse_factor(parser, &exponent))
            return false;
        *result = add_operation(parser, SP_TERM_POWER, *result, exponent);
    }
    if (negated)
        *result = add_operation(parser, SP_TERM_SUBTRACT, add_number(parser, sp_value_integer(0)),
                                *result);
    parser->depth--;
    return true;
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
    if (!parse_product(parser, result))
        return false;
    while (peek(parser) == '+' || peek(parser) == '-') {
        SpTermKind kind = *parser->at++ == '+' ? SP_TERM_ADD : SP_TERM_SUBTRACT;
        guint right;
        if (!parse_product(parser, &right))
            return false;
        *result = add_operation(parser, kind, *result, right);
    }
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
