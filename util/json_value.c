#include "util/json_value.h"

#include <glib.h>

const SpJson *sp_json_get(const SpJson *object, const char *key)
{
    SP_JSON_EACH (member, object) {
        if (member->key && strcmp(member->key, key) == 0)
            return member;
    }
    return NULL;
}

const SpJson *sp_json_at(const SpJson *array, size_t index)
{
    SP_JSON_EACH (item, array) {
        if (!item->key && index-- == 0)
            return item;
    }
    return NULL;
}

const SpJson *sp_json_get_as(const SpJson *object, const char *key, SpJsonKind kind)
{
    const SpJson *member = sp_json_get(object, key);
    return sp_json_is(member, kind) ? member : NULL;
}

SpValue sp_json_number(const SpJson *value)
{
    SpValue number;
    bool is_number =
        sp_json_is(value, SP_JSON_NUMBER) && sp_value_parse(sp_json_span(value), &number);
    return is_number ? number : SP_ABSENT;
}

bool sp_json_u64(const SpJson *value, uint64_t *number)
{
    return sp_json_is(value, SP_JSON_NUMBER) && sp_parse_u64(sp_json_span(value), number);
}

static const char *copy_text(char **spare, const char *text, size_t length)
{
    char *copy = memcpy(*spare, text, length + 1);
    *spare += length + 1;
    return copy;
}

SpJson *sp_json_copy(const SpJson *value)
{
    if (!value)
        return NULL;
    size_t size = value->n_nodes * sizeof(SpJson);
    for (const SpJson *node = value; node < value + value->n_nodes; node++)
        size += (node->key ? strlen(node->key) + 1 : 0) + (node->text ? node->length + 1 : 0);

    SpJson *copy = memcpy(g_malloc(size), value, value->n_nodes * sizeof(SpJson));
    char *spare = (char *)(copy + value->n_nodes);
    for (SpJson *node = copy; node < copy + value->n_nodes; node++) {
        if (node->key)
            node->key = copy_text(&spare, node->key, strlen(node->key));
        if (node->text)
            node->text = copy_text(&spare, node->text, node->length);
    }
    return copy;
}
