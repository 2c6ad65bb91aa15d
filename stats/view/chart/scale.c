#include "stats/view/chart/scale.h"

#include <float.h>
#include <stdio.h>

#include "stats/view/chart/fit.h"

#define MOST_STEPS 10
#define SLACK 1e-9       /* of a step: rounding must not add a tick */
#define FINEST_SPAN 1e-9 /* relative to the values; anything less is drawn as constant */
#define TINIEST 1e-290
#define PREFIXES_FROM 1e5
#define EXPONENTS_FROM 1e18
#define EXPONENTS_BELOW 1e-4
#define SIGNED_DECADES 3
#define FARTHEST 1000.0 /* lengths of the axis; viewers fail on larger coordinates */

static int exponent_of(double value)
{
    return (int)floor(log10(value) + SLACK);
}

/* Writes `value` down to the digit of `step`, in the notation that suits `largest`. */
static void format_number(char buffer[SP_NUMBER_SIZE], double value, double step, double largest)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    if (value == 0) {
        g_strlcpy(buffer, "0", SP_NUMBER_SIZE);
        return;
    }
    bool has_exponent = largest >= EXPONENTS_FROM || largest < EXPONENTS_BELOW;
    int thousands = !has_exponent && largest >= PREFIXES_FROM ? exponent_of(largest) / 3 : 0;
    int shift = has_exponent ? exponent_of(largest) : 3 * thousands;
    char digits[SP_NUMBER_SIZE];
    sp_format_fixed(digits, fabs(value) / pow(10, shift),
                    (unsigned)MAX(0, shift - exponent_of(step)));
    const char *sign = value < 0 ? "−" : "";
    if (has_exponent)
        g_snprintf(buffer, SP_NUMBER_SIZE, "%s%se%d", sign, digits, shift);
    else
        g_snprintf(buffer, SP_NUMBER_SIZE, "%s%s%s", sign, digits, prefixes[thousands]);
}

char *sp_format_brief(char buffer[SP_NUMBER_SIZE], double value)
{
    double size = fmax(fabs(value), TINIEST);
    bool is_whole = value == floor(value) && size < PREFIXES_FROM;
    format_number(buffer, value, is_whole ? 1 : size / 100, size);
    return buffer;
}

static void add_tick(SpScale *scale, double value, double step, double largest)
{
    g_assert(scale->n_ticks < SP_MAX_TICKS);
    SpTick *tick = &scale->ticks[scale->n_ticks++];
    tick->value = value;
    format_number(tick->label, value, step, largest);
}

double sp_round_up(double value)
{
    double power = pow(10, exponent_of(value));
    double leading = value / power - SLACK;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

static double round_down(double value)
{
    double power = pow(10, exponent_of(value));
    double leading = value / power + SLACK;
    return power * (leading >= 5 ? 5 : leading >= 2 ? 2 : 1);
}

static void end_at_ticks(SpScale *scale)
{
    scale->low = scale->ticks[0].value;
    scale->high = scale->ticks[scale->n_ticks - 1].value;
}

static SpExtent widened_if_constant(SpExtent extent)
{
    double largest = fmax(fabs(extent.low), fabs(extent.high));
    if (largest < TINIEST)
        return (SpExtent){0, 1};
    if (extent.high - extent.low > largest * FINEST_SPAN)
        return extent;
    return (SpExtent){extent.low - largest / 10, extent.high + largest / 10};
}

static void add_even_ticks(SpScale *scale, SpExtent extent, double steps, bool whole)
{
    extent = widened_if_constant(extent);
    double step = fmax(sp_round_up((extent.high - extent.low) / steps), whole ? 1 : 0);
    double first = floor(extent.low / step + SLACK);
    int count = (int)(ceil(extent.high / step - SLACK) - first);
    double largest = fmax(fabs(first), fabs(first + count)) * step;
    for (int i = 0; i <= count; i++)
        add_tick(scale, (first + i) * step, step, largest);
    end_at_ticks(scale);
}

static void add_round_tick(SpScale *scale, double value)
{
    add_tick(scale, value, fabs(value), fabs(value));
}

static void add_log_ticks(SpScale *scale, SpExtent extent, double steps)
{
    extent = (SpExtent){fmax(extent.low, TINIEST), fmax(extent.high, TINIEST)};
    if (extent.high < 3 * extent.low) {
        add_even_ticks(scale, extent, fmax(steps - 1, 3), false);
        if (scale->low > 0)
            return;
        scale->n_ticks = 0;
    }
    double low = round_down(extent.low);
    double high = sp_round_up(extent.high);
    if (3 * log10(high / low) <= steps + 2) {
        double value = low;
        while (value < high * (1 + SLACK)) {
            add_round_tick(scale, value);
            value = sp_round_up(value * 1.5);
        }
    } else {
        int first = (int)ceil(log10(low) - SLACK);
        int last = exponent_of(high);
        if (last <= first) {
            first = exponent_of(low);
            last = (int)ceil(log10(high) - SLACK);
        }
        int stride = (int)ceil((last - first) / steps);
        for (int exponent = first; exponent <= last; exponent += stride)
            add_round_tick(scale, pow(10, exponent));
    }
    scale->low = fmin(low, scale->ticks[0].value);
    scale->high = fmax(high, scale->ticks[scale->n_ticks - 1].value);
}

static void add_signed_log_ticks(SpScale *scale, SpExtent extent)
{
    extent = widened_if_constant(extent);
    int top = (int)ceil(log10(fmax(-extent.low, extent.high)) - SLACK);
    int bottom = top - SIGNED_DECADES + 1;
    scale->knee = pow(10, bottom);
    for (int exponent = top; exponent >= bottom; exponent--) {
        if (-extent.low > (exponent == bottom ? 0 : pow(10, exponent - 1)))
            add_round_tick(scale, -pow(10, exponent));
    }
    add_round_tick(scale, 0);
    for (int exponent = bottom; exponent <= top; exponent++) {
        if (extent.high > (exponent == bottom ? 0 : pow(10, exponent - 1)))
            add_round_tick(scale, pow(10, exponent));
    }
    end_at_ticks(scale);
}

SpScale sp_scale_new(SpScaleKind kind, SpExtent extent, double steps, bool whole)
{
    SpScale scale = {.kind = kind, .low = kind == SP_SCALE_LOG ? 1 : 0, .high = 10, .knee = 1};
    if (extent.low > extent.high)
        return scale;
    steps = fmin(fmax(steps, 2), MOST_STEPS);
    if (kind == SP_SCALE_LOG)
        add_log_ticks(&scale, extent, steps);
    else if (kind == SP_SCALE_SIGNED_LOG)
        add_signed_log_ticks(&scale, extent);
    else
        add_even_ticks(&scale, extent, steps, whole);
    return scale;
}

static SpScale with_ends(const SpScale *scale, SpExtent extent)
{
    SpScale trimmed = *scale;
    double slack = scale->kind == SP_SCALE_LOG ? 0 : (extent.high - extent.low) * SLACK;
    trimmed.low = extent.low;
    trimmed.high = extent.high;
    trimmed.n_ticks = 0;
    for (size_t i = 0; i < scale->n_ticks; i++) {
        double value = scale->ticks[i].value;
        double margin = slack + fabs(value) * DBL_EPSILON * 4;
        if (value >= extent.low - margin && value <= extent.high + margin)
            trimmed.ticks[trimmed.n_ticks++] = scale->ticks[i];
    }
    return trimmed;
}

void sp_scale_trim(SpScale *scale, SpExtent extent)
{
    SpScale trimmed = with_ends(scale, extent);
    if (trimmed.n_ticks >= 2)
        *scale = trimmed;
}

/* Where all the data lies beyond the one end that is given, the other has to be made up. */
static SpExtent limited_extent(SpScaleKind kind, SpExtent extent, SpChartRange range)
{
    extent.low = range.low.given ? range.low.value : extent.low;
    extent.high = range.high.given ? range.high.value : extent.high;
    if (extent.low < extent.high)
        return extent;
    double end = range.low.given ? extent.low : extent.high;
    double span = end != 0 ? fabs(end) : 1;
    if (range.low.given)
        return (SpExtent){end, end + span};
    return (SpExtent){kind == SP_SCALE_LOG ? end / 2 : end - span, end};
}

static bool ends_at_ticks(const SpScale *scale)
{
    double slack = (scale->high - scale->low) * SLACK;
    return scale->n_ticks >= 2 && fabs(scale->ticks[0].value - scale->low) <= slack &&
           fabs(scale->ticks[scale->n_ticks - 1].value - scale->high) <= slack;
}

SpScale sp_scale_within(SpScaleKind kind, SpExtent extent, SpChartRange range, double steps,
                        bool whole)
{
    if (!sp_range_is_given(range))
        return sp_scale_new(kind, extent, steps, whole);
    extent = limited_extent(kind, extent, range);
    SpScale chosen = {0};
    for (int more = 0; more <= MOST_STEPS; more++) {
        SpScale round = sp_scale_new(kind, extent, steps + more, whole);
        SpScale scale = with_ends(&round, (SpExtent){range.low.given ? extent.low : round.low,
                                                     range.high.given ? extent.high : round.high});
        if (more <= steps && ends_at_ticks(&scale))
            return scale;
        if (chosen.n_ticks < 2)
            chosen = scale;
    }
    return chosen;
}

int sp_range_side(SpChartRange range, double value)
{
    /* Shares that add up to 100 may pass it by a rounding error. */
    double slack = fabs(value) * FINEST_SPAN;
    if (range.high.given && value > range.high.value + slack)
        return 1;
    return range.low.given && value < range.low.value - slack ? -1 : 0;
}

bool sp_scale_holds(SpScaleKind kind, double value)
{
    return kind == SP_SCALE_LOG ? value > 0 : !isnan(value);
}

static double transformed(const SpScale *scale, double value)
{
    if (scale->kind == SP_SCALE_LINEAR)
        return value;
    if (scale->kind == SP_SCALE_LOG)
        return log10(value);
    double knees = fabs(value) / scale->knee;
    return copysign(knees <= 1 ? knees : 1 + log10(knees), value);
}

double sp_scale_beyond(const SpScale *scale, double value)
{
    double low = transformed(scale, scale->low);
    double span = transformed(scale, scale->high) - low;
    double part = span > 0 ? (transformed(scale, value) - low) / span : 0.5;
    return scale->from + (scale->to - scale->from) * fmin(fmax(part, -FARTHEST), FARTHEST);
}

double sp_scale_at(const SpScale *scale, double value)
{
    return sp_scale_beyond(scale, fmin(fmax(value, scale->low), scale->high));
}

double sp_widest_tick(const SpScale *scale, double size)
{
    double widest = 0;
    for (size_t i = 0; i < scale->n_ticks; i++)
        widest = fmax(widest, sp_label_width(scale->ticks[i].label, size));
    return widest;
}
