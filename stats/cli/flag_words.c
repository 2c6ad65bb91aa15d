#include "stats/cli/flag_words.h"

static void add_pair(GPtrArray *words, const SpFlag *flag, const char *value)
{
    g_ptr_array_add(words, g_strconcat("--", flag->name, NULL));
    if (value)
        g_ptr_array_add(words, g_strdup(value));
}

static void add_words(GPtrArray *words, const SpFlag *flag, const void *fields)
{
    const void *field = (const char *)fields + flag->offset;
    const char *const *text = field;
    const SpOptionalCount *count = field;
    const SpOptionalReal *real = field;
    char number[SP_NUMBER_SIZE];
    switch (flag->kind) {
    case SP_FLAG_SWITCH:
        if (*(const bool *)field)
            add_pair(words, flag, NULL);
        break;
    case SP_FLAG_TEXT:
        if (*text)
            add_pair(words, flag, *text);
        break;
    case SP_FLAG_OPTIONAL_TEXT:
        if (*text)
            g_ptr_array_add(words, g_strconcat("--", flag->name, "=", *text, NULL));
        break;
    case SP_FLAG_LIST:
        for (char **item = *(char **const *)field; item && *item; item++)
            add_pair(words, flag, *item);
        break;
    case SP_FLAG_COUNT:
        if (count->given)
            add_pair(words, flag, sp_format_scaled(number, false, count->value, 0));
        break;
    case SP_FLAG_REAL:
        if (real->given)
            add_pair(words, flag, sp_format_double(number, real->value));
        break;
    }
}

void sp_add_flag_words(GPtrArray *words, const SpFlag *flags, const void *fields)
{
    for (; flags->name; flags++)
        add_words(words, flags, fields);
}
