#include "stats/trace/guest.h"

#define MAX_PENDING_FORKS 256

/* How many waiting tasks a guess considers, so that many tasks don't make reading quadratic. */
#define MAX_CANDIDATES 256

static void free_frames(void *frames)
{
    g_array_unref(frames);
}

void sp_guest_clear(SpGuest *guest)
{
    sp_int_map_clear(&guest->addresses);
    g_queue_clear_full(&guest->forks, free_frames);
    sp_parked_stacks_clear(&guest->parked);
    sp_parked_stacks_clear(&guest->abandoned);
    sp_int_map_clear(&guest->trap_entries);
}

static void free_task(void *data)
{
    SpTask *task = data;
    g_clear_pointer(&task->frames, g_array_unref);
    g_free(task);
}

GPtrArray *sp_task_array_new(void)
{
    return g_ptr_array_new_with_free_func(free_task);
}

static void adopt(SpStack *stack, const GArray *frames)
{
    sp_stack_adopt(stack, (const SpFrame *)frames->data, frames->len);
}

void sp_start_task(SpGuest *guest, SpStack *stack)
{
    SpTask *task = g_new0(SpTask, 1);
    task->id = guest->tasks->len;
    task->system = guest->system;
    task->in_waiting.data = task;
    g_ptr_array_add(guest->tasks, task);
    stack->task = task;
}

static void set_waiting(SpGuest *guest, SpTask *task, bool is_waiting)
{
    if (task->is_waiting)
        g_queue_unlink(&guest->waiting, &task->in_waiting);
    if (is_waiting)
        g_queue_push_tail_link(&guest->waiting, &task->in_waiting);
    task->is_waiting = is_waiting;
    task->is_guess = false;
}

static SpTask *live_task_at(const SpGuest *guest, uint64_t address)
{
    uint32_t id = sp_int_map_find(&guest->addresses, address);
    SpTask *task = id == SP_NO_INDEX ? NULL : guest->tasks->pdata[id];
    return task && !task->is_dead ? task : NULL;
}

void sp_note_saved_register(SpGuest *guest, SpStack *stack, uint64_t address)
{
    SpTask *known = live_task_at(guest, address);
    if (stack->task->follows_hole && known && known != stack->task) {
        stack->task->same_as = known;
        stack->task = known;
        set_waiting(guest, known, false);
    }
    sp_int_map_add(&guest->addresses, address, 0);
    sp_int_map_slot(&guest->addresses, address)->index_plus_one = stack->task->id + 1;
}

static void stop_task(SpGuest *guest, const SpStack *stack)
{
    guest->parked.knows_tasks = guest->abandoned.knows_tasks = true;
    SpTask *task = stack->task;
    g_clear_pointer(&task->frames, g_array_unref);
    task->follows_hole = false;
    if (!task->is_dead)
        task->frames = sp_stack_copy(stack, stack->depth);
    set_waiting(guest, task, !task->is_dead);
}

/* A task whose callers are unknown, or a new one if `task` is NULL, has just the running function.
 */
static void resume_task(SpGuest *guest, SpStack *stack, SpTask *task)
{
    if (task) {
        set_waiting(guest, task, false);
        stack->task = task;
    } else {
        sp_start_task(guest, stack);
        stack->task->is_newborn = true;
    }
    if (task && task->frames) {
        adopt(stack, task->frames);
        return;
    }
    SpFrame only = {.function = sp_stack_top(stack)->function, .in_kernel = true};
    sp_stack_unwind(stack, 0);
    sp_stack_push(stack, only);
}

void sp_switch_to_address(SpGuest *guest, SpStack *stack, uint64_t address)
{
    stop_task(guest, stack);
    resume_task(guest, stack, live_task_at(guest, address));
}

/* The task that stopped last among those that can go on at `to`, on this CPU. */
static SpTask *find_candidate(const SpGuest *guest, const SpStack *stack, const SpPlace *to,
                              SpResume how)
{
    const GList *link = guest->waiting.tail;
    for (unsigned n_seen = 0; link && n_seen < MAX_CANDIDATES; link = link->prev, n_seen++) {
        SpTask *task = link->data;
        bool is_elsewhere = task->idles_on && task->idles_on != stack;
        if (!is_elsewhere && task->frames && sp_find_ended_frame_in(task->frames, to, how))
            return task;
    }
    return NULL;
}

void sp_switch_by_guess(SpGuest *guest, SpStack *stack, const SpPlace *to)
{
    SpTask *candidate = find_candidate(guest, stack, to, SP_RESUME_AFTER_CALL);
    stop_task(guest, stack);
    resume_task(guest, stack, candidate);
    stack->task->is_guess = candidate != NULL;
}

uint32_t sp_guess_again(SpGuest *guest, SpStack *stack, const SpPlace *to, SpResume how)
{
    SpTask *better = stack->task->is_guess ? find_candidate(guest, stack, to, how) : NULL;
    if (!better)
        return 0;
    set_waiting(guest, stack->task, true);
    resume_task(guest, stack, better);
    better->is_guess = true;
    return sp_find_ended_frame_in(better->frames, to, how);
}

void sp_replace_task(SpGuest *guest, SpStack *stack)
{
    SpTask *mistaken = stack->task;
    if (mistaken->is_guess)
        set_waiting(guest, mistaken, true);
    else
        g_clear_pointer(&mistaken->frames, g_array_unref);
    sp_stack_unwind(stack, 0);
    sp_start_task(guest, stack);
}

/* Keeps the user frames and the trap above them, which says where the child will go on. */
static void note_fork(SpGuest *guest, const SpStack *stack)
{
    uint32_t depth = sp_stack_user_depth(stack);
    if (depth == 0 || depth == stack->depth)
        return;
    g_queue_push_tail(&guest->forks, sp_stack_copy(stack, depth + 1));
    if (guest->forks.length > MAX_PENDING_FORKS)
        g_array_unref(g_queue_pop_head(&guest->forks));
}

void sp_note_role(SpGuest *guest, SpStack *stack, SpRole role)
{
    SpTask *task = stack->task;
    if (role == SP_ROLE_COPIES_STACK && !task->has_forked)
        note_fork(guest, stack);
    task->has_forked |= role == SP_ROLE_COPIES_STACK;
    task->has_execed |= role == SP_ROLE_EXEC;
    task->is_dead |= role == SP_ROLE_LAST_RUN;
}

uint32_t sp_inherit_frames(SpGuest *guest, SpStack *stack, const SpPlace *to)
{
    for (GList *link = guest->forks.head; link; link = link->next) {
        GArray *frames = link->data;
        uint32_t index = frames->len - 1;
        if (sp_find_ended_frame_in(frames, to, SP_RESUME_AFTER_TRAP) != index)
            continue;
        adopt(stack, frames);
        g_array_unref(frames);
        g_queue_delete_link(&guest->forks, link);
        return index;
    }
    return 0;
}
