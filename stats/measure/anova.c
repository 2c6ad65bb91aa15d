/* The model's columns are indicators, so X'X holds exact counts. Its Cholesky factor L gives
 * z = inverse(L) X'y, where each z squared is what a column explains beyond those before it. */
#include "stats/measure/anova.h"

#include <math.h>

#include "stats/measure/significance.h"
#include "util/int_map.h"

#define LEAST_PIVOT 1e-9 /* of a column's count; with less, earlier columns already span it */
#define ROUNDING 1e-20   /* of the total sum of squares */

typedef struct {
    const SpAnovaData *data;
    guint n_terms; /* without the residual */
    SpAnovaTerm *terms;
    guint *first_columns; /* by term, and one more. Column 0 is the intercept */
    guint n_columns;
    guint *columns;  /* term × run: the column that is 1, or 0 if none is */
    double *counts;  /* X'X */
    double *centred; /* response × run */
    double *sums;    /* response × column: X'y */

    /* The columns that have entered the model at hand, and the rows of L. */
    guint *entered;
    guint rank;
    double *factor;
} Model;

static void clear_model(Model *model)
{
    g_free(model->first_columns);
    g_free(model->columns);
    g_free(model->counts);
    g_free(model->centred);
    g_free(model->sums);
    g_free(model->entered);
    g_free(model->factor);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Model, clear_model)

static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

double sp_total_sum_sq(const double *values, size_t count)
{
    double mean = mean_of(values, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (values[i] - mean) * (values[i] - mean);
    return sum;
}

static void list_terms(SpAnovaTerm *terms, guint n_factors)
{
    for (guint a = 0; a < n_factors; a++)
        *terms++ = (SpAnovaTerm){.factors = {a, SP_NO_FACTOR}};
    for (guint a = 0; a < n_factors; a++) {
        for (guint b = a + 1; b < n_factors; b++)
            *terms++ = (SpAnovaTerm){.factors = {a, b}};
    }
    *terms = (SpAnovaTerm){.factors = {SP_NO_FACTOR, SP_NO_FACTOR}};
}

/* Level 0 needs no column, as the terms that a pair contains are always in the model with it. */
static void number_columns(Model *model, guint term)
{
    const SpAnovaData *data = model->data;
    const guint *factors = model->terms[term].factors;
    g_auto(SpIntMap) cells = {0};
    for (size_t run = 0; run < data->n_runs; run++) {
        guint a = data->levels[factors[0] * data->n_runs + run];
        guint b = factors[1] == SP_NO_FACTOR ? 1 : data->levels[factors[1] * data->n_runs + run];
        guint fresh = model->n_columns + (guint)cells.count;
        if (a && b)
            model->columns[term * data->n_runs + run] =
                sp_int_map_add(&cells, sp_pair_key(a, b), fresh);
    }
    model->first_columns[term] = model->n_columns;
    model->n_columns += (guint)cells.count;
    model->first_columns[term + 1] = model->n_columns;
}

/* Fills `ones` with the columns that are 1 for a run, and returns how many those are. */
static guint list_ones(const Model *model, size_t run, guint *ones)
{
    guint count = 0;
    ones[count++] = 0;
    for (guint term = 0; term < model->n_terms; term++) {
        ones[count] = model->columns[term * model->data->n_runs + run];
        count += ones[count] != 0;
    }
    return count;
}

static void add_up(Model *model)
{
    const SpAnovaData *data = model->data;
    size_t width = model->n_columns;
    for (size_t response = 0; response < data->n_responses; response++) {
        const double *values = data->values + response * data->n_runs;
        double mean = mean_of(values, data->n_runs);
        for (size_t run = 0; run < data->n_runs; run++)
            model->centred[response * data->n_runs + run] = values[run] - mean;
    }
    g_autofree guint *ones = g_new(guint, model->n_terms + 1);
    for (size_t run = 0; run < data->n_runs; run++) {
        guint n_ones = list_ones(model, run, ones);
        for (guint i = 0; i < n_ones; i++) {
            for (guint j = 0; j < n_ones; j++)
                model->counts[ones[i] * width + ones[j]]++;
            for (size_t response = 0; response < data->n_responses; response++)
                model->sums[response * width + ones[i]] +=
                    model->centred[response * data->n_runs + run];
        }
    }
}

static double dot(const double *a, const double *b, guint count)
{
    double sum = 0;
    for (guint i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double *factor_row(const Model *model, guint index)
{
    return model->factor + (size_t)index * model->n_columns;
}

/* Solves L z = b, where `by_column` has b for every column, entered or not. */
static void solve_forward(const Model *model, const double *by_column, double *z)
{
    for (guint i = 0; i < model->rank; i++) {
        const double *row = factor_row(model, i);
        z[i] = (by_column[model->entered[i]] - dot(row, z, i)) / row[i];
    }
}

static void enter_column(Model *model, guint column)
{
    const double *counts = model->counts + (size_t)column * model->n_columns;
    double *row = factor_row(model, model->rank);
    solve_forward(model, counts, row);
    double pivot = counts[column] - dot(row, row, model->rank);
    if (pivot <= LEAST_PIVOT * counts[column])
        return;
    row[model->rank] = sqrt(pivot);
    model->entered[model->rank++] = column;
}

static void enter_term(Model *model, guint term)
{
    for (guint column = model->first_columns[term]; column < model->first_columns[term + 1];
         column++)
        enter_column(model, column);
}

static bool contains(const SpAnovaTerm *outer, const SpAnovaTerm *inner)
{
    bool has_first =
        outer->factors[0] == inner->factors[0] || outer->factors[1] == inner->factors[0];
    return outer == inner || (has_first && inner->factors[1] == SP_NO_FACTOR);
}

static SpAnovaTerm *result(const Model *model, size_t response, guint term)
{
    return &model->terms[response * (model->n_terms + 1) + term];
}

static void test_term(Model *model, guint tested, double *z)
{
    model->rank = 0;
    enter_column(model, 0);
    for (guint term = 0; term < model->n_terms; term++) {
        if (!contains(&model->terms[term], &model->terms[tested]))
            enter_term(model, term);
    }
    guint rank_before = model->rank;
    enter_term(model, tested);
    guint df = model->rank - rank_before;
    for (size_t response = 0; response < model->data->n_responses; response++) {
        solve_forward(model, model->sums + response * model->n_columns, z);
        result(model, response, tested)->df = df;
        result(model, response, tested)->sum_sq = dot(z + rank_before, z + rank_before, df);
    }
}

/* From the residuals themselves, since the total less the fit would lose a close fit's digits. */
static double residual_sum_sq(const Model *model, size_t response, double *z)
{
    g_autofree double *effects = g_new0(double, model->n_columns);
    solve_forward(model, model->sums + response * model->n_columns, z);
    for (guint i = model->rank; i--;) {
        const double *row = factor_row(model, i);
        double effect = effects[model->entered[i]] = z[i] / row[i];
        for (guint j = 0; j < i; j++)
            z[j] -= row[j] * effect;
    }
    g_autofree guint *ones = g_new(guint, model->n_terms + 1);
    double sum = 0;
    for (size_t run = 0; run < model->data->n_runs; run++) {
        double residual = model->centred[response * model->data->n_runs + run];
        for (guint i = list_ones(model, run, ones); i--;)
            residual -= effects[ones[i]];
        sum += residual * residual;
    }
    return sum;
}

/* The model at hand must have every term. */
static void compare_with_noise(const Model *model, size_t response, double *z)
{
    size_t n_runs = model->data->n_runs;
    double least = ROUNDING * sp_total_sum_sq(model->centred + response * n_runs, n_runs);
    SpAnovaTerm *noise = result(model, response, model->n_terms);
    noise->df = n_runs - model->rank;
    noise->sum_sq = noise->df ? residual_sum_sq(model, response, z) : 0;
    for (guint index = model->n_terms + 1; index--;) {
        SpAnovaTerm *term = result(model, response, index);
        term->sum_sq = term->sum_sq > least ? term->sum_sq : 0;
        term->f = term->p = NAN;
        if (term == noise || term->df == 0 || noise->sum_sq == 0)
            continue;
        term->f = term->sum_sq / (double)term->df / (noise->sum_sq / (double)noise->df);
        term->p = sp_f_tail(term->f, (double)term->df, (double)noise->df);
    }
}

SpAnovaTerm *sp_anova(const SpAnovaData *data, GError **error)
{
    guint n_terms = sp_anova_count_terms(data->n_factors) - 1;
    g_autofree SpAnovaTerm *terms = g_new0(SpAnovaTerm, (size_t)(n_terms + 1) * data->n_responses);
    for (size_t response = 0; response < data->n_responses; response++)
        list_terms(terms + response * (n_terms + 1), data->n_factors);
    g_auto(Model) model = {
        .data = data,
        .n_terms = n_terms,
        .terms = terms,
        .first_columns = g_new0(guint, n_terms + 1),
        .n_columns = 1,
        .columns = g_new0(guint, n_terms * data->n_runs),
    };
    for (guint term = 0; term < n_terms; term++)
        number_columns(&model, term);
    size_t width = model.n_columns;
    if (width > SP_ANOVA_MAX_PARAMETERS) {
        sp_fail(error,
                "the axes and their pairs have %zu parameters, and the limit is %d; collapse some "
                "with --group-by",
                width, SP_ANOVA_MAX_PARAMETERS);
        return NULL;
    }
    model.counts = g_new0(double, width *width);
    model.factor = g_new0(double, width *width);
    model.entered = g_new0(guint, width);
    model.centred = g_new0(double, data->n_responses * data->n_runs);
    model.sums = g_new0(double, data->n_responses *width);
    add_up(&model);

    /* No other term contains the last, so its test leaves the whole model. */
    g_autofree double *z = g_new0(double, width);
    enter_column(&model, 0);
    for (guint term = 0; term < n_terms; term++)
        test_term(&model, term, z);
    for (size_t response = 0; response < data->n_responses; response++)
        compare_with_noise(&model, response, z);
    return g_steal_pointer(&terms);
}
