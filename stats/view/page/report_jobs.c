/* The report's overview, and its list of jobs. */
#include "stats/view/chart/job_labels.h"
#include "stats/view/page/report_sections.h"
#include "util/text.h"

#define MOST_NAMED_JOBS 5
#define MOST_NAMED_VALUES 6
#define MOST_NOTES_A_JOB 3
#define LONGEST_VALUE 24
#define LONGEST_NOTE 400

/* Which kinds of input any run of the sweep has. */
typedef struct {
    bool stats;
    bool profiles;
} Inputs;

static Inputs find_inputs(const SpReport *report)
{
    Inputs inputs = {0};
    for (guint i = 0; i < report->runs->len; i++) {
        inputs.stats |= sp_report_run(report, i)->stats_status != SP_RUN_MISSING;
        inputs.profiles |= sp_report_run(report, i)->profile_status != SP_RUN_MISSING;
    }
    return inputs;
}

/* People often trace only a few runs, so lacking a profile is no failure; lacking the statistics
 * that others have is. */
static SpRunStatus status_of(const SpRun *run, Inputs inputs)
{
    SpRunStatus status = inputs.stats ? run->stats_status : run->profile_status;
    if (run->profile_status != SP_RUN_MISSING)
        status = MAX(status, run->profile_status);
    return run->notes.damaged ? MAX(status, SP_RUN_TRUNCATED) : status;
}

static guint count_failed(const SpReport *report, GString *names)
{
    Inputs inputs = find_inputs(report);
    guint count = 0;
    for (guint i = 0; i < report->runs->len; i++) {
        const SpRun *run = sp_report_run(report, i);
        SpRunStatus status = status_of(run, inputs);
        if (status != SP_RUN_OK && ++count <= MOST_NAMED_JOBS)
            g_string_append_printf(names, "\n%s (%s)", run->job->name, sp_run_status_name(status));
    }
    if (count > MOST_NAMED_JOBS)
        g_string_append_printf(names, "\nand %u more", count - MOST_NAMED_JOBS);
    return count;
}

static char *describe_values(const SpJobSet *jobs, guint axis)
{
    g_auto(SpStrings) values = {0};
    for (guint i = 0; i < jobs->jobs->len; i++) {
        const char *value = sp_job_value(sp_job_set_job(jobs, i), axis);
        if (*value)
            sp_strings_add(&values, sp_span_of(value));
    }
    if (values.count == 0 || values.count > MOST_NAMED_VALUES)
        return g_strdup_printf("%u values", values.count);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (uint32_t id = 0; id < values.count; id++)
        g_ptr_array_add(sorted, (char *)sp_strings_text(&values, id));
    sp_natural_sort(sorted);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < sorted->len; i++) {
        g_autofree char *value = sp_text_shorten(sorted->pdata[i], LONGEST_VALUE);
        g_string_append_printf(text, "%s%s", i ? " · " : "", value);
    }
    return g_string_free(text, false);
}

static char *describe_axis(const SpJobSet *jobs, const SpAxis *axis)
{
    const char *title = sp_axis_title(jobs, axis->name);
    if (!g_str_equal(title, axis->name))
        return g_strdup_printf("%s: %s", axis->name, title);
    bool needs_saying = axis->repeat && !g_str_has_prefix(axis->name, "repeat");
    return g_strconcat(axis->name, needs_saying ? " (repeats)" : "", NULL);
}

void sp_report_add_overview(SpPage *page, const SpReport *report)
{
    const SpJobSet *jobs = report->jobs;
    g_autoptr(GString) failed = g_string_new(NULL);
    guint n_failed = count_failed(report, failed);

    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree SpPageFact *facts = g_new(SpPageFact, jobs->axes->len + 1);
    char *complete = g_strdup_printf("%u of %u", jobs->jobs->len - n_failed, jobs->jobs->len);
    g_ptr_array_add(texts, complete);
    facts[0] = (SpPageFact){complete, "jobs ok", n_failed ? SP_TONE_WARN : SP_TONE_GOOD};
    for (guint i = 0; i < jobs->axes->len; i++) {
        const SpAxis *axis = sp_job_set_axis(jobs, i);
        char *values = describe_values(jobs, i);
        char *label = describe_axis(jobs, axis);
        g_ptr_array_add(texts, values);
        g_ptr_array_add(texts, label);
        facts[i + 1] = (SpPageFact){values, label, SP_TONE_PLAIN};
    }
    sp_page_add_facts(page, facts, jobs->axes->len + 1);
    if (n_failed)
        sp_page_add_text(page, SP_TONE_WARN, "Missing or damaged, for reasons given under Jobs:%s",
                         failed->str);
}

static void add_status(SpTable *table, SpRunStatus status)
{
    static const SpTone tones[] = {
        [SP_RUN_OK] = SP_TONE_GOOD,
        [SP_RUN_TRUNCATED] = SP_TONE_WARN,
        [SP_RUN_EMPTY] = SP_TONE_BAD,
        [SP_RUN_MISSING] = SP_TONE_BAD,
    };
    sp_table_add_text(table, sp_run_status_name(status));
    sp_table_set_tone(table, tones[status]);
}

static void add_plain_status(SpTable *table, SpRunStatus status)
{
    sp_table_add_text(table, status == SP_RUN_MISSING ? "none" : sp_run_status_name(status));
    sp_table_set_tone(table, status == SP_RUN_OK ? SP_TONE_PLAIN : SP_TONE_DIM);
}

static SpTable *job_table(const SpReport *report)
{
    Inputs inputs = find_inputs(report);
    bool has_both = inputs.stats && inputs.profiles;
    SpTable *table = sp_table_new();
    sp_table_add_job_columns(table, report->jobs);
    sp_table_add_column(table, "status", SP_COLUMN_TEXT);
    if (has_both) {
        sp_table_add_column(table, "stats", SP_COLUMN_TEXT);
        sp_table_add_column(table, "profile", SP_COLUMN_TEXT);
    }
    sp_table_add_column(table, "dir", SP_COLUMN_TEXT);
    for (guint i = 0; i < report->runs->len; i++) {
        const SpRun *run = sp_report_run(report, i);
        sp_table_add_job(table, run->job);
        add_status(table, status_of(run, inputs));
        if (has_both) {
            add_plain_status(table, run->stats_status);
            add_plain_status(table, run->profile_status);
        }
        sp_table_add_text(table, run->job->dir);
        sp_table_set_tone(table, SP_TONE_DIM);
    }
    return table;
}

/* A hint is true of many runs alike, so it is listed once, without a job. */
static SpTable *note_table(const SpReport *report)
{
    SpTable *table = sp_table_new();
    table->title = g_strdup("Warnings");
    sp_table_add_column(table, "job", SP_COLUMN_TEXT);
    sp_table_add_column(table, "message", SP_COLUMN_TEXT);
    g_autoptr(GHashTable) hints = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < report->runs->len; i++) {
        const SpRun *run = sp_report_run(report, i);
        size_t n_own = 0;
        for (size_t j = 0; j < run->notes.count; j++) {
            const SpNote *note = &run->notes.items[j];
            bool is_hint = note->level == SP_NOTE_HINT;
            if (is_hint ? !g_hash_table_add(hints, note->text) : ++n_own > MOST_NOTES_A_JOB)
                continue;
            g_autofree char *text = sp_text_shorten(note->text, LONGEST_NOTE);
            sp_table_add_text(table, is_hint ? NULL : run->job->name);
            sp_table_add_text(table, text);
        }
        if (n_own > MOST_NOTES_A_JOB && !table->footer)
            table->footer = g_strdup_printf("Only each job's first %d.", MOST_NOTES_A_JOB);
    }
    return table;
}

void sp_report_add_jobs(SpPage *page, const SpReport *report)
{
    g_autoptr(SpTable) jobs = job_table(report);
    g_autoptr(SpTable) notes = note_table(report);
    sp_page_add_section(page, "Jobs");
    sp_page_add_table(page, jobs);
    if (sp_table_row_count(notes))
        sp_page_add_table(page, notes);
}
