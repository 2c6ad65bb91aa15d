#include "stats/measure/stat_order.h"

#include "util/intern.h"
#include "util/text.h"

#define SEPARATORS ".:"

typedef struct {
    char *name;
    char **parts;
    uint32_t *ranks; /* for each part: when its family was first met below the parts before it */
} Key;

static Key key_of(char *name, SpStrings *families)
{
    Key key = {.name = name, .parts = g_strsplit_set(name, SEPARATORS, -1)};
    key.ranks = g_new(uint32_t, g_strv_length(key.parts) + 1);
    g_autoptr(GString) family = g_string_new(NULL);
    for (size_t i = 0; key.parts[i]; i++) {
        size_t start = family->len;
        for (const char *c = key.parts[i]; *c; c++) {
            if (!g_ascii_isdigit(*c))
                g_string_append_c(family, *c);
        }
        key.ranks[i] = sp_strings_add(families, (SpSpan){family->str, family->len});
        g_string_truncate(family, start);
        g_string_append_printf(family, "%s..", key.parts[i]);
    }
    return key;
}

static int compare_keys(const void *left, const void *right)
{
    const Key *a = left;
    const Key *b = right;
    for (size_t i = 0; a->parts[i] && b->parts[i]; i++) {
        if (a->ranks[i] != b->ranks[i])
            return a->ranks[i] < b->ranks[i] ? -1 : 1;
        if (!g_str_equal(a->parts[i], b->parts[i]))
            return sp_natural_compare(a->parts[i], b->parts[i]);
    }
    return (int)g_strv_length(a->parts) - (int)g_strv_length(b->parts);
}

void sp_stat_names_sort(GPtrArray *names)
{
    g_auto(SpStrings) families = {0};
    g_autoptr(GArray) keys = g_array_sized_new(false, false, sizeof(Key), names->len);
    for (guint i = 0; i < names->len; i++) {
        Key key = key_of(names->pdata[i], &families);
        g_array_append_val(keys, key);
    }
    g_array_sort(keys, compare_keys);
    for (guint i = 0; i < names->len; i++) {
        Key *key = &g_array_index(keys, Key, i);
        names->pdata[i] = key->name;
        g_strfreev(key->parts);
        g_free(key->ranks);
    }
}
