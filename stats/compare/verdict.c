#include "stats/compare/verdict.h"

#include <float.h>
#include <math.h>

#include "stats/compare/idle_cpus.h"

/* In doubles, 1 - 0.98 is a little more than 2% of 1. */
#define ROUNDING (4 * DBL_EPSILON)

/* How large the numbers behind `value` were, if it has been rounded; else 0. */
static double rounded_size(SpValue value, const SpChange *change)
{
    if (value.kind == SP_VALUE_EXACT)
        return 0;
    return fmax(fabs(sp_value_to_double(change->mean[SP_BASE])),
                fabs(sp_value_to_double(change->mean[SP_NEW])));
}

/* The limit, in the unit of the change. */
static double allowance(const SpChange *change, const SpLimit *limit)
{
    double amount = sp_value_to_double(limit->amount);
    if (limit->scale != SP_LIMIT_RELATIVE)
        return amount;
    return amount * (fabs(sp_value_to_double(change->mean[SP_BASE])) / 100);
}

/* Whether the change goes past the limit in `direction`: 1 for up, -1 for down, 0 for either. */
static bool exceeds(const SpChange *change, int direction, const SpLimit *limit)
{
    double delta = change->difference;
    double allowed = allowance(change, limit);
    if (allowed > 0)
        allowed += ROUNDING * fmax(allowed, rounded_size(sp_change_delta(change), change));
    return !((direction ? direction * delta : fabs(delta)) <= allowed);
}

static bool is_out_of_bounds(const SpChange *change, SpLimitKind kind, const SpLimit *limit)
{
    SpValue excess = sp_value_subtract(change->mean[SP_NEW], limit->amount);
    double slack = 0;
    if (excess.kind != SP_VALUE_EXACT)
        slack = ROUNDING * fabs(sp_value_to_double(limit->amount));
    return !((kind == SP_MAX ? 1 : -1) * sp_value_to_double(excess) <= slack);
}

static bool may_be_noise(const SpChange *change, double alpha)
{
    return change->p_adjusted > alpha;
}

SpVerdict sp_verdict_of_change(const SpChange *change, const SpLimit *tolerance, double alpha)
{
    if (!exceeds(change, 0, tolerance))
        return SP_VERDICT_SAME;
    if (may_be_noise(change, alpha))
        return SP_VERDICT_INCONCLUSIVE;
    return change->difference > 0 ? SP_VERDICT_HIGHER : SP_VERDICT_LOWER;
}

SpVerdict sp_verdict_of_limit(const SpChange *change, SpLimitKind kind, const SpLimit *limit,
                              double alpha)
{
    if (sp_limit_is_bound(kind))
        return is_out_of_bounds(change, kind, limit) ? SP_VERDICT_FAIL : SP_VERDICT_PASS;
    int direction = (kind == SP_MAX_RISE) - (kind == SP_MAX_DROP);
    if (!exceeds(change, direction, limit))
        return SP_VERDICT_PASS;
    return may_be_noise(change, alpha) ? SP_VERDICT_INCONCLUSIVE : SP_VERDICT_FAIL;
}

static bool is_miss_rate(const char *name)
{
    SpSpan stem = sp_stat_stem(name);
    return sp_span_ends_with(stem, "_miss_rate") || sp_span_ends_with(stem, "MissRate");
}

static const char *weakness_towards_zero(const SpChange *change, SpLimitKind kind,
                                         const SpLimit *limit)
{
    double base = sp_value_to_double(change->mean[SP_BASE]);
    /* A count's max_change may be meant for its rises, but an IPC's is for its falls. */
    bool guards_falls = kind == SP_MAX_DROP || (kind == SP_MAX_CHANGE && sp_is_ipc(change->name));
    if (guards_falls && base > 0 && sp_value_to_double(change->mean[SP_NEW]) >= 0 &&
        allowance(change, limit) >= base)
        return "this allows a fall all the way to 0; a percentage is written like 2%";
    bool has_no_sign =
        change->family != SP_FAMILY_STAT || sp_is_ipc(change->name) || is_miss_rate(change->name);
    if (kind == SP_MIN && has_no_sign && sp_value_to_double(limit->amount) <= 0)
        return "this measure is never below 0, so the limit allows any value";
    return NULL;
}

const char *sp_limit_weakness(const SpChange *change, SpLimitKind kind, const SpLimit *limit)
{
    double base = sp_value_to_double(change->mean[SP_BASE]);
    double new = sp_value_to_double(change->mean[SP_NEW]);
    const char *weakness = weakness_towards_zero(change, kind, limit);
    if (weakness)
        return weakness;
    double top = change->share ? 100 : is_miss_rate(change->name) && new <= 1 ? 1 : INFINITY;
    double amount = sp_value_to_double(limit->amount);
    if (kind != SP_MIN && kind != SP_MAX_DROP && limit->scale != SP_LIMIT_RELATIVE && amount >= top)
        return change->share ? "no share can pass 100%"
                             : "a miss rate is at most 1, so this allows any; a change by a "
                               "percentage is written like 2%";
    if (change->family == SP_FAMILY_SYMBOL && new == 0 && base > 0)
        return "this function has no cost in any new run; was it renamed or inlined?";
    if (change->family == SP_FAMILY_SYMBOL && new == 0)
        return "this function's own cost is 0 in every run, and its callees' doesn't count";
    return NULL;
}
