#include "stats/sweep/timeline_of_run.h"

typedef struct {
    const SpJob *job;
    const SpProfileRequest *request;
    SpChromeWriter *writer;
} Timeline;

static bool wants_track(const char *name, void *data)
{
    const Timeline *timeline = data;
    return !*name || sp_profile_request_takes_cpu(timeline->request, timeline->job->system, name);
}

static void add_slice(const SpSlice *slice, void *data)
{
    sp_chrome_write_slice(((Timeline *)data)->writer, slice);
}

static void name_track(uint32_t track, const char *name, void *data)
{
    sp_chrome_name_track(((Timeline *)data)->writer, track, *name ? name : "cpu");
}

static bool check_run(SpRun *run, void *data G_GNUC_UNUSED, GError **error)
{
    return run->cpus->len || sp_fail(error, "'%s' gave no timeline", run->job->name);
}

bool sp_write_timeline(const SpRunFlags *runs, const SpProfileFlags *source, const SpJobSet *jobs,
                       uint64_t min_ticks, SpChromeClock clock, FILE *stream, GError **error)
{
    if (jobs->jobs->len != 1)
        return sp_fail(error, "a timeline is of one run, and these are %u; choose one",
                       jobs->jobs->len);
    g_auto(SpProfileRequest) request = {0};
    if (!sp_make_profile_request(&request, source, jobs, false, error))
        return false;
    const SpJob *job = sp_job_set_job(jobs, 0);
    g_autoptr(SpChromeWriter) writer =
        sp_chrome_writer_new(stream, job->name, clock, !source->read.keep_mangled);
    Timeline timeline = {job, &request, writer};
    SpSliceSink sink = {min_ticks, wants_track, add_slice, name_track, &timeline};
    request.read.timeline = &sink;

    SpSweep sweep = sp_sweep_for(runs, jobs);
    sweep.profiles = &request;
    sweep.deliver = check_run;
    if (!sp_sweep_run(&sweep, error))
        return false;
    sp_chrome_writer_finish(writer);
    return true;
}
