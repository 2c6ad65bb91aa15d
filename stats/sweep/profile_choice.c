#include "stats/sweep/profile_choice.h"

#include "jobs/cpus.h"
#include "stats/format/read.h"
#include "util/text.h"
#include <inttypes.h>

SpJobSet *sp_load_profile_jobs(const SpRunFlags *runs, const SpProfileFlags *flags,
                               char *const *paths, GError **error)
{
    if (flags->files && runs->query.job_file) {
        sp_fail(error, "--file names a run and --jobfile lists others; give one of them");
        return NULL;
    }
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; flags->files && flags->files[i]; i++)
        g_ptr_array_add(all, flags->files[i]);
    for (size_t i = 0; paths && paths[i]; i++)
        g_ptr_array_add(all, paths[i]);
    g_ptr_array_add(all, NULL);

    SpRunFlags with_system = *runs;
    with_system.query.system = flags->system;
    return sp_load_jobs(&with_system, (char *const *)all->pdata, error);
}

static bool compile_optional(const char *pattern, GRegex **regex, GError **error)
{
    if (pattern)
        *regex = sp_regex_new(pattern, error);
    return !pattern || *regex;
}

static SpRules *load_rules(const SpProfileFlags *flags, const SpJobSet *jobs, GError **error)
{
    const SpYamlNode *setting = sp_job_set_setting(jobs, "rules");
    if (setting && !flags->rules)
        return sp_rules_from_setting(setting, error);
    return sp_rules_load(flags->rules ? flags->rules : SP_DEFAULT_RULES, ".", error);
}

static bool check_read_options(const SpReadOptions *read, GError **error)
{
    if (read->from_tick.given && read->to_tick.given &&
        read->from_tick.value >= read->to_tick.value)
        return sp_fail(error, "--from-tick must be less than --to-tick");
    return !read->format || sp_format_find(read->format, error);
}

static bool check_metrics(char *const *metrics, GError **error)
{
    for (; metrics && *metrics; metrics++) {
        if (g_strv_contains((const char *const *)metrics + 1, *metrics))
            return sp_fail(error, "--metric %s is given twice", *metrics);
    }
    return true;
}

/* "0-3", "kernel" or "0-3.kernel" */
static bool choose_cpus(SpProfileRequest *request, const char *text, GError **error)
{
    const char *dot = strrchr(text, '.');
    const char *last = dot ? dot + 1 : text;
    if (g_str_equal(last, "user") || g_str_equal(last, "kernel"))
        request->mode = last;
    if (request->mode && g_strcmp0(request->read.split, "mode") != 0)
        return sp_fail(error, "-C %s needs --split mode", text);
    if (request->mode == text)
        return true;
    g_autofree char *numbers = g_strndup(text, request->mode ? (size_t)(dot - text) : strlen(text));
    request->cpu_numbers = sp_parse_cpu_list(numbers, error);
    return request->cpu_numbers != NULL;
}

bool sp_make_profile_request(SpProfileRequest *request, const SpProfileFlags *flags,
                             const SpJobSet *jobs, bool needs_rules, GError **error)
{
    request->read = flags->read;
    request->merge_cpus = flags->merge_cpus;
    request->metric = sp_first_metric(flags);
    request->more_metrics = sp_several_metrics(flags) ? flags->metrics + 1 : NULL;
    request->filter.flat = flags->flat;
    request->filter.no_idle = flags->no_idle;
    if (!check_read_options(&flags->read, error) || !check_metrics(flags->metrics, error) ||
        !compile_optional(flags->focus, &request->filter.focus, error) ||
        !compile_optional(flags->ignore, &request->filter.ignore, error) ||
        !compile_optional(flags->hide, &request->filter.hide, error))
        return false;

    if (flags->cpus && !choose_cpus(request, flags->cpus, error))
        return false;
    if (needs_rules || flags->no_idle || flags->rules) {
        request->rules = load_rules(flags, jobs, error);
        if (!request->rules)
            return false;
    }
    if (flags->no_idle && sp_rules_find(request->rules, SP_IDLE_CATEGORY) == SP_NO_CATEGORY)
        return sp_fail(error,
                       "-i leaves out the category '" SP_IDLE_CATEGORY
                       "', and the rules '%s' have none",
                       request->rules->origin);
    return true;
}

static const char *other_rules(const SpRules *rules)
{
    if (g_str_equal(rules->origin, "linux"))
        return "--rules libc suits user programs";
    if (g_str_equal(rules->origin, "libc"))
        return "--rules linux suits kernels";
    return "--rules linux and --rules libc are built in";
}

void sp_hint_if_uncategorized(SpRun *run, const SpRules *rules)
{
    for (guint i = 0; i < run->cpus->len; i++) {
        const SpCpuResult *result = sp_run_cpu(run, i);
        if (result->total > 0 && result->categories.unclaimed > result->total / 2)
            sp_notes_add(&run->notes, SP_NOTE_HINT, NULL, 0,
                         "more than half of a profile matches none of the rules '%s', and lands in "
                         "the default category '%s'. profile --explain shows its symbols; %s",
                         rules->origin, sp_rules_category(rules, rules->fallback),
                         other_rules(rules));
    }
}

char *sp_describe_profile_flags(const SpProfileFlags *flags, const char *system)
{
    const char *const texts[][2] = {
        {"system", system},       {"cpus", flags->cpus},   {"split", flags->read.split},
        {"roi", flags->read.roi}, {"focus", flags->focus}, {"ignore", flags->ignore},
        {"hide", flags->hide},
    };
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (texts[i][1])
            g_string_append_printf(out, " --%s %s", texts[i][0], texts[i][1]);
    }
    if (flags->read.from_tick.given)
        g_string_append_printf(out, " --from-tick %" PRIu64, flags->read.from_tick.value);
    if (flags->read.to_tick.given)
        g_string_append_printf(out, " --to-tick %" PRIu64, flags->read.to_tick.value);
    g_string_append(out, flags->flat ? " --pc" : "");
    g_string_append(out, flags->no_idle ? " --no-idle" : "");
    g_string_append(out, flags->read.keep_mangled ? " --no-demangle" : "");
    return g_strchug(g_string_free(out, false));
}
