#include "stats/profile/origin.h"

#include <inttypes.h>

void sp_stamp_clear(SpStamp *stamp)
{
    g_free(stamp->name);
    g_free(stamp->digest);
}

static void clear_note(void *note)
{
    g_free(((SpNote *)note)->text);
}

static void clear_element(void *stamp)
{
    sp_stamp_clear(stamp);
}

static GArray *new_stamps(void)
{
    GArray *stamps = g_array_new(false, false, sizeof(SpStamp));
    g_array_set_clear_func(stamps, clear_element);
    return stamps;
}

SpOrigin *sp_origin_new(void)
{
    SpOrigin *origin = g_new0(SpOrigin, 1);
    origin->traces = new_stamps();
    origin->binaries = new_stamps();
    origin->cpus = g_ptr_array_new_with_free_func(g_free);
    origin->notes = g_array_new(false, false, sizeof(SpNote));
    g_array_set_clear_func(origin->notes, clear_note);
    return origin;
}

void sp_origin_free(SpOrigin *origin)
{
    if (!origin)
        return;
    g_array_unref(origin->traces);
    g_array_unref(origin->binaries);
    g_ptr_array_unref(origin->cpus);
    g_array_unref(origin->notes);
    g_free(origin->roi);
    g_free(origin->split);
    g_free(origin);
}

bool sp_stamp_equal(const SpStamp *a, const SpStamp *b)
{
    SpSpan ours = {a->digest, strcspn(a->digest, "+")};
    SpSpan theirs = {b->digest, strcspn(b->digest, "+")};
    return a->size == b->size && a->base == b->base && sp_span_equal(ours, theirs);
}

bool sp_stamps_equal(const GArray *a, const GArray *b)
{
    for (guint i = 0; i < MIN(a->len, b->len); i++) {
        if (!sp_stamp_equal(sp_stamp_at(a, i), sp_stamp_at(b, i)))
            return false;
    }
    return a->len == b->len;
}

bool sp_origin_same_ticks(const SpOrigin *a, const SpOrigin *b)
{
    return a->from_tick.value == b->from_tick.value && a->to_tick.given == b->to_tick.given &&
           a->to_tick.value == b->to_tick.value;
}

bool sp_origin_same_options(const SpOrigin *a, const SpOrigin *b)
{
    return sp_origin_same_ticks(a, b) && g_strcmp0(a->roi, b->roi) == 0 &&
           g_strcmp0(a->split, b->split) == 0 && a->has_time_axis == b->has_time_axis &&
           sp_stamps_equal(a->binaries, b->binaries);
}

char *sp_origin_describe_options(const SpOrigin *origin)
{
    g_autoptr(GString) flags = g_string_new(NULL);
    if (origin->from_tick.given)
        g_string_append_printf(flags, " --from-tick %" PRIu64, origin->from_tick.value);
    if (origin->to_tick.given)
        g_string_append_printf(flags, " --to-tick %" PRIu64, origin->to_tick.value);
    if (origin->roi)
        g_string_append_printf(flags, " --roi %s", origin->roi);
    if (origin->split)
        g_string_append_printf(flags, " --split %s", origin->split);
    if (origin->has_time_axis)
        g_string_append(flags, " time as an axis");
    for (guint i = 0; i < origin->binaries->len; i++) {
        const SpStamp *binary = sp_stamp_at(origin->binaries, i);
        g_string_append_printf(flags, " --binary %s", binary->name);
        if (binary->base)
            g_string_append_printf(flags, "@0x%" PRIx64, binary->base);
        g_string_append_printf(flags, " (digest %.8s)", binary->digest);
    }
    return g_strconcat("with", flags->len ? flags->str : " no options", NULL);
}

void sp_origin_keep_note(SpOrigin *origin, SpNoteLevel level, const char *text)
{
    g_array_append_vals(origin->notes, &(SpNote){level, g_strdup(text)}, 1);
}

void sp_origin_repeat_notes(const SpOrigin *origin, const char *path, SpNotes *notes)
{
    for (guint i = 0; i < origin->notes->len; i++) {
        const SpNote *note = &g_array_index(origin->notes, SpNote, i);
        if (note->level == SP_NOTE_HINT)
            sp_notes_add(notes, note->level, NULL, 0, "%s", note->text);
        else
            sp_notes_add(notes, note->level, path, 0, "when it was reduced: %s", note->text);
    }
}
