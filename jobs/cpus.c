#include "jobs/cpus.h"

#include "util/number.h"

#define MAX_RANGE 65536

bool sp_system_owns(const char *system, const char *cpu)
{
    return !system || (g_str_has_prefix(cpu, system) && cpu[strlen(system)] == '.');
}

uint64_t sp_cpu_number(const char *system, const char *cpu)
{
    const char *rest =
        system && sp_system_owns(system, cpu) ? cpu + strlen(system) : strchr(cpu, '.');
    if (!rest)
        rest = cpu;
    const char *end = rest + strlen(rest);
    while (end > rest && !g_ascii_isdigit(end[-1]))
        end--;
    const char *start = end;
    while (start > rest && g_ascii_isdigit(start[-1]))
        start--;
    uint64_t number;
    return sp_parse_u64(sp_span_between(start, end), &number) ? number : 0;
}

GArray *sp_parse_cpu_list(const char *text, GError **error)
{
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(uint64_t));
    SpSpan rest = sp_span_of(text);
    do {
        SpSpan item = sp_span_trim(sp_span_take(&rest, ','));
        bool is_range = sp_span_find(item, "-") != NULL;
        SpSpan low = sp_span_take(&item, '-');
        uint64_t first;
        uint64_t last;
        if (!sp_parse_u64(low, &first) || !sp_parse_u64(is_range ? item : low, &last) ||
            last < first || last - first >= MAX_RANGE) {
            sp_fail(error, "--cpus takes CPU numbers such as 0,1 or 0-3, not '%s'", text);
            return NULL;
        }
        for (uint64_t offset = 0; offset <= last - first; offset++)
            g_array_append_vals(numbers, &(uint64_t){first + offset}, 1);
    } while (rest.length);
    return g_steal_pointer(&numbers);
}

bool sp_cpu_list_has(const GArray *numbers, uint64_t number)
{
    for (guint i = 0; i < numbers->len; i++) {
        if (g_array_index(numbers, uint64_t, i) == number)
            return true;
    }
    return false;
}
