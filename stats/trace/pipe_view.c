#include "stats/trace/pipe_view.h"

/* How many operations may wait for an earlier one. A store stays until memory has taken it. */
#define RING_SIZE 8192

/* How many Exec lines may lack their record at once: far more than all store queues hold. */
#define MAX_UNMATCHED 1024

typedef struct {
    SpOp op;
    bool is_ready;
} Slot;

struct SpPipeView {
    SpMachine *machine;
    void (*run)(const SpOp *op, void *data);
    void *data;
    SpOp record; /* the one being read; its site has no thread before a fetch line */

    /* Holds the numbers from `first` to before `end`: of records, or else of Exec lines. */
    Slot *ring;
    uint64_t first;
    uint64_t end;
    bool holds_lines;
    bool has_begun; /* records: the oldest that the trace has is known */
    uint64_t last_commit;

    uint64_t unmatched[MAX_UNMATCHED]; /* lines, oldest first */
    unsigned n_unmatched;
};

SpPipeView *sp_pipe_view_new(SpMachine *machine, void (*run)(const SpOp *op, void *data),
                             void *data)
{
    SpPipeView *view = g_new0(SpPipeView, 1);
    view->machine = machine;
    view->run = run;
    view->data = data;
    view->ring = g_new0(Slot, RING_SIZE);
    return view;
}

void sp_pipe_view_free(SpPipeView *view)
{
    if (view)
        g_free(view->ring);
    g_free(view);
}

static Slot *slot_of(const SpPipeView *view, uint64_t number)
{
    return &view->ring[number % RING_SIZE];
}

static void forget_unmatched(SpPipeView *view, unsigned index)
{
    view->n_unmatched--;
    memmove(view->unmatched + index, view->unmatched + index + 1,
            (view->n_unmatched - index) * sizeof *view->unmatched);
}

static void run_record(SpPipeView *view, const SpOp *op)
{
    view->machine->facts.mixes_pipelines |= op->committed < view->last_commit;
    view->last_commit = op->committed;
    sp_machine_note(view->machine, &op->site);
    view->run(op, view->data);
}

/* Passes the oldest number on, whether or not it is ready. */
static void run_first(SpPipeView *view)
{
    Slot *slot = slot_of(view, view->first);
    if (view->n_unmatched && view->unmatched[0] == view->first)
        forget_unmatched(view, 0);
    if (view->holds_lines)
        view->run(&slot->op, view->data);
    else if (slot->is_ready && slot->op.committed)
        run_record(view, &slot->op);
    slot->is_ready = false;
    view->first++;
}

static void run_ready(SpPipeView *view)
{
    while (view->first < view->end && slot_of(view, view->first)->is_ready)
        run_first(view);
}

void sp_pipe_view_finish(SpPipeView *view)
{
    while (view->first < view->end)
        run_first(view);
}

/* Makes the ring reach `number`. False if that is too late. */
static bool make_room(SpPipeView *view, uint64_t number)
{
    if (number >= view->end && number - view->end >= RING_SIZE) { /* tracing was off */
        sp_pipe_view_finish(view);
        view->has_begun = false;
    }
    if (!view->has_begun && view->first == view->end)
        view->first = view->end = number;
    if (!view->has_begun && number < view->first && view->end - number <= RING_SIZE)
        view->first = number;
    while (number >= view->first && number - view->first >= RING_SIZE)
        run_first(view);
    view->end = MAX(view->end, number + 1);
    view->has_begun |= view->end - view->first >= RING_SIZE / 2;
    return number >= view->first;
}

static void sort_record(SpPipeView *view, const SpOp *record)
{
    Slot *slot = slot_of(view, record->sequence);
    if (!make_room(view, record->sequence) || slot->is_ready) {
        view->machine->facts.mixes_pipelines |=
            record->committed && record->committed != view->last_commit;
        return;
    }
    slot->is_ready = true;
    slot->op.committed = record->committed;
    if (record->committed)
        slot->op = *record;
    if (view->has_begun)
        run_ready(view);
}

static void match_record(SpPipeView *view, const SpOp *record)
{
    for (unsigned i = 0; i < view->n_unmatched; i++) {
        Slot *slot = slot_of(view, view->unmatched[i]);
        const SpOperation *operation = &slot->op.site.operation;
        bool is_micro_op = operation->part >= SP_PART_FIRST_MICRO;
        if (!sp_op_is_recorded_by(&slot->op, record) ||
            (is_micro_op && operation->number != record->site.operation.number))
            continue;
        slot->op.dispatched = record->dispatched;
        slot->op.committed = record->committed;
        if (operation->part != SP_PART_MACRO)
            slot->op.sequence = record->sequence;
        slot->is_ready = true;
        forget_unmatched(view, i);
        run_ready(view);
        return;
    }
}

/* An instruction's own line needs no record if its micro-ops follow. */
static void release_heading(SpPipeView *view, const SpOp *op)
{
    Slot *before = slot_of(view, view->end - 1);
    bool is_heading = view->n_unmatched &&
                      view->unmatched[view->n_unmatched - 1] == view->end - 1 &&
                      before->op.site.operation.part == SP_PART_MACRO &&
                      before->op.site.thread == op->site.thread;
    if (is_heading && op->site.operation.part == SP_PART_FIRST_MICRO) {
        view->n_unmatched--;
        before->op.is_heading = before->is_ready = true;
    }
}

void sp_pipe_view_add_line(SpPipeView *view, const SpOp *op)
{
    if (!view->holds_lines) {
        sp_pipe_view_finish(view);
        view->holds_lines = true;
    }
    release_heading(view, op);
    while (view->end - view->first == RING_SIZE || view->n_unmatched == MAX_UNMATCHED)
        run_first(view);

    bool needs_record = op->site.thread->cpu->stamps == SP_STAMP_PIPE_VIEW;
    if (needs_record)
        view->unmatched[view->n_unmatched++] = view->end;
    *slot_of(view, view->end++) = (Slot){*op, !needs_record};
    run_ready(view);
}

static void end_record(SpPipeView *view, uint64_t committed)
{
    SpOp *record = &view->record;
    if (!record->site.thread)
        return;
    record->committed = committed;
    if (!view->machine->facts.has_exec_lines)
        sort_record(view, record);
    else if (view->holds_lines)
        match_record(view, record);
    record->site.thread = NULL;
}

void sp_pipe_view_add_stage(SpPipeView *view, const SpSite *site, uint64_t tick, uint64_t sequence)
{
    SpOp *record = &view->record;
    if (site->operation.kind == SP_LINE_FETCH) {
        record->site = *site;
        record->tick = tick;
        record->sequence = sequence;
        record->dispatched = 0;
    } else if (site->operation.kind == SP_LINE_DISPATCH) {
        record->dispatched = tick;
    } else {
        end_record(view, tick);
    }
}
