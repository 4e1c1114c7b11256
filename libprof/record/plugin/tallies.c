#include "record/plugin/tallies.h"

#include "record/plugin/device-track.h"
#include "record/plugin/own-metrics.h"
#include "record/store/clock.h"
#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/tracks/catch-up.h"
#include "record/tracks/series.h"
#include "record/tracks/totals.h"
#include "record/zones/gate.h"

/* NULL if there is no room. */
static ProfSegNode *find_tally(ProfTrack *track, const ProfTally *tally)
{
    ProfSegNode *root = prof_track_root(track), *node = root;
    ProfRef path[PROF_MAX_DEPTH];
    unsigned depth = tally->zone ? prof_zone_get_path(prof_at(tally->zone), path) : 0;
    for (unsigned i = 0; i < depth && i < PROF_MAX_DEPTH - PROF_MAX_TALLY_NAMES; i++)
        node = prof_track_child(track, node, tally->kind, prof_seg_node_name(prof_at(path[i])));
    for (unsigned i = 0; i < PROF_MAX_TALLY_NAMES; i++)
        if (tally->names[i])
            node = prof_track_child(track, node, tally->kind, tally->names[i]);
    return node == root ? NULL : node;
}

/* Only for a tally of two names, such as a gap. `node` is (nullable). */
static bool is_node_of(const ProfSegNode *node, const ProfTally *tally)
{
    return node && node->kind == tally->kind && node->depth == 2 && !tally->zone &&
           !tally->names[2] && prof_seg_node_name(node) == tally->names[1] &&
           prof_seg_node_name(prof_at(node->parent)) == tally->names[0];
}

void prof_private_tally(const ProfTally *tally)
{
    if (!prof_gate_enter_unless_paused())
        return;
    prof_own_metric_add(find_tally(prof_thread.track, tally), tally->at, tally->value);
    prof_gate_leave();
}

static bool lock_and_catch_up(ProfDeviceTrack *device)
{
    if (!device || pthread_mutex_lock(&device->lock) != 0)
        return false;
    prof_track_catch_up(device->track);
    return true;
}

void prof_private_tally_on_device(ProfDeviceTrack *device, const ProfTally *tally)
{
    if (!lock_and_catch_up(device))
        return;
    if (!is_node_of(device->last_tally, tally))
        device->last_tally = find_tally(device->track, tally);
    prof_own_metric_add(device->last_tally, tally->at, tally->value);
    pthread_mutex_unlock(&device->lock);
}

void prof_private_doubt_tallies(ProfDeviceTrack *device, ProfKind kind)
{
    if (!lock_and_catch_up(device))
        return;
    PROF_FOR_EACH_NODE (node, device->track)
        if (node->kind == kind && node != device->usage[PROF_USAGE_MEMORY])
            prof_node_set_flag(node, PROF_NODE_IS_INEXACT);
    pthread_mutex_unlock(&device->lock);
}

void prof_private_add_busy_time(ProfDeviceTrack *device, uint32_t generation, uint64_t commands,
                                const uint64_t ns[PROF_USAGE_MEMORY])
{
    if (!lock_and_catch_up(device))
        return;
    /* Backwards, as readers go forwards: they then never see a part that exceeds its whole. */
    for (int i = PROF_USAGE_SPAN; i >= 0 && generation == device->track->shared.generation; i--) {
        ProfSegNode *node = device->usage[i];
        prof_totals_begin_change(node);
        prof_increase(node->usage.count, commands);
        prof_increase(node->usage.total, ns[i]);
        prof_totals_end_change(node);
    }
    pthread_mutex_unlock(&device->lock);
}

void prof_private_count_memory(ProfDeviceTrack *device, unsigned steps, uint64_t bytes)
{
    if (!device || pthread_mutex_lock(&device->lock) != 0)
        return;
    ProfSegNode *node = device->usage[PROF_USAGE_MEMORY];
    ProfSegUsage *usage = &node->usage;
    uint64_t now = prof_clock_now(), added = steps & PROF_MEMORY_ALLOCATED ? bytes : 0;
    prof_totals_begin_change(node);
    prof_increase(usage->count, added > 0);
    prof_increase(usage->total, added);
    prof_increase(usage->held, steps & PROF_MEMORY_RELEASED ? -bytes : added);
    prof_increase(usage->live, steps & PROF_MEMORY_FREED ? -bytes : added);
    if (usage->live > usage->peak) {
        prof_store(usage->peak, usage->live);
        prof_store(node->max_at, now);
    }
    prof_totals_end_change(node);
    if (steps != PROF_MEMORY_RELEASED)
        prof_device_plot_memory(device, now);
    pthread_mutex_unlock(&device->lock);
}

static void charge(const ProfSegNode *zone, ProfOwnMetric *metric, uint64_t bytes)
{
    prof_own_metric_add(prof_own_metric_node(metric, zone), prof_clock_now(), bytes);
}

ProfRef prof_private_charge_allocation(uint64_t bytes, bool is_uploaded)
{
    static ProfOwnMetric allocated = {.name = PROF_METRIC_DEVICE_ALLOCATED, .unit = "B"},
                         uploaded = {.name = PROF_METRIC_UPLOADED, .unit = "B"};
    if (!prof_gate_enter_unless_paused())
        return 0;
    const ProfSegNode *call = prof_thread.zone;
    const ProfSegNode *outer = call->depth > 0 ? prof_zone_outer(call) : call;
    if (call->depth > 0) {
        charge(outer->depth > 0 ? outer : call, &allocated, bytes);
        if (is_uploaded)
            charge(call, &uploaded, bytes);
    }
    prof_gate_leave();
    return outer->depth > 0 ? prof_ref_of(outer) : 0;
}
