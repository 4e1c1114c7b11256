#include "record/instruments/built-in-instruments.h"

#include "record/instruments/cpu-clock.h"
#include "record/store/warn.h"
#include "record/thread/thread.h"
#include "segment/ticks.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/resource.h>

static uint64_t read_cpu_time(void)
{
    return prof_cpu_clock_read(&prof_thread_resources()->cpu_clock);
}

static struct rusage usage_of(__rusage_who_t who)
{
    struct rusage usage = {0};
    getrusage(who, &usage);
    return usage;
}

static uint64_t read_page_faults(void)
{
    struct rusage usage = usage_of(RUSAGE_THREAD);
    return (uint64_t)(usage.ru_minflt + usage.ru_majflt);
}

static uint64_t read_context_switches(void)
{
    struct rusage usage = usage_of(RUSAGE_THREAD);
    return (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
}

static const ProfBuiltIn built_ins[] = {
    {PROF_METRIC_CPU_TIME, "ns", .read = read_cpu_time, .is_cpu_time = true},
    {"page_faults", "count", .read = read_page_faults},
    {"context_switches", "count", .read = read_context_switches},
    {"cycles", "count", .event = {0, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES}},
    {"instructions", "count", .event = {1, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS}},
    {"cache_misses", "count", .event = {2, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}},
    {"branch_misses", "count", .event = {3, PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES}},
    {"task_clock", "ns", .event = {4, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
     .is_cpu_time = true},
    {"minor_faults", "count", .event = {5, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN}},
};
#define BUILT_IN_COUNT (sizeof built_ins / sizeof *built_ins)

/* Not tolower(), which follows the host's locale. */
static int as_in_metric(char c)
{
    return c == '-' ? '_' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

const ProfBuiltIn *prof_built_in_find(const char *name, size_t length)
{
    for (const ProfBuiltIn *each = built_ins; each < built_ins + BUILT_IN_COUNT; each++) {
        size_t same = 0;
        while (same < length && as_in_metric(name[same]) == each->metric[same])
            same++;
        if (same == length && !each->metric[same])
            return each;
    }
    return NULL;
}

void prof_built_in_list(char *text, size_t size)
{
    for (size_t i = 0, length = 0; i < BUILT_IN_COUNT && length < size; i++)
        length += (size_t)snprintf(text + length, size - length, "%s%s", i ? ", " : "",
                                   built_ins[i].metric);
}

int prof_built_in_probe(const ProfBuiltIn *built_in)
{
    if (!built_in->read)
        return prof_perf_event_probe(&built_in->event);
    /* Every process has used CPU time and had page faults, but some sandboxes answer with
     * zeroes. */
    bool is_counted = built_in->read == read_cpu_time ? prof_read_clock(CLOCK_THREAD_CPUTIME_ID) > 0
                                                      : usage_of(RUSAGE_SELF).ru_minflt > 0;
    return is_counted ? 0 : -ENOSYS;
}

const char *prof_built_in_explain(int error)
{
    if (error == -EACCES || error == -EPERM)
        return "it is forbidden, by kernel.perf_event_paranoid above 2 or by a container";
    if (error == -ENOENT || error == -ENODEV || error == -EOPNOTSUPP || error == -ENOSYS)
        return "this machine does not count it";
    return prof_error_text(-error);
}

bool prof_built_in_read(const ProfBuiltIn *built_in, ProfTrack *track, ProfInstrumentValue *reading)
{
    if (!built_in->read)
        return prof_perf_event_read(track, &built_in->event, reading);
    *reading = (ProfInstrumentValue){.value = built_in->read()};
    return true;
}
