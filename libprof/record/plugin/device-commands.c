#include "record/plugin/device-commands.h"

#include "record/plugin/device-track.h"
#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/tracks/catch-up.h"
#include "record/tracks/histogram.h"
#include "record/tracks/iterations.h"
#include "record/tracks/series.h"
#include "record/tracks/totals.h"

static_assert(PROF_VALUE_COUNT <= PROF_MAX_COMMAND_METRICS, "each value has a metric");

static bool add_usage(ProfDeviceTrack *device)
{
    for (ProfUsage usage = 0; usage < PROF_USAGE_COUNT; usage++) {
        ProfSegNode *node =
            prof_track_child(device->track, prof_track_root(device->track), PROF_KIND_USAGE,
                             prof_name_intern(prof_usage_name(usage)));
        if (!(device->usage[usage] = node))
            return false;
    }
    prof_node_set_flag(device->usage[PROF_USAGE_MEMORY], PROF_NODE_OUTLIVES_RESETS);
    return true;
}

ProfDeviceTrack *prof_private_add_device(const char *name)
{
    ProfDeviceTrack *device = prof_arena_alloc(sizeof *device, _Alignof(ProfDeviceTrack));
    if (!device)
        return NULL;
    ProfRef wait = prof_name_add_described(PROF_METRIC_QUEUE_WAIT, "ns");
    ProfRef bytes = prof_name_add_described(PROF_METRIC_BYTES, "B");
    *device = (ProfDeviceTrack){
        .track = prof_track_new(PROF_KIND_DEVICE, prof_name_intern_checked(name), 0),
        .metrics = {[PROF_VALUE_QUEUE_WAIT] = wait, [PROF_VALUE_BYTES] = bytes},
        .lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP};
    return device->track && wait && bytes && add_usage(device) ? device : NULL;
}

/* The node on the device that stands for a host zone. A zone's name and parent never change, so
 * any thread may read them. */
static ProfSegNode *mirror_path(ProfTrack *track, const ProfSegNode *zone)
{
    ProfRef path[PROF_MAX_DEPTH];
    ProfSegNode *mirror = prof_track_root(track);
    for (unsigned i = 0, depth = prof_zone_get_path(zone, path); i < depth; i++)
        mirror =
            prof_track_child(track, mirror, PROF_KIND_PATH, prof_seg_node_name(prof_at(path[i])));
    return mirror;
}

static bool is_from_before_reset(const ProfCommandRecord *command)
{
    return command->track && command->generation != command->track->track->shared.generation;
}

/* Finds or adds a node for each value that the command has. The others, and those with no room, are
 * NULL. */
static void find_series(const ProfCommandRecord *command, ProfSegNode *nodes[PROF_VALUE_COUNT])
{
    const ProfDeviceTrack *device = command->track;
    const ProfSegNode *parent = device ? mirror_path(device->track, prof_at(command->zone)) : NULL;
    for (int i = 0; i < PROF_VALUE_COUNT; i++) {
        nodes[i] = NULL;
        if (parent && command->values[i] != PROF_NO_VALUE)
            nodes[i] = prof_track_series(device->track, parent,
                                         (ProfSeriesKey){command->kind, command->name,
                                                         command->variant, device->metrics[i]});
    }
}

static bool make_shadow(ProfSegNode *node)
{
    if (node->token)
        return true;
    char *memory =
        prof_arena_alloc(2 * PROF_TIMED_NODE_SIZE + sizeof(ProfShadowTotals), PROF_CACHE_LINE);
    if (!memory)
        return false;
    ProfShadowTotals *shadow = (ProfShadowTotals *)(memory + 2 * PROF_TIMED_NODE_SIZE);
    shadow->settled = (ProfSegNode *)memory;
    shadow->rebuilt = (ProfSegNode *)(memory + PROF_TIMED_NODE_SIZE);
    prof_totals_set(shadow->settled, node);
    node->token = prof_ref_of(shadow);
    return true;
}

/* Returns the node of the command's time, or NULL if the time was not recorded. */
static ProfSegNode *add_values(ProfCommandRecord *command, bool is_provisional)
{
    command->series = 0;
    if (is_from_before_reset(command))
        return NULL;
    ProfSegNode *nodes[PROF_VALUE_COUNT];
    find_series(command, nodes);
    bool has_room = true;
    for (int i = 0; i < PROF_VALUE_COUNT; i++)
        if (command->values[i] != PROF_NO_VALUE)
            has_room &= nodes[i] && (!is_provisional || make_shadow(nodes[i]));
    if (!has_room)
        prof_count_loss(PROF_LOSS_MEMORY, 0);

    bool is_timed = has_room;
    for (int i = 0; i < PROF_VALUE_COUNT; i++) {
        if (!is_timed || !nodes[i] ||
            !prof_series_add_value(nodes[i], command->begin, command->values[i])) {
            command->values[i] = PROF_NO_VALUE;
            is_timed &= i != PROF_VALUE_TIME;
        } else if (!is_provisional && prof_shadow_totals_of(nodes[i])) {
            prof_totals_add(prof_shadow_totals_of(nodes[i])->settled, command->begin,
                            command->values[i]);
        }
    }
    command->series = is_timed ? prof_ref_of(nodes[PROF_VALUE_TIME]) : 0;
    return is_timed ? nodes[PROF_VALUE_TIME] : NULL;
}

static void add_command(ProfCommandRecord *command, bool is_provisional)
{
    const ProfSegNode *node = add_values(command, is_provisional);
    if (!node)
        return;
    uint64_t wait = command->values[PROF_VALUE_QUEUE_WAIT];
    const ProfSegSlot event[] = {
        {command->begin, prof_ref_of(node) | PROF_SLOT_COMMAND, command->queue_tag},
        {command->values[PROF_VALUE_TIME], PROF_SLOT_MORE, command->zone},
        {wait == PROF_NO_VALUE ? 0 : wait, PROF_SLOT_MORE, 0},
    };
    ProfTrack *track = command->track->track;
    prof_ring_put(&track->shared.ring, &track->cursor, event, sizeof event / sizeof *event);
}

void prof_private_add_command(ProfCommandRecord *command, bool is_provisional)
{
    ProfDeviceTrack *device = command->track;
    if (device && pthread_mutex_lock(&device->lock) != 0)
        command->track = device = NULL;
    if (device)
        prof_track_catch_up(device->track);
    add_command(command, is_provisional);
    if (device)
        pthread_mutex_unlock(&device->lock);
}

typedef void (*ValueFunc)(ProfSegNode *node, ProfShadowTotals *shadow, uint64_t begin,
                          uint64_t value);

static void for_each_value(const ProfCommandRecord *command, ValueFunc step)
{
    if (is_from_before_reset(command))
        return;
    ProfSegNode *nodes[PROF_VALUE_COUNT];
    find_series(command, nodes);
    for (int i = 0; i < PROF_VALUE_COUNT; i++)
        if (prof_shadow_totals_of(nodes[i]))
            step(nodes[i], prof_shadow_totals_of(nodes[i]), command->begin, command->values[i]);
}

static void settle(ProfSegNode *node, ProfShadowTotals *shadow, uint64_t begin, uint64_t value)
{
    (void)node;
    prof_totals_add(shadow->settled, begin, value);
}

static void begin_rebuild(ProfSegNode *node, ProfShadowTotals *shadow, uint64_t begin,
                          uint64_t value)
{
    (void)node, (void)begin, (void)value;
    prof_totals_set(shadow->rebuilt, shadow->settled);
    shadow->is_being_rebuilt = true;
}

static void add_to_rebuild(ProfSegNode *node, ProfShadowTotals *shadow, uint64_t begin,
                           uint64_t value)
{
    (void)node;
    if (shadow->is_being_rebuilt)
        prof_totals_add(shadow->rebuilt, begin, value);
}

static void end_rebuild(ProfSegNode *node, ProfShadowTotals *shadow, uint64_t begin, uint64_t value)
{
    (void)begin;
    if (shadow->is_being_rebuilt)
        prof_totals_set(node, shadow->rebuilt);
    shadow->is_being_rebuilt = false;
    prof_histogram_remove(node, value);
}

void prof_private_settle_command(const ProfCommandRecord *command)
{
    for_each_value(command, settle);
}

void prof_private_rename_commands(ProfCommandList *renamed, const ProfCommandList *provisional)
{
    ProfCommandRecord *command;
    TAILQ_FOREACH (command, renamed, link)
        for_each_value(command, begin_rebuild);
    TAILQ_FOREACH (command, provisional, link)
        for_each_value(command, add_to_rebuild);
    TAILQ_FOREACH (command, renamed, link)
        for_each_value(command, end_rebuild);
    TAILQ_FOREACH (command, renamed, link) {
        command->name = command->new_name;
        if (pthread_mutex_lock(&command->track->lock) == 0) {
            add_values(command, false);
            pthread_mutex_unlock(&command->track->lock);
        }
    }
}

void prof_private_add_iteration(const ProfDeviceTrack *device, ProfRef series, uint32_t generation,
                                uint64_t began, uint64_t ns)
{
    if (generation == device->track->shared.generation)
        prof_iterations_add_sum(prof_at(series), began, ns);
}

void prof_private_doubt_iterations(ProfRef series)
{
    prof_iterations_mark_inexact(prof_at(series));
}
