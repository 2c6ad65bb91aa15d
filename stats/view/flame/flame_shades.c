#include "stats/view/flame/flame_shades.h"

#include <math.h>

#define WHOLE_FILL 0xd5d9e0

static uint32_t add_shade(SpFlame *flame, const char *label, SpColour fill)
{
    SpFlameShade shade = {sp_strings_keep(&flame->own_names, sp_span_of(label)), fill};
    g_array_append_val(flame->shades, shade);
    return flame->shades->len - 1;
}

static SpFlameFrame *frame_at(SpFlame *flame, guint index)
{
    return &flame->frames[index];
}

static bool has_several_categories(const SpFlame *flame)
{
    for (guint i = 2; i < flame->n_frames; i++) {
        if (sp_flame_frame(flame, i)->shade != sp_flame_frame(flame, 1)->shade)
            return true;
    }
    return false;
}

/* A function has the same colour in every graph. */
static void shade_by_name(SpFlame *flame)
{
    static const SpColour fills[] = {0xf9d88c, 0xf7c36e, 0xf5ab5c, 0xf29a6b,
                                     0xf0b98d, 0xeccf6a, 0xee8f55};
    for (size_t i = 0; i < G_N_ELEMENTS(fills); i++)
        add_shade(flame, "", fills[i]);
    for (guint i = 1; i < flame->n_frames; i++) {
        SpFlameFrame *frame = frame_at(flame, i);
        frame->shade = g_str_hash(sp_strings_text(flame->names, frame->name)) % flame->shades->len;
    }
}

void sp_flame_shade_by_category(SpFlame *flame, const SpStrings *names)
{
    if (names && has_several_categories(flame)) {
        for (uint32_t category = 0; category < names->count; category++)
            add_shade(flame, sp_strings_text(names, category), sp_series_colour(category));
    } else {
        shade_by_name(flame);
    }
    frame_at(flame, 0)->shade = add_shade(flame, "", WHOLE_FILL);
}

void sp_flame_shade_by_change(SpFlame *flame)
{
    static const double steps[] = {0.01, 0.1, 0.5};
    static const SpFlameShade scale[] = {
        {"−50% or more", 0x2166ac}, {"−10%", 0x74add1}, {"−1%", 0xcfe3f0},
        {"within 1%", 0xe6e6e6},    {"+1%", 0xfbd9c4},  {"+10%", 0xf0936c},
        {"+50% or more", 0xb2182b},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scale); i++)
        add_shade(flame, scale[i].label, scale[i].fill);

    const uint32_t unchanged = G_N_ELEMENTS(steps);
    for (guint i = 0; i < flame->n_frames; i++) {
        SpFlameFrame *frame = frame_at(flame, i);
        double change = sp_value_to_double(sp_value_subtract(frame->total, flame->bases[i].total));
        double size = change != 0 ? fabs(change / sp_value_to_double(flame->bases[i].total)) : 0;
        uint32_t level = 0;
        while (level < G_N_ELEMENTS(steps) && size >= steps[level])
            level++;
        frame->shade = change > 0 ? unchanged + level : unchanged - level;
    }
}
