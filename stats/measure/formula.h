/* Formulas over stats, as one array of terms in which operands come before what uses them.
 * So evaluation is a loop, and a formula that is used twice is computed once. */
#pragma once

#include "stats/measure/stat_kind.h"
#include "util/error.h"
#include "util/value.h"

#define SP_FORMULA_MAX_DEPTH 100
#define SP_FORMULA_MAX_TERMS 100000

typedef enum {
    SP_TERM_NUMBER,

    /* Operands, which whoever evaluates fills in. */
    SP_TERM_STAT,
    SP_TERM_AXIS,     /* or an attribute */
    SP_TERM_QUANTITY, /* of the ready formulas */
    SP_TERM_AT,       /* the operand `left` in another job, which `text` describes: see peers.h */
    SP_TERM_COLUMNS,  /* a glob with a column for each match; it has no value itself */
    SP_TERM_GLOB_SUM,
    SP_TERM_GLOB_MIN,
    SP_TERM_GLOB_MAX,
    SP_TERM_GLOB_GEOMEAN,
    SP_TERM_GLOB_HMEAN,
    SP_TERM_PERCENTILE, /* of the distributions that `text` names; `number` says which */
    SP_TERM_MEAN_SUM,   /* of the members of a glob, or of the samples of distributions */
    SP_TERM_MEAN_COUNT, /* how many those are; it comes right after their sum */

    /* Of `left` and `right`. */
    SP_TERM_ADD,
    SP_TERM_SUBTRACT,
    SP_TERM_MULTIPLY,
    SP_TERM_DIVIDE,
    SP_TERM_POWER,
    SP_TERM_MIN,
    SP_TERM_MAX,
    SP_TERM_DEFAULT,

    /* Of `left`, which `right` equals. */
    SP_TERM_SQRT,
    SP_TERM_LOG,
    SP_TERM_ABS,
    SP_TERM_READY, /* the value of a ready formula: absent in place of nan or inf */
} SpTermKind;

/* What a value is. */
typedef struct {
    SpStatKind kind;
    const char *unit; /* borrowed; "" if it is not known */
} SpNature;

typedef struct {
    SpTermKind kind;
    char *text; /* of an operand; for a ready formula, what it needs of the user, or NULL */
    SpValue number;
    guint left; /* for a quantity, which one */
    guint right;
    guint per; /* of a ready formula that is a rate: the term that it is averaged over; else 0 */
    bool optional;   /* it is inside the first argument of default() */
    SpNature nature; /* of a ready formula; of an operand, as far as its name tells */
} SpTerm;

static inline bool sp_term_is_operation(const SpTerm *term)
{
    return term->kind >= SP_TERM_ADD;
}

static inline bool sp_term_is_glob(const SpTerm *term)
{
    return term->kind >= SP_TERM_COLUMNS && term->kind <= SP_TERM_MEAN_SUM;
}

/* An array of SpTerm that owns their texts. */
GArray *sp_terms_new(void);
guint sp_terms_add(GArray *terms, SpTerm term);

static inline SpTerm *sp_term_at(const GArray *terms, guint index)
{
    return &g_array_index(terms, SpTerm, index);
}

/* Adds the terms for the value of `root` in the job that `conditions` describes, and returns the
 * last. Only the operands are fetched from there, so that weights apply to each of them. */
guint sp_terms_add_at(GArray *terms, guint root, const char *conditions);

/* The term that a name in a formula stands for, which it may add. */
typedef guint (*SpNameFunc)(const char *name, void *data);

/* Adds the terms of the formula that begins at `text + start`, and sets `*result` to its value's.
 * An error shows `text` with a caret under the place. */
bool sp_formula_parse(GArray *terms, const char *text, size_t start, SpNameFunc resolve, void *data,
                      guint *result, GError **error);

/* An operation on two values. Absent if either is, and exact where it can be. */
SpValue sp_term_apply(SpTermKind kind, SpValue left, SpValue right);

/* Fills in `values`, one for each term, in which the operands are set. */
void sp_formulas_compute(const GArray *terms, SpValue *values);

/* Fills in `natures`, one for each term, in which the operands are set. */
void sp_formulas_infer(const GArray *terms, SpNature *natures);

/* Marks in `used` the terms that the marked ones were computed from. Of each default(), that is
 * only the side that `values` shows was taken. */
void sp_formulas_mark_used(const GArray *terms, const SpValue *values, bool *used);

/* As sp_formulas_compute(), from the weighted sum of each operand over `members`, which are
 * arrays like `values`. */
void sp_formulas_weigh(const GArray *terms, const SpValue *const *members, const double *weights,
                       size_t count, SpValue *values);

/* The weighted sum of one place of such arrays; absent if any member lacks it. */
SpValue sp_weighted_sum(guint term, const SpValue *const *members, const double *weights,
                        size_t count);
