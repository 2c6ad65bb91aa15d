/* stats-profile init: writes a job file for the runs in a directory. */
#include "jobs/init.h"
#include "stats/cli/command.h"
#include "stats/cli/run_flags.h"
#include "util/path.h"

typedef struct {
    SpRunFlags runs;
    const char *output;
} Options;

static int run(void *data, const SpCommandLine *line, GError **error)
{
    const Options *options = data;
    if (line->operands[0] && line->operands[1])
        return sp_exit_status(sp_fail(error, "init takes one directory"));
    char *directory = line->operands[0] ? line->operands[0] : ".";
    g_autofree char *usual = sp_join_path(directory, "jobs.yaml");
    return sp_exit_status(sp_init_job_file(&options->runs.query, directory,
                                           options->output ? options->output : usual, error));
}

#define AT(field) offsetof(Options, field)

static const SpFlag flags[] = {
    {"output", 'o', SP_FLAG_TEXT, AT(output), "FILE",
     "Where to write (default: DIR/jobs.yaml; - is standard output)"},
    {"pattern", 0, SP_FLAG_TEXT, AT(runs.query.pattern), "PATTERN",
     "Use this pattern for the runs' names, not a guess"},
    {"profile-files", 0, SP_FLAG_TEXT, AT(runs.query.globs.profile), "GLOB",
     "A run's profiles, if they don't have gem5's names"},
    {"stats-files", 0, SP_FLAG_TEXT, AT(runs.query.globs.stats), "GLOB",
     "A run's statistics, if they don't have gem5's names"},
    {"each-file", 0, SP_FLAG_SWITCH, AT(runs.query.globs.each_file), NULL,
     "Each file that --stats-files matches is a job"},
    {"threads", 0, SP_FLAG_COUNT, AT(runs.query.threads), "N",
     "Threads to use (default: all cores)"},
    {0},
};

static const SpFlagGroup groups[] = {{"Flags", flags, 0}, {0}};

static const SpExample examples[] = {
    {"init results/", "Write results/jobs.yaml"},
    {"init /archive/sweep -o jobs.yaml", "Describe a read-only sweep from here"},
    {0},
};

const SpCommand sp_init_command = {
    .name = "init",
    .summary = "Write a job file for the runs in a directory",
    .operands = "[DIR]",
    .description = "Finds the runs under DIR, guesses their axes from their names, and writes a "
                   "commented job file to start from. It never overwrites a file.",
    .examples = examples,
    .groups = groups,
    .common_flags = "output pattern",
    .options_size = sizeof(Options),
    .run = run,
};
