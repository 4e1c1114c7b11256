#include "opencl/pending.h"

#include "base/atomics.h"
#include "opencl/command-pool.h"
#include "opencl/iteration-sums.h"
#include "opencl/late-names.h"

#define MAX_LANES 64

/* A harvest on the host looks at this many unfinished commands, and a few for each new one. */
#define QUICK_LOOKS 256
#define LOOKS_PER_COMMAND 4

typedef struct {
    cl_command_queue queue;
    ProfCommand *first, *last;
} Lane;

static ProfCommand *incoming; /* newest first */

/* The first is for commands in no order, and for the queues that find no lane free. */
static Lane lanes[MAX_LANES];
static size_t lane_count = 1;
static size_t unordered_left, unordered_added; /* at and since the last look at that lane */
static ProfCommand *last_looked_at;            /* in that lane */

void prof_pending_add(ProfCommand *command)
{
    prof_push(incoming, command);
}

static Lane *lane_of(cl_command_queue queue)
{
    for (Lane *lane = lanes; lane < lanes + lane_count; lane++)
        if (lane->queue == queue)
            return lane;
    if (lane_count == MAX_LANES)
        return lanes;
    lanes[lane_count] = (Lane){.queue = queue};
    return &lanes[lane_count++];
}

void prof_pending_sort(void)
{
    uint64_t iteration = prof_private_iteration();
    ProfCommand *newest = prof_exchange(incoming, NULL), *oldest = NULL;
    for (ProfCommand *older; newest; newest = older) {
        older = newest->next;
        newest->next = oldest;
        oldest = newest;
    }
    while (oldest) {
        prof_iteration_sums_hold(&oldest->record);
        Lane *lane = lane_of(oldest->ordered_by);
        unordered_added += lane == lanes;
        *(lane->first ? &lane->last->next : &lane->first) = oldest;
        lane->last = oldest;
        oldest = oldest->next;
        lane->last->next = NULL;
    }
    prof_iteration_sums_end_before(iteration);
}

static void dispose_of(ProfCommand *command)
{
    if (command->may_be_named && prof_late_names_keep(command))
        return;
    prof_command_record(command, false);
    prof_pool_give_back(command);
}

static bool covers(const ProfHarvest *harvest, const ProfCommand *command)
{
    if (harvest->scope == PROF_HARVEST_ON_HOST)
        return command->queue.context == harvest->context;
    return harvest->scope == PROF_HARVEST_EVERY || command->queue.is_thread_safe;
}

/* Starts after `previous`, unless that is NULL. Returns how many it had to leave. */
static size_t harvest_lane(const ProfHarvest *harvest, Lane *lane, ProfCommand *previous)
{
    bool is_ordered = lane != lanes && harvest->scope != PROF_HARVEST_EVERY;
    size_t left = 0;
    ProfCommand **link = previous ? &previous->next : &lane->first;
    for (ProfCommand *command; (command = *link);) {
        if (covers(harvest, command) && prof_command_try_to_finish(command)) {
            *link = command->next;
            dispose_of(command);
        } else if (is_ordered) {
            return 1;
        } else {
            left++;
            link = &command->next;
            previous = command;
        }
    }
    lane->last = previous;
    return left;
}

/* If the oldest and the newest are over, as after clFinish(), the rest are likely to be. */
static bool is_worth_a_whole_look(const ProfHarvest *harvest)
{
    return harvest->scope != PROF_HARVEST_ON_HOST ||
           unordered_left <= QUICK_LOOKS + LOOKS_PER_COMMAND * unordered_added ||
           (prof_command_is_over(lanes->first) && prof_command_is_over(lanes->last));
}

void prof_pending_harvest(ProfHarvest harvest)
{
    ProfCommand *last_seen = lanes->first ? last_looked_at : NULL;
    prof_pending_sort();
    if (last_seen && !is_worth_a_whole_look(&harvest)) {
        harvest_lane(&harvest, lanes, last_seen);
    } else {
        unordered_left = harvest_lane(&harvest, lanes, NULL);
        unordered_added = 0;
    }
    last_looked_at = lanes->first ? lanes->last : NULL;
    for (size_t i = 1; i < lane_count;) {
        if (harvest_lane(&harvest, &lanes[i], NULL) > 0)
            i++;
        else
            lanes[i] = lanes[--lane_count];
    }
}

bool prof_pending_is_empty(void)
{
    return !prof_load(incoming) && lane_count == 1 && !lanes->first;
}

static void clear_lanes(void)
{
    lanes->first = last_looked_at = NULL;
    lane_count = 1;
    unordered_left = unordered_added = 0;
}

void prof_pending_give_up(void)
{
    prof_pending_sort();
    for (const Lane *lane = lanes; lane < lanes + lane_count; lane++) {
        for (ProfCommand *command = lane->first; command; command = command->next) {
            prof_private_count_loss(PROF_LOSS_DEVICE_PENDING, prof_load(command->record.name));
            prof_iteration_sums_release(&command->record);
            prof_private_count_pending(-1);
        }
    }
    clear_lanes();
}

void prof_pending_forget(void)
{
    incoming = NULL;
    clear_lanes();
}
