#include "stats/format/weights.h"

#include <math.h>

#define MAX_DECIMALS 12
#define MAX_SCALED_TOTAL 9e18 /* a little under 2^63 */
#define MAX_EXPONENT 1000

static unsigned count_decimals(SpSpan text)
{
    const char *mark = text.data;
    while (mark < sp_span_end(text) && g_ascii_tolower(*mark) != 'e')
        mark++;
    SpSpan fraction = sp_span_between(text.data, mark);
    sp_span_take(&fraction, '.');
    while (sp_span_ends_with(fraction, "0"))
        fraction.length--;

    int64_t exponent = 0;
    if (mark < sp_span_end(text))
        sp_parse_scaled(sp_span_between(mark + 1, sp_span_end(text)), 0, &exponent);
    int64_t decimals = (int64_t)fraction.length - CLAMP(exponent, -MAX_EXPONENT, MAX_EXPONENT);
    return (unsigned)CLAMP(decimals, 0, SP_MAX_SCALE);
}

bool sp_weight_parse(SpSpan text, SpWeight *weight)
{
    uint64_t whole;
    double value;
    if (sp_parse_u64(text, &whole))
        *weight = (SpWeight){text, (double)whole, 0};
    else if (sp_parse_double(text, &value) && isfinite(value))
        *weight = (SpWeight){text, fabs(value), count_decimals(text)};
    else
        return false;
    return true;
}

void sp_lower_scale(SpProfile *profile, SpMetricId metric, unsigned scale)
{
    SpCosts *costs = &profile->tree.self;
    SpCost divisor = (SpCost)sp_power_of_ten(profile->metrics[metric].scale - scale);
    for (SpNodeId node = 0; node < profile->tree.count; node++) {
        SpCost cost = sp_costs_get(costs, node, metric);
        SpCost rounded = cost / divisor + cost % divisor * 2 / divisor;
        sp_costs_add(costs, node, metric, rounded - cost);
    }
    profile->metrics[metric].scale = scale;
}

void sp_weight_add(SpWeightSum *sum, SpProfile *profile, SpNodeId node, SpMetricId metric,
                   SpWeight weight)
{
    sum->size += weight.size;
    unsigned current = profile->metrics[metric].scale;
    unsigned wanted = MAX(current, weight.decimals);
    unsigned scale = MIN(wanted, MAX_DECIMALS);
    while (scale && sum->size * (double)sp_power_of_ten(scale) > MAX_SCALED_TOTAL)
        scale--;
    sum->was_rounded |= scale < wanted;
    if (scale > current)
        sp_profile_raise_scale(profile, metric, scale);
    else if (scale < current)
        sp_lower_scale(profile, metric, scale);

    SpCost cost = 0;
    profile->tree.self.overflowed |= !sp_parse_scaled(weight.text, (int)scale, &cost);
    sp_costs_add(&profile->tree.self, node, metric, cost);
}
