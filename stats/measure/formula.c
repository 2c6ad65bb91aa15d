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
    if (!term.nature.unit)
        term.nature.unit = "";
    g_array_append_val(terms, term);
    return terms->len - 1;
}

guint sp_terms_add_at(GArray *terms, guint root, const char *conditions)
{
    g_autofree bool *used = g_new0(bool, root + 1);
    used[root] = true;
    for (guint i = root + 1; i-- > 0;) {
        const SpTerm *term = sp_term_at(terms, i);
        if (used[i] && sp_term_is_operation(term))
            used[term->left] = used[term->right] = true;
        if (used[i] && term->per)
            used[term->per] = true;
    }
    g_autofree guint *copies = g_new0(guint, root + 1);
    for (guint i = 0; i <= root; i++) {
        SpTerm term = *sp_term_at(terms, i);
        if (!used[i])
            continue;
        if (sp_term_is_operation(&term)) {
            term.text = g_strdup(term.text);
            term.left = copies[term.left];
            term.right = copies[term.right];
            term.per = term.per ? copies[term.per] : 0;
        } else if (term.kind != SP_TERM_NUMBER) {
            term = (SpTerm){SP_TERM_AT, g_strdup(conditions), .left = i, .nature = term.nature};
        }
        copies[i] = sp_terms_add(terms, term);
    }
    return copies[root];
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

/* A small whole exponent keeps an exact base exact. */
static SpValue power(SpValue base, SpValue exponent)
{
    bool is_small = exponent.kind == SP_VALUE_EXACT && !exponent.negative && !exponent.scale &&
                    exponent.magnitude <= 64;
    SpValue product = sp_value_integer(1);
    for (uint64_t i = 0; is_small && i < exponent.magnitude; i++)
        product = multiply(product, base);
    if (is_small && product.kind == SP_VALUE_EXACT)
        return product;
    return sp_value_real(pow(sp_value_to_double(base), sp_value_to_double(exponent)));
}

static SpValue absolute(SpValue value)
{
    if (value.kind == SP_VALUE_REAL)
        return sp_value_real(fabs(value.real));
    value.negative = false;
    return value;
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
    case SP_TERM_POWER:
        return power(left, right);
    case SP_TERM_SQRT:
        return sp_value_real(sqrt(sp_value_to_double(left)));
    case SP_TERM_LOG:
        return sp_value_real(log(sp_value_to_double(left)));
    case SP_TERM_ABS:
        return absolute(left);
    case SP_TERM_READY:
        return isfinite(sp_value_to_double(left)) ? left : SP_ABSENT;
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

/* Of a sum, a difference or a choice between two. */
static SpNature nature_of_like(SpNature a, SpNature b)
{
    if (a.kind == SP_KIND_CONSTANT || b.kind == SP_KIND_CONSTANT)
        return a.kind == SP_KIND_CONSTANT ? b : a;
    return (SpNature){MAX(a.kind, b.kind), g_str_equal(a.unit, b.unit) ? a.unit : ""};
}

static SpStatKind kind_of_product(SpStatKind a, SpStatKind b)
{
    if (a == SP_KIND_CONSTANT || b == SP_KIND_CONSTANT)
        return MIN(a, b);
    bool is_rate_times_count = MIN(a, b) == SP_KIND_COUNT && MAX(a, b) == SP_KIND_RATIO;
    return is_rate_times_count ? SP_KIND_COUNT : SP_KIND_RATIO;
}

static SpNature as_operand(SpNature nature)
{
    if (sp_kind_accumulates(nature.kind))
        nature.kind = SP_KIND_COUNT;
    return nature;
}

static SpNature nature_of(const SpTerm *term, SpNature a, SpNature b)
{
    switch (term->kind) {
    case SP_TERM_READY:
        return term->nature;
    case SP_TERM_MULTIPLY:
        return (SpNature){kind_of_product(a.kind, b.kind), ""};
    case SP_TERM_DIVIDE:
        if (b.kind == SP_KIND_CONSTANT || (a.kind == SP_KIND_COUNT && b.kind == SP_KIND_RATIO))
            return (SpNature){a.kind, ""};
        return (SpNature){SP_KIND_RATIO, ""};
    case SP_TERM_POWER:
    case SP_TERM_SQRT:
    case SP_TERM_LOG:
        return (SpNature){MIN(a.kind, b.kind) == SP_KIND_CONSTANT ? a.kind : SP_KIND_RATIO, ""};
    default:
        return nature_of_like(a, b);
    }
}

void sp_formulas_infer(const GArray *terms, SpNature *natures)
{
    for (guint i = 0; i < terms->len; i++) {
        const SpTerm *term = sp_term_at(terms, i);
        if (term->kind == SP_TERM_NUMBER)
            natures[i] = (SpNature){SP_KIND_CONSTANT, ""};
        else if (sp_term_is_operation(term))
            natures[i] =
                nature_of(term, as_operand(natures[term->left]), as_operand(natures[term->right]));
    }
}

void sp_formulas_mark_used(const GArray *terms, const SpValue *values, bool *used)
{
    for (guint i = terms->len; i-- > 0;) {
        const SpTerm *term = sp_term_at(terms, i);
        if (!used[i] || !sp_term_is_operation(term))
            continue;
        bool has_left = !sp_value_is_absent(values[term->left]);
        used[term->left] |= term->kind != SP_TERM_DEFAULT || has_left;
        used[term->right] |= term->kind != SP_TERM_DEFAULT || !has_left;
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

/* A power, say, counts for as long as it lasted. Absent if that isn't known. */
static SpValue weigh_rate(guint rate, guint per, const SpValue *const *members,
                          const double *weights, size_t count)
{
    double total = sp_value_to_double(sp_weighted_sum(per, members, weights, count));
    if (!(total > 0))
        return SP_ABSENT;
    g_autofree double *shares = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        shares[i] = weights[i] * sp_value_to_double(members[i][per]) / total;
    return sp_weighted_sum(rate, members, shares, count);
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
        } else if (term->per) {
            SpValue over_time = weigh_rate(i, term->per, members, weights, count);
            values[i] = sp_term_apply(SP_TERM_DEFAULT, over_time, values[term->left]);
        } else if (term->kind == SP_TERM_DEFAULT && only_some_have(term->left, members, count)) {
            /* A counter's default stands in member by member. A whole formula's can't. */
            bool is_operand = !sp_term_is_operation(sp_term_at(terms, term->left));
            values[i] = is_operand ? sp_weighted_sum(i, members, weights, count) : SP_ABSENT;
        } else {
            values[i] = sp_term_apply(term->kind, values[term->left], values[term->right]);
        }
    }
}
