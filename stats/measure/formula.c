#include "stats/measure/formula.h"

#include <math.h>

static void clear_term(void *term)
{
    g_free(((SpTerm *)term)->text);
}

GArray *sp_terms_new(void)
{
    GArray *terms = g_array_new(false, false, sizeof(SpTerm));
    g_array_set_clear_func(terms, clear_term);
    return terms;
}

guint sp_terms_add(GArray *terms, SpTerm term)
{
    g_array_append_val(terms, term);
    return terms->len - 1;
}

static SpValue multiply(SpValue a, SpValue b)
{
    uint64_t magnitude;
    if (a.kind == SP_VALUE_EXACT && b.kind == SP_VALUE_EXACT && a.scale + b.scale <= SP_MAX_SCALE &&
        !__builtin_mul_overflow(a.magnitude, b.magnitude, &magnitude))
        return (SpValue){SP_VALUE_EXACT,
                         magnitude && a.negative != b.negative,
                         (uint8_t)(a.scale + b.scale),
                         {.magnitude = magnitude}};
    return sp_value_real(sp_value_to_double(a) * sp_value_to_double(b));
}

/* By their difference, which is exact past 2^53. A NaN wins. */
static SpValue extreme(SpValue a, SpValue b, bool largest)
{
    if (isnan(sp_value_to_double(a)))
        return a;
    double difference = sp_value_to_double(sp_value_subtract(a, b));
    return (largest ? difference >= 0 : difference <= 0) ? a : b;
}

SpValue sp_term_apply(SpTermKind kind, SpValue left, SpValue right)
{
    if (kind == SP_TERM_DEFAULT)
        return sp_value_is_absent(left) ? right : left;
    if (sp_value_is_absent(left) || sp_value_is_absent(right))
        return SP_ABSENT;
    switch (kind) {
    case SP_TERM_ADD:
        return sp_value_add(left, right);
    case SP_TERM_SUBTRACT:
        return sp_value_subtract(left, right);
    case SP_TERM_MULTIPLY:
        return multiply(left, right);
    case SP_TERM_DIVIDE:
        return sp_value_real(sp_value_to_double(left) / sp_value_to_double(right));
    default:
        return extreme(left, right, kind == SP_TERM_MAX);
    }
}

void sp_formulas_compute(const GArray *terms, SpValue *values)
{
    for (guint i = 0; i < terms->len; i++) {
        const SpTerm *term = sp_term_at(terms, i);
        if (term->kind == SP_TERM_NUMBER)
            values[i] = term->number;
        else if (sp_term_is_operation(term))
            values[i] = sp_term_apply(term->kind, values[term->left], values[term->right]);
    }
}

SpValue sp_weighted_sum(guint term, const SpValue *const *members, const double *weights,
                        size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (sp_value_is_absent(members[i][term]))
            return SP_ABSENT;
        sum += weights[i] * sp_value_to_double(members[i][term]);
    }
    return sp_value_real(sum);
}

static bool only_some_have(guint term, const SpValue *const *members, size_t count)
{
    size_t n_absent = 0;
    for (size_t i = 0; i < count; i++)
        n_absent += sp_value_is_absent(members[i][term]);
    return n_absent > 0 && n_absent < count;
}

void sp_formulas_weigh(const GArray *terms, const SpValue *const *members, const double *weights,
                       size_t count, SpValue *values)
{
    for (guint i = 0; i < terms->len; i++) {
        const SpTerm *term = sp_term_at(terms, i);
        if (term->kind == SP_TERM_NUMBER) {
            values[i] = term->number;
        } else if (!sp_term_is_operation(term)) {
            values[i] = sp_weighted_sum(i, members, weights, count);
        } else if (term->kind == SP_TERM_DEFAULT && only_some_have(term->left, members, count)) {
            /* A counter's default stands in member by member. A whole formula's can't. */
            bool is_operand = !sp_term_is_operation(sp_term_at(terms, term->left));
            values[i] = is_operand ? sp_weighted_sum(i, members, weights, count) : SP_ABSENT;
        } else {
            values[i] = sp_term_apply(term->kind, values[term->left], values[term->right]);
        }
    }
}
