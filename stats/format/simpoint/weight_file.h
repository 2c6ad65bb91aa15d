/* A file of weights in any form, known by its content: a CSV of job,weight; JSON, as
 * {benchmark: {point: weight}} or {point: weight}; or SimPoint's own pair of files. */
#pragma once

#include "util/error.h"

/* Runs may be numbered in several ways from one pair of SimPoint's files. */
typedef enum {
    SP_BY_ORDER, /* from 0, in order of interval, as gem5 numbers its checkpoints */
    SP_BY_INTERVAL,
    SP_BY_ORDER_FROM_1, /* as gem5's -r counts them */
    SP_BY_CLUSTER,
    SP_NUMBERINGS,
} SpNumbering;

typedef struct {
    /* Each as sp_job_weights_new() makes it. Only SimPoint's files have more than the first. */
    GHashTable *tables[SP_NUMBERINGS];
    bool has_benchmarks; /* the keys are those of sp_weight_key() */
    bool is_csv;
} SpWeightFile;

SpWeightFile *sp_weight_file_read(const char *path, GError **error);
void sp_weight_file_free(SpWeightFile *file);

/* `benchmark` may be NULL. The caller frees the result. */
char *sp_weight_key(const char *benchmark, const char *point);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpWeightFile, sp_weight_file_free)
