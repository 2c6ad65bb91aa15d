#include "util/privacy.h"

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#define ENVIRONMENT_MARK "(left out"
#define DIGEST_LENGTH 8

/* Where a path begins: not inside a word or another path, unless after JSON's \n. */
#define PATH_START "(?:(?<![\\w./~-])|(?<=\\\\n))"
#define USUAL_HOMES \
    "(?:/[\\w.-]+){0,2}?/(?:home\\d*|homes|Users|users)(?:/users)?/[\\w.@-]+|/u/[\\w.@-]+|/root"

static GRegex *home_regex;

static void compile_home_regex(void)
{
    const char *home = g_get_home_dir();
    size_t length = strlen(home);
    while (length && home[length - 1] == '/')
        length--;
    /* A home such as / or /tmp names nobody, and holds other things. */
    bool is_personal = length && memchr(home + 1, '/', length - 1);
    g_autofree char *own =
        is_personal ? g_regex_escape_string(home, (int)length) : g_strdup("/root");
    g_autofree char *pattern =
        g_strdup_printf(PATH_START "(?:%s|" USUAL_HOMES ")(?![\\w.@-])", own);
    home_regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

char *sp_shorten_homes(const char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!strchr(text, '/'))
        return NULL;
    pthread_once(&once, compile_home_regex);
    if (!g_regex_match(home_regex, text, 0, NULL))
        return NULL;
    return g_regex_replace_literal(home_regex, text, -1, 0, "~", 0, NULL);
}

char *sp_private_setting(const char *name, const char *value)
{
    bool is_environment =
        g_str_has_suffix(name, ".env") && *value && !g_str_has_prefix(value, ENVIRONMENT_MARK);
    g_autofree char *shortened = is_environment ? NULL : sp_shorten_homes(value);
    if (!is_environment && !shortened)
        return NULL;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, value, -1);
    if (is_environment)
        return g_strdup_printf(ENVIRONMENT_MARK "; #%.*s)", DIGEST_LENGTH, digest);
    return g_strdup_printf("%s (#%.*s)", shortened, DIGEST_LENGTH / 2, digest);
}
