#include "stats/format/recording/reader.h"

#include <inttypes.h>

#include "stats/format/elf/imports.h"
#include "stats/format/elf/symbols.h"
#include "stats/record/layout.h"

/* A program or library. Each process may have loaded it somewhere else. */
typedef struct {
    char *path;
    SpElfSymbols *symbols; /* as if loaded at 0; NULL if it can't be read */
    SpIntMap by_offset;    /* → SpSymbolId */
} Image;

typedef struct {
    Image *image;
    uint64_t base;
} Module;

typedef struct {
    SpProfile *profile;
    GHashTable *images; /* path → Image */
    SpNotes *notes;
    uint64_t bias;
    uint64_t most_calls; /* in the tree that `bias` is from */
} Reader;

static void free_image(void *data)
{
    Image *image = data;
    sp_elf_symbols_free(image->symbols);
    sp_int_map_clear(&image->by_offset);
    g_free(image->path);
    g_free(image);
}

static Image *find_image(const Reader *reader, const char *path)
{
    Image *image = g_hash_table_lookup(reader->images, path);
    if (image)
        return image;
    image = g_new0(Image, 1);
    image->path = g_strdup(path);
    g_hash_table_insert(reader->images, image->path, image);

    g_autofree char *at_zero = g_strconcat(path, "@0x0", NULL);
    g_autoptr(GError) error = NULL;
    image->symbols = sp_elf_symbols_open((char *[]){at_zero, NULL}, &error);
    if (error)
        sp_notes_add(reader->notes, SP_NOTE_WARNING, NULL, 0, "%s", error->message);
    return image;
}

static GArray *read_modules(const Reader *reader, const char *tree_path)
{
    GArray *modules = g_array_new(false, false, sizeof(Module));
    g_autofree char *path = g_strconcat(tree_path, SP_RECORD_MODULES_SUFFIX, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return modules;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *at = *line + sp_elf_path_length(*line);
        Module module;
        if (!*at || !sp_parse_hex(sp_span_of(at + 1), &module.base))
            break;
        *at = '\0';
        module.image = find_image(reader, *line);
        g_array_append_val(modules, module);
    }
    return modules;
}

static SpSymbolId name_function(const Reader *reader, const Image *image, uint64_t address,
                                uint64_t offset)
{
    SpSymbols *symbols = &reader->profile->symbols;
    SpElfFunction function;
    bool is_known = image->symbols && sp_elf_symbols_find(image->symbols, offset, &function);
    if (is_known && g_str_equal(function.name, SP_PLT_SYMBOL)) {
        g_autofree char *imported = sp_elf_import_at(image->path, address);
        if (imported)
            return sp_symbols_add(symbols, sp_span_of(imported));
    }
    if (is_known) {
        SpElfLine place = {"", 0};
        sp_elf_symbols_line(image->symbols, function.start, &place);
        return sp_symbols_add_at(symbols, sp_span_of(function.name), sp_span_of(place.file),
                                 place.line);
    }
    sp_notes_add(reader->notes, SP_NOTE_WARNING, image->path, 0,
                 "some functions have no symbol, and are named by their offsets; don't strip it");
    g_autofree char *file = g_path_get_basename(image->path);
    g_autofree char *name = g_strdup_printf("%s+0x%" PRIx64, file, offset);
    return sp_symbols_add(symbols, sp_span_of(name));
}

static SpSymbolId symbol_of(const Reader *reader, const GArray *modules, const SpRecordNode *node)
{
    if (node->module >= modules->len) {
        sp_notes_add(reader->notes, SP_NOTE_WARNING, NULL, 0,
                     "some functions could not be traced to a file, and are '" SP_UNKNOWN_SYMBOL
                     "'");
        return sp_symbols_add(&reader->profile->symbols, sp_span_of(SP_UNKNOWN_SYMBOL));
    }
    Module module = g_array_index(modules, Module, node->module);
    uint64_t offset = node->function - module.base;
    SpSymbolId symbol = sp_int_map_find(&module.image->by_offset, offset);
    if (symbol != SP_NO_INDEX)
        return symbol;
    return sp_int_map_add(&module.image->by_offset, offset,
                          name_function(reader, module.image, node->function, offset));
}

static bool add_tree(Reader *reader, const char *path, GError **error)
{
    g_autofree SpRecordTree *from = NULL;
    size_t size;
    if (!g_file_get_contents(path, (char **)&from, &size, error))
        return false;
    if (size < sizeof *from) /* its process ended while making it */
        return true;
    size_t count = MIN(from->n_nodes, (size - sizeof *from) / sizeof *from->nodes);

    g_autoptr(GArray) modules = read_modules(reader, path);
    SpCallTree *to = &reader->profile->tree;
    g_autofree SpNodeId *ids = g_new0(SpNodeId, count);
    uint64_t n_calls = 0;
    for (size_t i = SP_RECORD_FIRST_NODE; i < count; i++) {
        const SpRecordNode *node = &from->nodes[i];
        if (node->parent >= i || node->calls > INT64_MAX || node->nanoseconds > INT64_MAX)
            return sp_fail(error, "the recording is damaged: the program wrote over its memory");
        ids[i] = sp_call_tree_child(to, ids[node->parent], symbol_of(reader, modules, node));
        sp_costs_add(&to->calls, ids[i], 0, (SpCost)node->calls);
        sp_costs_add(&to->self, ids[i], 0, (SpCost)node->nanoseconds);
        n_calls += node->calls;
    }
    if (n_calls > reader->most_calls) {
        reader->most_calls = n_calls;
        reader->bias = from->bias;
    }
    return true;
}

SpProfile *sp_recording_read(const char *directory, const char *timer, uint64_t *bias,
                             SpNotes *notes, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(directory, 0, error);
    if (!listing)
        return NULL;
    g_autoptr(SpProfile) profile = sp_profile_new(NULL, SP_SHAPE_TREE);
    sp_profile_add_metric(profile, timer, "ns", 0);
    profile->has_calls = true;

    g_autoptr(GHashTable) images = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_image);
    Reader reader = {.profile = profile, .images = images, .notes = notes};
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        if (g_str_has_prefix(name, SP_RECORD_TREE_PREFIX) &&
            !g_str_has_suffix(name, SP_RECORD_MODULES_SUFFIX) && !add_tree(&reader, path, error))
            return NULL;
    }
    *bias = reader.bias;
    return sp_profile_finish(profile, error) ? g_steal_pointer(&profile) : NULL;
}
