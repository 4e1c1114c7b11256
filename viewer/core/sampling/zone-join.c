#include "core/sampling/zone-join.h"

#include "core/sampling/call-log.h"
#include "core/sampling/proc-files.h"

/* A call that was ending as the rings of long calls were turned on may have missed them. */
#define SWITCHING_TICKS 100000

typedef struct {
    uint64_t since;
    ProfRef zone;
} OpenCall;

typedef struct {
    const ProfSegTrack *stored;
    const ProfSegNode *root, *last_node;
    GPtrArray *zones; /* (element-type ProfSegNode) */
    /* Their calls go on while the thread runs something else. */
    gboolean has_fibers;

    /* As of the round in which they were read. */
    GArray *open_calls;
    ProfCallLog all_calls, long_calls;
    guint open_round, all_round, long_round;
} Track;

/* A thread takes another track when it is renamed. */
typedef struct {
    Track *track;
    uint64_t since;
    uint64_t ended_by; /* 0 until the track is seen to be another thread's */
} Holding;

struct ProfZoneJoin {
    ProfSegmentView *view;
    int pid;
    GPtrArray *tracks;
    const ProfSegTrack *last_track;
    GHashTable *holdings;  /* by thread, a GArray of them, the oldest first */
    uint64_t handed_on_at; /* when a track last passed to another thread */
    uint64_t oldest;
    guint round, tracks_round;
};

static void track_free(gpointer data)
{
    Track *track = data;
    g_ptr_array_unref(track->zones);
    g_array_unref(track->open_calls);
    prof_call_log_clear(&track->all_calls);
    prof_call_log_clear(&track->long_calls);
    g_free(track);
}

ProfZoneJoin *prof_zone_join_new(ProfSegmentView *view, int pid)
{
    ProfZoneJoin *self = g_new(ProfZoneJoin, 1);
    *self = (ProfZoneJoin){
        view, pid, g_ptr_array_new_with_free_func(track_free),
        .holdings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .round = 1};
    return self;
}

void prof_zone_join_free(ProfZoneJoin *self)
{
    g_hash_table_unref(self->holdings);
    g_ptr_array_unref(self->tracks);
    g_free(self);
}

void prof_zone_join_start_round(ProfZoneJoin *self, uint64_t oldest)
{
    self->oldest = oldest;
    self->round++;
}

static gboolean is_due(const ProfZoneJoin *self, guint *round)
{
    gboolean is_old = *round != self->round;
    *round = self->round;
    return is_old;
}

static Holding *last_of(GArray *holdings)
{
    return &g_array_index(holdings, Holding, holdings->len - 1);
}

static int compare_holdings(gconstpointer first, gconstpointer second)
{
    const Holding *a = first, *b = second;
    return (a->since > b->since) - (a->since < b->since);
}

static void note_holder(ProfZoneJoin *self, Track *track)
{
    /* In the reverse of the writer's order, so that the time is never a later thread's. */
    Holding holding = {track, prof_acquire(track->stored->taken_at), 0};
    gpointer tid = GINT_TO_POINTER(prof_load(track->stored->thread_id));
    if (prof_load(track->stored->ended))
        self->handed_on_at = MAX(self->handed_on_at, holding.since);
    GArray *holdings = g_hash_table_lookup(self->holdings, tid);
    if (!holdings)
        g_hash_table_insert(self->holdings, tid,
                            holdings = g_array_new(FALSE, FALSE, sizeof(Holding)));
    for (guint i = 0; i < holdings->len; i++)
        if (g_array_index(holdings, Holding, i).track == track) {
            g_array_remove_index(holdings, i);
            break;
        }
    g_array_append_val(holdings, holding);
    g_array_sort(holdings, compare_holdings);
}

/* Whether no question can be about the thread any more. */
static gboolean is_long_gone(gpointer tid, gpointer holdings, gpointer data)
{
    Holding *last = last_of(holdings);
    /* Only once: a track that keeps changing hands was always taken a moment ago. */
    if (!last->ended_by && prof_load(last->track->stored->thread_id) != GPOINTER_TO_INT(tid))
        last->ended_by = prof_load(last->track->stored->taken_at);
    return last->ended_by && last->ended_by < ((ProfZoneJoin *)data)->oldest;
}

static void update_tracks(ProfZoneJoin *self)
{
    if (!is_due(self, &self->tracks_round))
        return;
    for (const ProfSegTrack *next;
         (next = prof_segment_view_next_track(self->view, self->last_track, NULL));) {
        const ProfSegNode *root =
            prof_segment_view_next_node(self->view, self->last_track = next, NULL, NULL);
        if (!root || prof_load(root->kind) != PROF_KIND_THREAD)
            continue;
        Track track = {next, root, root, g_ptr_array_new(),
                       .open_calls = g_array_new(FALSE, FALSE, sizeof(OpenCall))};
        g_ptr_array_add(self->tracks, g_memdup2(&track, sizeof track));
    }
    for (guint i = 0; i < self->tracks->len; i++)
        note_holder(self, self->tracks->pdata[i]);
    g_hash_table_foreach_remove(self->holdings, is_long_gone, self);
}

/* Before the rings, so that a call that ends in between is in one or the other. */
static void update_open_calls(ProfZoneJoin *self, Track *track)
{
    if (!is_due(self, &track->open_round))
        return;
    for (const ProfSegNode *node;
         (node = prof_segment_view_next_node(self->view, track->stored, track->last_node, NULL));) {
        track->last_node = node;
        if (prof_load(node->kind) == PROF_KIND_ZONE && !prof_load(node->metric))
            g_ptr_array_add(track->zones, (gpointer)node);
        track->has_fibers |= prof_load(node->kind) == PROF_KIND_ANCHOR &&
                             prof_seg_node_name(node) != PROF_ANCHOR_PATH;
    }
    g_array_set_size(track->open_calls, 0);
    for (guint i = 0; i < track->zones->len; i++) {
        const ProfSegNode *zone = track->zones->pdata[i];
        OpenCall call = {prof_acquire(zone->open_since), prof_segment_view_ref(self->view, zone)};
        if (call.since)
            g_array_append_val(track->open_calls, call);
    }
}

/* NULL if neither ring reaches back to those ticks. */
static const ProfCallLog *choose_log(ProfZoneJoin *self, Track *track, uint64_t ticks)
{
    uint64_t since = prof_acquire(prof_segment_view_header(self->view)->long_calls_since);
    ProfRef ref = prof_acquire(track->root->long_calls);
    const ProfSegRing *ring = prof_segment_view_at(self->view, ref, sizeof *ring, PROF_CACHE_LINE);
    if (since && since + SWITCHING_TICKS < ticks && (!ref || ring)) {
        if (is_due(self, &track->long_round))
            prof_call_log_update(&track->long_calls, self->view, ring ? ring : &(ProfSegRing){0},
                                 self->oldest);
        if (track->long_calls.whole_since <= ticks)
            return &track->long_calls;
    }
    if (is_due(self, &track->all_round))
        prof_call_log_update(&track->all_calls, self->view, &track->stored->ring, self->oldest);
    return track->all_calls.whole_since <= ticks ? &track->all_calls : NULL;
}

static ProfThreadPlace find_on_track(ProfZoneJoin *self, Track *track, uint64_t ticks)
{
    update_open_calls(self, track);
    ProfThreadPlace place = {PROF_PLACE_UNKNOWN, prof_segment_view_ref(self->view, track->root), 0};
    const ProfCallLog *log = track->has_fibers ? NULL : choose_log(self, track, ticks);
    if (!log)
        return place;
    place.state = PROF_PLACE_KNOWN;
    place.zone = prof_call_log_find(log, ticks);
    /* Of those that began together, as after a reset, the inner ones come later. */
    OpenCall innermost = {0};
    for (guint i = 0; !place.zone && i < track->open_calls->len; i++) {
        OpenCall call = g_array_index(track->open_calls, OpenCall, i);
        innermost = call.since <= ticks && call.since >= innermost.since ? call : innermost;
    }
    place.zone = place.zone ? place.zone : innermost.zone;
    return place;
}

ProfThreadPlace prof_zone_join_find(ProfZoneJoin *self, int tid, uint64_t ticks)
{
    /* Older segments, and those of other pid namespaces, lack our ids for their threads. */
    if (!prof_segment_view_is_at_least(self->view, 4) ||
        prof_segment_view_header(self->view)->pid != self->pid || ticks < self->oldest)
        return (ProfThreadPlace){PROF_PLACE_UNKNOWN, 0, 0};
    update_tracks(self);
    GArray *holdings = g_hash_table_lookup(self->holdings, GINT_TO_POINTER(tid));
    if (!holdings) {
        gboolean may_have_had_track =
            self->handed_on_at > ticks && !prof_proc_has_thread(self->pid, tid);
        return (ProfThreadPlace){may_have_had_track ? PROF_PLACE_UNKNOWN : PROF_PLACE_KNOWN, 0, 0};
    }
    guint held = holdings->len - 1;
    while (held > 0 && g_array_index(holdings, Holding, held).since > ticks)
        held--;
    const Holding *holding = &g_array_index(holdings, Holding, held);
    /* Before the thread's first zone, the track's calls are those of other threads. */
    if (holding->since > ticks)
        return (ProfThreadPlace){PROF_PLACE_KNOWN,
                                 prof_segment_view_ref(self->view, holding->track->root), 0};
    ProfThreadPlace place = find_on_track(self, holding->track, ticks);
    /* A call that was open then has moved with the thread, and kept its start. */
    if (place.state == PROF_PLACE_KNOWN && !place.zone && holding != last_of(holdings)) {
        ProfThreadPlace later = find_on_track(self, last_of(holdings)->track, ticks);
        place.state = later.zone ? PROF_PLACE_UNKNOWN : later.state;
    }
    return place;
}

GArray *prof_zone_join_list_threads(ProfZoneJoin *self)
{
    update_tracks(self);
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(int));
    GHashTableIter iter;
    gpointer tid;
    for (g_hash_table_iter_init(&iter, self->holdings); g_hash_table_iter_next(&iter, &tid, NULL);)
        g_array_append_vals(threads, &(int){GPOINTER_TO_INT(tid)}, 1);
    return threads;
}
