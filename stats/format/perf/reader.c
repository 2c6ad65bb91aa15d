/* Reads the text that `perf script` prints. Threads take turns to read a chunk of whole samples,
 * and each adds its chunks to a tally of its own. */
#include <inttypes.h>
#include <pthread.h>

#include "stats/format/limits.h"
#include "stats/format/perf/assemble.h"
#include "stats/format/perf/line.h"
#include "stats/profile/merge.h"
#include "util/pool.h"

#define CHUNK_SIZE ((size_t)256 * 1024) /* stays in a core's cache from reading to parsing */
#define HEAD_SIZE ((size_t)64 * 1024)
#define MAX_SAMPLE_MIB 16
#define MAX_THREADS 8 /* more would only wait for their turn to read */

typedef struct {
    SpPerfLayout layout;
    SpSplit split;
    SpPerfTally *tallies;
    unsigned n_tallies;

    pthread_mutex_t lock; /* guards the rest */
    SpInput *input;
    GString *leftover;   /* the start of the next chunk */
    GArray *line_counts; /* of uint64_t, by chunk */
    GError *failure;
} Work;

static bool is_perf_data(SpSpan head)
{
    return sp_span_starts_with(head, "PERFILE2") || sp_span_starts_with(head, "2ELIFREP") ||
           sp_span_starts_with(head, "PERFFILE");
}

static SpMatch detect(const SpSniff *sniff)
{
    if (is_perf_data(sniff->head))
        return SP_MATCH_SURE;
    if (memchr(sniff->head.data, '\0', sniff->head.length))
        return SP_MATCH_NO;
    return sp_perf_layout(sniff->head).match;
}

/* Reads whole samples into `chunk`, which is left empty at the end. */
static void read_chunk(Work *work, GString *chunk)
{
    g_string_truncate(chunk, 0);
    g_string_append_len(chunk, work->leftover->str, (gssize)work->leftover->len);
    g_string_truncate(work->leftover, 0);
    while (!work->failure) {
        size_t held = chunk->len;
        size_t wanted = MAX(CHUNK_SIZE, held);
        g_string_set_size(chunk, held + wanted + SP_INPUT_PADDING);
        size_t count = sp_input_read(work->input, chunk->str + held, wanted);
        g_string_truncate(chunk, held + count);
        if (count < wanted)
            return;
        size_t whole = sp_perf_whole_samples(&work->layout, (SpSpan){chunk->str, chunk->len});
        if (whole) {
            g_string_append_len(work->leftover, chunk->str + whole, (gssize)(chunk->len - whole));
            g_string_truncate(chunk, whole);
            return;
        }
        if (chunk->len >> 20 >= MAX_SAMPLE_MIB)
            sp_fail(&work->failure, "a sample is longer than the limit of %d MiB", MAX_SAMPLE_MIB);
    }
    g_string_truncate(chunk, 0);
}

static void fill_tally(size_t index, unsigned worker G_GNUC_UNUSED, void *data)
{
    Work *work = data;
    SpPerfTally tally; /* local, so that threads share no cache line */
    g_autoptr(SpPerfParser) parser = sp_perf_parser_new(&tally, &work->layout, work->split);
    g_autoptr(GString) chunk = g_string_new(NULL);

    pthread_mutex_lock(&work->lock);
    for (read_chunk(work, chunk); chunk->len; read_chunk(work, chunk)) {
        guint number = work->line_counts->len;
        g_array_set_size(work->line_counts, number + 1);
        pthread_mutex_unlock(&work->lock);
        uint64_t n_lines = sp_perf_parse_chunk(parser, number, (SpSpan){chunk->str, chunk->len});
        pthread_mutex_lock(&work->lock);
        g_array_index(work->line_counts, uint64_t, number) = n_lines;
        if (!work->failure && sp_stacks_within_limit(tally.profile->tree.count, &work->failure))
            sp_profile_within_limits(tally.profile, &work->failure);
    }
    pthread_mutex_unlock(&work->lock);
    work->tallies[index] = tally;
}

static int compare_problems(const void *a, const void *b)
{
    const SpPerfProblem *left = a;
    const SpPerfProblem *right = b;
    if (left->chunk != right->chunk)
        return left->chunk < right->chunk ? -1 : 1;
    return 0; /* the sort is stable, and one thread found them in order */
}

static void report_problems(const Work *work, SpNotes *notes)
{
    g_autoptr(GArray) problems = g_array_new(false, false, sizeof(SpPerfProblem));
    uint64_t n_problems = 0;
    SpNoteLevel worst = SP_NOTE_GAP;
    for (unsigned i = 0; i < work->n_tallies; i++) {
        const SpPerfTally *tally = &work->tallies[i];
        g_array_append_vals(problems, tally->problems->data, tally->problems->len);
        n_problems += tally->n_problems;
        worst = tally->is_broken ? SP_NOTE_DAMAGE : worst;
    }
    g_array_sort(problems, compare_problems);

    const char *path = sp_input_path(work->input);
    uint64_t lines_before = sp_input_line_number(work->input);
    uint64_t chunk = 0;
    for (guint i = 0; i < MIN(problems->len, SP_PERF_MAX_PROBLEMS); i++) {
        const SpPerfProblem *problem = &g_array_index(problems, SpPerfProblem, i);
        for (; chunk < problem->chunk; chunk++)
            lines_before += g_array_index(work->line_counts, uint64_t, chunk);
        sp_notes_add(notes, problem->level, path, lines_before + problem->line, "%s",
                     problem->text);
    }
    if (n_problems > SP_PERF_MAX_PROBLEMS)
        sp_notes_add(notes, worst, path, 0, "%" PRIu64 " more lines have such problems",
                     n_problems - SP_PERF_MAX_PROBLEMS);
}

static bool add_up(const Work *work, SpReading *reading, GError **error)
{
    const char *path = sp_input_path(reading->input);
    const SpProfile *trees[MAX_THREADS];
    const SpPerfTally *earliest = NULL;
    bool has_chains = false;
    bool has_lone_ids = false;
    for (unsigned i = 0; i < work->n_tallies; i++) {
        const SpPerfTally *tally = &work->tallies[i];
        if (!sp_profile_finish(tally->profile, error))
            return false;
        trees[i] = tally->profile;
        has_chains |= tally->has_chains;
        has_lone_ids |= tally->has_lone_ids;
        if (tally->first_event && (!earliest || tally->first_chunk < earliest->first_chunk))
            earliest = tally;
    }
    if (!earliest)
        return sp_fail_empty(error, path, "holds no samples");
    if (!has_chains)
        sp_notes_add(reading->notes, SP_NOTE_HINT, NULL, 0,
                     "perf samples without call chains have no callers, so totals leave out "
                     "callees; record with 'perf record -g'");
    if (has_lone_ids)
        sp_notes_add(reading->notes, SP_NOTE_WARNING, path, 0,
                     "the samples have one id, usually the thread's, and are split by that; "
                     "print both with 'perf script -F +pid'");

    g_autoptr(SpProfile) sum = sp_profile_merge(trees, work->n_tallies, NULL, error);
    return sum && sp_perf_assemble(sum, earliest->first_event, work->split, reading, error);
}

static bool refuse_perf_data(const char *path, GError **error)
{
    g_autofree char *quoted = g_shell_quote(path);
    return sp_fail_at(error, path, 0,
                      "this is perf's binary file; convert it where it was recorded, with: "
                      "perf script -i %s > perf.txt",
                      g_file_test(path, G_FILE_TEST_IS_REGULAR) ? quoted : "perf.data");
}

/* The description of a large machine (--header -I) would fill the head. */
static void skip_comments(SpInput *input)
{
    SpSpan line;
    while (sp_perf_is_comment(sp_input_peek(input, strlen("# "))))
        sp_input_next_line(input, &line);
}

static bool read_perf(SpReading *reading, GError **error)
{
    SpInput *input = reading->input;
    if (is_perf_data(sp_input_peek(input, HEAD_SIZE)))
        return refuse_perf_data(sp_input_path(input), error);
    skip_comments(input);
    SpSpan head = sp_input_peek_text(input, HEAD_SIZE);

    SpPerfTally tallies[MAX_THREADS];
    g_autoptr(GString) leftover = g_string_new(NULL);
    g_autoptr(GArray) line_counts = g_array_new(false, true, sizeof(uint64_t));
    Work work = {
        .layout = sp_perf_layout((SpSpan){head.data, MIN(head.length, HEAD_SIZE)}),
        .tallies = tallies,
        .n_tallies = head.length < HEAD_SIZE ? 1 : CLAMP(reading->options->threads, 1, MAX_THREADS),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .input = input,
        .leftover = leftover,
        .line_counts = line_counts,
    };
    if (!sp_split_parse(reading->options, &work.split, error))
        return false;
    sp_pool_run(&(SpTasks){work.n_tallies, work.n_tallies, fill_tally, NULL, &work});

    report_problems(&work, reading->notes);
    bool done = !work.failure && add_up(&work, reading, error);
    if (work.failure)
        g_propagate_error(error, work.failure);
    for (unsigned i = 0; i < work.n_tallies; i++)
        sp_perf_tally_clear(&tallies[i]);
    return done;
}

const SpFormat sp_perf_format = {
    .name = "perf", .detect = detect, .read = read_perf, .takes_split = true};
