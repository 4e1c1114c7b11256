#include "record/zones/thread-track.h"

#include "record/instruments/perf-events.h"
#include "record/run/run.h"
#include "record/store/clock.h"
#include "record/store/names.h"
#include "record/thread/thread.h"
#include "record/tracks/catch-up.h"
#include "record/zones/fibers.h"
#include "record/zones/forked-zones.h"
#include "record/zones/open-zones.h"

#include <sys/prctl.h>
#include <unistd.h>

static uint64_t threads_seen;

static ProfTrack *obtain_track(ProfRef name, uint32_t flags)
{
    ProfTrack *track = prof_track_take_ended(name, flags);
    return track ? track : prof_track_new(PROF_KIND_THREAD, name, flags);
}

/* A new thread starts with the name of the one that made it. */
static ProfTrack *obtain_track_by_system_name(void)
{
    char text[PROF_SYSTEM_NAME_SIZE] = "";
    prctl(PR_GET_NAME, text);
    ProfRef name = prof_name_intern(prof_name_as_recorded(text));
    if (gettid() == prof_header()->pid) {
        prof_store(prof_main_thread_name, name);
        return obtain_track(name, 0);
    }
    return obtain_track(name,
                        name == prof_load(prof_main_thread_name) ? PROF_TRACK_INHERITS_NAME : 0);
}

static void start_at_root_of(ProfTrack *track)
{
    prof_thread.track = track;
    prof_thread_continue_in(prof_track_root(track));
    prof_store(track->shared.thread_id, gettid());
    prof_publish(track->shared.taken_at, prof_clock_now());
    prof_track_catch_up(track);
}

bool prof_thread_take_track(const char *name)
{
    if (!name)
        name = prof_forked_zones_thread_name();
    if (name)
        prof_thread.given_name = prof_name_intern(prof_name_as_recorded(name));
    ProfTrack *track = prof_thread.given_name ? obtain_track(prof_thread.given_name, 0)
                                              : obtain_track_by_system_name();
    if (!track)
        return false;

    start_at_root_of(track);
    if (!prof_thread.last_token)
        prof_thread.last_token = (prof_add(threads_seen, 1) % PROF_TOKEN_BASES + 1)
                                 << PROF_TOKEN_BASE_SHIFT;
    return true;
}

static void move_to(ProfTrack *track)
{
    ProfTrack *old = prof_thread.track;
    const void *fiber = old->resources.fiber;
    prof_fibers_switch(NULL);
    ProfRef zones[PROF_MAX_DEPTH];
    unsigned count = prof_zone_get_open(prof_thread.zone, zones);
    ProfThreadResources left_behind = track->resources;
    track->resources = old->resources;
    old->resources = left_behind;
    start_at_root_of(track);
    prof_store(track->search_limit, prof_exchange(old->search_limit, prof_header()->capacity));
    prof_store(track->token_base, old->token_base);
    for (unsigned i = 0; i < count; i++)
        prof_open_zones_move(old, prof_at(zones[i]));
    prof_fibers_switch(fiber);
}

void prof_thread_abandon_track(ProfTrack *old)
{
    prof_fibers_abandon();
    prof_thread.zone = prof_open_zones_find_innermost(old);
    ProfTrack *track = prof_track_new(PROF_KIND_THREAD, old->shared.name, old->shared.flags);
    if (track) {
        prof_store(track->shared.continues, prof_ref_of(old));
        track->is_reused = true;
        move_to(track);
    } else {
        prof_perf_events_close(old);
        prof_thread.track = NULL;
    }
    prof_track_abandon(old);
}

/* A track that holds only this thread's work, under a default name, is renamed whole. Otherwise
 * the thread moves, so that no other thread's work changes its name and ended tracks are reused. */
void prof_thread_rename(ProfRef name)
{
    ProfTrack *old = prof_thread.track;
    ProfTrack *track = prof_track_take_ended(name, 0);
    if (!track && !old->is_reused && !prof_thread.given_name) {
        prof_store(old->shared.flags, 0);
        prof_publish(old->shared.name, name);
    } else {
        if (!track && !(track = prof_track_new(PROF_KIND_THREAD, name, 0)))
            return;
        move_to(track);
        prof_track_end(old);
    }
    prof_thread.given_name = name;
}
