#include "util/text.h"

#include <string.h>

#include "util/error.h"
#include "util/escape.h"
#include "util/number.h"

#define DIGITS "0123456789"
#define MAX_COMPARED_LENGTH 200
#define MAX_LISTED_NAMES 24

static size_t size_suffix_length(const char *text)
{
    if (*text == '\0' || !strchr("kKMGT", *text))
        return 0;
    if (text[1] == 'B')
        return 2;
    return text[1] == 'i' && text[2] == 'B' ? 3 : 0;
}

/* Reads the number that `*text` starts with. A single dot is a fraction; more make a version. */
static double take_number(const char **text, bool follows_dot)
{
    const char *start = *text;
    const char *end = start;
    double value = 0;
    for (; g_ascii_isdigit(*end); end++)
        value = value * 10 + (*end - '0');
    const char *whole_end = end;

    if (!follows_dot && end[0] == '.' && g_ascii_isdigit(end[1])) {
        const char *after = end + 1 + strspn(end + 1, DIGITS);
        if (!(after[0] == '.' && g_ascii_isdigit(after[1])))
            end = after;
    }
    end += size_suffix_length(end);
    if (end != whole_end)
        sp_parse_size(sp_span_between(start, end), &value);
    *text = end;
    return value;
}

int sp_natural_compare(const char *a, const char *b)
{
    const char *x = a;
    const char *y = b;
    while (*x && *y) {
        if (g_ascii_isdigit(*x) && g_ascii_isdigit(*y)) {
            bool follows_dot = x - a > 1 && x[-1] == '.' && g_ascii_isdigit(x[-2]);
            double left = take_number(&x, follows_dot);
            double right = take_number(&y, follows_dot);
            if (left != right)
                return left < right ? -1 : 1;
        } else if (*x == *y) {
            x++;
            y++;
        } else {
            break;
        }
    }
    int order = (unsigned char)*x - (unsigned char)*y;
    return order ? order : strcmp(a, b);
}

static int compare_elements(const void *a, const void *b)
{
    return sp_natural_compare(*(const char *const *)a, *(const char *const *)b);
}

void sp_natural_sort(GPtrArray *strings)
{
    g_ptr_array_sort(strings, compare_elements);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t n_a = strlen(a);
    size_t n_b = strlen(b);
    if (n_a > MAX_COMPARED_LENGTH || n_b > MAX_COMPARED_LENGTH)
        return G_MAXSIZE;

    size_t rows[3][MAX_COMPARED_LENGTH + 1] = {0};
    for (size_t j = 0; j <= n_b; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= n_a; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= n_b; j++) {
            bool differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            row[j] = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(row[j], above[j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
    return rows[n_a % 3][n_b];
}

typedef struct {
    const char *name;
    size_t distance;
} Guess;

static int compare_guesses(const void *a, const void *b)
{
    const Guess *x = a;
    const Guess *y = b;
    if (x->distance != y->distance)
        return x->distance < y->distance ? -1 : 1;
    return sp_natural_compare(x->name, y->name);
}

GPtrArray *sp_nearest_names(const char *name, const char *const *candidates, size_t n_candidates,
                            size_t most)
{
    size_t length = strlen(name);
    size_t limit = MAX(length / 3, 1);
    g_autoptr(GArray) guesses = g_array_new(false, false, sizeof(Guess));
    for (size_t i = 0; i < n_candidates; i++) {
        Guess guess = {candidates[i], edit_distance(name, candidates[i])};
        if (guess.distance <= limit || (length >= 3 && strstr(guess.name, name)))
            g_array_append_val(guesses, guess);
    }
    g_array_sort(guesses, compare_guesses);

    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < MIN(most, guesses->len); i++)
        g_ptr_array_add(names, (char *)g_array_index(guesses, Guess, i).name);
    return names;
}

char *sp_suggest(const char *name, const char *const *candidates)
{
    size_t count = g_strv_length((char **)candidates);
    if (count == 0)
        return g_strdup("there are none");
    g_autoptr(GPtrArray) nearest = sp_nearest_names(name, candidates, count, 1);
    if (nearest->len)
        return g_strdup_printf("did you mean '%s'?", (const char *)nearest->pdata[0]);

    GString *list = g_string_new("use one of: ");
    for (size_t i = 0; i < MIN(count, MAX_LISTED_NAMES); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", candidates[i]);
    if (count > MAX_LISTED_NAMES)
        g_string_append(list, ", ...");
    return g_string_free(list, false);
}

size_t sp_text_width(const char *text)
{
    size_t width = 0;
    while (*text) {
        if ((unsigned char)*text < 0x80) {
            width++;
            text++;
            continue;
        }
        gunichar c = g_utf8_get_char(text);
        if (!g_unichar_iszerowidth(c))
            width += g_unichar_iswide(c) ? 2 : 1;
        text = g_utf8_next_char(text);
    }
    return width;
}

char *sp_text_shorten(const char *text, size_t most)
{
    GString *shown = g_string_new(NULL);
    sp_escape_terminal(shown, text);
    glong length = g_utf8_strlen(shown->str, -1);
    if (most > 0 && (size_t)length > most) {
        glong tail = (glong)(most - 1) / 3;
        gssize from = g_utf8_offset_to_pointer(shown->str, (glong)most - 1 - tail) - shown->str;
        gssize to = g_utf8_offset_to_pointer(shown->str, length - tail) - shown->str;
        g_string_erase(shown, from, to - from);
        g_string_insert(shown, from, "…");
    }
    return g_string_free(shown, false);
}

GRegex *sp_regex_new(const char *pattern, GError **error)
{
    g_autoptr(GError) cause = NULL;
    GRegex *regex = g_regex_new(pattern, G_REGEX_RAW, 0, &cause);
    if (!regex) {
        const char *reason = g_strrstr(cause->message, ": ");
        sp_fail(error, "bad regular expression '%s': %s", pattern,
                reason ? reason + 2 : cause->message);
    }
    return regex;
}

bool sp_regex_search(const GRegex *regex, const char *text, GRegexMatchFlags flags,
                     GMatchInfo **match, GError **error)
{
    if (*error)
        return false;
    g_autoptr(GError) cause = NULL;
    bool matches = g_regex_match_full(regex, text, -1, 0, flags, match, &cause);
    if (cause)
        return sp_fail(error,
                       "the regular expression '%s' backtracks too much on '%.*s'; "
                       "simplify it, and avoid a repeat inside a repeat, as in (a+)+",
                       g_regex_get_pattern(regex), SP_SPAN_EXCERPT(sp_span_of(text)));
    return matches;
}
