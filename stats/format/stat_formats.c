#include "stats/format/stat_formats.h"

#include "stats/format/foreign.h"
#include "stats/format/read.h"
#include "stats/format/stat_format.h"
#include "util/path.h"

#define SHORT_HEAD 512
#define LONG_HEAD ((size_t)64 * 1024)

extern const SpStatFormat sp_stats_json_format;
extern const SpStatFormat sp_champsim_json_format;
extern const SpStatFormat sp_mcpat_format;
extern const SpStatFormat sp_champsim_text_format;
extern const SpStatFormat sp_plain_json_format;
extern const SpStatFormat sp_plain_csv_format;

/* A file that is none of these is taken for stats.txt, whose first dump may come after any text. */
static const SpStatFormat *const formats[] = {
    &sp_stats_json_format, &sp_champsim_json_format, &sp_plain_json_format,
    &sp_mcpat_format,      &sp_champsim_text_format, &sp_plain_csv_format,
};

struct SpStatFiles {
    SpStatsReader *stats_txt;
    SpStatSink *sink;
    SpProgress *progress;
};

SpStatFiles *sp_stat_files_new(SpStatCatalog *catalog, const SpStatsReadOptions *options)
{
    SpStatFiles *files = g_new(SpStatFiles, 1);
    *files = (SpStatFiles){sp_stats_reader_new(catalog, options), sp_sink_new(catalog),
                           options->progress};
    return files;
}

void sp_stat_files_free(SpStatFiles *files)
{
    if (!files)
        return;
    sp_stats_reader_free(files->stats_txt);
    sp_sink_free(files->sink);
    g_free(files);
}

SpStatSink *sp_stat_files_sink(SpStatFiles *files)
{
    return files->sink;
}

static SpSpan head_of(SpInput *input, size_t size)
{
    SpSpan head = sp_input_peek(input, size);
    head.length = MIN(head.length, size);
    return head;
}

static bool begins_a_dump(SpSpan head)
{
    return sp_span_find(head, "Begin Simulation Statistics");
}

static const SpStatFormat *find_format(SpSpan head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (formats[i]->detect(head))
            return formats[i];
    }
    return NULL;
}

/* NULL for stats.txt, and for what is not known. Most files show what they are at once. */
static const SpStatFormat *detect(SpInput *input)
{
    SpSpan head = head_of(input, SHORT_HEAD);
    if (begins_a_dump(head))
        return NULL;
    const SpStatFormat *format = find_format(head);
    if (format && !format->is_generic)
        return format;
    head = head_of(input, LONG_HEAD);
    return begins_a_dump(head) ? NULL : find_format(head);
}

/* What a file is, if that is neither statistics nor unknown. The caller frees it. */
static char *name_other_kind(SpInput *input, const SpStatFormat *format)
{
    if (format ? !format->is_generic : begins_a_dump(head_of(input, SHORT_HEAD)))
        return NULL;
    SpSpan head = head_of(input, LONG_HEAD);
    if (begins_a_dump(head))
        return NULL;
    const char *foreign = sp_foreign_kind(head);
    if (foreign)
        return g_strdup(foreign);
    const SpFormat *profile = sp_format_detect(input);
    if (!profile || (format && profile->detect(&(SpSniff){"", head}) != SP_MATCH_SURE))
        return NULL;
    return g_strdup_printf("a profile (%s), and not statistics; use the command 'stats-profile "
                           "profile'",
                           profile->name);
}

/* A ChampSim log is read at its end, so only a little of its start is wanted. */
static SpInput *open_input(const char *path, GError **error)
{
    SpInput *input = sp_input_open(path, error);
    if (input)
        sp_input_set_block_size(input, strstr(path, "stats.txt") ? LONG_HEAD : SHORT_HEAD);
    return input;
}

static bool read_as(const SpStatFormat *format, SpInput *input, SpStatSink *sink, GError **error)
{
    sp_input_set_block_size(input, LONG_HEAD);
    g_autoptr(GError) cause = NULL;
    bool was_read = format->read(input, sink, &cause) && sp_sink_check(sink, &cause);

    /* A failed read looks like an early end to the reader, so it comes before what that says. */
    if (!sp_input_finish(input, NULL, error))
        return false;
    if (was_read)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return sp_error_place(error, sp_input_path(input), 0);
}

/* Counts the dumps on their way. */
typedef struct {
    SpDumpFunc each;
    void *data;
    size_t count;
} Relay;

static void relay_dump(SpDump *dump, void *data)
{
    Relay *relay = data;
    relay->count++;
    relay->each(dump, relay->data);
}

static bool refuse(const SpInput *input, const char *kind, GError **error)
{
    return sp_fail_at(error, sp_input_path(input), 0, "this is %s", kind);
}

/* A simulator's log may look like a profile and still hold a dump further on, so the file is read
 * before it is refused. */
static bool read_stats_txt(SpStatsReader *reader, SpInput *input, Relay relay, SpNotes *notes,
                           GError **error)
{
    g_autofree char *other_kind = name_other_kind(input, NULL);
    if (other_kind && sp_foreign_kind(head_of(input, LONG_HEAD)))
        return refuse(input, other_kind, error);
    if (!sp_stats_read_input(reader, input, relay_dump, &relay, notes, error))
        return false;
    return relay.count || !other_kind || refuse(input, other_kind, error);
}

bool sp_stat_files_read(SpStatFiles *files, const char *path, SpDumpFunc each, void *data,
                        SpNotes *notes, GError **error)
{
    g_autoptr(SpInput) input = open_input(path, error);
    if (!input)
        return false;
    sp_input_set_progress(input, files->progress);
    const SpStatFormat *format = detect(input);
    if (!format)
        return read_stats_txt(files->stats_txt, input, (Relay){each, data, 0}, notes, error);
    g_autofree char *other_kind = name_other_kind(input, format);
    if (other_kind)
        return refuse(input, other_kind, error);

    g_autoptr(SpDump) dump = sp_dump_new(0);
    dump->line = 1;
    dump->complete = true;
    sp_sink_start(files->sink, dump, format->prefix ? format->prefix : "");
    if (!read_as(format, input, files->sink, error))
        return false;
    if (notes && sp_sink_last_hint(files->sink))
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0, "%s", sp_sink_last_hint(files->sink));
    each(g_steal_pointer(&dump), data);
    return true;
}

static const void *want_all(const char *name, G_GNUC_UNUSED void *data)
{
    return name;
}

static void keep_last(SpDump *dump, void *data)
{
    SpDump **last = data;
    sp_dump_free(*last);
    *last = dump;
}

/* The parser knows no prefix, so the file is read into a catalog of its own. */
static bool add_stats_txt(SpInput *input, SpStatSink *sink, GError **error)
{
    g_autoptr(SpStatCatalog) catalog = sp_stat_catalog_new(want_all, NULL);
    g_autoptr(SpStatsReader) reader =
        sp_stats_reader_new(catalog, &(SpStatsReadOptions){.threads = 1});
    g_autoptr(SpDump) last = NULL;
    if (!read_stats_txt(reader, input, (Relay){keep_last, &last, 0}, NULL, error))
        return false;
    const char *path = sp_input_path(input);
    if (!last)
        return sp_fail_at(error, path, 0,
                          "holds no statistics in a format that is known; --extract takes a number "
                          "from any text");
    if (!last->complete)
        return sp_fail_at(error, path, last->line, "this dump has no End line");
    for (guint i = 0; i < last->stats->len; i++) {
        const SpStat *stat = sp_dump_stat(last, i);
        sp_sink_put_as(sink, ".", stat->info->name, stat->value, stat->info->unit);
    }
    return sp_sink_check(sink, error) || sp_error_place(error, path, 0);
}

bool sp_stat_files_add(SpStatFiles *files, const char *path, const char *prefix, SpDump *dump,
                       GError **error)
{
    g_autoptr(SpInput) input = open_input(path, error);
    if (!input)
        return false;
    const SpStatFormat *format = detect(input);
    sp_sink_start(files->sink, dump, format && format->prefix ? format->prefix : prefix);
    if (!format)
        return add_stats_txt(input, files->sink, error);
    g_autofree char *other_kind = name_other_kind(input, format);
    return other_kind ? refuse(input, other_kind, error)
                      : read_as(format, input, files->sink, error);
}

bool sp_file_is_statistics(const char *path)
{
    g_autoptr(SpInput) input = open_input(path, NULL);
    if (!input)
        return false;
    const SpStatFormat *format = detect(input);
    g_autofree char *other_kind = format ? name_other_kind(input, format) : NULL;
    return format ? !other_kind : begins_a_dump(head_of(input, LONG_HEAD));
}
