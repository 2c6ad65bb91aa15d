#include "jobs/job_file_write.h"

#include "util/escape.h"
#include "util/text.h"

#define MAX_LISTED_VALUES 8

/* A JSON string is a YAML one too. */
static void append_setting(GString *text, const char *prefix, const char *value)
{
    g_string_append(text, prefix);
    sp_escape_json(text, value);
    g_string_append_c(text, '\n');
}

/* Ends a comment with a few of the strings in the set `values`. */
static void append_values(GString *text, GHashTable *values)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, values);
    for (void *value; g_hash_table_iter_next(&iterator, &value, NULL);)
        g_ptr_array_add(sorted, value);
    sp_natural_sort(sorted);
    for (guint i = 0; i < MIN(sorted->len, MAX_LISTED_VALUES); i++) {
        g_string_append(text, i ? ", " : "");
        sp_escape_terminal(text, sorted->pdata[i]);
    }
    if (sorted->len > MAX_LISTED_VALUES)
        g_string_append_printf(text, " and %u more", sorted->len - MAX_LISTED_VALUES);
    g_string_append_c(text, '\n');
}

static void append_axes(GString *text, const SpJobSet *set, const char *pattern)
{
    static const char *const repeat_names[] = {"seed", "r", "rep", "repeat", "run", "trial", NULL};
    if (!pattern) {
        g_string_append(text, "\n# Axes come from the runs' names, once those have one form.\n"
                              "# pattern: \"{bench}_l1d{l1d}\"\n");
        return;
    }
    g_string_append(text, "\n# Each {field} of the runs' names is an axis. Rename them at will.\n");
    const char *repeat = "AXIS";
    for (guint axis = 0; axis < set->axes->len; axis++) {
        const char *name = sp_job_set_axis(set, axis)->name;
        g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < set->jobs->len; i++)
            g_hash_table_add(values, (char *)sp_job_value(sp_job_set_job(set, i), axis));
        g_string_append(text, "#   ");
        sp_escape_terminal(text, name);
        g_string_append(text, ": ");
        append_values(text, values);
        if (g_strv_contains(repeat_names, name))
            repeat = name;
    }
    append_setting(text, "pattern: ", pattern);
    g_string_append_printf(text,
                           "\n# The axis that is repeats (seeds) of one experiment.\n"
                           "# repeat: %s\n",
                           repeat);
}

static void append_systems(GString *text, const SpJobSet *set)
{
    g_autoptr(GHashTable) systems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < set->jobs->len; i++) {
        char **paths = sp_job_set_job(set, i)->files.paths[SP_FILE_PROFILE];
        for (; paths && *paths; paths++) {
            g_autofree char *cpu = sp_cpu_of_file(*paths);
            if (cpu && strchr(cpu, '.'))
                g_hash_table_add(systems, g_strndup(cpu, strcspn(cpu, ".")));
        }
    }
    if (g_hash_table_size(systems) < 2)
        return;
    g_string_append(text, "\n# Report the CPUs of only one system: ");
    append_values(text, systems);
    g_string_append(text, "# system: all\n");
}

static void append_globs(GString *text, const SpFileGlobs *globs)
{
    if (globs->profile || globs->stats)
        g_string_append(text, "files:\n");
    if (globs->profile)
        append_setting(text, "  profile: ", globs->profile);
    if (globs->stats)
        append_setting(text, "  stats: ", globs->stats);
    if (globs->each_file)
        g_string_append(text, "each_file: true\n");
}

static bool any_job_has(const SpJobSet *set, SpFileKind kind)
{
    for (guint i = 0; i < set->jobs->len; i++) {
        if (sp_job_set_job(set, i)->files.paths[kind])
            return true;
    }
    return false;
}

GString *sp_job_file_text(const SpJobSet *set, const char *root, const char *pattern)
{
    GString *text = g_string_new("# A job file for stats-profile. To list its jobs: "
                                 "stats-profile jobs -j THIS_FILE\n");
    append_setting(text, "name: ", set->name);
    g_string_append(text, "\n# Each directory under this one that holds results is a job.\n"
                          "# The path is relative to this file.\n");
    append_setting(text, "root: ", root);
    append_globs(text, &set->globs);
    append_axes(text, set, pattern);
    append_systems(text, set);

    g_string_append(text,
                    "\n# Regular expressions for the names of jobs to leave out.\n"
                    "# exclude: [\"^old\"]\n"
                    "\n# Categories: linux for kernels, libc for user programs, or a file.\n");
    g_string_append(text, any_job_has(set, SP_FILE_TRACE) ? "rules: libc\n" : "# rules: linux\n");
    if (any_job_has(set, SP_FILE_CONFIG))
        g_string_append(text, "\n# More axes, from each run's config.ini.\n"
                              "# config: {l1d_bytes: system.cpu.dcache.size}\n");
    if (any_job_has(set, SP_FILE_STATS))
        g_string_append(text, "\n# The columns of stats, compare and report, and the dump to use.\n"
                              "# stats: [insts, ipc, l1d_mpki]\n"
                              "# dump: last\n"
                              "\n# The limits of check.\n"
                              "# checks:\n"
                              "#   - {stat: ipc, max_drop: 2%}\n");
    return text;
}
