#include "stats/measure/stat_dump.h"

#include <pthread.h>

#include "stats/measure/stat_names.h"
#include "util/intern.h"

struct SpStatCatalog {
    SpStatTagFunc tag;
    void *data;
    SpYaml *config;

    pthread_mutex_t lock; /* guards the rest */
    SpStrings names;
    GPtrArray *bare; /* of SpStatInfo, by id */
    SpStrings comments;
    SpIntMap wordings; /* (description, unit) → a number */
    SpIntMap variants; /* (name, wording) → its place in `described` */
    GPtrArray *described;
};

SpDump *sp_dump_new(guint expected_stats)
{
    SpDump *dump = g_new0(SpDump, 1);
    dump->stats = g_array_sized_new(false, false, sizeof(SpStat), expected_stats);
    return dump;
}

void sp_dump_free(SpDump *dump)
{
    if (!dump)
        return;
    g_array_unref(dump->stats);
    g_free(dump->label);
    g_free(dump);
}

SpStatCatalog *sp_stat_catalog_new(SpStatTagFunc tag, void *data)
{
    SpStatCatalog *catalog = g_new(SpStatCatalog, 1);
    *catalog = (SpStatCatalog){
        .tag = tag,
        .data = data,
        .config = sp_stat_config_load("names.yaml"),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .bare = g_ptr_array_new_with_free_func(g_free),
        .described = g_ptr_array_new_with_free_func(g_free),
    };
    return catalog;
}

void sp_stat_catalog_free(SpStatCatalog *catalog)
{
    if (!catalog)
        return;
    sp_yaml_free(catalog->config);
    sp_strings_clear(&catalog->names);
    sp_strings_clear(&catalog->comments);
    sp_int_map_clear(&catalog->wordings);
    sp_int_map_clear(&catalog->variants);
    g_ptr_array_unref(catalog->bare);
    g_ptr_array_unref(catalog->described);
    g_free(catalog);
}

const SpStatInfo *sp_stat_catalog_add(SpStatCatalog *catalog, SpSpan name)
{
    pthread_mutex_lock(&catalog->lock);
    uint32_t id = sp_strings_add(&catalog->names, name);
    if (id == catalog->bare->len) {
        const char *text = sp_strings_text(&catalog->names, id);
        SpStatInfo fresh = {text, "", "", id, catalog->tag(text, catalog->data), SP_KIND_COUNT};
        if (fresh.tag)
            fresh.kind = sp_stat_catalog_kind(catalog, text, "");
        g_ptr_array_add(catalog->bare, g_memdup2(&fresh, sizeof fresh));
    }
    const SpStatInfo *info = catalog->bare->pdata[id];
    pthread_mutex_unlock(&catalog->lock);
    return info;
}

const SpStatInfo *sp_stat_catalog_describe(SpStatCatalog *catalog, const SpStatInfo *info,
                                           SpSpan description, SpSpan unit)
{
    pthread_mutex_lock(&catalog->lock);
    uint32_t description_id = sp_strings_add(&catalog->comments, description);
    uint32_t unit_id = sp_strings_add(&catalog->comments, unit);
    uint32_t wording = sp_int_map_add(&catalog->wordings, sp_pair_key(description_id, unit_id),
                                      (uint32_t)catalog->wordings.count);
    uint32_t place =
        sp_int_map_add(&catalog->variants, sp_pair_key(info->id, wording), catalog->described->len);
    if (place == catalog->described->len) {
        SpStatInfo fresh = *info;
        fresh.description = sp_strings_text(&catalog->comments, description_id);
        fresh.unit = sp_strings_text(&catalog->comments, unit_id);
        fresh.kind = sp_stat_catalog_kind(catalog, fresh.name, fresh.unit);
        g_ptr_array_add(catalog->described, g_memdup2(&fresh, sizeof fresh));
    }
    const SpStatInfo *described = catalog->described->pdata[place];
    pthread_mutex_unlock(&catalog->lock);
    return described;
}

void sp_dump_add_saved(SpDump *dump, SpStatCatalog *catalog, const SpSavedStat *stats, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        SpStat stat = {sp_stat_catalog_add(catalog, sp_span_of(stats[i].name)), stats[i].value};
        if (!stat.info->tag)
            continue;
        SpSpan unit = sp_span_of(stats[i].unit ? stats[i].unit : "");
        stat.info = sp_stat_catalog_describe(catalog, stat.info, sp_span_of(""), unit);
        g_array_append_val(dump->stats, stat);
    }
}

SpStatKind sp_stat_catalog_kind(const SpStatCatalog *catalog, const char *name, const char *unit)
{
    return sp_stat_kind(catalog->config, name, unit);
}

GPtrArray *sp_stat_catalog_names(SpStatCatalog *catalog)
{
    GPtrArray *names = g_ptr_array_new();
    pthread_mutex_lock(&catalog->lock);
    for (uint32_t id = 0; id < catalog->names.count; id++)
        g_ptr_array_add(names, (char *)sp_strings_text(&catalog->names, id));
    pthread_mutex_unlock(&catalog->lock);
    return names;
}
