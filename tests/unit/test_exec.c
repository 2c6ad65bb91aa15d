/* No scanner, block size, cache size or number of threads may change what a trace reads as. */
#include "stats/trace/exec.h"
#include "tests/unit/support.h"

#define SAMPLE_SIZE 150000
#define LARGE (1 << 20)

static const char *const samples[] = {
    "tests/data/exec/x86-atomic.gz",        "tests/data/exec/x86-no-macro.gz",
    "tests/data/exec/x86-no-micro.gz",      "tests/data/exec/arm-o3-all-flags.gz",
    "tests/data/exec/riscv-minor-mixed.gz",
};

/* It ends in mid-line, so the line numbers of the notes are compared too. */
static GString *load(const char *path)
{
    g_autoptr(SpInput) input = sp_input_open(path, NULL);
    ck_assert_msg(input, "%s is missing", path);
    SpSpan text = sp_input_peek(input, SAMPLE_SIZE);
    return g_string_new_len(text.data, (gssize)MIN(text.length, SAMPLE_SIZE));
}

static char *describe(const GString *text, SpExecTuning tuning, unsigned threads)
{
    g_autoptr(SpInput) input = sp_input_from_memory("input", (SpSpan){text->str, text->len});
    g_autoptr(GPtrArray) profiles = sp_profile_array_new();
    g_auto(SpNotes) notes = {0};
    g_autoptr(GError) error = NULL;
    SpReading reading = {input, &(SpReadOptions){.threads = threads}, profiles, &notes};
    if (!sp_exec_read(&reading, tuning, &error))
        return g_strdup(error->message);

    GString *all = g_string_new(notes.damaged ? sp_notes_first_damage(&notes) : "");
    for (guint i = 0; i < profiles->len; i++) {
        const SpProfile *profile = profiles->pdata[i];
        const SpCallTree *tree = &profile->tree;
        g_string_append_printf(all, "\n%s:", profile->cpu);
        for (SpNodeId id = 1; id < tree->count; id++) {
            g_string_append_printf(all, "\n%u %s %" G_GINT64_FORMAT, tree->nodes[id].parent,
                                   sp_symbols_name(&profile->symbols, tree->nodes[id].symbol),
                                   sp_costs_get(&tree->calls, id, SP_CALLS));
            for (SpMetricId metric = 0; metric < profile->n_metrics; metric++)
                g_string_append_printf(all, " %" G_GINT64_FORMAT,
                                       sp_costs_get(&tree->self, id, metric));
        }
    }
    return g_string_free(all, false);
}

static void check_against_plain(const GString *text, size_t block_size, size_t cache_size,
                                unsigned threads)
{
    g_autofree char *expected = describe(text, (SpExecTuning){SP_SCANNER_PLAIN, LARGE, LARGE}, 1);
    assert_contains(expected, "\n0 ");
    for (SpScanner scanner = SP_SCANNER_PLAIN; scanner <= sp_best_scanner(); scanner++) {
        g_autofree char *got =
            describe(text, (SpExecTuning){scanner, block_size, cache_size}, threads);
        ck_assert_msg(g_str_equal(got, expected),
                      "scanner %u differs with blocks of %zu, a cache of %zu and %u threads",
                      scanner, block_size, cache_size, threads);
    }
}

START_TEST(real_traces_read_the_same_every_way)
{
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(GString) text = load(samples[i]);
        check_against_plain(text, LARGE, LARGE, 1);
        check_against_plain(text, 61, LARGE, 1);
        check_against_plain(text, 1009, LARGE, 4);
        check_against_plain(text, 4096, 1, 3);
    }
}

START_TEST(a_block_may_end_at_any_byte)
{
    g_autoptr(GString) text = load(samples[0]);
    g_string_truncate(text, 1500);
    for (size_t block_size = 1; block_size < 400; block_size++)
        check_against_plain(text, block_size, LARGE, 1);
}

/* A guess must not pass for a line that differs from it in one byte, wherever that is. */
START_TEST(damaged_lines_read_the_same_every_way)
{
    static const char bytes[] = "=:@+. \t\r\n09x\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(GString) text = load(samples[i]);
        for (int n = 0; n < 500; n++) {
            char *at = text->str + g_rand_int_range(random, 0, (gint32)text->len);
            const char *line = memrchr(text->str, '\n', (size_t)(at - text->str));
            bool is_in_results = line && memchr(line, '=', (size_t)(at - line));
            if (!is_in_results)
                *at = bytes[g_rand_int_range(random, 0, sizeof bytes)];
        }
        check_against_plain(text, 8192, LARGE, 2);
    }
}

START_TEST(ticks_and_names_of_every_length_read_the_same_every_way)
{
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t tick = 0;
    for (int length = 1; length < 300; length++) {
        g_autofree char *name = g_strnfill((gsize)length, 'f');
        for (int i = 0; i < 6; i++) {
            tick += tick / 45 + 1;
            g_string_append_printf(text,
                                   "%*" G_GUINT64_FORMAT ": cpu: 0x40 @%s%c    : mov\teax : D=%d\n",
                                   length % 9, tick, name, i < 4 ? 'a' : 'b', i);
        }
    }
    ck_assert_uint_gt(tick, UINT64_C(100000000000000000));
    check_against_plain(text, LARGE, LARGE, 1);
}

SP_SUITE(exec, real_traces_read_the_same_every_way, a_block_may_end_at_any_byte,
         damaged_lines_read_the_same_every_way,
         ticks_and_names_of_every_length_read_the_same_every_way)
