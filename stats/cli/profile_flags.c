#include "stats/cli/profile_flags.h"

#define AT(field) offsetof(SpProfileFlags, field)

const SpFlag sp_file_flags[] = {
    {"file", 'f', SP_FLAG_LIST, AT(files), "FILE",
     "One profile in any format; - is standard input"},
    {0},
};

const SpFlag sp_source_flags[] = {
    {"from", 0, SP_FLAG_TEXT, AT(read.format), "FORMAT",
     "The input's format (default: recognised by content)"},
    {"system", 0, SP_FLAG_TEXT, AT(system), "NAME",
     "Only this system's CPUs, or all (default: the job's system)"},
    {"cpus", 'C', SP_FLAG_TEXT, AT(cpus), "LIST",
     "Only these CPU numbers, as in 0,1 or 0-3; under --split mode, also kernel or 0.user"},
    {"metric", 0, SP_FLAG_LIST, AT(metrics), "NAME",
     "The cost to use, such as ticks or insts (default: the profile's main one); repeat it for a "
     "column each"},
    {"split", 0, SP_FLAG_TEXT, AT(read.split), "task|mode|process|thread",
     "Keep a guest's tasks or modes, or native processes or threads, apart like CPUs"},
    {"no-demangle", 0, SP_FLAG_SWITCH, AT(read.keep_mangled), NULL, "C++ names as stored"},
    {0},
};

const SpFlag sp_merge_flags[] = {
    {"merge-cpus", 0, SP_FLAG_SWITCH, AT(merge_cpus), NULL, "Add each run's CPUs together"},
    {0},
};

const SpFlag sp_trace_flags[] = {
    {"binary", 0, SP_FLAG_LIST, AT(read.binaries), "FILE[@0xBASE]",
     "A guest ELF file, for names, exact bounds and source lines; repeatable"},
    {"from-tick", 0, SP_FLAG_COUNT, AT(read.from_tick), "TICK", "Only the trace from this tick on"},
    {"to-tick", 0, SP_FLAG_COUNT, AT(read.to_tick), "TICK", "Only the trace before this tick"},
    {"roi", 0, SP_FLAG_TEXT, AT(read.roi), "SYMBOL", "Only the time spent under this function"},
    {0},
};

const SpFlag sp_filter_flags[] = {
    {"pc", 'p', SP_FLAG_SWITCH, AT(flat), NULL, "Use the flat PC samples, not the call tree"},
    {"rules", 0, SP_FLAG_TEXT, AT(rules), "FILE",
     "The category rules: a file, or the built-in linux (default) or libc"},
    {"no-idle", 'i', SP_FLAG_SWITCH, AT(no_idle), NULL,
     "Leave the category 'idle' out, and out of the total"},
    {"focus", 0, SP_FLAG_TEXT, AT(focus), "RE", "Keep only the stacks through a matching function"},
    {"ignore", 0, SP_FLAG_TEXT, AT(ignore), "RE", "Drop the stacks through a matching function"},
    {"hide", 0, SP_FLAG_TEXT, AT(hide), "RE", "Fold matching functions into their callers"},
    {0},
};
