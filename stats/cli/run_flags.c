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
     "A run's statistics, from gem5, ChampSim or others (default: stats.txt, else stats.json)"},
    {"each-file", 0, SP_FLAG_SWITCH, AT(query.globs.each_file), NULL,
     "Each file that --stats-files matches is a job"},
    {"also", 0, SP_FLAG_LIST, AT(query.also), "GLOB",
     "More statistics of each run: McPAT's report, JSON, or CSV of name,value"},
    {"extract", 0, SP_FLAG_LIST, AT(query.extract), "NAME=GLOB:RE",
     "A stat from each run's log: the first group of the last match"},
    {"join", 0, SP_FLAG_LIST, AT(query.join), "FILE",
     "Stats and attributes from a CSV or JSON table, by its column job or some axes"},
    {"dump", 0, SP_FLAG_TEXT, AT(dump), "WHICH",
     "The dump of the statistics: last (default), first, N, -N, its label, or all"},
    {"strict", 0, SP_FLAG_SWITCH, AT(strict), NULL,
     "A missing or damaged run is an error, not a warning"},
    {"threads", 0, SP_FLAG_COUNT, AT(query.threads), "N",
     "Threads to use (default: all cores); the output is the same"},
    {0},
};

bool sp_check_run_flags(const SpGivenFlags *given, const SpRunFlags *flags, SpRunUse use,
                        GError **error)
{
    const SpFlagRule rules[] = {
        {use.reads_stats, .names = "dump",
         .reason = "chooses among statistics, and none are read here; for a part of a trace, use "
                   "--from-tick and --to-tick"},
        {use.reads_stats, .names = "also extract delta sum-dumps",
         .reason = "is for statistics, and none are read here"},
        {use.reads_stats || use.uses_axes || flags->query.where, .names = "config join",
         .reason = "has no effect here, unless --where chooses runs by it"},
        {use.uses_repeats, .names = "repeat each-repeat",
         .reason = "has no effect here, as nothing is averaged"},
        {0},
    };
    return sp_check_flag_rules(given, rules, error);
}
