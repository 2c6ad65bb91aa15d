#include "stats/sweep/extra_stats.h"

#include "jobs/each_file.h"
#include "stats/format/extract.h"
#include "util/int_map.h"
#include "util/path.h"

struct SpExtraStats {
    SpDump *dump;
    GPtrArray *paths; /* where each stat of it came from; borrowed */
    bool has_files;
};

typedef struct {
    SpExtraStats *extras;
    const SpJob *job;
    SpStatFiles *files;
    SpNotes *notes;
} Reading;

/* Says where the latest stats came from, or, after an error, takes them back. */
static void settle(const Reading *reading, const char *path, const GError *error)
{
    SpExtraStats *extras = reading->extras;
    if (error) {
        sp_notes_add_error(reading->notes, error);
        g_array_set_size(extras->dump->stats, extras->paths->len);
    }
    while (extras->paths->len < extras->dump->stats->len)
        g_ptr_array_add(extras->paths, (char *)path);
}

/* The file's stem. Under --each-file that is the job's name, so what follows it is taken. */
static char *prefix_for(const SpJob *job, const char *path)
{
    char **own = job->files.paths[SP_FILE_STATS];
    if (!job->shares_dir || !own)
        return sp_file_stem(path);
    g_autofree char *stem = sp_file_stem(own[0]);
    g_autofree char *name = sp_plain_file_name(path);
    return sp_file_stem(name + MIN(strlen(stem) + 1, strlen(name)));
}

static bool matches_any(const GPtrArray *globs, const char *path)
{
    for (guint i = 0; i < globs->len; i++) {
        if (sp_glob_matches_path(globs->pdata[i], path))
            return true;
    }
    return false;
}

/* A wide glob such as *.json also matches the run's own statistics and configuration. */
static bool is_further_file(const SpJob *job, const char *path)
{
    char **own = job->files.paths[SP_FILE_STATS];
    g_autofree char *name = sp_plain_file_name(path);
    bool is_config = job->files.paths[SP_FILE_CONFIG] && g_str_has_prefix(name, "config.");
    return !is_config && !(own && g_str_equal(own[0], path));
}

static void report_no_match(const Reading *reading, const char *flag, const char *glob)
{
    sp_notes_add(reading->notes, SP_NOTE_DAMAGE, reading->job->dir, 0,
                 "no file of the run '%s' matches %s '%s'", reading->job->name, flag, glob);
}

static void read_further_files(const Reading *reading, const GPtrArray *globs)
{
    const SpJob *job = reading->job;
    char **paths = job->files.paths[SP_FILE_EXTRA];
    for (char **path = paths; path && *path; path++) {
        if (!matches_any(globs, *path) || !is_further_file(job, *path))
            continue;
        g_autofree char *prefix = prefix_for(job, *path);
        g_autoptr(GError) error = NULL;
        reading->extras->has_files |=
            sp_run_files_check_twins(&job->files, *path, &error) &&
            sp_stat_files_add(reading->files, *path, prefix, reading->extras->dump, &error);
        settle(reading, *path, error);
    }
    for (guint i = 0; i < globs->len; i++) {
        bool is_matched = false;
        for (char **path = paths; path && *path; path++)
            is_matched |= sp_glob_matches_path(globs->pdata[i], *path);
        if (!is_matched)
            report_no_match(reading, "--also", globs->pdata[i]);
    }
}

/* A job that is one file of many is searched itself, if it matches. NULL after a note. */
static const char *file_to_search(const Reading *reading, const char *glob)
{
    const SpJob *job = reading->job;
    char **own = job->files.paths[SP_FILE_STATS];
    if ((job->is_file || job->shares_dir) && own && sp_glob_matches_path(glob, own[0]))
        return own[0];
    const char *found = NULL;
    for (char **path = job->files.paths[SP_FILE_EXTRA]; path && *path; path++) {
        if (!sp_glob_matches_path(glob, *path))
            continue;
        if (found) {
            sp_notes_add(reading->notes, SP_NOTE_DAMAGE, job->dir, 0,
                         "both %s and %s match --extract '%s'; narrow the glob", found, *path,
                         glob);
            return NULL;
        }
        found = *path;
    }
    if (!found)
        report_no_match(reading, "--extract", glob);
    return found;
}

static void extract(const Reading *reading, const SpExtraction *extraction)
{
    SpStatSink *sink = sp_stat_files_sink(reading->files);
    sp_sink_start(sink, reading->extras->dump, extraction->name);
    const char *path = sp_sink_wants(sink) ? file_to_search(reading, extraction->glob) : NULL;
    if (!path)
        return;
    SpValue value = SP_ABSENT;
    g_autoptr(GError) error = NULL;
    if (sp_run_files_check_twins(&reading->job->files, path, &error) &&
        sp_extract_number(path, extraction->regex, &value, &error) && sp_value_is_absent(value))
        sp_fail_at(&error, path, 0, "no line matches '%s', so %s is empty",
                   g_regex_get_pattern(extraction->regex), extraction->name);
    sp_sink_put(sink, value, "", "");
    reading->extras->has_files |= !error;
    settle(reading, path, error);
}

static void add_joined(const Reading *reading, const SpJoinedCell *cell)
{
    SpStatSink *sink = sp_stat_files_sink(reading->files);
    sp_sink_start(sink, reading->extras->dump, cell->name);
    if (cell->is_stat)
        sp_sink_put(sink, cell->value, "", "");
    settle(reading, cell->path, NULL);
}

SpExtraStats *sp_extra_stats_read(const SpJob *job, const SpJobSet *jobs, SpStatFiles *files,
                                  SpNotes *notes)
{
    const SpExtras *wanted = &jobs->extras;
    if (!wanted->globs && !job->joined)
        return NULL;
    SpExtraStats *extras = g_new(SpExtraStats, 1);
    *extras = (SpExtraStats){.dump = sp_dump_new(0), .paths = g_ptr_array_new()};
    Reading reading = {extras, job, files, notes};
    if (wanted->globs) {
        read_further_files(&reading, wanted->also);
        for (guint i = 0; i < wanted->extractions->len; i++)
            extract(&reading, &g_array_index(wanted->extractions, SpExtraction, i));
    }
    for (guint i = 0; job->joined && i < job->joined->len; i++)
        add_joined(&reading, &g_array_index(job->joined, SpJoinedCell, i));
    return extras;
}

void sp_extra_stats_free(SpExtraStats *extras)
{
    if (!extras)
        return;
    sp_dump_free(extras->dump);
    g_ptr_array_unref(extras->paths);
    g_free(extras);
}

bool sp_extra_stats_has_files(const SpExtraStats *extras)
{
    return extras && extras->has_files;
}

static bool refuse_twice(const SpStat *stat, const char *path, const char *other, GError **error)
{
    return sp_fail_at(error, path, 0,
                      "gives the stat %s, and so does %s; a name can have one source",
                      stat->info->name, other);
}

bool sp_extra_stats_append(const SpExtraStats *extras, SpDump *dump, const char *path,
                           GError **error)
{
    const GArray *stats = extras->dump->stats;
    g_auto(SpIntMap) places = {0};
    for (guint i = 0; i < stats->len; i++) {
        const SpStat *stat = sp_dump_stat(extras->dump, i);
        uint32_t first = sp_int_map_add(&places, stat->info->id, i);
        if (first != i)
            return refuse_twice(stat, extras->paths->pdata[i], extras->paths->pdata[first], error);
    }
    for (guint i = 0; stats->len && i < dump->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(dump, i);
        uint32_t place = sp_int_map_find(&places, stat->info->id);
        if (place != SP_NO_INDEX)
            return refuse_twice(stat, extras->paths->pdata[place], path, error);
    }
    g_array_append_vals(dump->stats, stats->data, stats->len);
    return true;
}
