#include "opencl/pending.h"

#include "base/atomics.h"
#include "base/tsan.h"
#include "opencl/busy-time.h"
#include "opencl/command-pool.h"
#include "opencl/command-results.h"
#include "opencl/completion.h"
#include "opencl/iteration-sums.h"
#include "opencl/late-names.h"

#define MAX_LISTS 64

/* A host thread checks the whole unordered list if that has at most this many unfinished commands,
 * plus a few for each new one. */
#define QUICK_CHECKS 256
#define CHECKS_PER_COMMAND 4

typedef struct {
    cl_command_queue queue;
    ProfCommand *first, *last;
    ProfCommand *scout; /* (nullable) see look_ahead() */
} QueueList;

static ProfCommand *incoming; /* newest first */

/* lists[0] is the unordered list: for commands in no known order, and for the queues that find no
 * list free. */
static QueueList lists[MAX_LISTS];
static size_t list_count = 1;
/* How many commands the last whole check of lists[0] left in it, and how many have come since. */
static size_t unordered_left, unordered_added;
static ProfCommand *last_checked; /* in lists[0] */

void prof_pending_add(ProfCommand *command)
{
    prof_tell_tsan_of_release(&incoming);
    prof_push(incoming, command);
}

static QueueList *list_of(cl_command_queue queue)
{
    for (QueueList *list = lists; list < lists + list_count; list++)
        if (list->queue == queue)
            return list;
    if (list_count == MAX_LISTS)
        return lists;
    lists[list_count] = (QueueList){.queue = queue};
    return &lists[list_count++];
}

void prof_pending_take_incoming(void)
{
    uint64_t iteration = prof_private_iteration();
    ProfCommand *newest = prof_exchange(incoming, NULL), *oldest = NULL;
    prof_tell_tsan_of_acquire(&incoming);
    for (ProfCommand *older; newest; newest = older) {
        older = newest->next;
        /* For the loop below, whose cache misses then overlap with these. */
        __builtin_prefetch(&newest->record.iteration);
        __builtin_prefetch(&newest->ordered_by);
        newest->next = oldest;
        oldest = newest;
    }
    while (oldest) {
        prof_iteration_sums_hold(&oldest->record);
        QueueList *list = list_of(oldest->ordered_by);
        unordered_added += list == lists;
        *(list->first ? &list->last->next : &list->first) = oldest;
        list->last = oldest;
        oldest = oldest->next;
        list->last->next = NULL;
    }
    prof_iteration_sums_end_before(iteration);
}

static void record_or_keep(ProfCommand *command)
{
    prof_busy_time_add(command);
    if (command->may_be_named && prof_late_names_keep(command))
        return;
    prof_command_record(command, false);
    prof_command_pool_free(command);
}

static bool covers(const ProfCollectRequest *request, const ProfCommand *command)
{
    if (request->scope == PROF_COLLECT_ON_HOST)
        return command->queue.context == request->context;
    return request->scope == PROF_COLLECT_ALL || command->queue.is_thread_safe;
}

/* Collects the list's finished commands, starting after `previous` (nullable). Returns how many it
 * had to leave; an in-order list stops at the first. */
static size_t collect_list(const ProfCollectRequest *request, QueueList *list,
                           ProfCommand *previous)
{
    bool is_ordered = list != lists && request->scope != PROF_COLLECT_ALL;
    size_t left = 0;
    ProfCommand **link = previous ? &previous->next : &list->first;
    for (ProfCommand *command; (command = *link);) {
        if (covers(request, command) &&
            prof_command_try_to_finish(command, request->scope == PROF_COLLECT_ALL)) {
            *link = command->next;
            list->scout = NULL;
            record_or_keep(command);
        } else if (is_ordered) {
            return 1;
        } else {
            left++;
            link = &command->next;
            previous = command;
        }
    }
    list->last = previous;
    return left;
}

/* On some drivers a command that failed looks like one that runs, until a later one of its in-order
 * queue has finished. This asks about the newest and, since a busy queue's newest never has, about
 * one more each time. Returns whether it found one. */
static bool look_ahead(QueueList *list)
{
    if (list->first == list->last || !prof_completion_may_hide_failure(list->first))
        return false;
    list->scout = list->scout && list->scout->next ? list->scout->next : list->first->next;
    const ProfCommand *finished = prof_command_has_finished(list->last)    ? list->last
                                  : prof_command_has_finished(list->scout) ? list->scout
                                                                           : NULL;
    if (finished)
        prof_completion_note_drained(finished->queue.tag, finished->before_call);
    return finished != NULL;
}

/* Returns whether the list is now empty. */
static bool collect_in_order(const ProfCollectRequest *request, QueueList *list)
{
    if (collect_list(request, list, NULL) == 0)
        return true;
    return request->scope != PROF_COLLECT_ON_HOST && covers(request, list->first) &&
           look_ahead(list) && collect_list(request, list, NULL) == 0;
}

/* If the oldest and the newest have finished, as after clFinish(), the rest are likely to have. */
static bool should_check_whole_list(const ProfCollectRequest *request)
{
    return request->scope != PROF_COLLECT_ON_HOST ||
           unordered_left <= QUICK_CHECKS + CHECKS_PER_COMMAND * unordered_added ||
           (prof_command_has_finished(lists->first) && prof_command_has_finished(lists->last));
}

void prof_pending_collect(ProfCollectRequest request)
{
    ProfCommand *last_seen = lists->first ? last_checked : NULL;
    prof_pending_take_incoming();
    if (last_seen && !should_check_whole_list(&request)) {
        collect_list(&request, lists, last_seen);
    } else {
        unordered_left = collect_list(&request, lists, NULL);
        unordered_added = 0;
    }
    last_checked = lists->first ? lists->last : NULL;
    for (size_t i = 1; i < list_count;) {
        if (collect_in_order(&request, &lists[i]))
            lists[i] = lists[--list_count];
        else
            i++;
    }
}

bool prof_pending_is_empty(void)
{
    return !prof_load(incoming) && list_count == 1 && !lists->first;
}

static void clear_lists(void)
{
    lists->first = last_checked = NULL;
    list_count = 1;
    unordered_left = unordered_added = 0;
}

void prof_pending_count_as_lost(void)
{
    prof_pending_take_incoming();
    for (const QueueList *list = lists; list < lists + list_count; list++) {
        for (ProfCommand *command = list->first; command; command = command->next) {
            prof_private_count_loss(PROF_LOSS_DEVICE_PENDING, prof_load(command->record.name));
            prof_iteration_sums_release(&command->record);
            prof_private_count_pending(-1);
        }
    }
    clear_lists();
}

void prof_pending_forget(void)
{
    incoming = NULL;
    clear_lists();
}
