#include "stats/format/perf/layout.h"

#include "stats/format/perf/line.h"

#define LINES_TO_LOOK_AT 64
#define PADDED_FRAME_START 17 /* a tab, and an address padded to 16 */

typedef struct {
    unsigned lines;
    unsigned certain_headers;
    unsigned loose_headers; /* with a frame under them */
    unsigned one_line_samples;
    unsigned frames;
    unsigned modules;
    bool has_sure_sign;
} Evidence;

static void weigh_frame(Evidence *evidence, SpSpan line, const SpPerfFrame *frame,
                        const SpPerfHeader *above)
{
    bool is_padded = line.data[0] == '\t' && frame->symbol.length &&
                     sp_span_end(frame->address) - line.data == PADDED_FRAME_START;
    evidence->frames++;
    evidence->modules += frame->module.length > 0;
    evidence->loose_headers += above && !above->is_certain;
    evidence->has_sure_sign |= is_padded || (above && above->is_certain);
}

static void weigh_header(Evidence *evidence, const SpPerfHeader *header)
{
    evidence->certain_headers +=
        header->is_certain && (header->has_time || header->tid.length || header->period.length);
    evidence->one_line_samples += header->location.length > 0;
    evidence->has_sure_sign |= header->is_certain && (header->location.length || header->is_record);
}

static Evidence gather(SpSpan head)
{
    Evidence evidence = {0};
    SpPerfHeader header;
    const SpPerfHeader *above = NULL;
    bool is_in_sample = false;
    while (head.length && evidence.lines < LINES_TO_LOOK_AT) {
        SpSpan line = sp_span_take_line(&head);
        evidence.has_sure_sign |= sp_span_starts_with(line, "# captured on");
        if (sp_perf_is_comment(line) || sp_span_trim(line).length == 0) {
            above = NULL;
            is_in_sample = false;
            continue;
        }
        evidence.lines++;
        SpPerfFrame frame;
        SpPerfHeader parsed;
        bool is_header = line.data[0] != '\t' && sp_perf_parse_header(line, &parsed);
        bool may_be_frame = !is_header || (above && !parsed.has_time && !above->location.length);
        if (may_be_frame && sp_perf_parse_frame(line, &frame) &&
            (!is_header || frame.module.length)) {
            weigh_frame(&evidence, line, &frame, above);
            above = NULL;
        } else if (is_header && (parsed.has_time || parsed.location.length || !is_in_sample ||
                                 !sp_perf_is_annotation(line))) {
            header = parsed;
            above = &header;
            weigh_header(&evidence, &header);
        }
        is_in_sample = true;
    }
    return evidence;
}

SpPerfLayout sp_perf_layout(SpSpan head)
{
    Evidence evidence = gather(head);
    SpPerfLayout layout = {
        .one_line_samples = evidence.one_line_samples && !evidence.frames,
        .has_chains = evidence.frames > 0,
        .has_modules = evidence.modules > evidence.frames / 2,
    };
    if (evidence.certain_headers > evidence.loose_headers / 2 || evidence.frames == 0)
        layout.headers = SP_PERF_CERTAIN_HEADERS;
    else if (evidence.loose_headers)
        layout.headers = SP_PERF_LOOSE_HEADERS;

    unsigned samples = MAX(evidence.certain_headers, evidence.one_line_samples);
    if (evidence.has_sure_sign)
        layout.match = SP_MATCH_SURE;
    else if (samples && samples * 2 >= evidence.lines)
        layout.match = SP_MATCH_MAYBE;
    return layout;
}

static bool starts_afresh(const SpPerfLayout *layout, SpSpan line)
{
    SpPerfHeader header;
    if (sp_span_trim(line).length == 0)
        return true;
    if (line.data[0] == '\t' || !sp_perf_parse_header(line, &header))
        return false;
    if (header.has_time)
        return true;
    if (layout->one_line_samples)
        return header.location.length > 0;
    return header.is_certain && !sp_perf_is_annotation(line) &&
           !sp_span_ends_with(sp_span_trim(line), ")");
}

size_t sp_perf_whole_samples(const SpPerfLayout *layout, SpSpan text)
{
    const char *end = memrchr(text.data, '\n', text.length);
    while (end) {
        const char *previous = memrchr(text.data, '\n', (size_t)(end - text.data));
        if (previous && starts_afresh(layout, sp_span_between(previous + 1, end)))
            return (size_t)(previous + 1 - text.data);
        end = previous;
    }
    return 0;
}
