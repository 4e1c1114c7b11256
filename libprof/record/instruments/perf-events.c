/* read() and close() are called through syscall(), since libc's are cancellation points. */
#include "record/instruments/perf-events.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* At most a quarter of the limit on open files is ours; the host keeps the rest. */
#define SHARE_OF_DESCRIPTORS 4
#define READS_BETWEEN_ATTEMPTS 1000

typedef struct {
    uint64_t id; /* the kernel's ID for the event; 0 while closed */
    int fd;
    uint32_t reads_to_skip; /* after a failure to open */
} Descriptor;

typedef struct ProfPerfEvents {
    Descriptor descriptors[PROF_MAX_PERF_EVENTS];
    struct ProfPerfEvents *next;
} ProfPerfEvents;

static ProfPerfEvents *all_threads;
static uint64_t open_count;

static int open_event(const ProfPerfEvent *event)
{
    /* Leaving out the kernel is what lets any user count at perf_event_paranoid 2. The
     * task clock ignores that, and counts the kernel's time too. */
    struct perf_event_attr attributes = {
        .type = event->type,
        .size = sizeof attributes,
        .config = event->config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    int fd = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd >= 0 && fd <= STDERR_FILENO) {
        /* A daemon that has closed a standard stream expects its next open() to get this number. */
        int low = fd;
        fd = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        syscall(SYS_close, low);
    }
    return fd < 0 ? -errno : fd;
}

int prof_perf_event_probe(const ProfPerfEvent *event)
{
    int fd = open_event(event);
    return fd < 0 ? fd : (int)syscall(SYS_close, fd);
}

/* The host may have closed the descriptor, and have a file of its own under that number. */
static bool is_still_ours(const Descriptor *descriptor)
{
    uint64_t id = 0;
    return descriptor->id && ioctl(descriptor->fd, PERF_EVENT_IOC_ID, &id) == 0 &&
           id == descriptor->id;
}

static bool reopen(Descriptor *descriptor, const ProfPerfEvent *event)
{
    if (descriptor->reads_to_skip > 0) {
        descriptor->reads_to_skip--;
        return false;
    }
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    bool may_open = prof_add(open_count, !descriptor->id) <= limit.rlim_cur / SHARE_OF_DESCRIPTORS;
    *descriptor = (Descriptor){.fd = may_open ? open_event(event) : -1};
    if (descriptor->fd >= 0 && ioctl(descriptor->fd, PERF_EVENT_IOC_ID, &descriptor->id) == 0)
        return true;
    if (descriptor->fd >= 0)
        syscall(SYS_close, descriptor->fd);
    prof_add(open_count, -1);
    descriptor->reads_to_skip = READS_BETWEEN_ATTEMPTS;
    return false;
}

static ProfPerfEvents *obtain_events(ProfTrack *track)
{
    ProfPerfEvents *events = track->resources.perf_events;
    if (!events && (events = prof_arena_alloc(sizeof *events, PROF_CACHE_LINE)))
        prof_push(all_threads, events);
    return track->resources.perf_events = events;
}

bool prof_perf_event_read(ProfTrack *track, const ProfPerfEvent *event, ProfInstrumentValue *result)
{
    ProfPerfEvents *events = obtain_events(track);
    Descriptor *descriptor = events ? &events->descriptors[event->number] : NULL;
    struct {
        uint64_t value, time_enabled, time_running;
    } reading;
    if (!descriptor || (!is_still_ours(descriptor) && !reopen(descriptor, event)) ||
        syscall(SYS_read, descriptor->fd, &reading, sizeof reading) != sizeof reading)
        return false;
    /* Events take turns when there are too few counters, a hybrid Intel processor runs them on its
     * large cores alone, and a reopened one starts afresh. Each of these changes `gaps`. */
    *result = (ProfInstrumentValue){reading.value, reading.time_enabled - reading.time_running +
                                                       (descriptor->id << 40)};
    return true;
}

void prof_perf_events_close(ProfTrack *track)
{
    ProfPerfEvents *events = track->resources.perf_events;
    for (int i = 0; events && i < PROF_MAX_PERF_EVENTS; i++) {
        Descriptor *descriptor = &events->descriptors[i];
        if (is_still_ours(descriptor))
            syscall(SYS_close, descriptor->fd);
        if (descriptor->id)
            prof_add(open_count, -1);
        *descriptor = (Descriptor){0};
    }
}

void prof_perf_events_after_fork_in_child(void)
{
    for (const ProfPerfEvents *events = all_threads; events; events = events->next) {
        for (int i = 0; i < PROF_MAX_PERF_EVENTS; i++) {
            Descriptor copy = events->descriptors[i]; /* the parent still writes to it */
            if (is_still_ours(&copy))
                syscall(SYS_close, copy.fd);
        }
    }
    all_threads = NULL;
    open_count = 0;
}
