#include "stats/sweep/run_choice.h"

SpJobSet *sp_load_jobs(const SpRunFlags *flags, char *const *paths, GError **error)
{
    g_auto(SpNotes) notes = {0};
    SpJobSet *jobs = sp_select_jobs(&flags->query, paths, &notes, error);
    sp_notes_print(&notes, NULL);
    return jobs;
}

SpSweep sp_sweep_for(const SpRunFlags *flags, const SpJobSet *jobs)
{
    return (SpSweep){
        .jobs = jobs,
        .threads = sp_query_threads(&flags->query),
        .damage = flags->strict ? SP_DAMAGE_FAILS : SP_DAMAGE_WARNS,
    };
}
