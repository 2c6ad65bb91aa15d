/* Builds the nodes of util/yaml.h from libyaml's events. */
#include <inttypes.h>
#include <yaml.h>

#include "util/input.h"
#include "util/yaml.h"

struct SpYaml {
    char *path;
    GPtrArray *nodes;
    const SpYamlNode *root;
};

typedef struct {
    const SpYamlNode *node;
    size_t weight; /* its nodes, with aliases expanded */
    unsigned height;
} Anchor;

typedef struct {
    SpYaml *yaml;
    SpSpan text;
    yaml_parser_t parser;
    yaml_event_t event;
    GHashTable *anchors;
    size_t weight;
    unsigned deepest;
} Loader;

static const SpYamlNode *load_node(Loader *loader, unsigned depth, GError **error);

static uint64_t line_at_offset(SpSpan text, size_t offset)
{
    uint64_t line = 1;
    for (size_t i = 0; i < MIN(offset, text.length); i++)
        line += text.data[i] == '\n';
    return line;
}

static const char *syntax_advice(const Loader *loader, uint64_t line)
{
    SpSpan rest = loader->text;
    SpSpan faulty = {"", 0};
    for (; line; line--)
        faulty = sp_span_take_line(&rest);
    if (sp_span_find(faulty, "```"))
        return "; remove the Markdown fence";
    if (sp_span_find(loader->text, SP_NO_BREAK_SPACE))
        return "; the file has no-break spaces, as pasted text may: make them plain ones";
    if (sp_span_find(faulty, "\t"))
        return "; indent with spaces, not tabs";
    if (strstr(loader->parser.problem, "escape"))
        return "; put text with backslashes in 'single quotes'";
    return strpbrk(loader->parser.problem, "'") || sp_span_find(faulty, "*")
               ? "; check the indentation, and put text with * { [ or : in quotes"
               : "";
}

static bool advance(Loader *loader, GError **error)
{
    yaml_event_delete(&loader->event);
    if (yaml_parser_parse(&loader->parser, &loader->event))
        return true;

    const yaml_parser_t *parser = &loader->parser;
    const char *path = loader->yaml->path;
    if (parser->error == YAML_READER_ERROR)
        return sp_fail_at(error, path, line_at_offset(loader->text, parser->problem_offset),
                          "%s; save the file as UTF-8", parser->problem);
    uint64_t line = parser->problem_mark.line + 1;
    if (!parser->context)
        return sp_fail_at(error, path, line, "%s%s", parser->problem, syntax_advice(loader, line));
    return sp_fail_at(error, path, line, "%s (%s from line %zu)%s", parser->problem,
                      parser->context, parser->context_mark.line + 1, syntax_advice(loader, line));
}

#define fail_here(loader, error, ...) \
    sp_fail_at(error, (loader)->yaml->path, (loader)->event.start_mark.line + 1, __VA_ARGS__)

static void free_node(void *data)
{
    SpYamlNode *node = data;
    g_free(node->text);
    g_free(node->items);
    g_free(node->keys);
    g_free(node);
}

static bool load_scalar(Loader *loader, SpYamlNode *node, GError **error)
{
    node->kind = SP_YAML_SCALAR;
    node->text = g_strdup((const char *)loader->event.data.scalar.value);
    if (strlen(node->text) != loader->event.data.scalar.length)
        return fail_here(loader, error, "text can't hold a NUL character");
    return true;
}

/* Loads nodes into `children` up to the event that ends the collection. */
static bool load_children(Loader *loader, yaml_event_type_t end, unsigned depth,
                          GPtrArray *children, GError **error)
{
    while (advance(loader, error)) {
        if (loader->event.type == end)
            return true;
        const SpYamlNode *child = load_node(loader, depth + 1, error);
        if (!child)
            return false;
        g_ptr_array_add(children, (void *)child);
    }
    return false;
}

static bool load_list(Loader *loader, SpYamlNode *node, unsigned depth, GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    if (!load_children(loader, YAML_SEQUENCE_END_EVENT, depth, items, error))
        return false;
    node->kind = SP_YAML_LIST;
    node->count = items->len;
    node->items = (const SpYamlNode **)g_ptr_array_steal(items, NULL);
    return true;
}

typedef struct {
    GHashTable *own_keys; /* text → key node */
    GHashTable *merged_keys;
    GPtrArray *keys;
    GPtrArray *values;
} MapBuilder;

static void clear_builder(MapBuilder *builder)
{
    g_hash_table_unref(builder->own_keys);
    g_hash_table_unref(builder->merged_keys);
    g_ptr_array_unref(builder->keys);
    g_ptr_array_unref(builder->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MapBuilder, clear_builder)

static void add_entry(MapBuilder *builder, const SpYamlNode *key, const SpYamlNode *value)
{
    g_ptr_array_add(builder->keys, (void *)key);
    g_ptr_array_add(builder->values, (void *)value);
}

/* A map's own keys win over merged ones, and earlier merged maps over later ones. */
static bool merge(MapBuilder *builder, const SpYamlNode *value, GError **error)
{
    bool is_list = value->kind == SP_YAML_LIST;
    for (guint i = 0; i < (is_list ? value->count : 1); i++) {
        const SpYamlNode *map = is_list ? value->items[i] : value;
        if (!sp_yaml_expect(map, SP_YAML_MAP, "what '<<' merges", error))
            return false;
        for (guint j = 0; j < map->count; j++) {
            char *key = map->keys[j]->text;
            if (!g_hash_table_contains(builder->own_keys, key) &&
                g_hash_table_add(builder->merged_keys, key))
                add_entry(builder, map->keys[j], map->items[j]);
        }
    }
    return true;
}

static bool claim_key(MapBuilder *builder, const SpYamlNode *key, GError **error)
{
    if (key->kind != SP_YAML_SCALAR)
        return sp_yaml_fail(key, error, "a key must be plain text; put text with { or [ in quotes");
    const SpYamlNode *earlier = g_hash_table_lookup(builder->own_keys, key->text);
    if (earlier)
        return sp_yaml_fail(key, error, "duplicate key '%s'; it is already on line %" PRIu64,
                            key->text, earlier->line);
    g_hash_table_insert(builder->own_keys, key->text, (void *)key);
    return true;
}

static bool load_map(Loader *loader, SpYamlNode *node, unsigned depth, GError **error)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    if (!load_children(loader, YAML_MAPPING_END_EVENT, depth, children, error))
        return false;

    g_auto(MapBuilder) builder = {
        g_hash_table_new(g_str_hash, g_str_equal),
        g_hash_table_new(g_str_hash, g_str_equal),
        g_ptr_array_new(),
        g_ptr_array_new(),
    };
    for (guint i = 0; i < children->len; i += 2) {
        if (!claim_key(&builder, children->pdata[i], error))
            return false;
    }
    for (guint i = 0; i < children->len; i += 2) {
        const SpYamlNode *key = children->pdata[i];
        if (!g_str_equal(key->text, "<<"))
            add_entry(&builder, key, children->pdata[i + 1]);
        else if (!merge(&builder, children->pdata[i + 1], error))
            return false;
    }
    node->kind = SP_YAML_MAP;
    node->count = builder.keys->len;
    node->keys = (const SpYamlNode **)g_ptr_array_steal(builder.keys, NULL);
    node->items = (const SpYamlNode **)g_ptr_array_steal(builder.values, NULL);
    return true;
}

static bool account_for(Loader *loader, size_t weight, unsigned depth, GError **error)
{
    loader->weight += weight;
    loader->deepest = MAX(loader->deepest, depth);
    if (depth > SP_YAML_MAX_DEPTH)
        return fail_here(loader, error, "nested deeper than the limit of %d", SP_YAML_MAX_DEPTH);
    if (loader->weight > SP_YAML_MAX_NODES)
        return fail_here(loader, error, "more than the limit of %d items, with aliases expanded",
                         SP_YAML_MAX_NODES);
    return true;
}

/* An anchor is known only once its node is whole, so an alias can't form a cycle. */
static const SpYamlNode *resolve_alias(Loader *loader, unsigned depth, GError **error)
{
    const char *name = (const char *)loader->event.data.alias.anchor;
    const Anchor *anchor = g_hash_table_lookup(loader->anchors, name);
    if (!anchor) {
        fail_here(loader, error,
                  "'*%s' refers to no anchor that ends before it; put a glob in quotes", name);
        return NULL;
    }
    return account_for(loader, anchor->weight, depth + anchor->height, error) ? anchor->node : NULL;
}

static char *anchor_name(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return g_strdup((const char *)event->data.scalar.anchor);
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return g_strdup((const char *)event->data.sequence_start.anchor);
    return g_strdup((const char *)event->data.mapping_start.anchor);
}

static const SpYamlNode *load_node(Loader *loader, unsigned depth, GError **error)
{
    if (loader->event.type == YAML_ALIAS_EVENT)
        return resolve_alias(loader, depth, error);

    size_t weight_before = loader->weight;
    unsigned deepest_before = loader->deepest;
    loader->deepest = 0;
    if (!account_for(loader, 1, depth, error))
        return NULL;
    g_autofree char *name = anchor_name(&loader->event);
    SpYamlNode *node = g_new0(SpYamlNode, 1);
    node->path = loader->yaml->path;
    node->line = loader->event.start_mark.line + 1;
    g_ptr_array_add(loader->yaml->nodes, node);

    bool loaded;
    if (loader->event.type == YAML_SCALAR_EVENT)
        loaded = load_scalar(loader, node, error);
    else if (loader->event.type == YAML_SEQUENCE_START_EVENT)
        loaded = load_list(loader, node, depth, error);
    else
        loaded = load_map(loader, node, depth, error);

    if (loaded && name) {
        Anchor anchor = {node, loader->weight - weight_before, loader->deepest - depth};
        g_hash_table_insert(loader->anchors, g_steal_pointer(&name),
                            g_memdup2(&anchor, sizeof anchor));
    }
    loader->deepest = MAX(loader->deepest, deepest_before);
    return loaded ? node : NULL;
}

static bool load_stream(Loader *loader, GError **error)
{
    SpYaml *yaml = loader->yaml;
    while (advance(loader, error)) {
        if (loader->event.type == YAML_STREAM_END_EVENT)
            return yaml->root || sp_fail_empty(error, yaml->path, "the file is empty");
        if (loader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const SpYamlNode *root = advance(loader, error) ? load_node(loader, 0, error) : NULL;
        if (!root)
            return false;
        if (root->kind == SP_YAML_SCALAR && root->text[0] == '\0') /* a stray "---" */
            continue;
        if (yaml->root)
            return sp_yaml_fail(root, error, "a second document starts here; remove the '---'");
        yaml->root = root;
    }
    return false;
}

SpYaml *sp_yaml_parse(const char *name, SpSpan text, GError **error)
{
    g_autoptr(SpYaml) yaml = g_new0(SpYaml, 1);
    yaml->path = g_strdup(name);
    yaml->nodes = g_ptr_array_new_with_free_func(free_node);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    Loader loader = {.yaml = yaml, .text = text, .anchors = anchors};
    yaml_parser_initialize(&loader.parser);
    yaml_parser_set_input_string(&loader.parser, (const unsigned char *)text.data, text.length);
    bool loaded = load_stream(&loader, error);
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    return loaded ? g_steal_pointer(&yaml) : NULL;
}

SpYaml *sp_yaml_load(const char *path, GError **error)
{
    g_autoptr(SpInput) input = sp_input_open(path, error);
    if (!input)
        return NULL;
    size_t limit = (size_t)SP_YAML_MAX_MIB << 20;
    SpSpan text = sp_input_peek(input, limit + 1);
    if (!sp_input_finish(input, NULL, error))
        return NULL;
    if (text.length > limit) {
        sp_fail_at(error, path, 0, "larger than the limit of %d MiB for YAML", SP_YAML_MAX_MIB);
        return NULL;
    }
    return sp_yaml_parse(sp_input_path(input), text, error);
}

void sp_yaml_free(SpYaml *yaml)
{
    if (!yaml)
        return;
    g_ptr_array_unref(yaml->nodes);
    g_free(yaml->path);
    g_free(yaml);
}

const SpYamlNode *sp_yaml_root(const SpYaml *yaml)
{
    return yaml->root;
}
