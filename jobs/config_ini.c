#include "jobs/config_ini.h"

#include "jobs/config_json.h"
#include "util/pool.h"

#define MAX_LINES 5000000
#define MAX_MIB 256 /* of the parameters' whole names and values */

bool sp_config_read(const char *path, SpParameterFunc each, void *data, GError **error)
{
    g_autoptr(SpInput) input = sp_input_open(path, error);
    if (!input)
        return false;
    if (sp_span_starts_with(sp_span_trim(sp_input_peek(input, 1)), "{"))
        return sp_config_read_json(input, each, data, error);
    g_autoptr(GString) section = g_string_new(NULL);
    size_t size = 0;
    SpSpan line;
    while (sp_input_next_line(input, &line)) {
        size += section->len + line.length;
        if (sp_input_line_number(input) > MAX_LINES || size >> 20 >= MAX_MIB)
            return sp_input_fail(input, error, "more than the limit of %d lines or %d MiB",
                                 MAX_LINES, MAX_MIB);
        line = sp_span_trim(line);
        if (sp_span_starts_with(line, "[") && sp_span_ends_with(line, "]")) {
            g_string_truncate(section, 0);
            g_string_append_len(section, line.data + 1, (gssize)line.length - 2);
        } else if (sp_span_find(line, "=")) {
            SpSpan key = sp_span_trim(sp_span_take(&line, '='));
            each((SpSpan){section->str, section->len}, key, sp_span_trim(line), data);
        }
    }
    return sp_input_finish(input, NULL, error);
}

static bool is_output_path(SpSpan key)
{
    static const char *const keys[] = {"host_paths", "outdir", "outfile", "output", "errout"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (sp_span_is(key, keys[i]))
            return true;
    }
    return false;
}

typedef struct {
    GString *text; /* name, NUL, value, NUL, and so on */
    size_t count;
} Loading;

static void append_field(GString *text, SpSpan field, char end)
{
    g_string_append_len(text, field.data, (gssize)strnlen(field.data, field.length));
    g_string_append_c(text, end);
}

static void keep_parameter(SpSpan section, SpSpan key, SpSpan value, void *data)
{
    Loading *loading = data;
    if (is_output_path(key))
        return;
    append_field(loading->text, section, '.');
    append_field(loading->text, key, '\0');
    append_field(loading->text, value, '\0');
    loading->count++;
}

SpConfig *sp_config_load(const char *path, GError **error)
{
    Loading loading = {g_string_new(NULL), 0};
    bool read = sp_config_read(path, keep_parameter, &loading, error);
    g_autoptr(SpConfig) config = g_new0(SpConfig, 1);
    config->text = g_string_free(loading.text, false);
    if (!read)
        return NULL;

    config->parameters = g_new(SpParameter, loading.count);
    for (const char *name = config->text; config->count < loading.count; config->count++) {
        const char *value = name + strlen(name) + 1;
        config->parameters[config->count] = (SpParameter){name, value};
        name = value + strlen(value) + 1;
    }
    return g_steal_pointer(&config);
}

void sp_config_free(SpConfig *config)
{
    if (!config)
        return;
    g_free(config->parameters);
    g_free(config->text);
    g_free(config);
}

typedef struct {
    const SpJobSet *set;
    SpJob *job;
} Lookup;

static bool names_parameter(const char *wanted, SpSpan section, SpSpan key)
{
    return strlen(wanted) == section.length + 1 + key.length && wanted[section.length] == '.' &&
           memcmp(wanted, section.data, section.length) == 0 &&
           sp_span_is(key, wanted + section.length + 1);
}

static void take_if_wanted(SpSpan section, SpSpan key, SpSpan value, void *data)
{
    const Lookup *lookup = data;
    for (guint axis = 0; axis < lookup->set->axes->len; axis++) {
        const char *wanted = sp_job_set_axis(lookup->set, axis)->config_key;
        if (wanted && names_parameter(wanted, section, key))
            sp_job_set_value(lookup->job, axis,
                             (SpAxisValue){.text = g_strndup(value.data, value.length)});
    }
}

typedef struct {
    const SpJobSet *set;
    SpNotes *notes; /* one for each job */
} Filling;

static void fill_job(size_t index, G_GNUC_UNUSED unsigned worker, void *data)
{
    const Filling *filling = data;
    const SpJobSet *set = filling->set;
    SpNotes *notes = &filling->notes[index];
    SpJob *job = sp_job_set_job(set, index);
    for (guint axis = 0; axis < set->axes->len; axis++) {
        if (sp_job_set_axis(set, axis)->config_key)
            sp_job_set_value(job, axis, (SpAxisValue){0});
    }

    char **paths = sp_job_scan(job, &set->globs)->paths[SP_FILE_CONFIG];
    g_autoptr(GError) error = NULL;
    if (paths && (!sp_run_files_check_twins(&job->files, paths[0], &error) ||
                  !sp_config_read(paths[0], take_if_wanted, &(Lookup){set, job}, &error)))
        sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0, "%s", error->message);

    for (guint i = 0; i < set->axes->len; i++) {
        const SpAxis *axis = sp_job_set_axis(set, i);
        if (sp_job_value(job, i))
            continue;
        sp_job_set_value(job, i, (SpAxisValue){.text = g_strdup("")});
        sp_notes_add(notes, SP_NOTE_WARNING, paths ? paths[0] : job->dir, 0,
                     "no %s, so the axis '%s' is empty", paths ? axis->config_key : "config.ini",
                     axis->name);
    }
}

void sp_fill_config_axes(SpJobSet *set, unsigned threads, SpNotes *notes)
{
    g_autofree SpNotes *per_job = g_new0(SpNotes, set->jobs->len);
    Filling filling = {set, per_job};
    sp_pool_run(&(SpTasks){set->jobs->len, threads, fill_job, NULL, &filling});
    for (guint i = 0; i < set->jobs->len; i++)
        sp_notes_move(notes, &per_job[i]);
}
