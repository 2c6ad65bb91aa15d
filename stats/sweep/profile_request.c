#include "stats/sweep/profile_request.h"

#include "jobs/cpus.h"
#include "stats/format/split.h"

bool sp_profile_request_takes_cpu(const SpProfileRequest *request, const char *system,
                                  const char *cpu)
{
    /* A task's name has no system where its trace has only one. */
    if (!sp_system_owns(system, cpu) && !g_str_has_prefix(cpu, SP_TASK_PREFIX))
        return false;
    const char *dot = strrchr(cpu, '.');
    if (request->mode && !g_str_equal(dot ? dot + 1 : cpu, request->mode))
        return false;
    const GArray *numbers = request->cpu_numbers;
    return !numbers || sp_cpu_list_has(numbers, sp_cpu_number(system, cpu));
}

void sp_profile_request_clear(SpProfileRequest *request)
{
    g_clear_pointer(&request->cpu_numbers, g_array_unref);
    g_clear_pointer(&request->rules, sp_rules_free);
    sp_profile_filter_clear(&request->filter);
}
