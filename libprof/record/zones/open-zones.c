#include "record/zones/open-zones.h"

#include "record/instruments/readings.h"
#include "record/store/clock.h"
#include "record/store/function-names.h"
#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/thread/notes.h"
#include "record/thread/skipped-zones.h"
#include "record/thread/thread.h"
#include "record/tracks/series.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

/* An open zone, as a forked child inherits it. The texts are references into the parent's segment,
 * where they never change. The parent's nodes do change, so the tokens are copied before the
 * fork. */
typedef struct {
    ProfRef name, location;
    uint64_t token;
} ForkedZone;

typedef struct {
    unsigned depth;
    ForkedZone zones[PROF_MAX_DEPTH];
    unsigned skipped_count;
    ProfSkippedZone skipped[PROF_MAX_DEPTH];
    uint64_t dropped_names;
} ForkedStack;

static ForkedStack forking;

static struct {
    char *segment; /* the parent's, or NULL */
    uint32_t capacity;
    pthread_t thread;
    ProfRef thread_name;
    uint64_t fork_ticks;
    ForkedStack stack;
} inherited;

void prof_open_zones_end_innermost(uint64_t now)
{
    ProfSegNode *zone = prof_thread.zone;
    /* A reset came after `now` was read, and has moved the zone's start. */
    if (now < zone->open_since)
        now = prof_clock_now();
    bool has_extras = zone->token & PROF_TOKEN_HAS_EXTRAS;
    if (has_extras) {
        prof_instruments_end(zone);
        prof_skipped_end_inside(zone);
    }
    prof_clock_refine(now);
    uint64_t ns = prof_ns_between(zone->open_since, now, prof_clock_rate());
    /* The processor's counter has restarted, as in a suspend; or a signal handler has ended the
     * zone. The call is then counted as a loss. */
    if (zone->open_since > now + PROF_SHORT_TICKS || !zone->open_since)
        ns = UINT64_MAX;
    prof_series_add_call(prof_thread.track, zone, zone->open_since, ns,
                         has_extras ? prof_notes_end(zone, ns) : NULL);
    prof_thread.hint = &zone->sibling_hint;
    prof_thread.zone = prof_at(zone->parent);
}

void prof_open_zones_end_inside(const ProfSegNode *outer, uint64_t now)
{
    prof_thread.dropped = 0;
    while (prof_thread.zone != outer) {
        prof_count_loss(PROF_LOSS_LEFT_OPEN, prof_seg_node_name(prof_thread.zone));
        prof_open_zones_end_innermost(now);
    }
}

static bool reopen(ProfRef name, ProfRef location, uint64_t token, uint64_t since)
{
    ProfSegNode *zone = prof_track_child(prof_thread.track, prof_thread.zone, PROF_KIND_ZONE, name);
    if (!zone) {
        prof_count_loss(PROF_LOSS_MEMORY, 0);
        return false;
    }
    if (!zone->location)
        prof_publish(zone->location, location);
    zone->token = token;
    prof_store(zone->open_since, since);
    prof_thread.zone = zone;
    prof_thread.hint = &zone->child_hint;
    return true;
}

static void move_zone(const ProfTrack *old_track, ProfSegNode *zone)
{
    uint64_t since = zone->open_since;
    prof_store(zone->open_since, 0);
    if (!reopen(prof_seg_node_name(zone), zone->location, zone->token, since))
        return;
    prof_instruments_move(old_track, zone);
    prof_notes_move(old_track, zone);
    /* With no finished call on the old track, nothing there would show the zone's items. */
    if (zone->sequence == 0) {
        prof_increase(prof_thread.zone->items, zone->items);
        prof_store(zone->items, 0);
    }
}

void prof_open_zones_move(const ProfTrack *old_track, const ProfSegNode *innermost)
{
    ProfRef path[PROF_MAX_DEPTH];
    for (unsigned i = 0, depth = prof_zone_get_path(innermost, path); i < depth; i++)
        move_zone(old_track, prof_at(path[i]));
}

ProfSegNode *prof_open_zones_find_innermost(const ProfTrack *track)
{
    ProfSegNode *innermost = prof_track_root(track);
    PROF_FOR_EACH_NODE (node, track)
        if (node->parent == prof_ref_of(innermost) && node->kind == PROF_KIND_ZONE &&
            !node->metric && node->open_since)
            innermost = node;
    return innermost;
}

void prof_open_zones_before_fork(void)
{
    const ProfSegNode *zone = prof_thread.zone;
    forking.depth = zone->depth;
    for (; zone->depth > 0; zone = prof_at(zone->parent))
        forking.zones[zone->depth - 1] =
            (ForkedZone){prof_seg_node_name(zone), zone->location, zone->token};
    const ProfThreadResources *own = prof_thread_resources();
    for (forking.skipped_count = 0; forking.skipped_count < own->skipped_count;
         forking.skipped_count++)
        forking.skipped[forking.skipped_count] = own->skipped[forking.skipped_count];
    forking.dropped_names = own->dropped_names;
}

/* Unmaps the parent's segment. Zeroes take its place, since a hot call in which a signal handler
 * forked may still read from there. */
static void release_inherited(void)
{
    static void *zeroes;
    static uint32_t zeroes_size;
    if (!inherited.segment)
        return;
    if (zeroes_size > 0 && zeroes != MAP_FAILED)
        munmap(zeroes, zeroes_size);
    zeroes_size = inherited.capacity;
    zeroes = mmap(inherited.segment, zeroes_size, PROT_READ,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    prof_store(inherited.segment, NULL);
}

static bool has_inherited(void)
{
    return prof_load(inherited.segment) && pthread_equal(inherited.thread, pthread_self());
}

void prof_open_zones_after_fork_in_child(void)
{
    /* A daemon forks twice; what the first child has not used yet passes to the second. */
    if (has_inherited()) {
        munmap(prof_arena_base, prof_header()->capacity);
        return;
    }
    release_inherited();
    inherited.segment = prof_arena_base;
    inherited.capacity = prof_header()->capacity;
    inherited.thread = pthread_self();
    inherited.thread_name = prof_thread.given_name;
    inherited.fork_ticks = prof_clock_now();
    inherited.stack.depth = forking.depth;
    memcpy(inherited.stack.zones, forking.zones, forking.depth * sizeof *forking.zones);
    inherited.stack.skipped_count = forking.skipped_count;
    memcpy(inherited.stack.skipped, forking.skipped,
           forking.skipped_count * sizeof *forking.skipped);
    inherited.stack.dropped_names = forking.dropped_names;
    if (!prof_thread.track)
        release_inherited();
}

static const char *inherited_text(ProfRef ref)
{
    return ((const ProfSegText *)(inherited.segment + ref))->bytes;
}

const char *prof_open_zones_inherited_thread_name(void)
{
    return has_inherited() && inherited.thread_name ? inherited_text(inherited.thread_name) : NULL;
}

void prof_open_zones_inherit(void)
{
    if (!has_inherited())
        return;
    const ForkedStack *stack = &inherited.stack;
    if (stack->depth > 0)
        prof_store(prof_header()->start_ticks, inherited.fork_ticks);
    for (const ForkedZone *zone = stack->zones; zone < stack->zones + stack->depth; zone++)
        reopen(prof_name_intern_again(inherited_text(zone->name)),
               zone->location ? prof_name_intern(inherited_text(zone->location)) : 0, zone->token,
               inherited.fork_ticks);
    for (unsigned i = 0; i < stack->skipped_count && prof_skipped_make_room(); i++)
        prof_skipped_push(stack->skipped[i]);
    prof_thread_resources()->dropped_names = stack->dropped_names;
    release_inherited();
}
