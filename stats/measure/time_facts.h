/* Where one run's time went: on which core, for how many instructions, and waiting for what. */
#pragma once

#include "stats/measure/cpi_stack.h"

/* A stat that may show why a cause grew. */
typedef struct {
    const SpYamlNode *rule; /* its entry in configs/stats/causes.yaml */
    const char *cause;
    const char *stat; /* the first that it was read from; NULL if the run has none */
    bool is_sum;      /* of that stat and others */
    double amount;
    double rate; /* as people read it: per instruction, or per miss. It may be NaN */
} SpClue;

/* The strings last as long as the reader. */
typedef struct {
    const char *cpu; /* the one that set the time */
    guint n_cores;
    bool counts_cycles; /* in place of ticks, which the simulator has none of */
    bool has_stack;
    SpValue ticks;
    double frequency; /* ticks in a second; NaN if that is not known */
    double insts;
    double period;

    SpCpiStack stack; /* its cycles fill all the ticks */
    GArray *clues;    /* of SpClue: the same rules in the same order for every run */
} SpTimeFacts;

typedef struct SpTimeReader SpTimeReader;

SpTimeReader *sp_time_reader_new(void);
void sp_time_reader_free(SpTimeReader *reader);

/* Whether a stat may be among the facts. */
bool sp_time_reader_needs(const SpTimeReader *reader, const char *name);

/* The ticks that a run with these stats took; absent if they don't say. */
SpValue sp_time_reader_ticks(const SpTimeReader *reader, const SpSavedStat *stats, size_t count);

/* The entry of causes.yaml for a cause. */
const SpYamlNode *sp_time_reader_cause(const SpTimeReader *reader, const char *name);

/* False if the stats don't show a CPU that was simulated for all of the run. */
bool sp_time_facts_read(SpTimeFacts *facts, SpTimeReader *reader, const SpSavedStat *stats,
                        size_t count, const SpMachineScope *scope);

void sp_time_facts_clear(SpTimeFacts *facts);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpTimeReader, sp_time_reader_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpTimeFacts, sp_time_facts_clear)
