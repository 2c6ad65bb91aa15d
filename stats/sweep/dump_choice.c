#include "stats/sweep/dump_choice.h"

#define RANGE ".."

/* An end that is left out keeps the value that `*number` has. */
static bool parse_end(SpSpan text, int64_t *number)
{
    text = sp_span_trim(text);
    if (sp_span_is(text, "first") || sp_span_is(text, "last")) {
        *number = sp_span_is(text, "first") ? 1 : -1;
        return true;
    }
    return text.length == 0 || (sp_parse_i64(text, number) && *number != INT64_MIN);
}

/* False if it is no range, and so a label. */
static bool parse_range(SpDumpChoice *choice, const char *text)
{
    const char *dots = strstr(text, RANGE);
    if (!dots)
        return false;
    SpSpan step = sp_span_of(dots + strlen(RANGE));
    bool has_step = sp_span_find(step, "/") != NULL;
    SpSpan last = sp_span_take(&step, '/');
    *choice = (SpDumpChoice){SP_DUMP_ALL, 1, -1, 1, text};
    return parse_end(sp_span_between(text, dots), &choice->number) &&
           parse_end(last, &choice->last) &&
           (!has_step || sp_parse_u64(sp_span_trim(step), &choice->step));
}

bool sp_dump_choice_parse(SpDumpChoice *choice, const char *text, GError **error)
{
    int64_t number = -1;
    if (!text || parse_end(sp_span_of(text), &number))
        *choice = (SpDumpChoice){SP_DUMP_NUMBER, number, number, 1, text};
    else if (g_str_equal(text, "all"))
        *choice = (SpDumpChoice){SP_DUMP_ALL, 1, -1, 1, text};
    else if (!parse_range(choice, text))
        *choice = (SpDumpChoice){SP_DUMP_LABEL, 1, -1, 1, text};

    if ((text && !*text) || choice->number == 0 || choice->last == 0)
        return sp_fail(error,
                       "there is no dump '%s'; use last, first, all, a label, a range A..B/STEP, "
                       "or a number that counts from 1, or back from -1",
                       text);
    if (choice->step == 0 ||
        ((choice->number > 0) == (choice->last > 0) && choice->number > choice->last))
        return sp_fail(error, "the range '%s' holds no dump; it goes up, in steps of 1 or more",
                       text);
    return true;
}

/* How many later dumps show that one is neither the start of the choice nor past its end. */
static uint64_t look_ahead(const SpDumpChoice *choice)
{
    if (choice->number < 0)
        return (uint64_t)-choice->number;
    return choice->last < 0 ? (uint64_t)-choice->last - 1 : 0;
}

static int64_t from_start(int64_t number, size_t count)
{
    return number > 0 ? number : (int64_t)count + 1 + number;
}

/* Decides on the oldest dump, as if the file ended here. */
static void pass_oldest(SpDumpPicker *picker)
{
    const SpDumpChoice *choice = picker->choice;
    size_t number = picker->count - picker->waiting.length + 1;
    SpDump *dump = g_queue_pop_head(&picker->waiting);
    int64_t first = from_start(choice->number, picker->count);
    bool is_chosen = first > 0 && (int64_t)number >= first &&
                     (int64_t)number <= from_start(choice->last, picker->count) &&
                     (number - (size_t)first) % choice->step == 0;
    if (choice->kind == SP_DUMP_LABEL)
        is_chosen = g_strcmp0(dump->label, choice->text) == 0;
    if (is_chosen)
        picker->pick(dump, picker->previous, number, picker->data);
    sp_dump_free(picker->previous);
    picker->previous = dump;
}

void sp_dump_picker_add(SpDumpPicker *picker, SpDump *dump)
{
    picker->count++;
    g_queue_push_tail(&picker->waiting, dump);
    if (picker->waiting.length > look_ahead(picker->choice))
        pass_oldest(picker);
}

const SpDump *sp_dump_picker_latest(const SpDumpPicker *picker)
{
    return picker->waiting.tail ? picker->waiting.tail->data : picker->previous;
}

bool sp_dump_picker_finish(SpDumpPicker *picker, bool is_cut)
{
    const SpDumpChoice *choice = picker->choice;
    if (is_cut && (choice->number < 0 || choice->last < 0))
        return false;
    while (picker->waiting.length)
        pass_oldest(picker);
    int64_t first = from_start(choice->number, picker->count);
    int64_t last = from_start(choice->last, picker->count);
    return first > 0 && first <= last && last <= (int64_t)picker->count;
}

static void free_dump(void *dump)
{
    sp_dump_free(dump);
}

void sp_dump_picker_clear(SpDumpPicker *picker)
{
    g_queue_clear_full(&picker->waiting, free_dump);
    sp_dump_free(picker->previous);
}
