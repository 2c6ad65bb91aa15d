/* What is learnt about one simulated machine, whichever of its CPUs shows it: where traps enter,
 * and its tasks, each with the stack that it had when it last stopped. */
#pragma once

#include "stats/trace/resume.h"

struct SpTask {
    uint32_t id; /* its place among the tasks of the whole trace, as they first ran */
    const char *system;
    SpTask *same_as;  /* an older task that this one turned out to be, or NULL */
    GArray *frames;   /* as it last stopped; NULL if that isn't known */
    GList in_waiting; /* its link in the guest's `waiting` */
    bool is_waiting;
    bool is_guess;     /* it runs now only by a guess, which a later return may disprove */
    bool follows_hole; /* so it may be an older task */
    bool is_newborn;   /* it may be, as it has yet to be seen in user mode */
    bool has_forked;   /* in this system call */
    bool has_execed;   /* likewise */
    bool is_dead;
    const SpStack *idles_on; /* an idle task never leaves its CPU */
};

/* Starts zeroed, but for the first two fields, which are borrowed. */
typedef struct {
    const char *system;
    GPtrArray *tasks;   /* shared with the other guests */
    SpIntMap addresses; /* where a switch saved a register → the task's id */
    GQueue waiting;     /* the tasks that have stopped, longest first */
    GQueue forks;       /* the user frames of parents whose children have yet to run */

    SpParkedStacks parked;
    SpParkedStacks abandoned; /* mostly by exceptions, but a coroutine comes back to its own */
    SpIntMap trap_entries;    /* addresses, as a set */
} SpGuest;

void sp_guest_clear(SpGuest *guest);

/* An array that owns the tasks put in it. */
GPtrArray *sp_task_array_new(void);

/* Whether the kernel's switch routine has been seen. */
static inline bool sp_guest_knows_tasks(const SpGuest *guest)
{
    return guest->parked.knows_tasks;
}

/* Gives the stack to a task that hasn't been seen before. Its frames stay as they are. */
void sp_start_task(SpGuest *guest, SpStack *stack);

/* The switch routine saved a register of the running task at `address`. */
void sp_note_saved_register(SpGuest *guest, SpStack *stack, uint64_t address);

/* Stops the running task, and resumes the one that has a register at `address`. */
void sp_switch_to_address(SpGuest *guest, SpStack *stack, uint64_t address);

/* The same for a trace without addresses, in which the switch routine now returns to `to`. */
void sp_switch_by_guess(SpGuest *guest, SpStack *stack, const SpPlace *to);

/* If the running task is a guess, looks for a waiting one that would go on at `to`, and runs that
 * instead. Returns the index of the frame that ends there, or 0. */
uint32_t sp_guess_again(SpGuest *guest, SpStack *stack, const SpPlace *to, SpResume how);

/* What runs now is not the task that was thought to, nor any known one. */
void sp_replace_task(SpGuest *guest, SpStack *stack);

/* Takes note of a function that the running task has entered. */
void sp_note_role(SpGuest *guest, SpStack *stack, SpRole role);

/* Gives a newborn task, which enters user mode at `to`, the frames of the parent that forked it.
 * Returns the index of the frame that ends there, or 0 if no fork fits. */
uint32_t sp_inherit_frames(SpGuest *guest, SpStack *stack, const SpPlace *to);
