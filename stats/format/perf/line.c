#include "stats/format/perf/line.h"

#include "util/number.h"
#include "util/scan.h"

/* perf's field widths, each with the space before it. */
#define ADDRESS_WIDTH 17
#define PERIOD_WIDTH 10 /* the first field of a line has no such space */
#define ID_WIDTH 6

#define MAX_WORDS 24         /* before the time or event */
#define MIN_ADDRESS_DIGITS 6 /* for a number to pass for an address without its padding */

typedef struct {
    SpSpan text;
    size_t width; /* with the blanks before it */
} Word;

/* Like sp_span_take_word(), but eight bytes at a time: a file without call chains is all words. */
static inline Word take_word(SpSpan *rest)
{
    const char *end = sp_span_end(*rest);
    const char *start = rest->data;
    while (start < end && (unsigned char)*start <= ' ')
        start++;
    const char *stop = start;
    for (; end - stop >= (ptrdiff_t)sizeof(uint64_t); stop += sizeof(uint64_t)) {
        uint64_t blanks = sp_bytes_between(sp_scan_word(stop), 0, ' ');
        if (blanks) {
            stop += __builtin_ctzll(blanks) / CHAR_BIT;
            break;
        }
    }
    while (stop < end && (unsigned char)*stop > ' ')
        stop++;
    Word word = {sp_span_between(start, stop), (size_t)(stop - rest->data)};
    *rest = sp_span_between(stop, end);
    return word;
}

static inline size_t count_digits(SpSpan text)
{
    size_t count = 0;
    while (count < text.length && (unsigned)(text.data[count] - '0') <= 9)
        count++;
    return count;
}

static inline bool is_number(SpSpan text)
{
    return text.length && count_digits(text) == text.length;
}

static inline bool is_hex(SpSpan text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!g_ascii_isxdigit(text.data[i]))
            return false;
    }
    return text.length > 0;
}

static inline bool is_padded_address(Word word)
{
    return word.width >= ADDRESS_WIDTH && is_hex(word.text);
}

/* "12.345678:" */
static bool is_time(SpSpan text)
{
    size_t whole = count_digits(text);
    if (whole == 0 || whole + 2 >= text.length || text.data[whole] != '.')
        return false;
    return whole + count_digits(sp_span_skip(text, whole + 1)) + 2 == text.length &&
           sp_span_ends_with(text, ":");
}

static inline bool is_id(SpSpan text)
{
    return is_number(sp_span_skip(text, sp_span_starts_with(text, "-")));
}

static bool is_id_pair(SpSpan text)
{
    return is_id(sp_span_take(&text, '/')) && is_id(text);
}

static bool is_cpu(SpSpan text)
{
    return sp_span_starts_with(text, "[") && sp_span_ends_with(text, "]") &&
           is_id((SpSpan){text.data + 1, text.length - 2});
}

static bool is_numeric_field(SpSpan text)
{
    return is_id(text) || is_cpu(text) || is_id_pair(text);
}

/* Passes over -F +tod, "2020-08-06 12:00:00.123456", and -F +misc, such as "K" or "U". */
static size_t without_rare_fields(const Word *words, size_t count)
{
    if (count >= 2 && words[count - 2].text.length == strlen("2020-08-06") &&
        count_digits(words[count - 2].text) == strlen("2020") &&
        words[count - 2].text.data[strlen("2020")] == '-')
        count -= 2;
    if (count < 2)
        return count;
    SpSpan last = words[count - 1].text;
    bool is_mode = last.length <= 2 && g_ascii_isalpha(last.data[0]) &&
                   strchr("KUHGgMES", last.data[0]) != NULL;
    return count - (is_mode && is_numeric_field(words[count - 2].text));
}

/* A command may contain spaces and digits, so these words are read from the right. */
static void parse_identity(const Word *words, size_t count, SpPerfHeader *header)
{
    count = without_rare_fields(words, count);
    bool has_cpu = count && is_cpu(words[count - 1].text);
    count -= has_cpu;
    if (count) {
        Word last = words[count - 1];
        bool ends_command = count > 1 && last.width < ID_WIDTH && last.text.length <= 2 &&
                            !header->has_time && !has_cpu;
        if (is_id(last.text) && !ends_command) {
            header->tid = last.text;
            count--;
        } else if (is_id_pair(last.text)) {
            header->tid = last.text;
            header->pid = sp_span_take(&header->tid, '/');
            count--;
        }
    }
    if (count)
        header->command = sp_span_between(words[0].text.data, sp_span_end(words[count - 1].text));
}

/* A data address (-F +addr) may come before the sample's own, and a branch's target after it. */
static SpSpan find_location(SpSpan tail, bool has_time)
{
    SpSpan rest = tail;
    Word first = take_word(&rest);
    const char *found = NULL;
    for (Word word = first; word.text.length && !sp_span_is(word.text, "=>");
         word = take_word(&rest)) {
        if (is_padded_address(word) && (!found || rest.length))
            found = word.text.data;
    }
    if (!found && is_hex(first.text) && sp_span_ends_with(sp_span_trim(tail), ")") &&
        (has_time || first.text.length >= MIN_ADDRESS_DIGITS))
        found = first.text.data;
    return found ? sp_span_between(found, rest.length ? rest.data - strlen("=>") : rest.data)
                 : (SpSpan){0};
}

SpSpan sp_perf_find_location(SpSpan tail)
{
    return find_location(tail, true);
}

static void parse_event_and_tail(SpSpan rest, SpPerfHeader *header)
{
    SpSpan tail = rest;
    SpSpan word = take_word(&rest).text;
    header->is_record = sp_span_starts_with(word, "PERF_RECORD_");
    if (header->is_record || sp_span_ends_with(word, ":")) {
        header->event = (SpSpan){word.data, word.length - sp_span_ends_with(word, ":")};
        tail = rest;
    }
    if (!header->is_record)
        header->location = find_location(tail, header->has_time);
}

static void parse_after_time(SpSpan rest, SpPerfHeader *header)
{
    SpSpan after_period = rest;
    Word word = take_word(&after_period);
    SpSpan next = after_period;
    if (is_number(word.text) &&
        (word.width < ADDRESS_WIDTH || sp_span_ends_with(take_word(&next).text, ":")))
        header->period = word.text;
    parse_event_and_tail(header->period.length ? after_period : rest, header);
}

/* The word that names the event, or `count` if there is none. */
static size_t find_event(const Word *words, size_t count, bool *is_certain)
{
    size_t fallback = count;
    for (size_t i = 0; i < count; i++) {
        if (!sp_span_ends_with(words[i].text, ":") &&
            !sp_span_starts_with(words[i].text, "PERF_RECORD_"))
            continue;
        *is_certain = i > 0 && is_numeric_field(words[i - 1].text);
        if (*is_certain)
            return i;
        /* Only tracepoints ("sched:sched_switch:") have more to say. "tmux: server" is a command.
         */
        SpSpan name = words[i].text;
        if (i + 1 == count || memchr(name.data, ':', name.length) != sp_span_end(name) - 1)
            fallback = MIN(fallback, i);
    }
    return fallback;
}

static void parse_without_time(const Word *words, size_t count, SpSpan line, SpPerfHeader *header)
{
    count = find_event(words, count, &header->is_certain);
    const char *after = count ? sp_span_end(words[count - 1].text) : line.data;
    if (count) {
        Word last = words[count - 1];
        bool follows_ids =
            count > 1 && (is_cpu(words[count - 2].text) || is_id_pair(words[count - 2].text));
        if ((last.width >= PERIOD_WIDTH || follows_ids) && is_number(last.text)) {
            header->period = last.text;
            count--;
        }
    }
    parse_identity(words, count, header);
    parse_event_and_tail(sp_span_between(after, sp_span_end(line)), header);
}

bool sp_perf_parse_header(SpSpan line, SpPerfHeader *header)
{
    *header = (SpPerfHeader){0};
    Word words[MAX_WORDS];
    size_t count = 0;
    for (SpSpan rest = line; count < MAX_WORDS; count++) {
        Word word = words[count] = take_word(&rest);
        if (sp_span_ends_with(word.text, ":") && is_time(word.text)) {
            header->has_time = header->is_certain = true;
            parse_identity(words, count, header);
            parse_after_time(rest, header);
            return true;
        }
        if (word.text.length == 0)
            break;
        if (is_padded_address(word)) {
            if (count == 0 && word.width > ADDRESS_WIDTH)
                return false; /* a frame whose tab became spaces */
            break;
        }
    }
    parse_without_time(words, count, line, header);
    return true;
}

static SpSpan without_offset(SpSpan text)
{
    size_t length = text.length;
    while (length && g_ascii_isxdigit(text.data[length - 1]))
        length--;
    SpSpan before = {text.data, length};
    if (length < text.length && sp_span_ends_with(before, "+0x"))
        text.length = length - strlen("+0x");
    return text;
}

/* The parenthesis that the one at the end of `text` closes, or NULL. */
static const char *find_opening(SpSpan text)
{
    size_t depth = 0;
    for (size_t i = text.length; i > 0; i--) {
        depth += text.data[i - 1] == ')';
        if (text.data[i - 1] == '(' && --depth == 0)
            return text.data + i - 1;
    }
    return NULL;
}

/* Drops fields such as " ilen: 2 insn: 8b 08" that follow "symbol (/module)". */
static SpSpan without_later_fields(SpSpan text)
{
    const char *close = text.length ? memrchr(text.data, ')', text.length) : NULL;
    SpSpan through = close ? sp_span_between(text.data, close + 1) : text;
    const char *open = close ? find_opening(through) : NULL;
    bool is_module = open && open[-1] == ' ' && (open[1] == '/' || open[1] == '[');
    return is_module && through.length < text.length && close[1] == ' ' ? through : text;
}

bool sp_perf_parse_frame(SpSpan text, SpPerfFrame *frame)
{
    *frame = (SpPerfFrame){.address = take_word(&text).text};
    SpSpan address = frame->address;
    if (!is_hex(sp_span_starts_with(address, "0x") ? sp_span_skip(address, 2) : address))
        return false;

    /* Symbols have parentheses too, but never a space before a last pair. */
    text = without_later_fields(sp_span_trim(text));
    const char *open = sp_span_ends_with(text, ")") ? find_opening(text) : NULL;
    if (open && sp_is_blank(open[-1])) {
        frame->module = without_offset(sp_span_between(open + 1, sp_span_end(text) - 1));
        text = sp_span_trim(sp_span_between(text.data, open));
    }
    frame->symbol = without_offset(text);
    return true;
}

bool sp_perf_parse_source(SpSpan line, SpSpan *file, uint32_t *number)
{
    SpSpan text = sp_span_trim(line);
    if (sp_span_ends_with(text, " (inlined)"))
        text.length -= strlen(" (inlined)");
    const char *colon = text.length ? memrchr(text.data, ':', text.length) : NULL;
    uint64_t value;
    if (!colon || !sp_span_starts_with(line, "  ") ||
        !sp_parse_u64(sp_span_between(colon + 1, sp_span_end(text)), &value))
        return false;
    *file = sp_span_between(text.data, colon);
    *number = (uint32_t)value;
    return value > 0 && value <= UINT32_MAX && file->length > 0 && !sp_span_is(*file, "??");
}

bool sp_perf_is_annotation(SpSpan line)
{
    if (sp_span_starts_with(line, "|")) /* -F +srccode */
        return true;
    size_t indent = (size_t)(sp_span_trim(line).data - line.data);
    if (indent == 0 || line.data[0] != ' ')
        return false;
    return indent <= 2 || is_hex(sp_span_trim(line));
}
