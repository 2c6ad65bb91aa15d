#include <glib/gstdio.h>
#include <unistd.h>

#include "stats/format/stats_txt/reader.h"
#include "tests/unit/support.h"

#define N_NAMES 60
#define N_DUMPS 40

/* Half of the stats are wanted. */
static const void *tag_by_last_digit(const char *name, G_GNUC_UNUSED void *data)
{
    return strchr("02468", name[strlen(name) - 1]) ? name : NULL;
}

static void print_dump(SpDump *dump, void *text)
{
    g_string_append_printf(text, "line %" G_GUINT64_FORMAT "\n", dump->line);
    for (guint i = 0; i < dump->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(dump, i);
        char value[SP_NUMBER_SIZE];
        g_string_append_printf(text, "%s=%s\n", stat->info->name,
                               sp_value_format(value, stat->value));
    }
    sp_dump_free(dump);
}

/* Lines come and go, change their length, and turn into Ruby's vectors. The long names differ only
 * at their ends. Returns the number of lines. */
static unsigned add_stats(GString *file, GString *expected, GRand *random)
{
    unsigned n_lines = 0;
    for (int i = 0; i < N_NAMES; i++) {
        int chance = g_rand_int_range(random, 0, 20);
        if (chance == 0)
            continue;
        n_lines++;
        g_autofree char *name = g_strdup_printf("s%0*d", 2 + i / 4 * 7, i);
        int value = g_rand_int_range(random, 0, 1000);
        int comment = chance == 1 ? g_rand_int_range(random, 1, 300) : 1 + 3 * i;
        g_string_append_printf(file, "%s %c %4d # %*s\n", name, chance == 2 ? '|' : ' ', value,
                               comment, "x");
        if (chance == 2 || i % 2 == 0)
            g_string_append_printf(expected, "%s%s=%d\n", name, chance == 2 ? "::0" : "", value);
    }
    return n_lines;
}

START_TEST(vector_code_and_parts_change_nothing)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) file = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    for (unsigned dump = 0, line = 1; dump < N_DUMPS; dump++) {
        g_string_append(file, "---------- Begin Simulation Statistics ----------\n");
        g_string_append_printf(expected, "line %u\n", line);
        line += 2 + add_stats(file, expected, random);
        g_string_append(file, "---------- End Simulation Statistics   ----------\n");
    }
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    ck_assert(g_file_set_contents(path, file->str, -1, NULL));

    static const SpStatsReadOptions ways[] = {
        {.threads = 1, .portable = true},
        {.threads = 1},
        {.threads = 3, .part_size = 997},
        {.threads = 2, .part_size = 30011, .portable = true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(SpStatCatalog) catalog = sp_stat_catalog_new(tag_by_last_digit, NULL);
        g_autoptr(SpStatsReader) reader = sp_stats_reader_new(catalog, &ways[i]);
        g_autoptr(GString) found = g_string_new(NULL);
        ck_assert(sp_stats_read(reader, path, print_dump, found, NULL, NULL));
        ck_assert_msg(g_string_equal(found, expected), "way %zu misreads %s", i, path);
    }
    g_unlink(path);
}
END_TEST

SP_SUITE(stats_reader, vector_code_and_parts_change_nothing)
