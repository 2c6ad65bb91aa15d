#include "stats/sweep/collect_profiles.h"

#include <inttypes.h>

#include "jobs/cpus.h"
#include "stats/format/read.h"
#include "stats/profile/plain_name.h"
#include "stats/profile/subtree.h"
#include "stats/sweep/profile_files.h"
#include "stats/sweep/reduced_files.h"
#include "util/path.h"
#include "util/text.h"

typedef struct {
    SpRun *run;
    const SpProfileRequest *request;
    SpWorker *worker;

    GHashTable *sources; /* each chosen CPU → the path that it came from */
    GString *passed_over;
    GPtrArray *sums;    /* under --merge-cpus: one, or one for each interval */
    SpIntMap intervals; /* a tick → its sum */
    const char *sum_path;
    SpAttribution attribution; /* of the ticks of the file at hand, or of all that are summed */
    bool lost_a_file;
    const char *lacking_metric;
    GError *lack_of_metric; /* of the first CPU of a trace that has no such metric */
} Collector;

static void record_failure(Collector *collector, const char *path, GError **error)
{
    SpRun *run = collector->run;
    sp_error_place(error, path, 0);
    sp_notes_add_error(&run->notes, *error);
    run->profile_status = MAX(run->profile_status, sp_run_status_of(*error, path));
    collector->lost_a_file = true;
}

static bool is_chosen(Collector *collector, const char *cpu)
{
    if (sp_profile_request_takes_cpu(collector->request, collector->run->job->system, cpu))
        return true;
    if (!collector->passed_over)
        collector->passed_over = g_string_new(NULL);
    g_string_append(collector->passed_over, collector->passed_over->len ? ", " : "");
    g_string_append(collector->passed_over, cpu);
    return false;
}

static void clear_claim(void *claim)
{
    g_free(((SpNamedClaim *)claim)->function);
}

static GArray *name_claims(SpCategorizer *categorizer, const SpProfile *profile, SpMetricId metric)
{
    g_autoptr(GArray) claims = sp_explain_categories(categorizer, profile, metric);
    GArray *named = g_array_sized_new(false, false, sizeof(SpNamedClaim), claims->len);
    g_array_set_clear_func(named, clear_claim);
    for (guint i = 0; i < claims->len; i++) {
        const SpClaim *claim = &g_array_index(claims, SpClaim, i);
        char *function = sp_stable_function_name(sp_symbols_name(&profile->symbols, claim->symbol));
        g_array_append_vals(named, &(SpNamedClaim){function, claim->category, claim->cost}, 1);
    }
    return named;
}

static SpCpuResult *add_up_metric(Collector *collector, const SpProfile *profile, SpMetricId metric,
                                  size_t function_limit)
{
    const SpProfileRequest *request = collector->request;
    SpCpuResult *result = g_new0(SpCpuResult, 1);
    result->metric = sp_metric_copy(&profile->metrics[metric]);
    result->metric_id = metric;
    result->total = sp_profile_total(profile, metric);
    if (request->want_categories)
        result->categories = sp_breakdown(&collector->worker->categorizer, profile, metric);
    if (request->want_instructions)
        result->instructions = sp_function_list_of_instructions(profile, metric);
    if (request->want_functions)
        result->functions =
            sp_function_list_new(profile, metric, request->function_order, function_limit);
    return result;
}

/* The first of the request's metrics that the profile lacks, with the error; NULL if it has all. */
static const char *find_lacking_metric(const SpProfileRequest *request, const SpProfile *profile,
                                       GError **error)
{
    SpMetricId metric;
    if (!sp_profile_choose_metric(profile, request->metric, &metric, error))
        return request->metric;
    for (char *const *name = request->more_metrics; name && *name; name++) {
        if (!sp_profile_choose_metric(profile, *name, &metric, error))
            return *name;
    }
    return NULL;
}

static GPtrArray *add_up_more_metrics(Collector *collector, const SpProfile *profile)
{
    GPtrArray *more = sp_cpu_results_new();
    for (char *const *name = collector->request->more_metrics; *name; name++) {
        SpMetricId metric = 0;
        sp_profile_choose_metric(profile, *name, &metric, NULL);
        g_ptr_array_add(more, add_up_metric(collector, profile, metric, 0));
    }
    return more;
}

/* Takes `profile`. */
static bool reduce(Collector *collector, SpProfile *owned, const char *path, GError **error)
{
    g_autoptr(SpProfile) profile = owned;
    const SpProfileRequest *request = collector->request;
    SpCategorizer *categorizer = &collector->worker->categorizer;
    SpMetricId metric;
    bool had_lines = request->want_lines && profile->lines.count;
    if (find_lacking_metric(request, profile, error) ||
        !sp_profile_choose_metric(profile, request->metric, &metric, error) ||
        !sp_filter_profile(&profile, &request->filter, categorizer, error))
        return false;
    if (request->want_instructions && profile->instructions.count == 0)
        return sp_fail(error, "instructions need a gem5 Exec trace with names, and no filter but "
                              "--roi or a range of ticks");
    if (had_lines && !profile->lines.count)
        sp_notes_add(&collector->run->notes, SP_NOTE_HINT, NULL, 0,
                     "the costs of source lines are left out, as only --roi can narrow them");

    SpCpuResult *result = add_up_metric(collector, profile, metric, request->function_limit);
    g_ptr_array_add(collector->run->cpus, result);
    if (!sp_categorizer_check(categorizer, request->want_categories ? NULL : profile, error)) {
        g_ptr_array_set_size(collector->run->cpus, (int)collector->run->cpus->len - 1);
        return false;
    }
    result->cpu = g_strdup(profile->cpu);
    result->tick = profile->tick;
    result->path = g_strdup(path);
    result->shape = profile->shape;
    result->has_calls = profile->has_calls;
    result->has_commit_times =
        sp_profile_find_metric(profile, sp_state_names[0], &(SpMetricId){0}, NULL);
    if (sp_profile_is_of_trace(profile) && g_str_equal(result->metric.name, "ticks"))
        result->attribution = result->has_commit_times ? SP_BY_CPU_MODEL : collector->attribution;
    result->untraced = sp_profile_untraced(profile, metric);
    if (request->more_metrics)
        result->more = add_up_more_metrics(collector, profile);
    if (request->want_claims)
        result->claims = name_claims(categorizer, profile, metric);
    if (request->want_profile && request->prune_fraction > 0 && profile->shape == SP_SHAPE_TREE)
        result->profile = sp_profile_prune(profile, metric, request->prune_fraction);
    else if (request->want_profile)
        result->profile = g_steal_pointer(&profile);
    return true;
}

/* Takes `owned`. */
static bool add_to_sum(Collector *collector, SpProfile *owned, const char *path, GError **error)
{
    g_autoptr(SpProfile) profile = owned;
    GPtrArray *sums = collector->sums;
    uint32_t index = sp_int_map_add(&collector->intervals, profile->tick.value, sums->len);
    if (index < sums->len)
        return sp_profile_add((SpProfile **)&sums->pdata[index], profile, error);
    if (sums->len == 0)
        collector->sum_path = path;
    g_ptr_array_add(sums, g_steal_pointer(&profile));
    return true;
}

static bool lacks_metric(Collector *collector, const SpProfile *profile, const char *path)
{
    g_autoptr(GError) error = NULL;
    const char *lacking = find_lacking_metric(collector->request, profile, &error);
    if (!lacking || !sp_profile_is_of_trace(profile))
        return false;
    collector->lacking_metric = lacking;
    sp_error_place(&error, path, 0);
    if (!collector->lack_of_metric)
        collector->lack_of_metric = g_steal_pointer(&error);
    return true;
}

/* Takes `owned`. */
static bool accept(Collector *collector, SpProfile *owned, const char *path, GError **error)
{
    g_autoptr(SpProfile) profile = owned;
    if (profile->cpu && !is_chosen(collector, profile->cpu))
        return true;
    if (!profile->cpu) { /* such a format has no systems or CPU numbers to choose by */
        if (collector->request->cpu_numbers)
            sp_notes_add(&collector->run->notes, SP_NOTE_HINT, NULL, 0,
                         "-C has no effect on files that name no CPU; choose with --profile-files");
        profile->cpu = g_str_equal(path, "-") ? g_strdup("stdin") : sp_plain_file_name(path);
    }

    if (lacks_metric(collector, profile, path))
        return true;

    const char *earlier = g_hash_table_lookup(collector->sources, profile->cpu);
    if (earlier && !(earlier == path && profile->tick.given))
        return sp_fail(error, "skipped, as %s holds %s too; choose one with --profile-files",
                       earlier, profile->cpu);
    g_hash_table_insert(collector->sources, g_strdup(profile->cpu), (char *)path);

    SpMetricId ticks;
    if (sp_profile_find_metric(profile, "ticks", &ticks, NULL))
        collector->run->profiled_ticks =
            MAX(collector->run->profiled_ticks, sp_profile_total(profile, ticks));

    if (collector->request->merge_cpus)
        return add_to_sum(collector, g_steal_pointer(&profile), path, error);
    return reduce(collector, g_steal_pointer(&profile), path, error);
}

/* The request's own options narrow both sides of a comparison alike, so they are left out. */
static void record_origin(Collector *collector, const char *path)
{
    g_autoptr(SpDatFile) file = sp_dat_file_inspect(path, false);
    if (!file->origin || collector->run->reduced_with)
        return;
    const SpReadOptions *read = &collector->request->read;
    SpOrigin beyond = {
        .from_tick = read->from_tick.given ? (SpOptionalCount){0} : file->origin->from_tick,
        .to_tick = read->to_tick.given ? (SpOptionalCount){0} : file->origin->to_tick,
        .roi = g_strcmp0(read->roi, file->origin->roi) == 0 ? NULL : file->origin->roi,
        .binaries = g_array_set_size(file->origin->binaries, 0),
    };
    if (beyond.from_tick.given || beyond.to_tick.given || beyond.roi)
        collector->run->reduced_with = sp_origin_describe_options(&beyond);
}

/* A sum that lacks one of a trace's CPUs would pass for the whole. */
static void check_reduced(Collector *collector, const char *path)
{
    SpRun *run = collector->run;
    if (collector->request->want_origin)
        record_origin(collector, path);
    SpAttribution attribution = /* unless the file is a reduced one */
        collector->request->read.ticks_are_starts ? SP_MISPLACED : SP_BY_CPU_MODEL;
    g_autoptr(GPtrArray) missing = sp_check_reduced_file(run->job, path, &attribution, &run->notes);
    collector->attribution =
        collector->request->merge_cpus ? MAX(collector->attribution, attribution) : attribution;
    for (guint i = 0; i < missing->len; i++) {
        const char *cpu = missing->pdata[i];
        if (!is_chosen(collector, cpu))
            continue;
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, run->job->dir, 0,
                     "the reduced file of %s is missing, and no trace.out is here to read instead",
                     cpu);
        collector->lost_a_file = true;
    }
}

static void read_one(Collector *collector, const char *path)
{
    g_autofree char *named_cpu = sp_cpu_of_file(path);
    if (named_cpu && !is_chosen(collector, named_cpu))
        return;

    const SpProfileRequest *request = collector->request;
    SpReadOptions options = request->read;
    options.metric = request->metric;
    options.skip_samples = !request->filter.flat && !request->want_profile;
    options.needs_samples = request->filter.flat;
    options.skip_lines = !request->want_lines && !request->want_instructions;
    options.threads = collector->worker->threads;
    options.progress = collector->worker->progress;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) profiles = NULL;
    if (sp_run_files_check_twins(&collector->run->job->files, path, &error))
        profiles = sp_read_file(path, &options, &collector->run->notes, &error);
    if (!profiles) {
        record_failure(collector, path, &error);
        return;
    }
    if (((const SpProfile *)profiles->pdata[0])->cpu) /* gem5's own .dat files name none */
        check_reduced(collector, path);
    for (guint i = 0; i < profiles->len; i++) {
        SpProfile *profile = g_steal_pointer(&profiles->pdata[i]);
        if (named_cpu && profiles->len == 1) {
            g_free(profile->cpu);
            profile->cpu = g_steal_pointer(&named_cpu);
        }
        if (!accept(collector, profile, path, &error))
            record_failure(collector, path, &error);
        g_clear_error(&error);
    }
}

/* A sum that lacks a CPU would pass for the whole, so there is none then. */
static void finish_sums(Collector *collector)
{
    sp_int_map_clear(&collector->intervals);
    for (guint i = 0; i < collector->sums->len && !collector->lost_a_file; i++) {
        g_autoptr(SpProfile) sum = g_steal_pointer(&collector->sums->pdata[i]);
        g_free(sum->cpu);
        sum->cpu = g_strdup(SP_MERGED_CPU);
        g_autoptr(GError) error = NULL;
        if (!sp_profile_finish(sum, &error) ||
            !reduce(collector, g_steal_pointer(&sum), collector->sum_path, &error))
            record_failure(collector, collector->sum_path, &error);
    }
}

/* After a switch of CPUs, only O3 has the states. */
static void report_lack_of_metric(Collector *collector)
{
    g_autoptr(GError) error = collector->lack_of_metric;
    if (error && g_hash_table_size(collector->sources) == 0)
        record_failure(collector, collector->run->job->dir, &error);
    else if (error)
        sp_notes_add(&collector->run->notes, SP_NOTE_HINT, NULL, 0,
                     "CPUs whose model has no '%s' are left out", collector->lacking_metric);
}

static void report_absent_cpus(const Collector *collector)
{
    SpRun *run = collector->run;
    const char *system = run->job->system;
    const GArray *wanted = collector->request->cpu_numbers;
    const char *choice = collector->request->mode ? "with that mode (under --split mode)"
                         : wanted                 ? "with such a number"
                                                  : "";
    if (g_hash_table_size(collector->sources) == 0 && collector->passed_over &&
        !collector->lack_of_metric) {
        sp_notes_add(&run->notes, SP_NOTE_DAMAGE, run->job->dir, 0,
                     "no CPU %s%s%s here; it has: %s", choice,
                     system ? (*choice ? " in the system " : "of the system ") : "",
                     system ? system : "", collector->passed_over->str);
        run->profile_status = SP_RUN_MISSING;
        return;
    }
    if (!wanted || collector->lost_a_file)
        return;

    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint64_t));
    g_autofree char **cpus = (char **)g_hash_table_get_keys_as_array(collector->sources, NULL);
    for (char **cpu = cpus; *cpu; cpu++)
        g_array_append_vals(found, &(uint64_t){sp_cpu_number(system, *cpu)}, 1);
    for (guint i = 0; i < wanted->len; i++) {
        uint64_t number = g_array_index(wanted, uint64_t, i);
        if (!sp_cpu_list_has(found, number))
            sp_notes_add(&run->notes, SP_NOTE_DAMAGE, run->job->dir, 0,
                         "no profile of CPU %" PRIu64, number);
    }
}

static int compare_cpus(const void *a, const void *b)
{
    const SpCpuResult *first = *(SpCpuResult *const *)a;
    const SpCpuResult *second = *(SpCpuResult *const *)b;
    int order = sp_natural_compare(first->cpu, second->cpu);
    return order ? order
                 : (first->tick.value > second->tick.value) -
                       (first->tick.value < second->tick.value);
}

static void report_no_files(SpRun *run, const SpProfileRequest *request, const SpWorker *worker)
{
    run->profile_status = SP_RUN_MISSING;
    const char *glob = worker->globs->profile;
    if ((request->optional && !glob) || run->job->files.failure)
        return;
    sp_notes_add(&run->notes, request->optional ? SP_NOTE_WARNING : SP_NOTE_DAMAGE, run->job->dir,
                 0, "no profile: nothing matches %s",
                 glob ? glob : "profile.*.dat, trace.out* or ftrace.*");
}

void sp_collect_profiles(SpRun *run, const SpProfileRequest *request, SpWorker *worker)
{
    /* The statistics' damage is not the profiles', so their notes are kept apart until the end. */
    SpNotes earlier = run->notes;
    run->notes = (SpNotes){0};

    g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) sums = sp_profile_array_new();
    Collector collector = {
        .run = run, .request = request, .worker = worker, .sources = sources, .sums = sums};
    g_autoptr(GPtrArray) paths =
        sp_choose_profile_files(run->job, worker->globs, &request->read, &run->notes);
    for (guint i = 0; i < paths->len; i++)
        read_one(&collector, paths->pdata[i]);
    report_lack_of_metric(&collector);
    finish_sums(&collector);
    if (paths->len)
        report_absent_cpus(&collector);
    else
        report_no_files(run, request, worker);
    if (collector.passed_over)
        g_string_free(collector.passed_over, true);

    g_ptr_array_sort(run->cpus, compare_cpus);
    if (run->notes.is_broken)
        run->profile_status = MAX(run->profile_status, SP_RUN_TRUNCATED);
    sp_notes_move(&earlier, &run->notes);
    run->notes = earlier;
}
