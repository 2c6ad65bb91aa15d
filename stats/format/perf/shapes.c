#include "stats/format/perf/shapes.h"

#include "util/scan.h"

#define WORD sizeof(uint64_t)

static inline uint64_t without_digits(const char *at)
{
    uint64_t word = sp_scan_word(at);
    return word & ~((sp_bytes_between(word, '0', '9') >> 7) * 0x0f);
}

/* Returns the number of words, of which the last overlaps the one before. */
static inline size_t take_shape(const char *line, size_t length, uint64_t *words, size_t *slot)
{
    size_t count = 0;
    uint64_t sum = 0;
    for (size_t at = 0; at < length; at += WORD) {
        words[count] = without_digits(line + MIN(at, length - WORD));
        sum = sum * 31 + words[count++];
    }
    *slot = sp_hash_mix(sum, length) % SP_PERF_SHAPES;
    return count;
}

static SpPerfColumns columns_of(SpSpan line, SpSpan field)
{
    return (SpPerfColumns){field.length ? (uint8_t)(field.data - line.data) : 0,
                           (uint8_t)field.length};
}

static inline SpSpan field_at(SpSpan line, SpPerfColumns columns)
{
    return (SpSpan){line.data + columns.start, columns.length};
}

void sp_perf_shapes_learn(SpPerfShapes *shapes, SpSpan line, const SpPerfHeader *header)
{
    if (!header->has_time || header->is_record || header->event.length == 0)
        return;
    size_t length = (size_t)(sp_span_end(header->event) - line.data) + strlen(": ");
    if (length < WORD || length > SP_PERF_SHAPE_WORDS * WORD || length > line.length)
        return;
    SpSpan tail = sp_span_trim(sp_span_skip(line, length));
    SpPerfShape shape = {
        .length = length,
        .command = columns_of(line, header->command),
        .pid = columns_of(line, header->pid),
        .tid = columns_of(line, header->tid),
        .period = columns_of(line, header->period),
        .event = columns_of(line, header->event),
        .ends_with_location = tail.length && sp_span_equal(tail, sp_span_trim(header->location)),
    };
    size_t slot;
    take_shape(line.data, length, shape.words, &slot);
    shapes->shapes[slot] = shape;
    shapes->length = length;
}

bool sp_perf_shapes_match(const SpPerfShapes *shapes, SpSpan line, SpPerfHeader *header,
                          SpSpan *tail)
{
    size_t length = shapes->length;
    if (length == 0 || length > line.length)
        return false;
    uint64_t words[SP_PERF_SHAPE_WORDS];
    size_t slot;
    size_t count = take_shape(line.data, length, words, &slot);
    const SpPerfShape *shape = &shapes->shapes[slot];
    uint64_t difference = shape->length ^ length;
    for (size_t i = 0; i < count; i++)
        difference |= shape->words[i] ^ words[i];
    if (difference)
        return false;

    header->command = field_at(line, shape->command);
    header->pid = field_at(line, shape->pid);
    header->tid = field_at(line, shape->tid);
    header->period = field_at(line, shape->period);
    header->event = field_at(line, shape->event);
    header->location = shape->ends_with_location ? sp_span_skip(line, length) : (SpSpan){0};
    header->has_time = header->is_certain = true;
    header->is_record = false;
    *tail = sp_span_skip(line, length - strlen(" "));
    return true;
}
