/* An array job before it meets the cluster: its tasks, and its script. */
#include <inttypes.h>

#include "jobs/slurm.h"

#define JOB_NAME "stats-profile"
#define LOG_PREFIX JOB_NAME "-"
#define LOG_SUFFIX ".log"

static void free_item(void *data)
{
    SpSlurmItem *item = data;
    g_ptr_array_unref(item->arguments);
    g_free(item->name);
    g_free(item);
}

/* sbatch's one-letter flags that take no value, and so may run together, as in -HQ. */
#define SWITCH_LETTERS "HOQsvW"

/* As for getopt_long(), any start of the name will do that no other flag of sbatch has. */
static bool is_long_flag(const char *argument, const char *flag, const char *shortest)
{
    size_t length = strcspn(argument, "=");
    return length >= strlen(shortest) && strncmp(argument, flag, length) == 0;
}

/* Where `letter` stands as a flag in `argument`, or NULL. */
static char *find_short_flag(char *argument, char letter)
{
    if (argument[0] != '-' || !letter)
        return NULL;
    return memchr(argument + 1, letter, strspn(argument + 1, SWITCH_LETTERS) + 1);
}

/* These would lose tasks, or hide their logs. */
static bool check_sbatch_argument(char *argument, GError **error)
{
    static const struct {
        char letter;
        const char *flag;
        const char *shortest;
        const char *advice;
    } ours[] = {
        {'a', "--array", "--ar", "use --max-tasks"},
        {'o', "--output", "--ou", "use --log-dir"},
        {'e', "--error", "--er", "use --log-dir"},
        {'W', "--wait", "--wait", "give --wait to 'reduce' itself"},
        {0, "--wrap", "--wr", "the script is made for you"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++) {
        if (find_short_flag(argument, ours[i].letter) ||
            is_long_flag(argument, ours[i].flag, ours[i].shortest))
            return sp_fail(error, "--sbatch can't hold %s; %s", ours[i].flag, ours[i].advice);
    }
    return !strpbrk(argument, "\r\n") || sp_fail(error, "--sbatch can't hold a line break");
}

/* A quiet sbatch keeps the job's number to itself. What it says isn't shown anyway, so the flag
 * can go. Returns whether anything is left of `argument`. */
static bool remove_quiet(char *argument)
{
    if (is_long_flag(argument, "--quiet", "--qu"))
        return false;
    for (char *quiet; (quiet = find_short_flag(argument, 'Q'));) {
        memmove(quiet, quiet + 1, strlen(quiet));
        if (g_str_equal(argument, "-"))
            return false;
    }
    return true;
}

static bool add_sbatch_arguments(SpSlurmArray *array, const char *text, GError **error)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, &cause))
        return g_error_matches(cause, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING) ||
               sp_fail(error, "--sbatch: %s", cause->message);
    if (words[0][0] != '-')
        return sp_fail(error, "--sbatch takes flags, as in '--partition=%s'", words[0]);
    for (char **word = words; *word; word++) {
        if (!check_sbatch_argument(*word, error))
            return false;
        if (remove_quiet(*word))
            g_ptr_array_add(array->sbatch_arguments, g_strdup(*word));
    }
    return true;
}

SpSlurmArray *sp_slurm_array_new(const char *log_dir, char *const *sbatch, GError **error)
{
    g_autoptr(SpSlurmArray) array = g_new0(SpSlurmArray, 1);
    array->command = g_ptr_array_new_with_free_func(g_free);
    array->items = g_ptr_array_new_with_free_func(free_item);
    array->names = g_hash_table_new(g_str_hash, g_str_equal);
    array->sbatch_arguments = g_ptr_array_new_with_free_func(g_free);
    array->log_dir = g_canonicalize_filename(log_dir ? log_dir : ".", NULL);
    if (strpbrk(array->log_dir, "\\\r\n")) {
        sp_fail_at(error, array->log_dir, 0,
                   "Slurm can't put logs under a name with a backslash or a line break; choose "
                   "another place with --log-dir");
        return NULL;
    }
    for (; sbatch && *sbatch; sbatch++) {
        if (!add_sbatch_arguments(array, *sbatch, error))
            return NULL;
    }
    return g_steal_pointer(&array);
}

void sp_slurm_array_free(SpSlurmArray *array)
{
    if (!array)
        return;
    g_ptr_array_unref(array->command);
    g_hash_table_unref(array->names);
    g_ptr_array_unref(array->items);
    g_ptr_array_unref(array->sbatch_arguments);
    g_free(array->log_dir);
    g_free(array->cluster);
    g_free(array);
}

SpSlurmItem *sp_slurm_array_add(SpSlurmArray *array, const char *name, uint64_t weight)
{
    SpSlurmItem *item = g_new(SpSlurmItem, 1);
    *item = (SpSlurmItem){g_strdup(name), g_ptr_array_new_with_free_func(g_free), weight, 0};
    g_ptr_array_add(array->items, item);
    g_hash_table_add(array->names, item->name);
    return item;
}

bool sp_slurm_array_has(const SpSlurmArray *array, const char *name)
{
    return g_hash_table_contains(array->names, name);
}

static int heaviest_first(const void *a, const void *b)
{
    uint64_t x = (*(SpSlurmItem *const *)a)->weight;
    uint64_t y = (*(SpSlurmItem *const *)b)->weight;
    return (x < y) - (x > y);
}

static int by_task(const void *a, const void *b)
{
    guint x = (*(SpSlurmItem *const *)a)->task;
    guint y = (*(SpSlurmItem *const *)b)->task;
    return (x > y) - (x < y);
}

void sp_slurm_array_balance(SpSlurmArray *array, uint64_t most_tasks)
{
    array->n_tasks = (guint)MIN(array->items->len, most_tasks);
    g_autofree uint64_t *loads = g_new0(uint64_t, array->n_tasks);
    g_ptr_array_sort(array->items, heaviest_first);
    for (guint i = 0; i < array->items->len; i++) {
        SpSlurmItem *item = array->items->pdata[i];
        item->task = 0;
        for (guint task = 1; task < array->n_tasks; task++) {
            if (loads[task] < loads[item->task])
                item->task = task;
        }
        loads[item->task] += MAX(item->weight, 1);
    }
    g_ptr_array_sort(array->items, by_task);
}

static void append_word(GString *script, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    g_autoptr(GString) text = g_string_new(quoted);
    g_string_replace(text, "\r\n", "\r''\n", 0); /* sbatch refuses DOS line ends */
    g_string_append_printf(script, " %s", text->str);
}

static void append_words(GString *script, const GPtrArray *words)
{
    for (guint i = 0; i < words->len; i++)
        append_word(script, words->pdata[i]);
}

/* sbatch splits these lines itself, by rules that are not quite a shell's. */
static void append_directive_word(GString *script, const char *word)
{
    g_autoptr(GString) text = g_string_new(word);
    g_string_replace(text, "\\", "\\\\", 0);
    g_string_replace(text, "\"", "\\\"", 0);
    const char *quote = strpbrk(word, " \t'\"#") ? "\"" : "";
    g_string_append_printf(script, " %s%s%s", quote, text->str, quote);
}

static void append_directives(GString *script, const SpSlurmArray *array)
{
    g_string_append_printf(script, "#SBATCH --job-name=" JOB_NAME "\n#SBATCH --array=0-%u\n",
                           array->n_tasks - 1);
    if (array->cpus_per_task)
        g_string_append_printf(script, "#SBATCH --cpus-per-task=%" PRIu64 "\n",
                               array->cpus_per_task);

    g_autoptr(GString) output = g_string_new(array->log_dir);
    g_string_replace(output, "%", "%%", 0);
    g_string_prepend(output, "--output=");
    g_string_append(output, "/" LOG_PREFIX "%A_%a" LOG_SUFFIX);
    g_string_append(script, "#SBATCH");
    append_directive_word(script, output->str);
    if (array->sbatch_arguments->len)
        g_string_append(script, "\n#SBATCH");
    for (guint i = 0; i < array->sbatch_arguments->len; i++)
        append_directive_word(script, array->sbatch_arguments->pdata[i]);
    g_string_append(script, "\n\n");
}

static void append_tasks(GString *script, const SpSlurmArray *array)
{
    g_string_append(script, "case $SLURM_ARRAY_TASK_ID in\n");
    for (guint i = 0, task = 0; task < array->n_tasks; task++) {
        g_string_append_printf(script, "%u)\n", task);
        for (; i < array->items->len; i++) {
            const SpSlurmItem *item = array->items->pdata[i];
            if (item->task != task)
                break;
            g_string_append(script, "    run");
            append_word(script, item->name);
            append_words(script, item->arguments);
            g_string_append_c(script, '\n');
        }
        g_string_append(script, "    ;;\n");
    }
    g_string_append(script, "esac\n\n");
}

char *sp_slurm_script(const SpSlurmArray *array)
{
    GString *script = g_string_new("#!/bin/sh\n");
    append_directives(script, array);

    g_autofree char *directory = g_get_current_dir();
    g_string_append(script, "cd");
    append_word(script, directory);
    g_string_append(script, " || exit 2\n"
                            "status=0\n"
                            "run() {\n"
                            "    printf 'run %s\\n' \"$1\"\n"
                            "    shift\n"
                            "   ");
    append_words(script, array->command);
    g_string_append(script, " --threads=\"${SLURM_CPUS_PER_TASK:-1}\" \"$@\" || status=2\n}\n\n");
    append_tasks(script, array);

    g_string_append(script, "[ $status -ne 0 ] || rm -f");
    append_word(script, array->log_dir);
    g_string_append(script,
                    "/" LOG_PREFIX "\"${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\"" LOG_SUFFIX "\n"
                    "exit $status\n");
    return g_string_free(script, false);
}

char *sp_slurm_log_path(const SpSlurmArray *array, guint task)
{
    return g_strdup_printf("%s/" LOG_PREFIX "%" PRIu64 "_%u" LOG_SUFFIX, array->log_dir, array->id,
                           task);
}

char *sp_slurm_log_glob(const SpSlurmArray *array)
{
    return g_strdup_printf("%s/" LOG_PREFIX "%" PRIu64 "_*" LOG_SUFFIX, array->log_dir, array->id);
}
