#include "jobs/job.h"

#include "util/number.h"
#include "util/text.h"

SpJob *sp_job_new(char *name, char *dir)
{
    SpJob *job = g_new0(SpJob, 1);
    job->name = name;
    job->dir = dir;
    return job;
}

void sp_job_free(SpJob *job)
{
    if (!job)
        return;
    for (guint i = 0; i < job->n_values; i++)
        g_free(job->values[i].text);
    if (job->attributes)
        g_hash_table_unref(job->attributes);
    g_clear_pointer(&job->joined, g_array_unref);
    sp_run_files_clear(&job->files);
    g_free(job->values);
    g_free(job->name);
    g_free(job->dir);
    g_free(job);
}

void sp_job_set_value(SpJob *job, guint axis, SpAxisValue value)
{
    if (axis >= job->n_values)
        job->values = g_renew(SpAxisValue, job->values, axis + 1);
    while (job->n_values <= axis)
        job->values[job->n_values++] = (SpAxisValue){0};
    g_free(job->values[axis].text);
    job->values[axis] = value;
}

static const SpJoinedCell *joined_cell(const SpJob *job, const char *name)
{
    for (guint i = 0; job->joined && i < job->joined->len; i++) {
        const SpJoinedCell *cell = &g_array_index(job->joined, SpJoinedCell, i);
        if (g_str_equal(cell->name, name))
            return cell;
    }
    return NULL;
}

const char *sp_job_attribute(const SpJob *job, const char *name)
{
    const SpYamlNode *node = job->attributes ? g_hash_table_lookup(job->attributes, name) : NULL;
    const SpJoinedCell *cell = node ? NULL : joined_cell(job, name);
    if (cell)
        return cell->text;
    return node ? node->text : NULL;
}

/* The jobs that were set aside follow the others. NULL past the end. */
static SpJob *any_job(const SpJobSet *set, guint index)
{
    if (index < set->jobs->len)
        return sp_job_set_job(set, index);
    index -= set->jobs->len;
    return index < set->set_aside->len ? set->set_aside->pdata[index] : NULL;
}

/* The first job that has the attribute, or NULL. */
static const SpJob *first_with(const SpJobSet *set, const char *name)
{
    const SpJob *job;
    for (guint i = 0; (job = any_job(set, i)) && !sp_job_attribute(job, name); i++)
        continue;
    return job;
}

void sp_job_set_borrow_attributes(SpJobSet *set, const SpJobSet *lender)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    SpJob *job;
    for (guint i = 0; (job = any_job(lender, i)); i++)
        g_hash_table_insert(by_name, job->name, job);
    for (guint i = 0; (job = any_job(set, i)); i++) {
        const SpJob *namesake = g_hash_table_lookup(by_name, job->name);
        if (namesake && namesake->attributes && !job->attributes)
            job->attributes = g_hash_table_ref(namesake->attributes);
        if (namesake && namesake->joined && !job->joined)
            job->joined = g_array_ref(namesake->joined);
    }
}

static bool is_joined_stat(const SpJob *job, const char *name)
{
    const SpJoinedCell *cell = job ? joined_cell(job, name) : NULL;
    return cell && cell->is_stat;
}

bool sp_job_set_has_attribute(const SpJobSet *set, const char *name)
{
    const SpJob *job = first_with(set, name);
    return job && !is_joined_stat(job, name);
}

bool sp_job_set_adds_stat(const SpJobSet *set, const char *name)
{
    const GArray *extractions = set->extras.extractions;
    for (guint i = 0; extractions && i < extractions->len; i++) {
        if (g_str_equal(g_array_index(extractions, SpExtraction, i).name, name))
            return true;
    }
    return is_joined_stat(first_with(set, name), name);
}

const char *sp_job_field(const SpJobSet *set, const SpJob *job, const char *field)
{
    for (guint axis = 0; axis < set->axes->len; axis++) {
        if (g_str_equal(sp_job_set_axis(set, axis)->name, field))
            return sp_job_value(job, axis);
    }
    const char *attribute = sp_job_attribute(job, field);
    if (attribute)
        return attribute;
    return g_str_equal(field, "job") || g_str_equal(field, "name") ? job->name : NULL;
}

char *sp_job_name_without(const SpJob *job, uint64_t axes)
{
    GString *name = g_string_new(NULL);
    for (size_t at = 0; job->name[at]; at++) {
        bool dropped = false;
        for (guint i = 0; i < job->n_values; i++) {
            const SpAxisValue *value = &job->values[i];
            dropped |= (axes >> i & 1) && at >= value->name_start && at < value->name_end;
        }
        bool is_stranded_separator = at > 0 && name->len == 0 && g_ascii_ispunct(job->name[at]);
        if (!dropped && !is_stranded_separator)
            g_string_append_c(name, job->name[at]);
    }
    if (name->len == 0)
        g_string_append(name, "all");
    return g_string_free(name, false);
}

const SpRunFiles *sp_job_scan(SpJob *job, const SpFileGlobs *globs)
{
    if (!job->files.scanned)
        sp_run_files_scan(&job->files, job->dir, globs, NULL);
    return &job->files;
}

static void clear_axis(void *data)
{
    SpAxis *axis = data;
    g_free(axis->name);
    g_free(axis->config_key);
}

static void free_job(void *job)
{
    sp_job_free(job);
}

SpJobSet *sp_job_set_new(void)
{
    SpJobSet *set = g_new0(SpJobSet, 1);
    set->axes = g_array_new(false, false, sizeof(SpAxis));
    g_array_set_clear_func(set->axes, clear_axis);
    set->jobs = g_ptr_array_new_with_free_func(free_job);
    set->set_aside = g_ptr_array_new_with_free_func(free_job);
    set->joined_texts = g_string_chunk_new(4096);
    set->left_out = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    set->excludes = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    return set;
}

void sp_job_set_free(SpJobSet *set)
{
    if (!set)
        return;
    g_ptr_array_unref(set->jobs);
    g_ptr_array_unref(set->set_aside);
    g_hash_table_unref(set->left_out);
    g_ptr_array_unref(set->excludes);
    g_string_chunk_free(set->joined_texts);
    sp_extras_clear(&set->extras);
    g_array_unref(set->axes);
    sp_yaml_free(set->job_file);
    g_free(set->omission);
    g_free(set->name);
    g_free(set);
}

bool sp_job_set_add_axis(SpJobSet *set, const char *name, guint *index, GError **error)
{
    if (sp_job_set_find_axis(set, name, index, NULL))
        return true;
    if (set->axes->len == SP_MAX_AXES)
        return sp_fail(error, "more than the limit of %d axes", SP_MAX_AXES);
    SpAxis axis = {.name = g_strdup(name)};
    *index = set->axes->len;
    g_array_append_val(set->axes, axis);
    return true;
}

bool sp_job_set_find_axis(const SpJobSet *set, const char *name, guint *index, GError **error)
{
    const char *names[SP_MAX_AXES + 1] = {NULL};
    for (*index = 0; *index < set->axes->len; (*index)++) {
        names[*index] = sp_job_set_axis(set, *index)->name;
        if (g_str_equal(names[*index], name))
            return true;
    }
    if (set->axes->len == 0)
        return sp_fail(error, "no axis '%s'; axes come from a job file, --pattern or --config",
                       name);
    g_autofree char *advice = sp_suggest(name, names);
    return sp_fail(error, "no axis '%s'; %s", name, advice);
}

uint64_t sp_job_set_repeat_axes(const SpJobSet *set)
{
    uint64_t axes = 0;
    for (guint i = 0; i < set->axes->len; i++)
        axes |= (uint64_t)sp_job_set_axis(set, i)->repeat << i;
    return axes;
}

static guint move_jobs(SpJobSet *set, bool (*keep)(SpJob *job, void *data), void *data,
                       GPtrArray *removed)
{
    guint before = set->jobs->len;
    guint kept = 0;
    for (guint i = 0; i < before; i++) {
        SpJob *job = g_steal_pointer(&set->jobs->pdata[i]);
        if (keep(job, data)) {
            set->jobs->pdata[kept++] = job;
        } else {
            g_hash_table_add(set->left_out, g_strdup(job->name));
            g_ptr_array_add(removed, job);
        }
    }
    g_ptr_array_set_size(set->jobs, (gint)kept);
    return before - kept;
}

guint sp_job_set_filter(SpJobSet *set, bool (*keep)(SpJob *job, void *data), void *data)
{
    g_autoptr(GPtrArray) removed = g_ptr_array_new_with_free_func(free_job);
    return move_jobs(set, keep, data, removed);
}

guint sp_job_set_narrow(SpJobSet *set, bool (*keep)(SpJob *job, void *data), void *data)
{
    return move_jobs(set, keep, data, set->set_aside);
}

void sp_job_set_note_omission(SpJobSet *set, char *message, SpNotes *notes)
{
    sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0, "%s", message);
    if (set->omission)
        g_free(message);
    else
        set->omission = message;
}

const SpYamlNode *sp_job_set_setting(const SpJobSet *set, const char *key)
{
    return set->job_file ? sp_yaml_get(sp_yaml_root(set->job_file), key) : NULL;
}

bool sp_axis_value_matches(const char *value, const char *typed)
{
    if (g_str_equal(value, typed))
        return true;

    /* Without a unit on either side they are names, and 010 is not 10. */
    double value_bytes;
    double typed_bytes;
    return (g_str_has_suffix(value, "B") || g_str_has_suffix(typed, "B")) &&
           sp_parse_size(sp_span_of(value), &value_bytes) &&
           sp_parse_size(sp_span_of(typed), &typed_bytes) && value_bytes == typed_bytes;
}
