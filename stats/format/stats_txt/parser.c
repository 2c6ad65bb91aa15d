#include "stats/format/stats_txt/parser.h"

#include "stats/format/stats_txt/line.h"
#include "stats/format/stats_txt/skim.h"
#include "util/intern.h"

/* M5 of 2006 wraps the buckets of a histogram in these. */
#define START_DIST ".start_dist"
#define END_DIST ".end_dist"

#define PAST_LIMIT(limit, what) "more than the limit of " G_STRINGIFY(limit) " " what
#define NUL_BYTES "NUL bytes: a part of the file was lost, as when a disk fills up or a node fails"
#define NO_BEGIN "this dump has lost its Begin line: the file is damaged"

typedef struct Name Name;
struct Name {
    SpLineShape shape;
    SpSpan text;
    Name *next; /* the name on the line after this one, last time */
    bool wanted;
    bool is_marker; /* it starts or ends a histogram */

    uint32_t count; /* of its lines in the dump numbered `dump` */
    uint64_t dump;

    const SpStatInfo *info; /* with the comment that it last had */
    SpSpan comment;
    GPtrArray *elements; /* of Name: name::0, name::1 and so on; NULL until needed */
};

struct SpStatsParser {
    SpStatCatalog *catalog;
    SpSkimFunc skim; /* may be NULL */
    SpStrings texts;
    GPtrArray *names; /* of Name, by the id in `texts` */
    SpStrings comments;
    GString *scratch;
    Name before_first;
    Name *previous;

    SpDumpFunc each;
    void *data;
    uint64_t line;
    SpDump *dump; /* NULL between dumps */
    uint64_t n_dumps;
    guint last_size;
    SpSpan histogram; /* the name of the open one, or empty */

    bool is_in_other_part; /* whose reader takes these lines */
    const char *failure;
    size_t name_limit; /* these three allow for what earlier files left behind */
    size_t text_limit;
    uint64_t dump_limit;
};

static void free_name(void *data)
{
    Name *name = data;
    if (name->elements)
        g_ptr_array_unref(name->elements);
    g_free(name);
}

SpStatsParser *sp_stats_parser_new(SpStatCatalog *catalog, bool portable)
{
    SpStatsParser *parser = g_new0(SpStatsParser, 1);
    parser->catalog = catalog;
    parser->skim = portable ? NULL : sp_vector_skim();
    parser->names = g_ptr_array_new_with_free_func(free_name);
    parser->scratch = g_string_new(NULL);
    return parser;
}

void sp_stats_parser_free(SpStatsParser *parser)
{
    if (!parser)
        return;
    sp_dump_free(parser->dump);
    sp_strings_clear(&parser->texts);
    sp_strings_clear(&parser->comments);
    g_ptr_array_unref(parser->names);
    g_string_free(parser->scratch, true);
    g_free(parser);
}

static size_t text_size(const SpStatsParser *parser)
{
    return parser->texts.n_bytes + parser->comments.n_bytes;
}

static void check_size(SpStatsParser *parser)
{
    if (parser->names->len > parser->name_limit)
        parser->failure = PAST_LIMIT(SP_MAX_STAT_NAMES, "distinct names");
    if (text_size(parser) > parser->text_limit)
        parser->failure = PAST_LIMIT(SP_MAX_STAT_TEXT_MIB, "MiB of names and descriptions");
}

static Name *find_name(SpStatsParser *parser, SpSpan text)
{
    uint32_t id = sp_strings_add(&parser->texts, text);
    if (id < parser->names->len)
        return parser->names->pdata[id];

    Name *name = g_new0(Name, 1);
    name->text = (SpSpan){sp_strings_text(&parser->texts, id), text.length};
    name->shape = sp_line_shape(text);
    name->is_marker = sp_span_ends_with(text, START_DIST) || sp_span_ends_with(text, END_DIST);
    if (!name->is_marker) {
        name->info = sp_stat_catalog_add(parser->catalog, text);
        name->wanted = name->info->tag != NULL;
    }
    g_ptr_array_add(parser->names, name);
    check_size(parser);
    return name;
}

static Name *find_joined_name(SpStatsParser *parser, SpSpan stem, const char *joint, SpSpan part)
{
    GString *text = g_string_truncate(parser->scratch, 0);
    g_string_append_len(text, stem.data, (gssize)stem.length);
    g_string_append(text, joint);
    g_string_append_len(text, part.data, (gssize)part.length);
    return find_name(parser, (SpSpan){text->str, text->len});
}

static Name *find_numbered_name(SpStatsParser *parser, const Name *stem, const char *joint,
                                uint32_t number)
{
    char digits[SP_NUMBER_SIZE];
    sp_format_scaled(digits, false, number, 0);
    return find_joined_name(parser, stem->text, joint, sp_span_of(digits));
}

/* The name that this line of the dump goes by: `name`, then name#2, and so on. */
static inline Name *count_occurrence(SpStatsParser *parser, Name *name)
{
    if (name->dump == parser->n_dumps) {
        if (++name->count > SP_MAX_STAT_REPEATS)
            parser->failure = PAST_LIMIT(SP_MAX_STAT_REPEATS, "lines with one name in a dump");
        return find_numbered_name(parser, name, "#", name->count);
    }
    name->dump = parser->n_dumps;
    name->count = 1;
    return name;
}

static void describe(SpStatsParser *parser, Name *name, SpSpan comment)
{
    SpSpan description;
    SpSpan unit;
    sp_stats_split_comment(comment, &description, &unit);
    name->info = sp_stat_catalog_describe(parser->catalog, name->info, description, unit);
    name->comment = (SpSpan){sp_strings_keep(&parser->comments, comment), comment.length};
    check_size(parser);
}

/* `field` starts before the value, and `tail` is the end of the line, which holds the comment. */
static void add_stat(SpStatsParser *parser, Name *name, SpSpan field, SpSpan tail)
{
    SpDump *dump = parser->dump;
    SpStat stat;
    if (!sp_stats_take_value(&field, &stat.value)) {
        if (!dump->bad_name) {
            dump->bad_name = name->info->name;
            dump->bad_offset = parser->line - dump->line;
        }
        return;
    }
    SpSpan comment = sp_stats_comment(tail);
    if (!sp_span_equal(comment, name->comment))
        describe(parser, name, comment);
    stat.info = name->info;
    g_array_append_val(dump->stats, stat);
}

/* Ruby's `name | 12 40% 40% | 18 60% 100%`. `rest` starts after the first bar. */
static void add_elements(SpStatsParser *parser, Name *name, SpSpan rest)
{
    SpSpan comment = sp_stats_comment(rest);
    rest.length -= comment.length;
    if (!name->elements)
        name->elements = g_ptr_array_new();
    for (guint i = 0; rest.length && !parser->failure; i++) {
        if (i == SP_MAX_STAT_ELEMENTS)
            parser->failure = PAST_LIMIT(SP_MAX_STAT_ELEMENTS, "values on one line");
        SpSpan field = sp_span_take(&rest, '|');
        if (i == name->elements->len)
            g_ptr_array_add(name->elements, find_numbered_name(parser, name, "::", i));
        Name *element = count_occurrence(parser, name->elements->pdata[i]);
        if (element->wanted)
            add_stat(parser, element, field, comment);
    }
}

static inline void read_value(SpStatsParser *parser, Name *name, SpSpan rest)
{
    name = count_occurrence(parser, name);
    if (name->wanted)
        add_stat(parser, name, rest, rest);
}

static void read_values(SpStatsParser *parser, Name *name, SpSpan rest)
{
    rest = sp_stats_skip_padding(rest);
    if (sp_span_starts_with(rest, "|"))
        add_elements(parser, name, sp_span_trim(sp_span_skip(rest, 1)));
    else
        read_value(parser, name, rest);
}

static void close_dump(SpStatsParser *parser, bool complete)
{
    if (!parser->dump)
        return;
    parser->dump->complete = complete && !parser->dump->damage;
    parser->last_size = parser->dump->stats->len;
    parser->each(g_steal_pointer(&parser->dump), parser->data);
}

static void open_dump(SpStatsParser *parser, SpSpan label)
{
    parser->dump = sp_dump_new(parser->last_size);
    parser->dump->label = label.length ? g_strndup(label.data, label.length) : NULL;
    parser->dump->line = parser->line;
    if (++parser->n_dumps > parser->dump_limit)
        parser->failure = PAST_LIMIT(SP_MAX_DUMPS, "dumps");
    parser->previous = &parser->before_first;
    parser->histogram.length = 0;
}

static void read_stat_line(SpStatsParser *parser, SpSpan line)
{
    g_autoptr(GString) plain = NULL;
    if (sp_span_find(line, SP_NO_BREAK_SPACE)) {
        plain = g_string_new_len(line.data, (gssize)line.length);
        for (char *at = plain->str; (at = strstr(at, SP_NO_BREAK_SPACE));)
            at[0] = at[1] = ' ';
        line = (SpSpan){plain->str, plain->len};
    }
    SpSpan rest = line;
    SpSpan word = sp_span_take_word(&rest);
    if (word.length == 0 || word.data[0] == '#')
        return;
    if (parser->histogram.length && word.data != line.data) {
        read_value(parser, find_joined_name(parser, parser->histogram, "::", word), rest);
        return;
    }
    Name *name = find_name(parser, word);
    if (name->is_marker) {
        bool starts = sp_span_ends_with(word, START_DIST);
        parser->histogram =
            (SpSpan){name->text.data, starts ? word.length - strlen(START_DIST) : 0};
        return;
    }
    parser->previous = parser->previous->next = name;
    read_values(parser, name, rest);
}

static void mark_damage(SpStatsParser *parser, const char *damage)
{
    if (!parser->dump)
        open_dump(parser, (SpSpan){0});
    if (!parser->dump->damage) {
        parser->dump->damage = damage;
        parser->dump->damage_offset = parser->line - parser->dump->line;
    }
}

/* Other text may stand between dumps, but not the line that ends one, nor a stat of one. */
static bool belongs_in_a_dump(SpSpan line)
{
    SpSpan rest = line;
    SpSpan word = sp_span_take_word(&rest);
    return sp_stats_is_end(line) || sp_span_is(word, "simTicks") || sp_span_is(word, "sim_ticks");
}

static void read_unforeseen_line(SpStatsParser *parser, SpSpan line, bool is_open, bool may_begin)
{
    SpSpan label = {0};
    if (sp_stats_is_begin(line, &label) ||
        (is_open && !parser->dump && sp_stats_is_cut_begin(line))) {
        close_dump(parser, false);
        parser->is_in_other_part = !may_begin;
        if (may_begin)
            open_dump(parser, label);
        return;
    }
    if (parser->is_in_other_part)
        return;
    if (!parser->dump && belongs_in_a_dump(line))
        mark_damage(parser, NO_BEGIN);
    if (sp_stats_is_end(line))
        close_dump(parser, true);
    else if (parser->dump && !is_open)
        read_stat_line(parser, line);
}

static inline bool starts_with_name(const char *at, const char *end, const Name *name)
{
    size_t length = name->text.length;
    return (size_t)(end - at) > length && at[length] == ' ' &&
           memcmp(at, name->text.data, length) == 0;
}

/* Reads plain lines for as long as they have the expected names, and returns where that ends. */
static const char *skim_lines(SpStatsParser *parser, const char *at, const char *end)
{
    for (Name *guess; (guess = parser->previous->next) && end - at >= SP_SKIM_REACH;) {
        if (!parser->skim(at, &guess->shape) || parser->failure)
            break;
        const char *line_end = at + guess->shape.length;
        if (guess->text.length >= SP_SKIM_HEAD && !starts_with_name(at, line_end, guess))
            break;
        parser->line++;
        parser->previous = guess;
        read_value(parser, guess, sp_span_between(at + guess->text.length, line_end));
        at = line_end + 1;
    }
    return at;
}

static const char *read_line(SpStatsParser *parser, const char *at, const char *end, bool may_begin)
{
    const char *found = memchr(at, '\n', (size_t)(end - at));
    const char *line_end = found ? found : end;
    parser->line++;
    Name *guess = parser->dump ? parser->previous->next : NULL;
    if (!parser->is_in_other_part && memchr(at, '\0', (size_t)(line_end - at))) {
        mark_damage(parser, NUL_BYTES);
    } else if (guess && found && starts_with_name(at, line_end, guess)) {
        guess->shape.length = (size_t)(line_end - at);
        parser->previous = guess;
        read_values(parser, guess, sp_span_between(at + guess->text.length, line_end));
    } else {
        read_unforeseen_line(parser, sp_span_between(at, line_end), !found, may_begin);
    }
    return found ? found + 1 : end;
}

static void feed(SpStatsParser *parser, SpSpan block, bool may_begin)
{
    const char *end = sp_span_end(block);
    for (const char *at = block.data; at < end && !parser->failure;) {
        if (parser->is_in_other_part && !may_begin)
            return;
        at = read_line(parser, at, end, may_begin);
        if (parser->skim && parser->dump)
            at = skim_lines(parser, at, end);
    }
}

void sp_stats_parser_start(SpStatsParser *parser, bool is_later_part, SpDumpFunc each, void *data)
{
    parser->each = each;
    parser->data = data;
    parser->line = 0;
    parser->is_in_other_part = is_later_part;
    parser->failure = NULL;
    parser->name_limit = (size_t)parser->names->len + SP_MAX_STAT_NAMES;
    parser->text_limit = text_size(parser) + ((size_t)SP_MAX_STAT_TEXT_MIB << 20);
    parser->dump_limit = parser->n_dumps + SP_MAX_DUMPS;
}

bool sp_stats_parser_feed(SpStatsParser *parser, SpSpan block)
{
    feed(parser, block, true);
    return !parser->failure;
}

bool sp_stats_parser_feed_rest_of_dump(SpStatsParser *parser, SpSpan block)
{
    feed(parser, block, false);
    return !parser->failure && !parser->is_in_other_part;
}

uint64_t sp_stats_parser_line_count(const SpStatsParser *parser)
{
    return parser->line;
}

const char *sp_stats_parser_finish(SpStatsParser *parser)
{
    close_dump(parser, false);
    return parser->failure;
}
