#include "stats/trace/results.h"

#include "stats/format/tick_range.h"
#include "stats/trace/stack.h"

static SpExecContents contents_of(const SpTraceFacts *facts)
{
    bool has_uops = facts->has_micro_ops || !facts->has_macro_ops;
    return (SpExecContents){
        .has_metric[SP_TICKS] = facts->first_tick != SP_NO_TICK,
        .has_metric[SP_INSTS] = true,
        .has_metric[SP_UOPS] = has_uops,
        .has_metric[SP_LOADS] = has_uops && facts->has_classes,
        .has_metric[SP_STORES] = has_uops && facts->has_classes,
        .has_stacks = facts->has_control,
    };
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
    if (!facts->has_control)
        sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                     "calls can't be told apart in this instruction set, so the profile is flat; "
                     "for call stacks, run gem5 with --debug-flags=Exec,ExecFlags");
    if (facts->restarted)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "the ticks start again, as if several runs were joined; they are added up");
    if (facts->was_too_deep && facts->has_control)
        sp_notes_add(notes, SP_NOTE_WARNING, path, 0,
                     "calls nest deeper than the limit of %d; deeper ones are shown at that depth",
                     SP_MAX_STACK_DEPTH);
}

static bool check_facts(const SpTraceFacts *facts, const SpReading *reading, GError **error)
{
    const char *path = sp_input_path(reading->input);
    if (sp_tick_range(reading->options).is_given && facts->first_tick == SP_NO_TICK)
        return sp_fail_at(error, path, 0,
                          "--from-tick and --to-tick need ticks, and this trace has none; run "
                          "gem5 without FmtTicksOff");
    if (reading->options->roi && !facts->has_control)
        return sp_fail_at(error, path, 0,
                          "--roi needs call stacks; for this instruction set, run gem5 with "
                          "--debug-flags=Exec,ExecFlags");
    if (facts->overflowed)
        return sp_fail_at(error, path, 0, "the ticks add up to more than 64 bits can hold");
    return true;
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

bool sp_add_trace_results(SpReading *reading, const GPtrArray *ledgers, const SpCodeMap *code,
                          const SpTraceFacts *facts, GError **error)
{
    const char *path = sp_input_path(reading->input);
    if (ledgers->len == 0)
        return sp_fail_empty(error, path,
                             "no Exec lines; run gem5 with --debug-flags=Exec (ExecEnable alone "
                             "prints nothing without ExecUser or ExecKernel)");
    if (!check_facts(facts, reading, error))
        return false;

    SpExecContents contents = contents_of(facts);
    for (guint i = 0; i < ledgers->len; i++) {
        SpProfile *profile = sp_ledger_profile(ledgers->pdata[i], &contents);
        if (profile)
            g_ptr_array_add(reading->profiles, profile);
    }
    sp_code_map_check_binaries(code, path, reading->notes);
    add_notes(facts, reading);
    if (reading->profiles->len && reading->profiles->len < ledgers->len)
        sp_notes_add(reading->notes, SP_NOTE_HINT, NULL, 0,
                     "CPUs that ran nothing in the chosen part of a trace are left out");
    return reading->profiles->len || explain_no_profile(facts, reading, error);
}
