#include "stats/format/json_walk.h"

SpJsonWalk sp_json_walk_start(SpInput *input)
{
    return (SpJsonWalk){input, json_tokener_new_ex(SP_JSON_MAX_DEPTH), .line = 1};
}

void sp_json_walk_clear(SpJsonWalk *walk)
{
    json_tokener_free(walk->tokener);
}

static void consume(SpJsonWalk *walk, SpSpan text)
{
    for (SpSpan rest = text; rest.length;)
        walk->line += sp_span_end(sp_span_take(&rest, '\n')) < sp_span_end(text);
    sp_input_skip(walk->input, text.length);
}

int sp_json_peek(SpJsonWalk *walk)
{
    for (;;) {
        SpSpan ahead = sp_input_peek(walk->input, 1);
        if (ahead.length == 0)
            return EOF;
        SpSpan blanks = {ahead.data, 0};
        while (blanks.length < ahead.length && sp_is_blank(ahead.data[blanks.length]))
            blanks.length++;
        consume(walk, blanks);
        if (blanks.length < ahead.length)
            return (unsigned char)ahead.data[blanks.length];
    }
}

static bool fail_cut(SpJsonWalk *walk, GError **error)
{
    walk->is_cut = true;
    return sp_json_fail(walk, error, "the JSON is cut short");
}

bool sp_json_take(SpJsonWalk *walk, json_object **value, GError **error)
{
    for (;;) {
        SpSpan ahead = sp_input_peek(walk->input, 1);
        if (ahead.length == 0)
            return fail_cut(walk, error);
        ahead.length = MIN(ahead.length, INT_MAX);
        *value = json_tokener_parse_ex(walk->tokener, ahead.data, (int)ahead.length);
        enum json_tokener_error status = json_tokener_get_error(walk->tokener);
        if (status != json_tokener_continue)
            ahead.length = MIN(ahead.length, json_tokener_get_parse_end(walk->tokener));
        consume(walk, ahead);
        if (status == json_tokener_success)
            return true;
        if (status != json_tokener_continue)
            return sp_json_fail(walk, error, "not valid JSON: %s", json_tokener_error_desc(status));
    }
}

static bool expect(SpJsonWalk *walk, const char *choices, GError **error)
{
    int next = sp_json_peek(walk);
    if (next == EOF)
        return fail_cut(walk, error);
    if (next != '\0' && strchr(choices, next))
        return true;
    SpSpan ahead = sp_input_peek(walk->input, 1);
    SpSpan found = sp_span_take_line(&ahead);
    return sp_json_fail(walk, error, "not valid JSON: expected '%c' before '%.*s'", choices[0],
                        SP_SPAN_EXCERPT(found));
}

static bool visit_pair(SpJsonWalk *walk, SpJsonVisit visit, void *data, GError **error)
{
    g_autoptr(json_object) key = NULL;
    if (!expect(walk, "\"", error) || !sp_json_take(walk, &key, error) || !expect(walk, ":", error))
        return false;
    sp_input_skip(walk->input, 1);
    return visit(walk, json_object_get_string(key), data, error);
}

bool sp_json_visit(SpJsonWalk *walk, SpJsonVisit visit, void *data, GError **error)
{
    if (!expect(walk, "[{", error))
        return false;
    bool is_array = sp_json_peek(walk) == '[';
    const char *separators = is_array ? ",]" : ",}";
    sp_input_skip(walk->input, 1);
    while (sp_json_peek(walk) != separators[1]) {
        bool visited =
            is_array ? visit(walk, NULL, data, error) : visit_pair(walk, visit, data, error);
        if (!visited || !expect(walk, separators, error))
            return false;
        sp_input_skip(walk->input, sp_json_peek(walk) == ',');
    }
    sp_input_skip(walk->input, 1);
    return true;
}

static bool discard(SpJsonWalk *walk, const char *key G_GNUC_UNUSED, void *data G_GNUC_UNUSED,
                    GError **error)
{
    g_autoptr(json_object) value = NULL;
    return sp_json_take(walk, &value, error);
}

bool sp_json_skip(SpJsonWalk *walk, GError **error)
{
    int next = sp_json_peek(walk);
    return next == '[' || next == '{' ? sp_json_visit(walk, discard, NULL, error)
                                      : discard(walk, NULL, NULL, error);
}

const char *sp_json_text(json_object *value)
{
    json_type type = json_object_get_type(value);
    bool is_text = type == json_type_string || type == json_type_int || type == json_type_double;
    return is_text ? json_object_get_string(value) : NULL;
}

const char *sp_json_member_text(json_object *object, const char *key)
{
    return sp_json_text(json_object_object_get(object, key));
}
