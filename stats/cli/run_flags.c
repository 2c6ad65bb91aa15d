#include "stats/cli/run_flags.h"

#define AT(field) offsetof(SpRunFlags, field)

const SpFlag sp_run_flags[] = {
    {"jobfile", 'j', SP_FLAG_TEXT, AT(query.job_file), "FILE",
     "The job file (default: ./jobs.yaml, if no runs are named)"},
    {"pattern", 0, SP_FLAG_TEXT, AT(query.pattern), "PATTERN",
     "Axes from job names, as in '{bench}_l1d{l1d}'"},
    {"config", 0, SP_FLAG_LIST, AT(query.config), "AXIS=KEY",
     "An axis from each run's config.ini, as in l1d=system.cpu.dcache.size"},
    {"repeat", 0, SP_FLAG_LIST, AT(query.repeat), "AXIS",
     "This axis is repeats (seeds) of one experiment"},
    {"where", 0, SP_FLAG_LIST, AT(query.where), "AXIS=V[,V]", "Only the jobs with these values"},
    {"include", 0, SP_FLAG_LIST, AT(query.include), "RE", "Only the jobs whose names match"},
    {"exclude", 0, SP_FLAG_LIST, AT(query.exclude), "RE", "Not the jobs whose names match"},
    {"profile-files", 0, SP_FLAG_TEXT, AT(query.globs.profile), "GLOB",
     "A run's profiles (default: profile.*.dat, else trace.out*, else ftrace.*)"},
    {"stats-files", 0, SP_FLAG_TEXT, AT(query.globs.stats), "GLOB",
     "A run's statistics (default: stats.txt or m5stats.txt)"},
    {"dump", 0, SP_FLAG_TEXT, AT(dump), "WHICH",
     "The dump of the statistics: last (default), first, N, -N, its label, or all"},
    {"strict", 0, SP_FLAG_SWITCH, AT(strict), NULL,
     "A missing or damaged run is an error, not a warning"},
    {"threads", 0, SP_FLAG_COUNT, AT(query.threads), "N",
     "Threads to use (default: all cores); the output is the same"},
    {0},
};
