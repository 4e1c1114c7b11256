#include "snapshot/output/wording.h"

#include "snapshot/analysis/overhead-share.h"

/* Marks a text for the viewer's translators. */
#define N_(text) (text)

typedef struct {
    const char *name, *title;
} Words;

static const Words kinds[] = {
    [PROF_KIND_THREAD] = {"thread", N_("Thread")},
    [PROF_KIND_DEVICE] = {"device", N_("Device")},
    [PROF_KIND_PATH] = {"path", N_("Enqueuing zone")},
    [PROF_KIND_ZONE] = {"zone", N_("Zone")},
    [PROF_KIND_SPAN] = {"span", N_("Span")},
    [PROF_KIND_KERNEL] = {"kernel", N_("Kernel")},
    [PROF_KIND_TRANSFER] = {"transfer", N_("Transfer")},
    [PROF_KIND_COMMAND] = {"command", N_("Command")},
    [PROF_KIND_VARIANT] = {"variant", N_("Variant")},
    [PROF_KIND_COUNTER] = {"counter", N_("Counter")},
    [PROF_KIND_FUNCTION] = {"function", N_("Function")},
    [PROF_KIND_USAGE] = {"device", NULL},
    [PROF_KIND_IDLE] = {"idle", NULL},
    [PROF_KIND_ERROR] = {"error", NULL},
    [PROF_KIND_BUILD] = {"build", NULL},
    [PROF_KIND_UNRELEASED] = {"unreleased", NULL},
    [PROF_KIND_SITE] = {"site", NULL},
    [PROF_KIND_LINE] = {"line", NULL},
    [PROF_KIND_LOCK] = {"lock", NULL},
    [PROF_KIND_HEAP] = {"heap", NULL},
    [PROF_KIND_GROWTH] = {"growth", NULL},
};

static const Words states[] = {
    [PROF_RUN_RUNNING] = {"running", N_("Running")},
    [PROF_RUN_EXITED] = {"exited", N_("Exited")},
    [PROF_RUN_DIED] = {"died", N_("Died")},
};

static const Words clocks[] = {
    [PROF_CLOCK_UNKNOWN] = {"", NULL},
    [PROF_CLOCK_COUNTER] = {"counter", N_("Timed by the processor’s counter")},
    [PROF_CLOCK_MONOTONIC] = {"monotonic", N_("Timed by CLOCK_MONOTONIC")},
};

static const Words sample_sources[] = {
    [PROF_SAMPLED_NEVER] = {"", NULL},
    [PROF_SAMPLED_BY_TIMER] = {"timer", N_("Sampled by a CPU-time timer")},
    [PROF_SAMPLED_BY_PERF] = {"perf", N_("Sampled by perf events")},
    [PROF_SAMPLED_ELSEWHERE] = {"other", N_("Sampled by another tool")},
};

static const Words losses[] = {
    [PROF_LOSS_TOO_DEEP] = {"nested too deep",
                            N_("Zones more than 512 deep; their time is in the zone around them")},
    [PROF_LOSS_MEMORY] = {"memory cap reached", N_("Calls that did not fit; raise PROF_MEMORY")},
    [PROF_LOSS_HISTOGRAM] = {"missing from histogram",
                             N_("Calls missing from histograms; raise PROF_MEMORY")},
    [PROF_LOSS_LONG_NAME] = {"name too long", N_("Names over 1,024 bytes, shown as “(other)”")},
    [PROF_LOSS_LEFT_OPEN] = {"zone left open",
                             N_("Zones left open, and closed with the zone or thread around them")},
    [PROF_LOSS_STRAY_END] = {"end without begin", N_("Ends that matched no open zone")},
    [PROF_LOSS_REENTERED] =
        {"interrupted libprof",
         N_("Calls from, or cut short by, a signal handler that interrupted libprof")},
    [PROF_LOSS_OUT_OF_RANGE] = {"value out of range",
                                N_("Durations or other values too large to be real")},
    [PROF_LOSS_CL_NO_PROFILING] = {"queue without profiling",
                                   N_("Commands on a queue without CL_QUEUE_PROFILING_ENABLE")},
    [PROF_LOSS_CL_BAD_EVENT] = {"event without a command", N_("Null, invalid or user events")},
    [PROF_LOSS_DEVICE_FAILED] = {"command failed", N_("Commands that failed")},
    [PROF_LOSS_DEVICE_BAD_TIMES] = {"bad device timestamps",
                                    N_("Commands with impossible times from the driver")},
    [PROF_LOSS_DEVICE_TOO_MANY] = {"too many pending commands",
                                   N_("Commands enqueued while too many were unfinished")},
    [PROF_LOSS_DEVICE_PENDING] = {"command pending at exit",
                                  N_("Commands not seen to finish before the program ended")},
    [PROF_LOSS_INCOMPLETE] = {"segment incomplete",
                              N_("The shared file could not grow, so newer zones are not shown")},
    [PROF_LOSS_DAMAGED] = {"segment damaged", N_("Part of the shared file is damaged")},
    [PROF_LOSS_DEVICE_BAD_QUEUE_TIME] = {"bad queue timestamp",
                                         N_("Commands whose wait in the queue is unknown")},
    [PROF_LOSS_DEVICE_VARIANTS] =
        {"too many variants", N_("Launches or builds with no room for a row, shown as “(other)”")},
    [PROF_LOSS_CL_EXTENSION] = {"extension command not timed",
                                N_("Commands of extensions, which the layer cannot time")},
    [PROF_LOSS_CL_LOADER] = {"loader ignores layers",
                             N_("OpenCL loaders that ignore layers, and so hide all commands")},
    [PROF_LOSS_CL_LATE_NAME] = {"name given too late",
                                N_("Names given twice or too late; each command counts once")},
    [PROF_LOSS_NOT_FINITE] = {"value not finite", N_("Counter values that were NaN or infinite")},
    [PROF_LOSS_NO_ZONE] = {"no open zone", N_("Items or notes outside any zone")},
    [PROF_LOSS_LONG_TEXT] = {"text cut short",
                             N_("Notes over 256 bytes or descriptions over 1,024, cut short")},
    [PROF_LOSS_NO_INSTRUMENT] = {"instrument unavailable",
                                 N_("Instruments that are unknown, or that this machine lacks")},
    [PROF_LOSS_NO_READING] = {"instrument not read",
                              N_("Calls for which an instrument could not be read")},
    [PROF_LOSS_NOT_IN_RANGE] = {"missing from range", N_("Events that the dragged range may lack")},
    [PROF_LOSS_NO_SEGMENT] = {"process not recorded",
                              N_("Processes of the command whose figures are missing")},
    [PROF_LOSS_OVERLAP] = {"calls overlap",
                           N_("Ranges that ended before one that began inside them")},
    [PROF_LOSS_OTHER_THREAD] =
        {"scope ended on another thread",
         N_("Scopes that changed threads; call prof_fiber_switch around coroutines")},
    [PROF_LOSS_BAD_PATH] = {"invalid path",
                            N_("Zones under a path that prof_path never gave, filed at the root")},
    [PROF_LOSS_THROTTLED] =
        {"function no longer timed",
         N_("Functions that PROF_THROTTLE stopped timing; their callers get their time")},
    [PROF_LOSS_SAMPLE_DROPPED] = {"sample dropped",
                                  N_("Samples that came faster than they could be read")},
    [PROF_LOSS_SAMPLE_UNJOINED] =
        {"sample without a zone", N_("Samples whose zone is not known, shown as “(zone unknown)”")},
    [PROF_LOSS_SAMPLE_NO_ROOM] = {"too many stacks",
                                  N_("Samples with no room for their stack, shown as “(other)”")},
    [PROF_LOSS_SAMPLE_TOO_SHORT] = {"sample of a short thread",
                                    N_("Samples missed in threads and processes of under 4 ms, "
                                       "which only the timer can sample")},
    [PROF_LOSS_SAMPLE_SKEWED] = {"skewed samples",
                                 N_("More samples than the zone’s time allows: the program is in "
                                    "step with the timer, so use perf events")},
};

const char *prof_kind_name(ProfKind kind)
{
    return kinds[kind].name;
}

const char *prof_kind_title(ProfKind kind)
{
    return kinds[kind].title;
}

const char *prof_run_state_name(ProfRunState state)
{
    return states[state].name;
}

const char *prof_run_state_title(ProfRunState state)
{
    return states[state].title;
}

const char *prof_clock_name(ProfClock clock)
{
    return clocks[clock].name;
}

const char *prof_clock_title(ProfClock clock)
{
    return clocks[clock].title;
}

const char *prof_sample_source_name(ProfSampleSource source)
{
    return sample_sources[source].name;
}

const char *prof_sample_source_title(ProfSampleSource source)
{
    return sample_sources[source].title;
}

/* A segment from a later libprof can have causes that this version does not know. */
static Words words_for_loss(ProfLossCause cause)
{
    bool is_known = cause < sizeof losses / sizeof *losses && losses[cause].name;
    return is_known ? losses[cause] : (Words){"unknown cause", N_("Unknown cause")};
}

const char *prof_loss_cause_name(ProfLossCause cause)
{
    return words_for_loss(cause).name;
}

const char *prof_loss_cause_meaning(ProfLossCause cause)
{
    return words_for_loss(cause).title;
}

bool prof_loss_cause_is_harmless(ProfLossCause cause)
{
    switch (cause) {
    case PROF_LOSS_LONG_NAME:
    case PROF_LOSS_LONG_TEXT:
    case PROF_LOSS_NO_ZONE:
    case PROF_LOSS_NOT_FINITE:
    case PROF_LOSS_CL_BAD_EVENT:
    case PROF_LOSS_CL_LATE_NAME:
    case PROF_LOSS_DEVICE_BAD_QUEUE_TIME:
    case PROF_LOSS_DEVICE_VARIANTS:
    case PROF_LOSS_SAMPLE_NO_ROOM:
        return true;
    default:
        return false;
    }
}

const char *prof_statistic_title(ProfStatistic statistic)
{
    static const char *const titles[PROF_STAT_COUNT] = {
        [PROF_STAT_CALLS] = N_("Calls"),
        [PROF_STAT_TOTAL] = N_("Total"),
        [PROF_STAT_SELF] = N_("Self"),
        [PROF_STAT_SHARE] = N_("Share"),
        [PROF_STAT_SHARE_OF_PARENT] = N_("Of Parent"),
        [PROF_STAT_SAMPLES] = N_("Samples"),
        [PROF_STAT_RUNNING] = N_("Running"),
        [PROF_STAT_RUNNABLE] = N_("Runnable"),
        [PROF_STAT_BLOCKED] = N_("Blocked"),
        [PROF_STAT_MIN] = N_("Min"),
        [PROF_STAT_MEAN] = N_("Mean"),
        [PROF_STAT_TRIMMED_MEAN] = N_("Trimmed Mean"),
        [PROF_STAT_MAX] = N_("Max"),
        [PROF_STAT_STDDEV] = N_("Stddev"),
        [PROF_STAT_P50] = N_("p50"),
        [PROF_STAT_P90] = N_("p90"),
        [PROF_STAT_P99] = N_("p99"),
        [PROF_STAT_P999] = N_("p999"),
        [PROF_STAT_FIRST] = N_("First"),
        [PROF_STAT_LAST] = N_("Last"),
        [PROF_STAT_CPU] = N_("CPU"),
        [PROF_STAT_ITEMS] = N_("Items"),
        [PROF_STAT_PER_ITEM] = N_("Per Item"),
        [PROF_STAT_WAIT] = N_("Wait"),
        [PROF_STAT_THROUGHPUT] = N_("GB/s"),
        [PROF_STAT_THREADS] = N_("Threads"),
        [PROF_STAT_IMBALANCE] = N_("Imbalance"),
        [PROF_STAT_SLOWEST_RANK] = N_("Slowest Rank"),
        [PROF_STAT_OVERHEAD] = N_("Overhead"),
        [PROF_STAT_BASELINE_MEAN] = N_("Old Mean"),
        [PROF_STAT_MEAN_CHANGE] = N_("Δ Mean"),
        [PROF_STAT_P99_CHANGE] = N_("Δ p99"),
        [PROF_STAT_CALLS_CHANGE] = N_("Δ Calls"),
        [PROF_STAT_TOTAL_CHANGE] = N_("Δ Total"),
    };
    return titles[statistic];
}

const char *prof_count_title(const ProfNode *node)
{
    if (node->kind == PROF_KIND_COUNTER)
        return N_("Values");
    return prof_node_is_per_iteration(node) ? N_("Sums") : prof_statistic_title(PROF_STAT_CALLS);
}

const char *prof_mark_title(const ProfNode *node, ProfMark mark)
{
    if (mark == PROF_MARK_MOSTLY_OVERHEAD)
        return prof_overhead_judge(node) ? N_("Mostly overhead") : NULL;
    return node->is_partial ? N_("Partly measured") : NULL;
}
