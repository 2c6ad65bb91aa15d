#include "jobs/config_json.h"

#include "util/json.h"

typedef struct {
    SpParameterFunc each;
    void *data;
    GString *text;
} Reading;

/* An object of the simulation has a path, and a port has none. NULL for anything else. */
static const char *path_of(const SpJson *value)
{
    return sp_json_string(sp_json_get(value, "path"));
}

static bool holds_objects(const SpJson *value)
{
    return path_of(value) || (sp_json_is(value, SP_JSON_ARRAY) && path_of(sp_json_at(value, 0)));
}

/* An object stands for its `field`, and a port for its peers. */
static void append_value(GString *text, const SpJson *value, const char *field)
{
    if (sp_json_is(value, SP_JSON_OBJECT)) {
        append_value(text, sp_json_get(value, path_of(value) ? field : "peer"), field);
    } else if (sp_json_is(value, SP_JSON_ARRAY)) {
        SP_JSON_EACH (item, value) {
            append_value(text, item, field);
        }
    } else if (value) {
        g_string_append(text, text->len ? " " : "");
        g_string_append(text, sp_json_is(value, SP_JSON_NULL) ? "Null" : value->text);
    }
}

static void give(const Reading *reading, const char *section, const char *key)
{
    GString *text = reading->text;
    reading->each(sp_span_of(section), sp_span_of(key), (SpSpan){text->str, text->len},
                  reading->data);
    g_string_truncate(text, 0);
}

static int by_key(const void *a, const void *b)
{
    return strcmp((*(const SpJson *const *)a)->key, (*(const SpJson *const *)b)->key);
}

static void give_children(const Reading *reading, const SpJson *object)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    SP_JSON_EACH (member, object) {
        if (holds_objects(member))
            g_ptr_array_add(children, (SpJson *)member);
    }
    g_ptr_array_sort(children, by_key);
    for (guint i = 0; i < children->len; i++)
        append_value(reading->text, children->pdata[i], "name");
    if (children->len)
        give(reading, path_of(object), "children");
}

static void read_object(const Reading *reading, const SpJson *object)
{
    static const char *const json_only[] = {"name", "path", "cxx_class", NULL};
    const char *section = path_of(object);
    if (!section)
        return;
    give_children(reading, object);
    SP_JSON_EACH (member, object) {
        if (g_strv_contains(json_only, member->key))
            continue;
        append_value(reading->text, member, "path");
        give(reading, section, member->key);
    }
    SP_JSON_EACH (member, object) {
        read_object(reading, member);
        SP_JSON_EACH (item, sp_json_is(member, SP_JSON_ARRAY) ? member : NULL) {
            read_object(reading, item);
        }
    }
}

bool sp_config_read_json(SpInput *input, SpParameterFunc each, void *data, GError **error)
{
    g_autofree SpJson *root = sp_json_read(input, error);
    if (!root)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    read_object(&(Reading){each, data, text}, root);
    return true;
}
