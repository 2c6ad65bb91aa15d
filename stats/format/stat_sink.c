#include "stats/format/stat_sink.h"

#include "stats/format/limits.h"

typedef struct {
    const SpStatInfo *info; /* with the comment that it last had */
    uint64_t file;          /* that last gave it a value */
} Entry;

struct SpStatSink {
    SpStatCatalog *catalog;
    SpStrings names;      /* those met so far, to spare the catalog's lock */
    GArray *entries;      /* of Entry, by the id in `names` */
    SpStrings parts;      /* that sp_sink_wants_any() was asked about */
    GArray *parts_wanted; /* of bool, by the id in `parts` */

    SpDump *dump;
    uint64_t file;
    GString *name;
    const char *hint;
    GError *failure;
};

SpStatSink *sp_sink_new(SpStatCatalog *catalog)
{
    SpStatSink *sink = g_new0(SpStatSink, 1);
    sink->catalog = catalog;
    sink->entries = g_array_new(false, false, sizeof(Entry));
    sink->parts_wanted = g_array_new(false, false, sizeof(bool));
    sink->name = g_string_new(NULL);
    return sink;
}

void sp_sink_free(SpStatSink *sink)
{
    if (!sink)
        return;
    sp_strings_clear(&sink->names);
    sp_strings_clear(&sink->parts);
    g_array_unref(sink->parts_wanted);
    g_array_unref(sink->entries);
    g_string_free(sink->name, true);
    g_clear_error(&sink->failure);
    g_free(sink);
}

void sp_sink_start(SpStatSink *sink, SpDump *dump, const char *prefix)
{
    sink->dump = dump;
    sink->file++;
    sink->hint = NULL;
    g_clear_error(&sink->failure);
    g_string_truncate(sink->name, 0);
    sp_sink_enter(sink, "", sp_span_of(prefix));
}

size_t sp_sink_enter(SpStatSink *sink, const char *joint, SpSpan part)
{
    GString *name = sink->name;
    size_t mark = name->len;
    if (mark + part.length > SP_MAX_STAT_NAME) {
        if (!sink->failure)
            sp_fail(&sink->failure, "a stat's name is longer than the limit of %d bytes",
                    SP_MAX_STAT_NAME);
        return mark;
    }
    for (; mark && *joint; joint++)
        g_string_append_c(name, *joint);
    g_string_append_len(name, part.data, (gssize)part.length);
    char *added = name->str + name->len - part.length;
    for (size_t i = 0; i < part.length; i++) {
        if ((unsigned char)added[i] <= ' ')
            added[i] = '_';
    }
    return mark;
}

void sp_sink_leave(SpStatSink *sink, size_t mark)
{
    g_string_truncate(sink->name, mark);
}

const char *sp_sink_name(const SpStatSink *sink)
{
    return sink->name->str;
}

/* NULL unless the name is wanted. */
static Entry *find_wanted(SpStatSink *sink)
{
    if (sink->failure || sink->name->len == 0)
        return NULL;
    SpSpan name = {sink->name->str, sink->name->len};
    uint32_t id = sp_strings_add(&sink->names, name);
    if (id == sink->entries->len) {
        Entry fresh = {sp_stat_catalog_add(sink->catalog, name), 0};
        g_array_append_val(sink->entries, fresh);
        sp_names_within_limit(&sink->names, &sink->failure);
    }
    Entry *entry = &g_array_index(sink->entries, Entry, id);
    return entry->info->tag && !sink->failure ? entry : NULL;
}

bool sp_sink_wants(SpStatSink *sink)
{
    return find_wanted(sink);
}

void sp_sink_put(SpStatSink *sink, SpValue value, const char *unit, const char *description)
{
    Entry *entry = find_wanted(sink);
    if (!entry || sp_value_is_absent(value))
        return;
    if (entry->file == sink->file) {
        sp_fail(&sink->failure, "%s is given twice", entry->info->name);
        return;
    }
    entry->file = sink->file;
    if (!g_str_equal(entry->info->unit, unit) ||
        !g_str_equal(entry->info->description, description))
        entry->info = sp_stat_catalog_describe(sink->catalog, entry->info, sp_span_of(description),
                                               sp_span_of(unit));
    SpStat stat = {.info = entry->info, .value = value};
    g_array_append_val(sink->dump->stats, stat);
}

void sp_sink_put_as(SpStatSink *sink, const char *joint, const char *part, SpValue value,
                    const char *unit)
{
    if (sp_value_is_absent(value))
        return;
    size_t mark = sp_sink_enter(sink, joint, sp_span_of(part));
    sp_sink_put(sink, value, unit, "");
    sp_sink_leave(sink, mark);
}

bool sp_sink_wants_any(SpStatSink *sink, const char *part, void (*put_all)(SpStatSink *sink))
{
    size_t mark = sp_sink_enter(sink, ".", sp_span_of(part));
    uint32_t id = sp_strings_add(&sink->parts, (SpSpan){sink->name->str, sink->name->len});
    if (id == sink->parts_wanted->len) {
        g_array_set_size(sink->parts_wanted, id + 1); /* `put_all` may ask about inner parts */
        SpDump *real = sink->dump;
        g_autoptr(SpDump) trial = sink->dump = sp_dump_new(0);
        put_all(sink);
        sink->dump = real;
        for (guint i = 0; i < trial->stats->len; i++) {
            uint32_t name =
                sp_strings_find(&sink->names, sp_span_of(sp_dump_stat(trial, i)->info->name));
            g_array_index(sink->entries, Entry, name).file = 0;
        }
        g_array_index(sink->parts_wanted, bool, id) = trial->stats->len > 0;
    }
    sp_sink_leave(sink, mark);
    return g_array_index(sink->parts_wanted, bool, id);
}

void sp_sink_hint(SpStatSink *sink, const char *text)
{
    sink->hint = text;
}

const char *sp_sink_last_hint(const SpStatSink *sink)
{
    return sink->hint;
}

bool sp_sink_check(const SpStatSink *sink, GError **error)
{
    return !sink->failure || sp_fail(error, "%s", sink->failure->message);
}
