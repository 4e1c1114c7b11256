#include "opencl/busy-time.h"

#include "base/atomics.h"
#include "opencl/occupancy.h"
#include "record/plugin/tallies.h"

#include <pthread.h>

/* Settled stretches are kept for commands that prof_cl_event() is given late. */
#define SETTLED_STRETCHES 1024
#define MAX_STRETCHES 32768

/* Enough while commands come in order, and few enough to stay in the processor's cache. */
#define STRETCHES_IN_ORDER 32

/* A device's clock has jumped if it strays this far from the host's between two commands. With no
 * lower bound on a command's enqueue, its place on the host's clock is much less certain. */
#define JUMP_NS 2e9
#define UNBOUNDED_JUMP_NS 200e9

/* A gap goes to its main cause, but for any other that took this long, and this share of it. */
#define LEAST_PART_NS UINT64_C(10000000)
#define LEAST_PART_SHARE 0.1
#define MAX_HOST_PARTS 4

typedef struct ProfBusyTime {
    ProfOccupancy occupancy;
    ProfStretch *last_settled; /* (nullable) */
    ProfDeviceTrack *track;
    struct ProfBusyTime *next;
    uint32_t generation;
    uint64_t new_commands;
    uint64_t last_ns, last_ticks;
    uint64_t shift; /* added to the device's times, to undo its clock's jumps */
} ProfBusyTime;

static ProfBusyTime *all;
static ProfRef queued_name, outside_name;

/* Commands under way are counted in two cohorts, which take turns to admit new ones. Once the
 * closed one is empty, every command from before it was closed is in. */
static uint32_t under_way[2];
static unsigned open_cohort;
static uint64_t closed_at;

/* Commands come in order while all that are under way are from one thread and one in-order queue.
 * A race here can only get figures marked as not exact. */
static uintptr_t last_source;
static bool has_several_sources;

void prof_busy_time_expect(ProfCommand *command)
{
    if (command->cohort)
        return;
    command->pauses = prof_private_count_pauses();
    command->cohort = (uint8_t)(prof_load(open_cohort) + 1);
    prof_add(under_way[command->cohort - 1], 1);
    uintptr_t source =
        command->ordered_by ? (uintptr_t)command->ordered_by + 3 * pthread_self() : 0;
    if (!source || source != prof_load(last_source)) {
        prof_store(last_source, source);
        prof_store(has_several_sources, true);
    }
}

void prof_busy_time_give_up(const ProfCommand *command)
{
    if (command->cohort)
        prof_add(under_way[command->cohort - 1], -1);
}

static uint64_t enqueue_of(const ProfCommand *command)
{
    return command->before_call ? command->before_call : command->after_call;
}

void prof_busy_time_mark_host(ProfCommand *command, uint64_t since)
{
    uint64_t now = enqueue_of(command);
    command->host =
        prof_private_mark_host(command->record.zone, since < now ? since + (now - since) / 2 : now);
}

typedef struct {
    ProfRef command, activity;
    double ns;
} Cause;

static void record_cause(ProfBusyTime *self, Cause cause, uint64_t ns, uint64_t at)
{
    prof_private_tally_on_device(
        self->track,
        &(ProfTally){.kind = PROF_KIND_IDLE,
                     .names = {cause.command, cause.activity ? cause.activity : outside_name},
                     .value = ns,
                     .at = at});
}

static void record_gap(ProfBusyTime *self, const ProfStretch *next, double ticks_per_ns)
{
    uint64_t ns = next->from - next->previous->until, ticks = (uint64_t)((double)ns * ticks_per_ns);
    uint64_t from = next->began - ticks;
    bool was_queued = next->enqueued < from + ticks / 2, may_split = ns >= 2 * LEAST_PART_NS;
    double on_host = next->enqueued <= from         ? 0
                     : next->enqueued < next->began ? (double)(next->enqueued - from) / ticks_per_ns
                                                    : (double)ns;

    Cause causes[1 + MAX_HOST_PARTS] = {{next->name, queued_name, (double)ns - on_host}};
    ProfHostActivity host[MAX_HOST_PARTS];
    unsigned count = !was_queued || (may_split && on_host > 0)
                         ? prof_private_find_host_activities(next->host, from, next->enqueued, host,
                                                             may_split ? MAX_HOST_PARTS : 1)
                         : 0;
    for (unsigned i = 0; i < count; i++)
        causes[1 + i] = (Cause){next->previous->name, host[i].name, host[i].share * on_host};

    const Cause *chief = &causes[!was_queued];
    uint64_t left = ns;
    for (const Cause *cause = causes; may_split && cause <= causes + count; cause++) {
        if (cause != chief && cause->activity != chief->activity &&
            cause->ns >= (double)LEAST_PART_NS && cause->ns >= LEAST_PART_SHARE * (double)ns &&
            cause->ns < (double)left) {
            record_cause(self, *cause, (uint64_t)cause->ns, from);
            left -= (uint64_t)cause->ns;
        }
    }
    record_cause(self, *chief, left, from);
}

/* Records the gaps that end by `horizon`, and any more that it takes to keep only `most` stretches.
 */
static void settle(ProfBusyTime *self, uint64_t horizon, size_t most, double ticks_per_ns)
{
    ProfOccupancy *occupancy = &self->occupancy;
    for (ProfStretch *next;
         (next = self->last_settled ? self->last_settled->next : occupancy->first);) {
        while (occupancy->count > most && self->last_settled &&
               occupancy->first != self->last_settled)
            prof_occupancy_drop_first(occupancy);
        if (next->began > horizon && occupancy->count <= most)
            break;
        if (!next->is_settled && prof_stretches_idle_between(next->previous, next) > 0)
            record_gap(self, next, ticks_per_ns);
        next->is_settled = true;
        self->last_settled = next;
    }
}

static ProfBusyTime *obtain(ProfDevice *device)
{
    if (!device->busy && device->track &&
        (device->busy = prof_private_allocate(sizeof *device->busy))) {
        *device->busy = (ProfBusyTime){.track = device->track, .next = all};
        all = device->busy;
        queued_name = prof_private_name(PROF_IDLE_QUEUED);
        outside_name = prof_private_name(PROF_IDLE_OUTSIDE);
    }
    return device->busy;
}

static void restart(ProfBusyTime *self, uint32_t generation)
{
    while (self->occupancy.first)
        prof_occupancy_drop_first(&self->occupancy);
    *self = (ProfBusyTime){.occupancy.spare = self->occupancy.spare,
                           .track = self->track,
                           .next = self->next,
                           .generation = generation};
}

static uint64_t start_of(ProfBusyTime *self, const ProfCommand *command, double ticks_per_ns)
{
    double on_host = (double)(int64_t)(command->record.begin - self->last_ticks) / ticks_per_ns;
    double strayed = on_host - (double)(int64_t)(command->device_start - self->last_ns);
    if (self->last_ns &&
        __builtin_fabs(strayed) > (command->before_call ? JUMP_NS : UNBOUNDED_JUMP_NS)) {
        self->shift += (uint64_t)(int64_t)on_host - (command->device_start - self->last_ns);
        self->occupancy.is_off = true;
    }
    self->last_ns = command->device_start;
    self->last_ticks = command->record.begin;
    return command->device_start + self->shift;
}

void prof_busy_time_add(const ProfCommand *command)
{
    const ProfCommandRecord *record = &command->record;
    prof_busy_time_give_up(command);
    ProfBusyTime *self = command->loss || record->generation != prof_private_generation()
                             ? NULL
                             : obtain(command->device);
    if (!self)
        return;
    if (self->generation != record->generation)
        restart(self, record->generation);
    double rate = prof_private_ticks_per_ns(command->after_call);
    uint64_t start = start_of(self, command, rate);
    ProfStretch elsewhere, *last = prof_occupancy_begin_append(&self->occupancy, start);
    ProfStretch *stretch = last ? last : &elsewhere;
    stretch->from = start;
    stretch->until = start + record->values[PROF_VALUE_TIME];
    stretch->began = record->begin;
    stretch->enqueued = enqueue_of(command);
    stretch->host = command->host;
    stretch->name = prof_load(record->name);
    stretch->runs = PROF_RUNS_ANY | (record->kind == PROF_KIND_KERNEL) * PROF_RUNS_KERNEL |
                    (record->kind == PROF_KIND_TRANSFER) * PROF_RUNS_TRANSFER;
    stretch->pauses = command->pauses;
    stretch->is_settled = false;
    if (last) {
        prof_occupancy_end_append(&self->occupancy, last);
    } else {
        elsewhere.previous = elsewhere.next = NULL;
        prof_occupancy_add(&self->occupancy, elsewhere, rate);
    }
    self->new_commands++;
    size_t most = prof_load(has_several_sources) ? MAX_STRETCHES : STRETCHES_IN_ORDER;
    if (self->occupancy.count > most)
        settle(self, 0, most, rate);
}

/* No command that is still to be added began before this. */
static uint64_t find_horizon(uint64_t now)
{
    if (prof_load(under_way[!open_cohort]) > 0)
        return 0;
    if (prof_load(under_way[open_cohort]) == 0) {
        prof_store(has_several_sources, false);
        return UINT64_MAX;
    }
    uint64_t horizon = closed_at;
    closed_at = now;
    prof_store(open_cohort, !open_cohort);
    return horizon;
}

static void record(ProfBusyTime *self, uint64_t horizon, double ticks_per_ns)
{
    ProfOccupancy *occupancy = &self->occupancy;
    if (self->new_commands > 0) {
        prof_private_add_busy_time(self->track, self->generation, self->new_commands,
                                   occupancy->gained);
        for (int i = 0; i < PROF_USAGE_MEMORY; i++)
            occupancy->gained[i] = 0;
        self->new_commands = 0;
    }
    settle(self, horizon, horizon == UINT64_MAX ? SETTLED_STRETCHES : MAX_STRETCHES, ticks_per_ns);
    if (occupancy->is_off)
        prof_private_doubt_tallies(self->track, PROF_KIND_USAGE);
    if (occupancy->is_off || occupancy->has_filled_settled_gap)
        prof_private_doubt_tallies(self->track, PROF_KIND_IDLE);
    occupancy->is_off = occupancy->has_filled_settled_gap = false;
}

void prof_busy_time_record(bool is_final)
{
    if (!all)
        return;
    uint64_t now = prof_private_now(), horizon = is_final ? UINT64_MAX : find_horizon(now);
    for (ProfBusyTime *self = all; self; self = self->next)
        if (self->generation == prof_private_generation())
            record(self, horizon, prof_private_ticks_per_ns(now));
}

void prof_busy_time_forget(void)
{
    all = NULL;
    under_way[0] = under_way[1] = 0;
}
