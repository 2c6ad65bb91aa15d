/* Names give up, in this order and only until they fit: the parts that all share, the parts that
 * the rest imply, the letters that a part doesn't need, and at last their middles. */
#include "stats/view/chart/short_names.h"

#include "stats/view/chart/fit.h"

#define ELLIPSIS "…"
#define SEPARATORS " _-.:/,="
#define LONG_FROM 0.75 /* of the room */
#define MOST_PARTS 24  /* the last one takes the rest */
#define SHORTEST_WORD 3
#define MOST_NAMES 2000 /* no chart has room to show more */

typedef struct {
    const char *text; /* in the whole name */
    size_t length;
    char separator; /* before it; 0 for the first */
    bool is_dropped;
} Part;

typedef struct {
    guint label;
    guint n_parts;
    Part parts[MOST_PARTS];
} Name;

typedef struct {
    GArray *names; /* of Name: the long ones */
    guint n_columns;
    double size;
    double room;
} Set;

/* The point in a number such as 1.5 separates nothing. */
static size_t part_length(const char *text)
{
    size_t length = strcspn(text, SEPARATORS);
    while (length && text[length] == '.' && g_ascii_isdigit(text[length - 1]) &&
           g_ascii_isdigit(text[length + 1]))
        length += 1 + strcspn(text + length + 1, SEPARATORS);
    return length;
}

size_t sp_name_stem_length(const char *name, guint n_parts)
{
    size_t length = 0;
    for (guint i = 0; i < n_parts; i++) {
        length += part_length(name + length);
        if (!name[length] || !name[++length])
            return 0;
    }
    return length;
}

static Name split(const char *text, guint label)
{
    Name name = {.label = label};
    for (char separator = 0;; separator = *text++) {
        size_t length = name.n_parts + 1 < MOST_PARTS ? part_length(text) : strlen(text);
        name.parts[name.n_parts++] = (Part){text, length, separator, false};
        text += length;
        if (!*text)
            return name;
    }
}

static Name *name_at(const Set *set, guint index)
{
    return &g_array_index(set->names, Name, index);
}

/* NULL if the name has no such part, or has dropped it. */
static Part *part_at(const Set *set, guint index, guint column)
{
    Name *name = name_at(set, index);
    return column < name->n_parts && !name->parts[column].is_dropped ? &name->parts[column] : NULL;
}

static char *join(const Name *name)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < name->n_parts; i++) {
        const Part *part = &name->parts[i];
        bool follows_gap = i > 0 && name->parts[i - 1].is_dropped;
        if (part->is_dropped) {
            g_string_append(text, follows_gap ? "" : ELLIPSIS);
            continue;
        }
        if (i > 0 && !follows_gap)
            g_string_append_c(text, part->separator);
        g_string_append_len(text, part->text, (gssize)part->length);
    }
    return g_string_free(text, false);
}

static bool all_fit(const Set *set)
{
    for (guint i = 0; i < set->names->len; i++) {
        g_autofree char *text = join(name_at(set, i));
        if (sp_label_width(text, set->size) > set->room)
            return false;
    }
    return true;
}

static guint count_distinct(const Set *set)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < set->names->len; i++)
        g_hash_table_add(seen, join(name_at(set, i)));
    return g_hash_table_size(seen);
}

static bool are_equal(const Part *a, const Part *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static Part *find_part(const Set *set, guint index, const Part *wanted)
{
    for (guint column = 0; column < set->n_columns; column++) {
        Part *part = part_at(set, index, column);
        if (part && are_equal(part, wanted))
            return part;
    }
    return NULL;
}

/* Applies `change` to the set, and takes it back if two names then read the same. */
static void try_change(Set *set, void (*change)(Set *, guint, size_t), guint column, size_t amount)
{
    guint before = count_distinct(set);
    g_autoptr(GArray) kept = g_array_copy(set->names);
    change(set, column, amount);
    if (count_distinct(set) < before)
        memcpy(set->names->data, kept->data, kept->len * sizeof(Name));
}

/* Drops the first name's part from every name, if all have it, at whatever place. */
static void drop_if_shared(Set *set, guint column, G_GNUC_UNUSED size_t amount)
{
    const Part *first = part_at(set, 0, column);
    if (!first)
        return;
    Part wanted = *first;
    for (guint i = 0; i < set->names->len; i++) {
        if (!find_part(set, i, &wanted))
            return;
    }
    for (guint i = 0; i < set->names->len; i++) {
        Part *in_place = part_at(set, i, column);
        bool is_in_place = in_place && are_equal(in_place, &wanted);
        (is_in_place ? in_place : find_part(set, i, &wanted))->is_dropped = true;
    }
}

static void drop_column(Set *set, guint column, G_GNUC_UNUSED size_t amount)
{
    for (guint i = 0; i < set->names->len; i++) {
        if (part_at(set, i, column))
            part_at(set, i, column)->is_dropped = true;
    }
}

/* Drops the letters that a column's parts all start with, as "bp" of bpLocal and bpTournament. A
 * single letter stays, since without it l164kB would read as 164kB. */
static void drop_prefix(Set *set, guint column, G_GNUC_UNUSED size_t amount)
{
    const Part *first = part_at(set, 0, column);
    size_t shared = first ? first->length : 0;
    for (guint i = 0; i < set->names->len; i++) {
        const Part *part = part_at(set, i, column);
        size_t same = 0;
        while (part && same < shared && same + 1 < part->length &&
               g_ascii_isalpha(part->text[same]) && part->text[same] == first->text[same])
            same++;
        shared = same;
    }
    for (guint i = 0; shared > 1 && i < set->names->len; i++) {
        part_at(set, i, column)->text += shared;
        part_at(set, i, column)->length -= shared;
    }
}

/* Cuts each word of a column to `amount` letters. A number cut short would be another number. */
static void cut_words(Set *set, guint column, size_t amount)
{
    for (guint i = 0; i < set->names->len; i++) {
        Part *part = part_at(set, i, column);
        size_t letters = 0;
        while (part && letters < part->length && g_ascii_isalpha(part->text[letters]))
            letters++;
        if (part && letters == part->length)
            part->length = MIN(part->length, amount);
    }
}

static void shorten(Set *set)
{
    static const struct {
        void (*change)(Set *, guint, size_t);
        size_t amount;
    } steps[] = {
        {drop_column, 0},           {drop_prefix, 0}, {cut_words, (size_t)2 * SHORTEST_WORD},
        {cut_words, SHORTEST_WORD}, {cut_words, 1},
    };
    for (guint column = 0; column < set->n_columns; column++)
        try_change(set, drop_if_shared, column, 0);
    for (size_t step = 0; step < G_N_ELEMENTS(steps); step++) {
        for (guint column = set->n_columns; column-- > 0;) {
            if (all_fit(set))
                return;
            try_change(set, steps[step].change, column, steps[step].amount);
        }
    }
}

static void replace(GPtrArray *labels, guint index, char *text)
{
    g_free(labels->pdata[index]);
    labels->pdata[index] = text;
}

/* Short labels, such as "geomean", have no say in what the long ones share. */
static void shorten_long_ones(GPtrArray *labels, double size, double room)
{
    g_autoptr(GArray) names = g_array_new(false, false, sizeof(Name));
    Set set = {.names = names, .size = size, .room = room};
    for (guint i = 0; i < labels->len; i++) {
        if (sp_label_width(labels->pdata[i], size) <= room * LONG_FROM)
            continue;
        Name name = split(labels->pdata[i], i);
        set.n_columns = MAX(set.n_columns, name.n_parts);
        g_array_append_val(names, name);
    }
    if (count_distinct(&set) < 2)
        return;
    shorten(&set);
    for (guint i = 0; i < names->len; i++)
        replace(labels, name_at(&set, i)->label, join(name_at(&set, i)));
}

bool sp_fit_labels(GPtrArray *labels, double size, double room)
{
    if (labels->len == 0 || sp_widest_label(labels, size) <= room)
        return false;
    if (labels->len <= MOST_NAMES)
        shorten_long_ones(labels, size, room);
    for (guint i = 0; i < labels->len; i++)
        replace(labels, i, sp_fit_label(labels->pdata[i], size, room));
    return true;
}
