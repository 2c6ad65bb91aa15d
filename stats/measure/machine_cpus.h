/* Which CPUs ran in a dump, which of them took turns on one core, and for how long. */
#pragma once

#include "stats/measure/machine.h"

bool sp_part_is_cpu(const SpPart *part);

/* Whether a CPU did any work in the dump. */
bool sp_cpu_ran(const SpPart *cpu);

/* Whether it ran on the host, as under KVM, so that it simulated no cycles and used no cache. */
bool sp_cpu_is_virtual(const SpPart *cpu);

/* The chosen CPUs that committed instructions, or all of the chosen if none did. An array of
 * SpPart, which the machine keeps. */
const GPtrArray *sp_machine_cpus(SpMachine *machine);

/* The same, as an array of cores. Each is an array of the CPUs that took turns on it. */
const GPtrArray *sp_machine_cores(SpMachine *machine);

/* Also if only one ran, and the others of its kind slept through the dump. */
bool sp_machine_has_several_cores(SpMachine *machine);

/* The core that was at work for the longest time; NULL if there is none. */
const GPtrArray *sp_machine_busiest_core(SpMachine *machine);

/* The ticks of one of a CPU's cycles; NaN if no clock in the dump can be its own. */
double sp_cpu_period(SpMachine *machine, const SpPart *cpu);

/* The sum of a role over some CPUs; absent if there are none, or if one lacks it. */
SpValue sp_cpus_sum(SpMachine *machine, const GPtrArray *cpus, SpRoleId role);

/* Whether any CPU, chosen or not, ran on the host. */
bool sp_machine_ran_virtually(const SpMachine *machine);

SpValue sp_machine_insts(SpMachine *machine);

/* One core's own count. For several, the time that passed, in the cycles of the busiest. */
SpValue sp_machine_cycles(SpMachine *machine);
