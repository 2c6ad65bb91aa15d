#include "jobs/template.h"

#include <string.h>

/* Up to the brace that closes the field, or the end of `text`. */
static size_t field_length(const char *text)
{
    size_t length = strcspn(text, ":{}");
    if (text[length] != ':')
        return length;
    bool in_class = false;
    for (int depth = 0; text[length]; length++) {
        char c = text[length];
        if (c == '\\' && text[length + 1])
            length++;
        else if (in_class || c == '[')
            in_class = c != ']';
        else if (c == '{')
            depth++;
        else if (c == '}' && depth-- == 0)
            break;
    }
    return length;
}

char **sp_template_split(const char *text, GError **error)
{
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    const char *at = text;
    for (bool in_field = false;; in_field = !in_field) {
        size_t length = in_field ? field_length(at) : strcspn(at, "{}");
        g_autofree char *part = g_strndup(at, length);
        g_strv_builder_add(parts, part);
        at += length;
        if (*at == '\0' && !in_field)
            return g_strv_builder_end(parts);
        if (*at != (in_field ? '}' : '{') || (in_field && length == 0)) {
            sp_fail(error, "'%s' has a stray or empty brace; write each field as {name}", text);
            return NULL;
        }
        at++;
    }
}

char *sp_template_fill(const char *text, const SpJobSet *set, const SpJob *job, GError **error)
{
    g_auto(GStrv) parts = sp_template_split(text, error);
    if (!parts)
        return NULL;
    g_autoptr(GString) filled = g_string_new(NULL);
    for (size_t i = 0; parts[i]; i++) {
        const char *part = i % 2 ? sp_job_field(set, job, parts[i]) : parts[i];
        if (!part) {
            sp_fail(error, "{%s} is no axis, and no attribute of the job '%s'", parts[i],
                    job->name);
            return NULL;
        }
        g_string_append(filled, part);
    }
    return g_string_free(g_steal_pointer(&filled), false);
}
