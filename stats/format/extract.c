#include "stats/format/extract.h"

#include "util/input.h"
#include "util/typed_number.h"

static bool parse_number(const char *match, SpValue *value, GError **error)
{
    if (sp_looks_grouped(sp_span_of(match), ','))
        return sp_fail(error, "'%s' may have decimals or thousands", match);
    return sp_parse_typed_value(sp_span_of(match), value) ||
           sp_fail(error, "--extract found '%.*s', which is no number",
                   SP_SPAN_EXCERPT(sp_span_of(match)));
}

/* Replaces `*last` if the line has a match. */
static bool search_line(const GRegex *regex, SpSpan line, char **last, GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) cause = NULL;
    for (g_regex_match_full(regex, line.data, (gssize)line.length, 0, 0, &match, &cause);
         !cause && g_match_info_matches(match); g_match_info_next(match, &cause)) {
        g_free(*last);
        *last = g_match_info_fetch(match, 1);
        *last = *last ? g_strstrip(*last) : g_strdup("");
    }
    return !cause || sp_fail(error, "--extract: %s", cause->message);
}

bool sp_extract_number(const char *path, const GRegex *regex, SpValue *value, GError **error)
{
    *value = SP_ABSENT;
    g_autoptr(SpInput) input = sp_input_open(path, error);
    if (!input)
        return false;
    g_autofree char *last = NULL;
    uint64_t last_line = 0;
    SpSpan line;
    while (sp_input_next_line(input, &line)) {
        char *found = NULL;
        bool was_searched = search_line(regex, line, &found, error);
        if (found) {
            g_free(last);
            last = found;
            last_line = sp_input_line_number(input);
        }
        if (!was_searched)
            return sp_error_place(error, path, sp_input_line_number(input));
    }
    return sp_input_finish(input, NULL, error) &&
           (!last || parse_number(last, value, error) || sp_error_place(error, path, last_line));
}
