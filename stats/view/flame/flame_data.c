#include "stats/view/flame/flame_data.h"

#include <math.h>

#include "util/escape.h"

#define FEWEST_FRAMES 2
#define SHRINK_MARGIN 0.92
#define WIDTH_TOLERANCE 1e-9

static uint32_t shared_name(SpStrings *names, const char *name)
{
    return sp_strings_add(names, sp_span_of(name));
}

static void append_number(GString *json, SpValue value, char separator)
{
    char number[SP_NUMBER_SIZE];
    g_string_append(json, sp_value_format(number, value));
    g_string_append_c(json, separator);
}

static void append_frame(GString *json, const SpFlameFrame *frame, SpFlameBase base, uint32_t name)
{
    append_number(json, sp_value_integer(frame->depth), ',');
    append_number(json, sp_value_integer(name), ',');
    append_number(json, sp_value_integer(frame->shade), ',');
    append_number(json, frame->total, ',');
    append_number(json, frame->self, ',');
    append_number(json, base.total, ',');
    append_number(json, base.self, ',');
    if (fabs(frame->width - sp_value_to_double(frame->total)) > frame->width * WIDTH_TOLERANCE)
        g_string_append_printf(json, "%.7g", frame->width);
    while (json->str[json->len - 1] == ',')
        g_string_truncate(json, json->len - 1);
}

static void append_flame(GString *json, const SpFlame *flame, SpStrings *names, size_t most)
{
    g_autofree char *omissions = sp_flame_omissions(flame, most);
    g_string_append_printf(json,
                           "{\"scope\":%u,\"summary\":%u,\"unit\":%u,\"omissions\":%u,\"shades\":[",
                           shared_name(names, flame->scope), shared_name(names, flame->summary),
                           shared_name(names, flame->unit), shared_name(names, omissions));
    for (guint i = 0; i < flame->shades->len; i++) {
        const SpFlameShade *shade = sp_flame_shade(flame, i);
        g_autofree char *text =
            g_strdup_printf("#%06x #%06x %s", shade->fill, sp_ink_on(shade->fill), shade->label);
        g_string_append_printf(json, "%s%u", i ? "," : "", shared_name(names, text));
    }
    g_string_append(json, "],\"frames\":\"");
    for (guint i = 0; i < flame->n_frames; i++) {
        const SpFlameFrame *frame = sp_flame_frame(flame, i);
        if (frame->rank >= most)
            continue;
        g_string_append(json, i ? " " : "");
        append_frame(json, frame, sp_flame_base(flame, frame),
                     sp_strings_add_interned(names, &flame->names->items[frame->name]));
    }
    g_string_append(json, "\"}");
}

static void write_json(GString *json, SpFlame *const *flames, size_t count, size_t most)
{
    g_auto(SpStrings) names = {0};
    g_string_assign(json, "{\"flames\":[");
    for (size_t i = 0; i < count; i++) {
        g_string_append(json, i ? ",\n" : "\n");
        append_flame(json, flames[i], &names, most);
    }
    g_string_append(json, "],\n\"texts\":[");
    for (uint32_t id = 0; id < names.count; id++) {
        g_string_append(json, id ? "," : "");
        sp_escape_json(json, sp_strings_text(&names, id));
    }
    g_string_append(json, "]}");
}

GString *sp_flames_to_json(SpFlame *const *flames, size_t count, size_t budget)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = MAX(most, flames[i]->n_frames);

    GString *json = g_string_new(NULL);
    write_json(json, flames, count, most);
    while (json->len > budget && most > FEWEST_FRAMES) {
        double part = SHRINK_MARGIN * (double)budget / (double)json->len;
        most = MAX((size_t)((double)most * part), FEWEST_FRAMES);
        write_json(json, flames, count, most);
    }
    return json;
}
