#include "jobs/pattern.h"

#include "jobs/template.h"
#include "util/text.h"

#define FIELD_REGEX "[^/]+?"

typedef struct {
    guint axis;
    char group[sizeof "axis_4294967295"]; /* its name in the regular expression */
    size_t before; /* characters of the literals on each side that belong to it */
    size_t after;
} Field;

typedef struct {
    GRegex *regex;
    GError *failure;
    Field fields[SP_MAX_AXES];
    guint n_fields;
    char *first_miss;
} Pattern;

/* In "_l1d{size}kB_x", the field comes with "_l1d" and "kB". */
static Field field_between(guint axis, const char *left, const char *right)
{
    Field field = {.axis = axis};
    size_t length = strlen(left);
    while (field.before < length && g_ascii_isalnum(left[length - field.before - 1]))
        field.before++;
    if (field.before < length)
        field.before++;
    while (g_ascii_isalnum(right[field.after]))
        field.after++;
    return field;
}

/* Groups are named, so that a field's own expression may have groups too. */
static bool add_field(Pattern *pattern, SpJobSet *set, char *const *part, GString *source,
                      GError **error)
{
    g_auto(GStrv) halves = g_strsplit(*part, ":", 2);
    const char *name = halves[0];
    const char *regex = halves[1] ? halves[1] : FIELD_REGEX;
    if (!*name || !*regex)
        return sp_fail(error, "write the field {%s} as {name} or {name:REGEX}", *part);
    g_autoptr(GRegex) sound = sp_regex_new(regex, error);
    if (!sound)
        return false;
    if (g_str_equal(name, "_")) {
        g_string_append_printf(source, "(?:%s)", regex);
        return true;
    }
    guint axis;
    if (!sp_job_set_add_axis(set, name, &axis, error))
        return false;
    for (guint i = 0; i < pattern->n_fields; i++) {
        if (pattern->fields[i].axis == axis) {
            g_string_append_printf(source, "\\k<%s>", pattern->fields[i].group);
            return true;
        }
    }
    Field *field = &pattern->fields[pattern->n_fields++];
    *field = field_between(axis, part[-1], part[1]);
    g_snprintf(field->group, sizeof field->group, "axis_%u", axis);
    g_string_append_printf(source, "(?<%s>%s)", field->group, regex);
    return true;
}

static bool compile(Pattern *pattern, SpJobSet *set, const char *text, GError **error)
{
    g_auto(GStrv) parts = sp_template_split(text, error);
    if (!parts)
        return false;
    g_autoptr(GString) source = g_string_new("\\A");
    for (size_t i = 0; parts[i]; i++) {
        if (i % 2 && !add_field(pattern, set, &parts[i], source, error))
            return false;
        for (const char *c = parts[i]; i % 2 == 0 && *c; c++)
            g_string_append_printf(source, "\\x%02x", (unsigned char)*c);
    }
    g_string_append(source, "\\z");
    pattern->regex = sp_regex_new(source->str, error);
    return pattern->regex != NULL;
}

static bool match_job(SpJob *job, void *data)
{
    Pattern *pattern = data;
    g_autoptr(GMatchInfo) match = NULL;
    if (!sp_regex_search(pattern->regex, job->name, 0, &match, &pattern->failure)) {
        if (!pattern->first_miss)
            pattern->first_miss = g_strdup(job->name);
        return false;
    }
    for (guint i = 0; i < pattern->n_fields; i++) {
        const Field *field = &pattern->fields[i];
        int start = 0;
        int end = 0;
        g_match_info_fetch_named_pos(match, field->group, &start, &end);
        SpAxisValue value = {
            .text = g_strndup(job->name + start, (size_t)(end - start)),
            .name_start = (size_t)start - field->before,
            .name_end = (size_t)end + field->after,
        };
        sp_job_set_value(job, field->axis, value);
    }
    return true;
}

bool sp_apply_pattern(SpJobSet *set, const char *text, SpNotes *notes, GError **error)
{
    Pattern pattern = {0};
    if (!compile(&pattern, set, text, error))
        return false;
    guint missed = sp_job_set_filter(set, match_job, &pattern);
    g_regex_unref(pattern.regex);
    g_autofree char *example = pattern.first_miss;
    g_autoptr(GError) failure = pattern.failure;
    if (failure)
        return sp_fail(error, "in the pattern '%s', %s", text, failure->message);

    if (missed && set->jobs->len == 0)
        return sp_fail(error, "the pattern '%s' matches none of the %u job names, such as '%s'",
                       text, missed, example);
    if (missed) {
        char *message = g_strdup_printf("left out %u job%s that the pattern '%s' doesn't match, "
                                        "such as '%s'; widen the pattern, or use --exclude",
                                        missed, missed == 1 ? "" : "s", text, example);
        sp_job_set_note_omission(set, message, notes);
    }
    return true;
}
