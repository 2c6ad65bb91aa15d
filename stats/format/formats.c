#include "stats/format/formats.h"

extern const SpFormat sp_dat_format;
extern const SpFormat sp_pstats_format;
extern const SpFormat sp_pprof_format;
extern const SpFormat sp_callgrind_format;
extern const SpFormat sp_asyprof_format;
extern const SpFormat sp_speedscope_format;
extern const SpFormat sp_chrome_format;
extern const SpFormat sp_exec_format;
extern const SpFormat sp_pipe_view_format;
extern const SpFormat sp_ftrace_format;
extern const SpFormat sp_ops_format;
extern const SpFormat sp_perf_format;
extern const SpFormat sp_folded_format;
extern const SpFormat sp_timings_format;

/* The first that is sure of a file gets it, so the loosest syntaxes come last. */
static const SpFormat *const formats[] = {
    &sp_dat_format,       &sp_pstats_format,     &sp_pprof_format,  &sp_callgrind_format,
    &sp_asyprof_format,   &sp_speedscope_format, &sp_chrome_format, &sp_exec_format,
    &sp_pipe_view_format, &sp_ftrace_format,     &sp_ops_format,    &sp_perf_format,
    &sp_folded_format,    &sp_timings_format,
};

size_t sp_format_count(void)
{
    return G_N_ELEMENTS(formats);
}

const SpFormat *sp_format_at(size_t index)
{
    return formats[index];
}
