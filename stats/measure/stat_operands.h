/* Finds the operands of a query's formulas in one dump. */
#pragma once

#include "stats/measure/histogram.h"
#include "stats/measure/machine.h"
#include "stats/measure/peers.h"
#include "stats/measure/stat_query.h"

/* A dump that was read with a query's tags, and how to take it. */
typedef struct {
    const SpStatQuery *query;
    const SpDump *dump;
    bool delta; /* the dump is a difference or a sum, from dump_arithmetic.h */
    bool weighted;
    bool keeps_operands;
    bool explain;
    bool want_cpus;

    const SpJobSet *jobs; /* these three may be NULL */
    const SpJob *job;
    const char *path;
    const SpPeers *peers; /* without them, at() is absent */
    size_t dump_row;      /* the dump's number, where a run has a row for each; else 0 */
    SpMachineScope scope; /* which must have notes */
} SpEvaluation;

typedef struct {
    /* For each term. */
    SpValue *values;
    SpNature *natures;
    const SpStatInfo **stats; /* the one that a name resolved to, or NULL */
    SpHistogram **histograms; /* behind a percentile or a mean, or NULL */
    GPtrArray **sources;      /* of names; the whole array is NULL unless explaining */
    guint n_terms;

    SpMachine *machine; /* NULL unless something needed it */
} SpOperands;

/* Whether a stat has no meaning in a dump that is to be differenced or weighted. */
bool sp_evaluation_refuses(const SpEvaluation *evaluation, const SpStat *stat);

/* Fails if it refuses a stat that a formula names. Clear `operands` either way. */
bool sp_operands_find(SpOperands *operands, const SpEvaluation *evaluation, GError **error);
void sp_operands_clear(SpOperands *operands);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpOperands, sp_operands_clear)
