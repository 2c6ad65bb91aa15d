#include "stats/view/chart/stat_titles.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *from;
    const char *to; /* a table ends with NULL in both */
} Wording;

static const Wording ready_titles[] = {
    {"insts", "Instructions"},
    {"cycles", "Cycles"},
    {"seconds", "Simulated time"},
    {"ipc", "IPC"},
    {"cpi", "CPI"},
    {"l1d_mpki", "L1D MPKI"},
    {"l1i_mpki", "L1I MPKI"},
    {"l2_mpki", "L2 MPKI"},
    {"branch_mpki", "Branch MPKI"},
    {"l1d_miss_rate", "L1D miss rate"},
    {"l1i_miss_rate", "L1I miss rate"},
    {"l2_miss_rate", "L2 miss rate"},
    {"branch_miss_rate", "Branch miss rate"},
    {"llc_mpki", "LLC MPKI"},
    {"llc_miss_rate", "LLC miss rate"},
    {"dram_bandwidth", "DRAM bandwidth"},
    {"network_latency", "Network latency"},
    {"gpu_seconds", "GPU time"},
    {"cpi_base", SP_CPI_PART "base"},
    {"cpi_branch", SP_CPI_PART "branch"},
    {"cpi_fetch", SP_CPI_PART "fetch"},
    {"cpi_memory", SP_CPI_PART "memory"},
    {"cpi_core", SP_CPI_PART "core"},
    {"cpi_idle", SP_CPI_PART "idle"},
    {0},
};

static const Wording units[] = {
    {"Count", ""},
    {"Ratio", ""},
    {"Unspecified", ""},
    {"Second", "s"},
    {"Tick", "ticks"},
    {"Cycle", "cycles"},
    {"Byte", "bytes"},
    {"Bit", "bits"},
    {"Watt", "W"},
    {"Joule", "J"},
    {"Volt", "V"},
    {"Celsius", "°C"},
    {0},
};

static const char *reword(const Wording *table, const char *text)
{
    while (table->from && !g_str_equal(table->from, text))
        table++;
    return table->from ? table->to : text;
}

char *sp_stat_title(const char *name)
{
    return g_strdup(reword(ready_titles, name));
}

char *sp_stat_unit_title(const char *name, const char *unit)
{
    bool title_says_it = reword(ready_titles, name) != name && !g_str_has_suffix(unit, "Second") &&
                         !g_str_has_suffix(name, "latency");
    if (title_says_it)
        return g_strdup("");
    g_auto(GStrv) parts = g_strsplit(unit, "/", -1);
    if (g_strv_length(parts) != 2)
        return g_strdup(reword(units, unit));
    const char *amount = reword(units, parts[0]);
    if (!*reword(units, parts[1]))
        return g_strdup(amount);
    g_autofree char *each = g_ascii_strdown(parts[1], -1);
    if (*amount)
        return g_strconcat(amount, "/", g_str_equal(each, "second") ? "s" : each, NULL);
    return g_strconcat("per ", each, NULL);
}

static bool ends_a_part(char character)
{
    return character == '.' || character == ':';
}

char *sp_take_shared_stem(GPtrArray *names)
{
    const char *first = names->pdata[0];
    size_t shared = strlen(first);
    for (guint i = 0; i < names->len; i++) {
        const char *other = names->pdata[i];
        size_t same = 0;
        while (same < shared && other[same] == first[same] && other[same + 1])
            same++;
        shared = same;
    }
    while (shared && (!ends_a_part(first[shared - 1]) || ends_a_part(first[shared])))
        shared--;
    size_t length = shared;
    while (length && ends_a_part(first[length - 1]))
        length--;
    char *stem = g_strndup(first, length);
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        memmove(name, name + shared, strlen(name + shared) + 1);
    }
    return stem;
}

int sp_stat_preference(const char *name)
{
    static const struct {
        const char *pattern;
        int sign;
    } patterns[] = {
        {"ipc", 1},          {"*.ipc", 1},       {"cpi", -1},          {"*.cpi", -1},
        {"cpi_*", -1},       {"cycles", -1},     {"*.numCycles", -1},  {"seconds", -1},
        {"gpu_seconds", -1}, {"simSeconds", -1}, {"simTicks", -1},     {"*_mpki", -1},
        {"*_miss_rate", -1}, {"*Misses::*", -1}, {"*MissRate::*", -1}, {"network_latency", -1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        if (g_pattern_match_simple(patterns[i].pattern, name))
            return patterns[i].sign;
    }
    return 0;
}
