#include "stats/cli/flags.h"

#include <getopt.h>
#include <math.h>

#include "util/text.h"

/* getopt_long() returns a letter, or this plus the flag's index. */
#define FIRST_LONG_CODE 256

typedef struct {
    const SpFlag *flag;
    void *field;
    const char *text; /* its latest value; NULL until it is given */
} Binding;

typedef struct {
    GArray *bindings;
    GArray *long_options;
    GPtrArray *names;
    GString *letters;
    SpGivenFlags *given;
} Parser;

static void clear_parser(Parser *parser)
{
    g_array_unref(parser->bindings);
    g_array_unref(parser->long_options);
    g_ptr_array_unref(parser->names);
    g_string_free(parser->letters, true);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parser, clear_parser)

static void *field_of(void *options, const SpFlagGroup *group, const SpFlag *flag)
{
    return (char *)options + group->offset + flag->offset;
}

static void bind(Parser *parser, const SpFlag *flag, void *field)
{
    bool takes_value = flag->kind != SP_FLAG_SWITCH;
    struct option option = {flag->name, takes_value ? required_argument : no_argument, NULL,
                            FIRST_LONG_CODE + (int)parser->bindings->len};
    if (flag->kind == SP_FLAG_OPTIONAL_TEXT)
        option.has_arg = optional_argument;
    Binding binding = {flag, field, NULL};
    g_array_append_val(parser->long_options, option);
    g_array_append_val(parser->bindings, binding);
    g_ptr_array_add(parser->names, (char *)flag->name);
    if (flag->letter)
        g_string_append_printf(parser->letters, "%c%s", flag->letter, takes_value ? ":" : "");
}

static Binding *find_binding(const Parser *parser, int code)
{
    for (guint i = 0; i < parser->bindings->len; i++) {
        Binding *binding = &g_array_index(parser->bindings, Binding, i);
        if (code == FIRST_LONG_CODE + (int)i || (code && code == binding->flag->letter))
            return binding;
    }
    return NULL;
}

bool sp_flag_is_choice(const SpFlag *flag)
{
    const char *argument = flag->argument;
    return argument && strchr(argument, '|') && !strpbrk(argument, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

static bool check_choice(const SpFlag *flag, const char *text, GError **error)
{
    if (!sp_flag_is_choice(flag))
        return true;
    g_auto(GStrv) choices = g_strsplit(flag->argument, "|", -1);
    if (g_strv_contains((const char *const *)choices, text))
        return true;
    g_autofree char *list = g_strjoinv(", ", choices);
    return sp_fail(error, "--%s can't be '%s'; use one of: %s", flag->name, text, list);
}

static void append_to_list(char ***list, char *text)
{
    guint length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = text;
    (*list)[length + 1] = NULL;
}

static bool set_count(const SpFlag *flag, SpOptionalCount *count, const char *text, GError **error)
{
    count->given = sp_parse_u64(sp_span_of(text), &count->value);
    return count->given || sp_fail(error, "--%s takes a whole number, not '%s'", flag->name, text);
}

static bool set_real(const SpFlag *flag, SpOptionalReal *real, const char *text, GError **error)
{
    SpSpan number = sp_span_of(text);
    if (g_str_equal(flag->argument, "PCT") && sp_span_ends_with(number, "%"))
        number.length--;
    real->given =
        sp_parse_double(number, &real->value) && isfinite(real->value) && real->value >= 0;
    return real->given ||
           sp_fail(error, "--%s takes a number such as 0.5, not '%s'", flag->name, text);
}

static bool set_field(const Binding *binding, char *text, GError **error)
{
    const SpFlag *flag = binding->flag;
    switch (flag->kind) {
    case SP_FLAG_SWITCH:
        *(bool *)binding->field = true;
        return true;
    case SP_FLAG_TEXT:
    case SP_FLAG_OPTIONAL_TEXT:
        *(const char **)binding->field = text;
        return check_choice(flag, text, error);
    case SP_FLAG_LIST:
        append_to_list(binding->field, text);
        return check_choice(flag, text, error);
    case SP_FLAG_COUNT:
        return set_count(flag, binding->field, text, error);
    case SP_FLAG_REAL:
        return set_real(flag, binding->field, text, error);
    }
    return true;
}

/* getopt_long() takes abbreviations, which a later flag could break, so these are refused here. */
static bool check_spelling(const Parser *parser, const char *word, GError **error)
{
    g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
    const char *const *names = (const char *const *)parser->names->pdata;
    for (guint i = 0; i < parser->names->len; i++) {
        if (g_str_equal(names[i], name))
            return true;
    }
    g_autoptr(GPtrArray) nearest = sp_nearest_names(name, names, parser->names->len, 1);
    if (nearest->len == 0)
        return sp_fail(error, "unknown flag '--%s'; see --help", name);
    return sp_fail(error, "unknown flag '--%s'; did you mean '--%s'?", name,
                   (const char *)nearest->pdata[0]);
}

static char *take_optional_value(const SpFlag *flag, char *const *argv)
{
    char *next = argv[optind];
    if (flag->kind != SP_FLAG_OPTIONAL_TEXT || !next || next[0] == '-' || strchr(next, '/') ||
        g_file_test(next, G_FILE_TEST_EXISTS))
        return "";
    optind++;
    return next;
}

/* A second value would silently take the place of the first. */
static bool take_value(const Parser *parser, Binding *binding, char *text, GError **error)
{
    const SpFlag *flag = binding->flag;
    if (!binding->text)
        g_ptr_array_add(parser->given, (SpFlag *)flag);
    else if (flag->kind != SP_FLAG_LIST && !g_str_equal(binding->text, text))
        return sp_fail(error, "--%s takes one value, and is given both '%s' and '%s'", flag->name,
                       binding->text, text);
    binding->text = text;
    return set_field(binding, text, error);
}

static bool take_flag(const Parser *parser, int code, char *const *argv, GError **error)
{
    bool refused = code == '?' || code == ':';
    Binding *binding = find_binding(parser, refused ? optopt : code);
    bool is_long = refused ? optopt == 0 || optopt >= FIRST_LONG_CODE : code >= FIRST_LONG_CODE;
    bool value_is_apart = !refused && optarg && optarg == argv[optind - 1];
    if (is_long && !check_spelling(parser, argv[optind - 1 - value_is_apart], error))
        return false;
    if (!binding)
        return sp_fail(error, "unknown flag '-%c'; see --help", optopt);
    if (code == ':')
        return sp_fail(error, "--%s needs a value: %s", binding->flag->name,
                       binding->flag->argument);
    if (refused)
        return sp_fail(error, "--%s takes no value", binding->flag->name);
    char *text = optarg ? optarg : take_optional_value(binding->flag, argv);
    return take_value(parser, binding, text, error);
}

bool sp_parse_flags(const SpFlagGroup *groups, bool stops_at_operand, void *options, char **argv,
                    SpCommandLine *line, GError **error)
{
    *line = (SpCommandLine){.given = g_ptr_array_new()};
    static const SpFlag help = {.name = "help", .letter = 'h', .kind = SP_FLAG_SWITCH};
    g_auto(Parser) parser = {
        .bindings = g_array_new(false, false, sizeof(Binding)),
        .long_options = g_array_new(true, false, sizeof(struct option)),
        .names = g_ptr_array_new(),
        .letters = g_string_new(stops_at_operand ? "+:" : ":"),
        .given = line->given,
    };
    bind(&parser, &help, &line->wants_help);
    for (const SpFlagGroup *group = groups; group->flags; group++) {
        for (const SpFlag *flag = group->flags; flag->name; flag++)
            bind(&parser, flag, field_of(options, group, flag));
    }

    int argc = (int)g_strv_length(argv);
    const struct option *long_options = &g_array_index(parser.long_options, struct option, 0);
    int code;
    optind = 0; /* starts getopt afresh */
    while ((code = getopt_long(argc, argv, parser.letters->str, long_options, NULL)) != -1) {
        if (!take_flag(&parser, code, argv, error))
            return false;
    }
    line->operands = argv + optind;
    return true;
}

void sp_command_line_clear(SpCommandLine *line)
{
    g_clear_pointer(&line->given, g_ptr_array_unref);
}

void sp_clear_flags(const SpFlagGroup *groups, void *options)
{
    for (const SpFlagGroup *group = groups; group->flags; group++) {
        for (const SpFlag *flag = group->flags; flag->name; flag++) {
            if (flag->kind == SP_FLAG_LIST)
                g_free(*(char ***)field_of(options, group, flag));
        }
    }
}

const SpFlag *sp_find_flag(const SpFlagGroup *groups, const char *name)
{
    for (const SpFlagGroup *group = groups; group->flags; group++) {
        for (const SpFlag *flag = group->flags; flag->name; flag++) {
            if (g_str_equal(flag->name, name))
                return flag;
        }
    }
    return NULL;
}

bool sp_flag_is_among(const SpFlag *flag, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names ? names : "", " ", -1);
    return g_strv_contains((const char *const *)list, flag->name);
}
