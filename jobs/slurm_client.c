/* Talks to the cluster, through scontrol, sbatch and squeue. */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "jobs/slurm.h"
#include "util/intern.h"
#include "util/notes.h"
#include "util/number.h"
#include "util/output.h"
#include "util/process.h"

#define PACKAGE "Slurm's client programs, or leave out --slurm"

/* Polling slows down as the wait grows, to spare a shared controller. */
#define FIRST_PAUSE_US 250000
#define LONGEST_PAUSE_US 30000000
#define PAUSE_GROWTH_DIVISOR 8

/* A controller may be away for a while, as when it restarts. */
#define MOST_FAILED_POLLS 20

#define PROGRESS_STEPS 10

static char *output_of(const char *const *argv, const char *input, GError **error)
{
    g_autoptr(GBytes) output = sp_process_run(argv, sp_span_of(input), PACKAGE, error);
    if (!output)
        return NULL;
    size_t size;
    const char *data = g_bytes_get_data(output, &size);
    return g_strndup(size ? data : "", size);
}

/* Lowers `*limit` to the number in "NAME = 12" or "NAME=12". */
static void apply_setting(const char *config, const char *name, uint64_t *limit)
{
    const char *at = strstr(config, name);
    if (!at)
        return;
    at += strlen(name);
    at += strspn(at, " =");
    uint64_t value;
    if (sp_parse_u64((SpSpan){at, strspn(at, "0123456789")}, &value))
        *limit = MIN(*limit, value);
}

bool sp_slurm_array_limit(uint64_t *limit, GError **error)
{
    g_autofree char *config =
        output_of((const char *[]){"scontrol", "show", "config", NULL}, "", error);
    if (!config)
        return false;
    uint64_t least = UINT64_MAX;
    apply_setting(config, "MaxArraySize", &least);
    apply_setting(config, "max_array_tasks", &least);
    apply_setting(config, "MaxJobCount", &least);
    if (least == 0)
        return sp_fail(error, "this cluster allows no array jobs (its MaxArraySize is 0); run "
                              "'reduce' without --slurm, inside a job of your own");
    *limit = least == UINT64_MAX ? SP_SLURM_USUAL_LIMIT : least;
    return true;
}

/* These outrank the script's own lines, and would lose its tasks or their logs. */
static void unset_sbatch_overrides(void)
{
    static const char *const names[] = {"SBATCH_ARRAY_INX", "SBATCH_OUTPUT", "SBATCH_ERROR",
                                        "SBATCH_WAIT"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_unsetenv(names[i]);
}

bool sp_slurm_submit(SpSlurmArray *array, GError **error)
{
    if (!sp_make_directory(array->log_dir, error))
        return false;
    if (access(array->log_dir, W_OK) != 0)
        return sp_fail_at(error, array->log_dir, 0, "can't write logs here: %s; use --log-dir",
                          g_strerror(errno));

    unset_sbatch_overrides();

    /* The script has the user's arguments too, but only these outrank SBATCH_* variables. */
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    g_ptr_array_add(argv, "sbatch");
    g_ptr_array_add(argv, "--parsable");
    g_ptr_array_extend(argv, array->sbatch_arguments, NULL, NULL);
    g_ptr_array_add(argv, NULL);
    g_autofree char *script = sp_slurm_script(array);
    g_autofree char *answer = output_of((const char *const *)argv->pdata, script, error);
    if (!answer)
        return false;

    /* "ID" or "ID;CLUSTER", perhaps after a site's greeting. */
    for (SpSpan rest = sp_span_of(answer); rest.length;) {
        SpSpan line = sp_span_take_line(&rest);
        SpSpan id = sp_span_take(&line, ';');
        if (sp_parse_u64(id, &array->id)) {
            array->cluster = line.length ? g_strndup(line.data, line.length) : NULL;
            return true;
        }
    }
    return sp_fail(error, "sbatch gave no job number; it said '%s'", g_strstrip(answer));
}

static bool is_final(SpSpan state)
{
    static const char *const states[] = {"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE",
                                         "FAILED",    "OUT_OF_MEMORY", "NODE_FAIL", "PREEMPTED",
                                         "REVOKED",   "SPECIAL_EXIT",  "TIMEOUT"};
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        if (sp_span_is(state, states[i]))
            return true;
    }
    return false;
}

/* Slurm keeps such a task pending for ever. */
static bool is_hopeless(SpSpan reason)
{
    return sp_span_is(reason, "DependencyNeverSatisfied") || sp_span_find(reason, "requeued held");
}

static bool is_ordinary(SpSpan reason)
{
    return sp_span_is(reason, "None") || sp_span_is(reason, "Resources") ||
           sp_span_is(reason, "Priority");
}

typedef struct {
    const SpSlurmArray *array;
    GPtrArray *states;
    SpStrings reasons_told;
    guint n_active;
} Watch;

static void note_task(Watch *watch, SpSpan line)
{
    SpSpan index = sp_span_take_word(&line);
    SpSpan state = sp_span_take_word(&line);
    SpSpan reason = sp_span_trim(line);
    uint64_t task;
    if (!sp_parse_u64(index, &task) || task >= watch->states->len)
        return;
    if (is_final(state) || is_hopeless(reason)) {
        SpSpan outcome = is_final(state) ? state : reason;
        g_free(watch->states->pdata[task]);
        watch->states->pdata[task] = g_strndup(outcome.data, outcome.length);
        return;
    }
    watch->n_active++;
    uint32_t n_told = watch->reasons_told.count;
    if (sp_span_is(state, "PENDING") && !is_ordinary(reason) &&
        sp_strings_add(&watch->reasons_told, reason) == n_told)
        sp_say("job %" PRIu64 " is waiting: %.*s", watch->array->id, SP_SPAN_EXCERPT(reason));
}

static bool poll_tasks(Watch *watch, GError **error)
{
    const SpSlurmArray *array = watch->array;
    g_autofree char *jobs = g_strdup_printf("--jobs=%" PRIu64, array->id);
    g_autofree char *cluster =
        array->cluster ? g_strconcat("--clusters=", array->cluster, NULL) : NULL;
    const char *argv[] = {"squeue", "--noheader", "--array", "--states=all", "--format=%K %T %r",
                          jobs,     cluster,      NULL};
    g_autoptr(GError) cause = NULL;
    g_autofree char *listing = output_of(argv, "", &cause);
    bool is_forgotten = cause && strstr(cause->message, "Invalid job id");
    if (!listing && !is_forgotten) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    watch->n_active = 0;
    for (SpSpan rest = sp_span_of(listing ? listing : ""); rest.length;)
        note_task(watch, sp_span_take_line(&rest));
    return true;
}

static bool watch_tasks(Watch *watch, GError **error)
{
    const SpSlurmArray *array = watch->array;
    guint steps_told = 0;
    guint n_failures = 0;
    for (gulong pause = FIRST_PAUSE_US; watch->n_active;) {
        g_usleep(pause);
        pause = MIN(pause + pause / PAUSE_GROWTH_DIVISOR, LONGEST_PAUSE_US);
        bool is_last_try = n_failures == MOST_FAILED_POLLS;
        n_failures = poll_tasks(watch, is_last_try ? error : NULL) ? 0 : n_failures + 1;
        if (n_failures > MOST_FAILED_POLLS)
            return false;

        guint n_ended = array->n_tasks - MIN(watch->n_active, array->n_tasks);
        guint steps = n_ended * PROGRESS_STEPS / array->n_tasks;
        if (steps > steps_told)
            sp_say("job %" PRIu64 ": %u of %u tasks have ended", array->id, n_ended,
                   array->n_tasks);
        steps_told = MAX(steps, steps_told);
    }
    return true;
}

/* A user's SQUEUE_PARTITION, say, would hide the tasks, which would then seem to have ended. */
static void unset_squeue_defaults(void)
{
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "SQUEUE_"))
            g_unsetenv(*name);
    }
}

GPtrArray *sp_slurm_wait(const SpSlurmArray *array, GError **error)
{
    unset_squeue_defaults();
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(states, (int)array->n_tasks);
    Watch watch = {.array = array, .states = states, .n_active = array->n_tasks};
    bool ended = watch_tasks(&watch, error);
    sp_strings_clear(&watch.reasons_told);
    if (!ended)
        g_prefix_error(error, "job %" PRIu64 " goes on, but can't be watched: ", array->id);
    return ended ? g_steal_pointer(&states) : NULL;
}
