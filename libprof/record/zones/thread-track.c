#include "record/zones/thread-track.h"

#include "record/instruments/perf-events.h"
#include "record/store/names.h"
#include "record/thread/thread.h"
#include "record/tracks/catch-up.h"
#include "record/zones/open-zones.h"

#include <sys/prctl.h>

/* Each thread counts its tokens from its own base, so that its token never ends another thread's
 * zone. */
#define TOKENS_PER_THREAD (UINT64_C(1) << 40)
#define TOKEN_BASES (UINT64_C(1) << 21)

static uint64_t threads_seen;

static ProfTrack *obtain_track(ProfRef name)
{
    ProfTrack *track = prof_track_take_ended(name);
    return track ? track : prof_track_new(PROF_KIND_THREAD, name);
}

static void start_at_root_of(ProfTrack *track)
{
    prof_thread.track = track;
    prof_thread.zone = prof_track_root(track);
    prof_thread.hint = &prof_thread.zone->child_hint;
    prof_track_catch_up(track);
}

bool prof_thread_take_track(const char *name)
{
    char system_name[16] = "";
    if (!name)
        name = prof_open_zones_inherited_thread_name();
    if (name)
        prof_thread.given_name = prof_name_intern(prof_name_as_recorded(name));
    if (!prof_thread.given_name)
        prctl(PR_GET_NAME, system_name);
    ProfTrack *track =
        obtain_track(prof_thread.given_name ? prof_thread.given_name
                                            : prof_name_intern(prof_name_as_recorded(system_name)));
    if (!track)
        return false;

    start_at_root_of(track);
    if (!prof_thread.last_token)
        prof_thread.last_token = (prof_add(threads_seen, 1) % TOKEN_BASES + 1) * TOKENS_PER_THREAD;
    return true;
}

static void move_to(ProfTrack *track)
{
    ProfTrack *old = prof_thread.track;
    ProfSegNode *innermost = prof_thread.zone;
    ProfThreadResources left_behind = track->resources;
    track->resources = old->resources;
    old->resources = left_behind;
    start_at_root_of(track);
    prof_open_zones_move(old, innermost);
}

void prof_thread_abandon_track(ProfTrack *old)
{
    prof_thread.zone = prof_open_zones_find_innermost(old);
    ProfTrack *track = obtain_track(old->shared.name);
    if (track) {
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
    ProfTrack *track = prof_track_take_ended(name);
    if (!track && !old->is_reused && !prof_thread.given_name) {
        prof_publish(old->shared.name, name);
    } else {
        if (!track && !(track = prof_track_new(PROF_KIND_THREAD, name)))
            return;
        move_to(track);
        prof_track_end(old);
    }
    prof_thread.given_name = name;
}
