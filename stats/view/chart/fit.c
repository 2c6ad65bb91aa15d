#include "stats/view/chart/fit.h"

#include <math.h>

#include "util/text.h"

#define NAME_SEPARATORS "_-.:/"
#define SHORTEST_PART 3
#define WIDE_EMS 1.1
#define OTHER_EMS 1.0
#define ESCAPED_BYTE_EMS 2.25 /* \xNN */

static double character_ems(gunichar character)
{
    /* Hundredths of an em from the space on: the wider of DejaVu Sans and Helvetica. */
    static const unsigned char ascii[] = {
        32, 41, 46, 84, 64, 96, 78, 28, 40, 40, 50, 84, 32, 37,  32, 34, 64, 64, 64,
        64, 64, 64, 64, 64, 64, 64, 34, 34, 84, 84, 84, 56, 102, 69, 69, 73, 78, 67,
        62, 78, 76, 30, 50, 67, 56, 87, 75, 79, 67, 79, 73, 67,  62, 74, 69, 99, 69,
        67, 69, 40, 34, 40, 84, 56, 50, 62, 64, 55, 64, 62, 36,  64, 64, 28, 28, 58,
        28, 98, 64, 62, 64, 64, 42, 53, 40, 64, 60, 82, 60, 60,  53, 64, 34, 64, 84,
    };
    if (character >= ' ' && character - ' ' < G_N_ELEMENTS(ascii))
        return ascii[character - ' '] / 100.0;
    if (g_unichar_iscntrl(character))
        return ESCAPED_BYTE_EMS;
    return g_unichar_iswide(character) ? WIDE_EMS : OTHER_EMS;
}

double sp_label_width(const char *text, double size)
{
    double ems = 0;
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        bool valid = g_unichar_validate(character);
        ems += valid ? character_ems(character) : ESCAPED_BYTE_EMS;
        text = valid ? g_utf8_next_char(text) : text + 1;
    }
    return ems * size;
}

double sp_widest_label(const GPtrArray *labels, double size)
{
    double widest = 0;
    for (guint i = 0; i < labels->len; i++)
        widest = fmax(widest, sp_label_width(labels->pdata[i], size));
    return widest;
}

static bool fits(const char *text, size_t characters, double size, double room)
{
    g_autofree char *shortened = sp_text_shorten(text, characters);
    return sp_label_width(shortened, size) <= room;
}

char *sp_fit_label(const char *text, double size, double room)
{
    g_autofree char *whole = sp_text_shorten(text, 0);
    if (sp_label_width(whole, size) <= room)
        return g_steal_pointer(&whole);
    size_t enough = 1;
    size_t too_many = strlen(whole);
    while (enough + 1 < too_many) {
        size_t middle = (enough + too_many) / 2;
        if (fits(whole, middle, size, room))
            enough = middle;
        else
            too_many = middle;
    }
    return sp_text_shorten(whole, enough);
}

/* Whether a name such as cpu.overallMisses::total may be broken before `at`, past its start. */
static bool starts_part(const char *at)
{
    if (strchr(NAME_SEPARATORS, at[-1]))
        return g_ascii_isalpha(at[0]);
    return g_ascii_islower(at[-1]) && g_ascii_isupper(at[0]) && g_ascii_islower(at[1]);
}

/* The words of `text`, each with the space before it; one that is too wide comes in parts. */
static GPtrArray *split_words(const char *text, double size, double room)
{
    GPtrArray *pieces = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        bool is_wide = sp_label_width(*word, size) > room;
        const char *start = *word;
        for (const char *at = start; is_wide && *at; at++) {
            if (at - start < SHORTEST_PART || !starts_part(at))
                continue;
            g_ptr_array_add(pieces, g_strdup_printf("%s%.*s", start == *word ? " " : "",
                                                    (int)(at - start), start));
            start = at;
        }
        g_ptr_array_add(pieces, g_strconcat(start == *word ? " " : "", start, NULL));
    }
    return pieces;
}

GPtrArray *sp_wrap_label(const char *text, double size, double room, guint most)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *shown = sp_text_shorten(text, 0);
    g_autoptr(GPtrArray) pieces = split_words(shown, size, room);
    g_autoptr(GString) line = g_string_new(NULL);
    double used = 0;
    for (guint i = 0; i < pieces->len; i++) {
        const char *piece = pieces->pdata[i];
        if (line->len && used + sp_label_width(piece, size) > room && lines->len + 1 < most) {
            g_ptr_array_add(lines, g_strdup(line->str));
            g_string_truncate(line, 0);
            used = 0;
        }
        piece += line->len == 0 && *piece == ' ';
        g_string_append(line, piece);
        used += sp_label_width(piece, size);
    }
    if (line->len)
        g_ptr_array_add(lines, g_strdup(line->str));
    return lines;
}
