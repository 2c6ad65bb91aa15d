#include "stats/trace/cpu_config.h"

#include "jobs/config_ini.h"

static SpStamps stamps_of_type(SpSpan type)
{
    if (sp_span_ends_with(type, "O3CPU"))
        return SP_STAMP_FETCH;
    if (sp_span_ends_with(type, "MinorCPU"))
        return SP_STAMP_COMMIT;
    return sp_span_ends_with(type, "SimpleCPU") ? SP_STAMP_BEGIN : SP_STAMP_UNDECIDED;
}

static SpCpuConfig *config_of(GHashTable *configs, SpSpan section)
{
    g_autofree char *name = g_strndup(section.data, section.length);
    SpCpuConfig *config = g_hash_table_lookup(configs, name);
    if (!config) {
        config = g_new0(SpCpuConfig, 1);
        g_hash_table_insert(configs, g_steal_pointer(&name), config);
    }
    return config;
}

static uint32_t count_of(SpSpan value)
{
    uint64_t count;
    return sp_parse_u64(value, &count) ? (uint32_t)MIN(count, UINT16_MAX) : 0;
}

static void take_parameter(SpSpan section, SpSpan key, SpSpan value, void *configs)
{
    if (sp_span_is(key, "type") && stamps_of_type(value))
        config_of(configs, section)->stamps = stamps_of_type(value);
    else if (sp_span_is(key, "fetchToDecodeDelay") || sp_span_is(key, "decodeToRenameDelay") ||
             sp_span_is(key, "renameToIEWDelay"))
        config_of(configs, section)->front_end_cycles += count_of(value);
    else if (sp_span_is(key, "numROBEntries"))
        config_of(configs, section)->reorder_buffer_size = count_of(value);
    else if (sp_span_is(key, "full_system"))
        config_of(configs, section)->is_full_system = sp_span_is(value, "true");
}

GHashTable *sp_cpu_configs_beside(const char *trace)
{
    GHashTable *configs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *directory = g_path_get_dirname(trace);
    g_autofree char *path = g_build_filename(directory, "config.ini", NULL);
    if (!g_str_equal(trace, "-") && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        sp_config_read(path, take_parameter, configs, NULL);
    return configs;
}
