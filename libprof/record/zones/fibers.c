#include "record/zones/fibers.h"

#include "record/instruments/readings.h"
#include "record/store/clock.h"
#include "record/store/fiber-table.h"
#include "record/store/losses.h"
#include "record/thread/active-time.h"
#include "record/thread/notes.h"
#include "record/thread/skipped-zones.h"
#include "record/zones/anchors.h"
#include "record/zones/open-zones.h"

#include <string.h>

/* After a record's calls come its skipped zones, and then the calls' notes, each with its NUL. */
static ProfSkippedZone *skipped_of(const ProfSegFiber *record, unsigned call_count)
{
    return (ProfSkippedZone *)(record->calls + call_count);
}

static size_t note_size_of(const ProfSegNode *zone)
{
    size_t length =
        zone->token & PROF_TOKEN_HAS_EXTRAS ? strlen(prof_notes_peek(prof_thread.track, zone)) : 0;
    return length > 0 ? length + 1 : 0;
}

static void fill_record(ProfSegFiber *record, const ProfRef *zones, unsigned count)
{
    const ProfUnrecordedZones *unrecorded = prof_thread_unrecorded();
    const ProfSegNode *base = count > 0 ? prof_zone_outer(prof_at(zones[0])) : prof_thread.zone;
    record->home = base->parent;
    record->generation = prof_thread.track->shared.generation;
    record->skipped_count = unrecorded->skipped_count;
    record->dropped = prof_thread.dropped;
    record->dropped_names = unrecorded->dropped_names;
    ProfSkippedZone *skipped = skipped_of(record, count);
    for (unsigned i = 0; i < unrecorded->skipped_count; i++)
        *skipped++ = unrecorded->skipped[i];
    char *notes = (char *)skipped;
    uint64_t now = prof_clock_now();
    for (unsigned i = 0; i < count; i++) {
        const ProfSegNode *zone = prof_at(zones[i]);
        ProfSegSuspendedCall *call = &record->calls[i];
        prof_store(call->node, zones[i]);
        prof_store(call->since, zone->open_since);
        call->active = prof_active_time_so_far(zone, now);
        call->token = zone->token;
        call->frame = prof_node_tail(zone)->frame;
        call->note_size = (uint32_t)note_size_of(zone);
        if (call->note_size > 0)
            notes = mempcpy(notes, prof_notes_peek(prof_thread.track, zone), call->note_size);
    }
    prof_publish(record->call_count, count);
}

static void vacate(ProfSegNode *zone)
{
    if (zone->token & PROF_TOKEN_HAS_EXTRAS) {
        prof_instruments_abandon(zone);
        prof_notes_discard(prof_thread.track, zone);
    }
    prof_store(zone->open_since, 0);
    prof_node_tail(zone)->frame = 0;
}

/* A fiber with nothing open needs no record. */
static void suspend(const void *fiber)
{
    ProfRef zones[PROF_MAX_DEPTH];
    unsigned count = prof_zone_get_open(prof_thread.zone, zones);
    size_t size = prof_thread_unrecorded()->skipped_count * sizeof(ProfSkippedZone);
    for (unsigned i = 0; i < count; i++)
        size += sizeof(ProfSegSuspendedCall) + note_size_of(prof_at(zones[i]));
    if (size == 0 && !prof_thread.dropped)
        return;

    ProfSegFiber *record = prof_fiber_table_allocate(size);
    if (record)
        fill_record(record, zones, count);
    if (record && prof_fiber_table_put(fiber, record)) {
        for (unsigned i = 0; i < count; i++)
            vacate(prof_at(zones[i]));
        return;
    }
    if (record)
        prof_fiber_table_free(record);
    prof_count_loss(PROF_LOSS_MEMORY, 0);
    prof_open_zones_end_all();
}

static void restore(const ProfSegFiber *record)
{
    const ProfSkippedZone *skipped = skipped_of(record, record->call_count);
    const char *notes = (const char *)(skipped + record->skipped_count);
    bool was_reset = record->generation != prof_thread.track->shared.generation;
    uint64_t now = prof_clock_now();
    for (unsigned i = 0; i < record->call_count; notes += record->calls[i++].note_size) {
        const ProfSegSuspendedCall *saved = &record->calls[i];
        const ProfSegNode *zone = prof_at(saved->node);
        /* The node may be another thread's, so only what never changes is read from it. */
        ProfOpenCall call = {prof_seg_node_name(zone),
                             prof_acquire(zone->location),
                             prof_anchors_given_path(zone),
                             saved->token,
                             was_reset ? prof_load(prof_header()->reset_ticks) : saved->since,
                             saved->frame};
        if (!prof_open_zones_reopen(&call))
            continue;
        prof_active_time_resume(prof_thread.zone, now, was_reset ? 0 : saved->active);
        prof_notes_add(prof_thread.zone, saved->note_size > 0 ? notes : "");
    }
    for (unsigned i = 0; i < record->skipped_count && prof_skipped_make_room(); i++)
        prof_skipped_push(skipped[i]);
    prof_thread.dropped = record->dropped;
    prof_thread_unrecorded()->dropped_names = record->dropped_names;
}

/* The two stacks of skipped zones change places, so that each keeps its memory. */
static void swap_unrecorded(ProfThreadResources *thread)
{
    ProfUnrecordedZones other = thread->own_unrecorded;
    thread->own_unrecorded = thread->unrecorded;
    thread->unrecorded = other;
}

void prof_fibers_abandon(void)
{
    ProfThreadResources *thread = prof_thread_resources();
    if (!thread->fiber)
        return;
    thread->fiber = NULL;
    thread->unrecorded.skipped_count = 0;
    swap_unrecorded(thread);
    prof_thread.dropped = thread->own_dropped;
    prof_thread_continue_in(thread->own_zone);
}

static void resume(const void *fiber)
{
    ProfSegFiber *record = prof_fiber_table_take(fiber);
    ProfSegNode *base =
        prof_anchors_for_fiber(record ? record->home : prof_thread.track->shared.root);
    if (base) {
        ProfThreadResources *thread = prof_thread_resources();
        thread->own_zone = prof_thread.zone;
        thread->own_dropped = prof_thread.dropped;
        swap_unrecorded(thread);
        thread->fiber = fiber;
        prof_thread.dropped = 0;
        prof_thread_continue_in(base);
    } else {
        prof_count_loss(PROF_LOSS_MEMORY, 0);
    }
    if (base && record)
        restore(record);
    if (record)
        prof_fiber_table_free(record);
}

void prof_fibers_switch(const void *fiber)
{
    const void *running = prof_thread_resources()->fiber;
    if (fiber == running)
        return;
    if (running) {
        suspend(running);
        prof_fibers_abandon();
    }
    if (fiber)
        resume(fiber);
}

void prof_fibers_end(const void *fiber)
{
    const void *running = prof_thread_resources()->fiber;
    if (fiber != running) {
        if (!prof_fiber_table_has(fiber))
            return;
        prof_fibers_switch(fiber);
    }
    if (prof_thread_is_in_fiber())
        prof_open_zones_end_all();
    prof_fibers_switch(fiber == running ? NULL : running);
}

void prof_fibers_prepare_zone(void)
{
    ProfRef root = prof_thread.track->shared.root;
    ProfSegNode *base = prof_thread.zone->depth == 0 && prof_thread.zone->parent != root
                            ? prof_anchors_for_fiber(root)
                            : NULL;
    if (base)
        prof_thread_continue_in(base);
}
