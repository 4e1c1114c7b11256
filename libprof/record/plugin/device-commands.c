#include "record/plugin/device-commands.h"

#include "record/plugin/device-track.h"
#include "record/store/clock.h"
#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/tracks/catch-up.h"
#include "record/tracks/histogram.h"
#include "record/tracks/iterations.h"
#include "record/tracks/series.h"
#include "record/tracks/totals.h"

#include <string.h>

/* A command is in a series for each of its values, and in one for its call site. */
#define SITE_SERIES PROF_VALUE_COUNT
#define MAX_SERIES (SITE_SERIES + 1)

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
        .plot_again_at = UINT64_MAX,
        .lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP};
    return device->track && wait && bytes && add_usage(device) ? device : NULL;
}

ProfRef prof_private_add_site(const char *frames)
{
    return prof_name_intern(frames);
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

static ProfSegNode *find_site(const ProfCommandRecord *command)
{
    ProfTrack *track = command->track->track;
    return prof_track_child(
        track, prof_track_child(track, prof_track_root(track), PROF_KIND_SITE, command->name),
        PROF_KIND_SITE, command->site);
}

/* Finds or adds a node for each series that the command is in. The others, and those with no room,
 * are NULL. */
static void find_series(const ProfCommandRecord *command, ProfSegNode *nodes[MAX_SERIES])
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
    nodes[SITE_SERIES] = command->site && nodes[PROF_VALUE_TIME] ? find_site(command) : NULL;
}

/* The same, under the device's lock. */
static void find_series_again(const ProfCommandRecord *command, ProfSegNode *nodes[MAX_SERIES])
{
    ProfDeviceTrack *device = command->track;
    const ProfSegNode *time = device ? device->last_series[PROF_VALUE_TIME] : NULL;
    bool is_same = time && !command->site && device->last_zone == command->zone &&
                   prof_seg_node_name(time) == command->name && time->variant == command->variant &&
                   time->kind == command->kind;
    for (int i = 0; is_same && i < PROF_VALUE_COUNT; i++) {
        nodes[i] = device->last_series[i];
        is_same = (nodes[i] != NULL) == (command->values[i] != PROF_NO_VALUE);
    }
    nodes[SITE_SERIES] = NULL;
    if (is_same)
        return;
    find_series(command, nodes);
    if (device) {
        device->last_zone = command->zone;
        memcpy(device->last_series, nodes, PROF_VALUE_COUNT * sizeof(ProfSegNode *));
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

static bool add_value(ProfSegNode *node, uint64_t begin, uint64_t value, bool is_provisional)
{
    if (!prof_series_add_value(node, begin, value))
        return false;
    if (!is_provisional && prof_shadow_totals_of(node))
        prof_totals_add(prof_shadow_totals_of(node)->settled, begin, value);
    return true;
}

/* With no room for its site, the command still counts. */
static void add_to_site(ProfCommandRecord *command, ProfSegNode *site, bool is_provisional)
{
    if (!site || (is_provisional && !make_shadow(site))) {
        prof_count_loss(PROF_LOSS_MEMORY, 0);
        command->site = 0;
    } else if (!add_value(site, command->begin, command->values[PROF_VALUE_TIME], is_provisional)) {
        command->site = 0;
    }
}

/* False if the command's time was not recorded. Otherwise `nodes` has its series. */
static bool add_values(ProfCommandRecord *command, bool is_provisional,
                       ProfSegNode *nodes[MAX_SERIES])
{
    command->series = 0;
    if (is_from_before_reset(command))
        return false;
    find_series_again(command, nodes);
    bool has_room = true;
    for (int i = 0; i < PROF_VALUE_COUNT; i++)
        if (command->values[i] != PROF_NO_VALUE)
            has_room &= nodes[i] && (!is_provisional || make_shadow(nodes[i]));
    if (!has_room)
        prof_count_loss(PROF_LOSS_MEMORY, 0);

    bool is_timed = has_room;
    for (int i = 0; i < PROF_VALUE_COUNT; i++) {
        if (!is_timed || !nodes[i] ||
            !add_value(nodes[i], command->begin, command->values[i], is_provisional)) {
            command->values[i] = PROF_NO_VALUE;
            is_timed &= i != PROF_VALUE_TIME;
        }
    }
    if (is_timed && command->site)
        add_to_site(command, nodes[SITE_SERIES], is_provisional);
    command->series = is_timed ? prof_ref_of(nodes[PROF_VALUE_TIME]) : 0;
    return is_timed;
}

static void add_command(ProfCommandRecord *command, bool is_provisional)
{
    ProfSegNode *nodes[MAX_SERIES];
    if (!add_values(command, is_provisional, nodes) || !command->track)
        return;
    uint64_t wait = command->values[PROF_VALUE_QUEUE_WAIT];
    const ProfSegSlot event[] = {
        {command->begin, command->series | PROF_SLOT_COMMAND, command->queue_tag},
        {command->values[PROF_VALUE_TIME], PROF_SLOT_MORE, command->zone},
        {wait == PROF_NO_VALUE ? 0 : wait, PROF_SLOT_MORE,
         command->site ? prof_ref_of(nodes[SITE_SERIES]) : 0},
        {command->values[PROF_VALUE_BYTES], PROF_SLOT_MORE, command->direction},
    };
    ProfTrack *track = command->track->track;
    prof_ring_put(&track->shared.ring, &track->cursor, event,
                  sizeof event / sizeof *event - (command->kind != PROF_KIND_TRANSFER));
    if (track->shared.ring.head > command->track->plot_again_at)
        prof_device_plot_memory(command->track, prof_clock_now());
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
    ProfSegNode *nodes[MAX_SERIES];
    find_series(command, nodes);
    for (int i = 0; i < MAX_SERIES; i++)
        if (prof_shadow_totals_of(nodes[i]))
            step(nodes[i], prof_shadow_totals_of(nodes[i]), command->begin,
                 command->values[i == SITE_SERIES ? PROF_VALUE_TIME : i]);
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
            add_values(command, false, (ProfSegNode *[MAX_SERIES]){0});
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
