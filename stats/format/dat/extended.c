#include "stats/format/dat/extended.h"

#include "stats/format/dat/layout.h"
#include "stats/format/dat/sections.h"
#include "stats/format/elf/demangle.h"
#include "stats/format/stamp.h"
#include "stats/profile/subtree.h"

#define PEEK_SIZE 64

static bool starts_with(SpInput *input, const char *prefix)
{
    SpSpan head = sp_input_peek(input, PEEK_SIZE);
    head.length = MIN(head.length, PEEK_SIZE);
    return sp_span_starts_with(sp_span_trim(head), prefix);
}

bool sp_dat_is_extended(SpInput *input)
{
    return starts_with(input, SP_DAT_OURS);
}

bool sp_dat_is_reduced(SpInput *input)
{
    return starts_with(input, SP_DAT_REDUCED);
}

bool sp_dat_is_too_new(SpInput *input)
{
    SpSpan head = sp_span_trim(sp_input_peek(input, PEEK_SIZE));
    return sp_dat_version(sp_span_take_line(&head)) > SP_DAT_VERSION;
}

/* An option that wasn't given is satisfied by whatever the file holds. */
static bool can_serve(const SpOrigin *held, const SpOrigin *wanted)
{
    bool wants_ticks = wanted->from_tick.given || wanted->to_tick.given;
    return !wanted->has_time_axis &&
           (!wanted->split || g_strcmp0(wanted->split, held->split) == 0) &&
           (!wants_ticks || sp_origin_same_ticks(held, wanted)) &&
           (!wanted->roi || !held->roi || g_str_equal(wanted->roi, held->roi)) &&
           (!wanted->binaries->len || sp_stamps_equal(held->binaries, wanted->binaries));
}

static bool apply_options(SpReading *reading, SpDatParser *parser, GError **error)
{
    const SpOrigin *held = parser->origin;
    const char *path = sp_input_path(reading->input);
    g_autoptr(SpOrigin) wanted = sp_origin_for_options(reading->options, error);
    if (!wanted)
        return false;
    g_autofree char *was = sp_origin_describe_options(held);
    g_autofree char *asked = sp_origin_describe_options(wanted);
    if (!can_serve(held, wanted))
        return sp_fail_at(error, path, 0,
                          "was reduced %s, so it can't be read %s; that takes the trace itself",
                          was, asked);

    if (!sp_origin_same_ticks(held, wanted) || (held->roi && !wanted->roi))
        sp_notes_add(reading->notes, SP_NOTE_WARNING, path, 0,
                     "holds only a part of its trace: it was reduced %s", was);
    else if ((held->binaries->len && !wanted->binaries->len) || (held->split && !wanted->split))
        sp_notes_add(reading->notes, SP_NOTE_HINT, NULL, 0, "these profiles were reduced %s", was);

    if (!wanted->roi || held->roi)
        return true;
    return sp_profile_finish(parser->profile, error) &&
           sp_profile_keep_under(&parser->profile, wanted->roi, sp_demangle, error);
}

bool sp_dat_read_extended(SpReading *reading, GError **error)
{
    bool is_reduced = sp_dat_is_reduced(reading->input);
    g_auto(SpDatParser) parser = {.input = reading->input,
                                  .keeps_instructions = !reading->options->skip_lines};
    if (!sp_dat_parse(&parser, true, error) ||
        (is_reduced && !apply_options(reading, &parser, error)))
        return false;
    sp_origin_repeat_notes(parser.origin, sp_input_path(reading->input), reading->notes);
    g_ptr_array_add(reading->profiles, g_steal_pointer(&parser.profile));
    return true;
}

bool sp_dat_lacks_function(SpInput *input, const char *function)
{
    g_auto(SpDatParser) parser = {.input = input};
    return sp_dat_is_reduced(input) && sp_dat_parse(&parser, true, NULL) && !parser.origin->roi &&
           parser.profile->shape == SP_SHAPE_TREE && sp_profile_finish(parser.profile, NULL) &&
           !sp_profile_keep_under(&parser.profile, function, sp_demangle, NULL);
}

SpOrigin *sp_dat_read_origin(SpInput *input, bool check_all, GError **error)
{
    g_auto(SpDatParser) parser = {.input = input};
    if (!sp_dat_parse(&parser, check_all, error) || !sp_input_finish(input, NULL, error))
        return NULL;
    return g_steal_pointer(&parser.origin);
}
