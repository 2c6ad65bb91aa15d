#include "stats/trace/results.h"

#include "stats/profile/merge.h"
#include "stats/trace/cpu_config.h"
#include "stats/trace/part_profile.h"

static bool has_stacks(const SpTraceFacts *facts)
{
    return facts->isa != SP_ISA_OTHER;
}

static SpExecContents contents_of(const SpTraceFacts *facts)
{
    return (SpExecContents){
        .has_ticks = facts->first_tick != SP_NO_TICK,
        .has_uops = facts->has_micro_ops || !facts->has_macro_ops,
        .has_classes = facts->has_classes,
        .has_stacks = has_stacks(facts),
    };
}

void sp_note_unresolved_time(SpNotes *notes)
{
    sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                 "this O3 trace can't place the time that is 'unresolved'; gem5's "
                 "--debug-flags=Exec,ExecFetchSeq,CommitRate makes it exact");
}

static void add_notes(const SpTraceFacts *facts, const SpReading *reading)
{
    const char *path = sp_input_path(reading->input);
    SpNotes *notes = reading->notes;
    if (!facts->has_symbols && !reading->options->binaries)
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "the trace has no symbols; name its functions with --binary ELF");
    if (facts->has_thumb)
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "gem5 doesn't name a Thumb function that has only one instruction; "
                     "--binary ELF does");
    if (facts->has_unresolved_time)
        sp_note_unresolved_time(notes);
    if (facts->ignores_model)
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "to match a baseline of 1.0.0, O3's and Minor's stalls are charged as that "
                     "release charged them; save the baseline again to have them right");
    if (facts->lost_commits)
        sp_notes_add(notes, SP_NOTE_DAMAGE, path, 0,
                     "CommitRate's lines stop while Exec's go on, so some instructions have no "
                     "time; switch both flags on and off together");
    if (!has_stacks(facts))
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "calls can't be told apart in this instruction set, so the profile is flat; "
                     "call stacks need x86-64, Arm or RISC-V");
    if (facts->restarted)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "the ticks start again, as if several runs were joined; they are added up");
    if (facts->was_too_deep && has_stacks(facts))
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "calls nest deeper than the limit of %d; deeper ones are shown at that depth",
                     SP_MAX_STACK_DEPTH);
}

static bool check_ticks(const SpTraceFacts *facts, const SpReading *reading, GError **error)
{
    const char *path = sp_input_path(reading->input);
    const SpReadOptions *options = reading->options;
    if (facts->overflowed)
        return sp_fail_at(error, path, 0, "the ticks add up to more than 64 bits can hold");
    if (facts->has_too_many_intervals)
        return sp_fail_at(
            error, path, 0,
            "--interval would give more than the limit of %d profiles; the trace goes "
            "from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT,
            SP_MAX_INTERVAL_PROFILES, facts->first_tick, facts->last_tick);
    const char *needy = sp_tick_range(options).is_given ? "--from-tick and --to-tick need"
                        : options->interval.given       ? "--interval needs"
                        : options->timeline             ? "a timeline needs"
                                                        : NULL;
    return !needy || facts->first_tick != SP_NO_TICK ||
           sp_fail_at(error, path, 0,
                      "%s ticks, and this trace has none; run gem5 without FmtTicksOff", needy);
}

static bool check_facts(const SpMachine *machine, const SpReading *reading, GError **error)
{
    const char *path = sp_input_path(reading->input);
    const SpTraceFacts *facts = &machine->facts;
    if (!facts->has_exec_lines && !facts->has_pipe_view)
        return sp_fail_empty(error, path,
                             "no Exec lines; run gem5 with --debug-flags=Exec (ExecEnable alone "
                             "prints nothing without ExecUser or ExecKernel)");
    if (facts->mixes_pipelines)
        return sp_fail_at(error, path, 0,
                          "these O3PipeView lines are of several cores or threads, and name none; "
                          "add Exec to gem5's --debug-flags");
    if ((reading->options->roi || machine->timeline) && !has_stacks(facts))
        return sp_fail_at(error, path, 0, "%s needs call stacks, and so x86-64, Arm or RISC-V",
                          machine->timeline ? "a timeline" : "--roi");
    if (machine->split == SP_SPLIT_TASK && machine->code.has_kernel && !facts->has_kernel_symbols)
        return sp_fail_at(error, path, 0,
                          "--split task needs the kernel's instructions and names; run gem5 with "
                          "ExecKernel, and with ExecSymbol or else give --binary vmlinux");
    return check_ticks(facts, reading, error);
}

static bool explain_no_profile(const SpTraceFacts *facts, const SpReading *reading, GError **error)
{
    const char *path = sp_input_path(reading->input);
    const char *roi = reading->options->roi;
    bool has_range = sp_tick_range(reading->options).is_given;
    if (roi)
        return sp_fail_at(error, path, 0, "--roi: no function '%s' ran in this trace%s", roi,
                          has_range            ? " in that range of ticks"
                          : facts->has_symbols ? ""
                                               : ", which has no symbols; give --binary ELF");
    if (has_range)
        return sp_tick_range_fail(path, facts->first_tick, facts->last_tick, error);
    return sp_fail_empty(error, path, "no instruction begins in this trace");
}

/* By id. A task that turned out to be an older one has that one's number. */
static uint32_t *number_tasks(const GPtrArray *tasks)
{
    uint32_t *numbers = g_new0(uint32_t, tasks->len + 1);
    uint32_t count = 0;
    for (guint id = 0; id < tasks->len; id++) {
        const SpTask *task = tasks->pdata[id];
        numbers[id] =
            task->same_as && task->same_as->id < id ? numbers[task->same_as->id] : ++count;
    }
    return numbers;
}

/* O3PipeView names no CPU, but config.ini may have only one that can print it. */
static void name_lone_cpu(SpMachine *machine, GHashTable *configs)
{
    const char *name = NULL;
    unsigned count = 0;
    GHashTableIter sections;
    g_hash_table_iter_init(&sections, configs);
    for (void *key, *config; g_hash_table_iter_next(&sections, &key, &config);) {
        if (((const SpCpuConfig *)config)->stamps == SP_STAMP_FETCH && count++ == 0)
            name = key;
    }
    for (guint i = 0; count == 1 && i < machine->threads.cpus->len; i++) {
        SpCpu *cpu = machine->threads.cpus->pdata[i];
        if (!*cpu->name && !machine->facts.has_exec_lines) {
            g_free(cpu->name);
            cpu->name = g_strdup(name);
        }
    }
}

/* Takes `owned`. `places` maps a name and an interval to an index in `profiles`. */
static bool add_profile(GPtrArray *profiles, SpStrings *places, SpProfile *owned, GError **error)
{
    g_autofree char *key =
        g_strdup_printf("%s %" G_GUINT64_FORMAT, owned->cpu ? owned->cpu : "", owned->tick.value);
    uint32_t index = sp_strings_add(places, sp_span_of(key));
    if (index == profiles->len) {
        g_ptr_array_add(profiles, owned);
        return true;
    }
    g_autoptr(SpProfile) profile = owned;
    return sp_profile_add((SpProfile **)&profiles->pdata[index], profile, error);
}

static bool add_profiles(GPtrArray *profiles, const SpMachine *machine,
                         const uint32_t *task_numbers, GError **error)
{
    g_auto(SpPartReader) reader = {&machine->ledger, contents_of(&machine->facts), NULL};
    g_auto(SpStrings) places = {0};
    for (guint i = 0; i < machine->ledger.parts->len; i++) {
        const SpLedgerPart *part = sp_ledger_part(&machine->ledger, i);
        uint32_t number = machine->split == SP_SPLIT_TASK ? task_numbers[part->owner] : 0;
        g_autofree char *name = sp_machine_owner_name(machine, part->owner, number);
        SpProfile *profile = sp_part_profile(&reader, i, *name ? name : NULL);
        if (!profile)
            continue;
        profile->tick = (SpOptionalCount){.given = machine->interval != 0, .value = part->interval};
        if (!add_profile(profiles, &places, profile, error))
            return false;
    }
    return true;
}

static void finish_timeline(const SpMachine *machine, const uint32_t *task_numbers)
{
    for (guint id = 0; machine->split == SP_SPLIT_TASK && id < machine->threads.tasks->len; id++) {
        g_autofree char *name = sp_machine_owner_name(machine, id, task_numbers[id]);
        sp_timeline_rename(machine->timeline, id, name);
    }
    sp_timeline_finish(machine->timeline);
}

static guint count_cpus_that_ran(const SpMachine *machine)
{
    g_auto(SpIntMap) cpus = {0};
    for (guint i = 0; i < machine->threads.threads->len; i++) {
        const SpThread *thread = machine->threads.threads->pdata[i];
        if (sp_thread_has_run(thread))
            sp_int_map_add(&cpus, thread->cpu->index, 0);
    }
    return (guint)cpus.count;
}

bool sp_add_trace_results(SpReading *reading, SpMachine *machine, GHashTable *configs,
                          GError **error)
{
    if (!check_facts(machine, reading, error))
        return false;
    name_lone_cpu(machine, configs);
    g_autofree uint32_t *task_numbers = number_tasks(machine->threads.tasks);
    if (!add_profiles(reading->profiles, machine, task_numbers, error))
        return false;
    if (machine->timeline)
        finish_timeline(machine, task_numbers);

    sp_code_map_check_binaries(&machine->code, sp_input_path(reading->input), reading->notes);
    add_notes(&machine->facts, reading);
    bool is_by_cpu = machine->split == SP_SPLIT_NONE && !machine->interval;
    if (is_by_cpu && reading->profiles->len &&
        reading->profiles->len < count_cpus_that_ran(machine))
        sp_notes_add(reading->notes, SP_NOTE_HINT, NULL, 0,
                     "CPUs that ran nothing in the chosen part of a trace are left out");
    return reading->profiles->len || explain_no_profile(&machine->facts, reading, error);
}
