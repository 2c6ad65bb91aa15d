/* Puts O3PipeView's records in order of commit. gem5 prints each when its operation is freed, and
 * names no CPU. Alone, they are sorted by their numbers. With Exec lines, which come in order and
 * do name the CPU, each line waits for its record. */
#pragma once

#include "stats/trace/machine.h"

typedef struct SpPipeView SpPipeView;

/* `run` takes each operation in order. One that committed has its times. */
SpPipeView *sp_pipe_view_new(SpMachine *machine, void (*run)(const SpOp *op, void *data),
                             void *data);
void sp_pipe_view_free(SpPipeView *view);

/* Takes a line of O3PipeView. Only a fetch has a `sequence`. */
void sp_pipe_view_add_stage(SpPipeView *view, const SpSite *site, uint64_t tick, uint64_t sequence);

/* Takes any other line, of any CPU. */
void sp_pipe_view_add_line(SpPipeView *view, const SpOp *op);

/* Runs what still waits. */
void sp_pipe_view_finish(SpPipeView *view);
