#include "stats/format/read.h"

#include "stats/format/dat/extended.h"
#include "stats/format/elf/demangle.h"
#include "stats/format/formats.h"
#include "stats/profile/subtree.h"
#include "util/path.h"
#include "util/text.h"

#define SNIFF_SIZE (64 * 1024)

const SpFormat *sp_format_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < sp_format_count(); i++) {
        const SpFormat *format = sp_format_at(i);
        if (g_str_equal(format->name, name))
            return format;
        g_ptr_array_add(names, (char *)format->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *advice = sp_suggest(name, (const char *const *)names->pdata);
    sp_fail(error, "unknown profile format '%s'; %s", name, advice);
    return NULL;
}

const SpFormat *sp_format_detect(SpInput *input)
{
    g_autofree char *name = sp_plain_file_name(sp_input_path(input));
    SpSniff sniff = {name, sp_input_peek(input, SNIFF_SIZE)};
    sniff.head.length = MIN(sniff.head.length, SNIFF_SIZE);
    g_autofree char *text = NULL;
    if (memchr(sniff.head.data, '\r', sniff.head.length) && !sp_span_is_binary(sniff.head)) {
        text = g_memdup2(sniff.head.data, sniff.head.length + SP_INPUT_PADDING);
        sp_mend_line_ends(text, sniff.head.length, '\n');
        sniff.head.data = text;
    }

    const SpFormat *fallback = NULL;
    for (size_t i = 0; i < sp_format_count(); i++) {
        const SpFormat *format = sp_format_at(i);
        SpMatch match = format->detect(&sniff);
        if (match == SP_MATCH_SURE)
            return format;
        if (match == SP_MATCH_MAYBE && !fallback)
            fallback = format;
    }
    return fallback;
}

static bool refuse_unknown(SpInput *input, GError **error)
{
    SpSpan head = sp_input_peek(input, SNIFF_SIZE);
    const char *path = sp_input_path(input);
    if (!sp_input_finish(input, NULL, error))
        return false;
    if (sp_span_trim(head).length == 0)
        return sp_fail_empty(error, path, "the file is empty");
    if (sp_span_find(head, "Begin Simulation Statistics"))
        return sp_fail_at(error, path, 0,
                          "this holds statistics, not a profile; use the command "
                          "'stats-profile stats'");
    return sp_fail_at(
        error, path, 1,
        "not a profile in any format that is known; if it is one, name it with --from");
}

static bool check_options(const SpFormat *format, const SpReading *reading, GError **error)
{
    const SpReadOptions *options = reading->options;
    if ((options->interval.given || options->timeline) && !format->has_time_line)
        return sp_fail(error, "%s needs a gem5 Exec trace, and this is a %s file",
                       options->timeline ? "a timeline" : "--interval", format->name);
    if (options->split && !format->takes_split)
        sp_notes_add(reading->notes, SP_NOTE_HINT, NULL, 0, "--split has no effect on %s files",
                     format->name);
    if (format->takes_trace_options)
        return true;
    if (options->from_tick.given || options->to_tick.given)
        return sp_fail(error, "--from-tick and --to-tick need a gem5 trace, and this is a %s file",
                       format->name);
    if (options->binaries)
        sp_notes_add(reading->notes, SP_NOTE_HINT, NULL, 0, "--binary has no effect on %s files",
                     format->name);
    return true;
}

static bool finish_profile(SpProfile **profile, const SpFormat *format,
                           const SpReadOptions *options, GError **error)
{
    if (!sp_profile_finish(*profile, error))
        return false;
    if (options->roi && !format->takes_trace_options) {
        if (options->needs_samples && (*profile)->has_samples)
            return sp_fail(error, "PC samples have no call stacks, so --roi can't narrow them; "
                                  "leave out -p to use the call tree");
        if (!sp_profile_keep_under(profile, options->roi, sp_demangle, error))
            return false;
    }
    return options->keep_mangled || sp_demangle_profile(profile, error);
}

static bool read_as(const SpFormat *format, SpReading *reading, GError **error)
{
    if (!check_options(format, reading, error))
        return false;
    g_autoptr(GError) cause = NULL;
    bool parsed = format->read(reading, &cause);

    /* A failed read looks like an early end to the reader, so it comes before what that says. */
    if (!sp_input_finish(reading->input, parsed ? reading->notes : NULL, error))
        return false;
    if (!parsed) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (reading->profiles->len == 0)
        return sp_fail_empty(error, sp_input_path(reading->input), "holds no samples");
    for (guint i = 0; i < reading->profiles->len; i++) {
        SpProfile **profile = (SpProfile **)&reading->profiles->pdata[i];
        if (!finish_profile(profile, format, reading->options, error))
            return false;
    }
    return true;
}

GPtrArray *sp_read_input(SpInput *input, const SpReadOptions *options, SpNotes *notes,
                         GError **error)
{
    sp_input_set_progress(input, options->progress);
    const SpFormat *format =
        options->format ? sp_format_find(options->format, error) : sp_format_detect(input);
    if (!format) {
        if (!options->format)
            refuse_unknown(input, error);
        return NULL;
    }
    /* A reduced file stands for its trace, and knows the options that it was made with. */
    SpFormat chosen = *format;
    if (sp_dat_is_reduced(input))
        chosen.takes_trace_options = chosen.takes_split = chosen.has_time_line = true;
    g_autoptr(GPtrArray) profiles = sp_profile_array_new();
    if (!read_as(&chosen, &(SpReading){input, options, profiles, notes}, error)) {
        sp_error_place(error, sp_input_path(input), 0);
        return NULL;
    }
    return g_steal_pointer(&profiles);
}

GPtrArray *sp_read_file(const char *path, const SpReadOptions *options, SpNotes *notes,
                        GError **error)
{
    g_autoptr(SpInput) input = sp_input_open(path, error);
    return input ? sp_read_input(input, options, notes, error) : NULL;
}
