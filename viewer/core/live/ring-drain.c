#include "core/live/ring-drain.h"

#include "base/atomics.h"
#include "core/live/event-decoder.h"
#include "core/live/wait-drain.h"
#include "segment/ticks.h"
#include "snapshot/model/run.h"
#include "snapshot/read/read-run.h"
#include "snapshot/read/track-labels.h"

/* Copying is much quicker than decoding, so a ring is copied first, in up to this many batches:
 * enough for a ring of the default size. A reader that cannot keep up then has long unbroken
 * intervals and few gaps. */
#define MAX_BATCHES 256

typedef struct {
    ProfRingCopy copy;
    uint64_t slots_skipped_before;
    ProfRingPlace after;
} Batch;

typedef struct {
    ProfRingReader reader;
    uint64_t skipped_slots; /* since the last event that was stored */
    uint64_t in_gaps;       /* how many events the lane's gaps add up to */
    gboolean has_events;
} Track;

struct ProfRingDrain {
    ProfEventDecoder decoder;
    ProfWaitDrain waits;
    GArray *tracks;
    uint32_t generation;
};

static GPrivate batches_of_thread = G_PRIVATE_INIT(g_free);

static void set_now(ProfRingDrain *drain, uint64_t ticks)
{
    ProfHistory *history = drain->decoder.history;
    prof_history_set_now(history, prof_history_obtain_run(history, drain->decoder.run_number),
                         prof_event_decoder_timestamp(&drain->decoder, ticks));
}

ProfRingDrain *prof_ring_drain_new(ProfHistory *history, guint run_number, ProfSegmentView *view,
                                   uint64_t first_start)
{
    g_autofree ProfRun *run = g_new0(ProfRun, 1);
    prof_run_read(run, view);
    ProfRingDrain *drain = g_new(ProfRingDrain, 1);
    *drain = (ProfRingDrain){
        .decoder = prof_event_decoder_start(history, run_number, view, run, first_start),
        .tracks = g_array_new(FALSE, TRUE, sizeof(Track))};
    PROF_LOCK_HISTORY(history);
    set_now(drain, run->end_ticks);
    ProfHistoryRun *seen = prof_history_obtain_run(history, run_number);
    seen->first_seen = prof_event_decoder_timestamp(&drain->decoder, run->end_ticks);
    seen->start = drain->decoder.anchor;
    seen->pid = run->pid;
    seen->rank = run->rank;
    return drain;
}

void prof_ring_drain_free(ProfRingDrain *drain)
{
    g_array_unref(drain->tracks);
    g_free(drain);
}

static ProfLane *lane_of(ProfRingDrain *drain, const ProfSegTrack *track)
{
    const ProfSeries *root = prof_event_decoder_series(&drain->decoder, prof_load(track->root));
    if (root && root->lane->kind == PROF_KIND_DEVICE && !*root->lane->label) {
        /* A trace needs it for the first change of memory, which may come before the next scan. */
        g_autofree char *name = g_malloc(PROF_TEXT_SIZE);
        if (prof_segment_view_text(drain->decoder.view, prof_acquire(track->name), name))
            root->lane->label = prof_history_keep_text(drain->decoder.history, name);
    }
    return root ? root->lane : NULL;
}

/* Until the reader has caught up, it knows only how many slots it has missed. */
static void add_gap(Track *track, const ProfSegRing *ring, ProfLane *lane, ProfTimestamp until)
{
    uint64_t head = MAX(prof_load(ring->head), 1), more = MIN(prof_load(ring->more_slots), head);
    /* Commands are recorded late, so the missed changes of memory can be later than this event. */
    const ProfRow *memory = prof_lane_find_memory(lane);
    if (memory)
        until = MAX(until, memory->last_end);
    ProfGap gap = {.cause = track->has_events ? PROF_GAP_MISSED : PROF_GAP_BEFORE_VIEWER,
                   .from = MIN(lane->last_end, until),
                   .to = until,
                   .count =
                       MAX((uint64_t)((ProfU128)track->skipped_slots * (head - more) / head), 1),
                   .is_estimate = more > 0};
    prof_lane_add_gap(lane, gap);
    track->in_gaps += gap.count;
    track->skipped_slots = 0;
}

static void correct_last_gap(Track *track, ProfLane *lane)
{
    if (!track->reader.caught_up || lane->gaps->len == 0 || track->skipped_slots > 0)
        return;
    ProfGap *gap = &g_array_index(lane->gaps, ProfGap, lane->gaps->len - 1);
    uint64_t in_others = track->in_gaps - gap->count;
    /* On a device, it may have lacked nothing but changes of memory. */
    if (gap->is_estimate && track->reader.missed + (lane->kind == PROF_KIND_DEVICE) > in_others) {
        gap->count = track->reader.missed - in_others;
        gap->is_estimate = lane->gaps->len > 1 && gap[-1].is_estimate;
        track->in_gaps = track->reader.missed;
    }
}

static void store_batch(ProfRingDrain *drain, const ProfSegTrack *stored, Track *track,
                        Batch *batch, gboolean is_last)
{
    PROF_LOCK_HISTORY(drain->decoder.history);
    ProfLane *lane = lane_of(drain, stored);
    track->skipped_slots += batch->slots_skipped_before;
    for (ProfEvent event; lane && prof_ring_next_event(&batch->copy, &event);) {
        ProfSeries *series = prof_event_decoder_series(&drain->decoder, event.node);
        if (!series)
            continue;
        if (track->skipped_slots > 0)
            add_gap(track, &stored->ring, lane,
                    prof_event_decoder_interval(&drain->decoder, series, &event).to - 1);
        track->has_events = TRUE;
        prof_event_decoder_add(&drain->decoder, lane, series, &event);
        prof_event_decoder_add_plain_zones(&drain->decoder, lane, &batch->copy);
    }
    if (lane)
        lane->ring = batch->after;
    if (lane && is_last)
        correct_last_gap(track, lane);
    prof_history_trim(drain->decoder.history);
}

static size_t copy_ring(ProfRingDrain *drain, const ProfSegTrack *stored, ProfRingReader *reader,
                        uint64_t goal, Batch *batches)
{
    size_t count = 0;
    for (uint64_t before = UINT64_MAX;
         count < MAX_BATCHES && reader->tail < goal && reader->tail != before;) {
        Batch *batch = &batches[count++];
        uint64_t skipped = reader->skipped_slots;
        before = reader->tail;
        prof_ring_read(reader, drain->decoder.view, stored, &batch->copy);
        batch->slots_skipped_before = reader->skipped_slots - skipped;
        batch->after = (ProfRingPlace){reader->tail, reader->delivered, reader->missed};
    }
    return count;
}

/* Stops at what the ring held at the start: chasing a busy writer would slow the writer down. */
static void drain_track(ProfRingDrain *drain, const ProfSegTrack *stored, Track *track)
{
    Batch *batches = g_private_get(&batches_of_thread);
    if (!batches)
        g_private_set(&batches_of_thread, batches = g_new(Batch, MAX_BATCHES));
    uint64_t goal = prof_load(stored->ring.head);
    for (size_t count = MAX_BATCHES; count == MAX_BATCHES;) {
        count = copy_ring(drain, stored, &track->reader, goal, batches);
        for (size_t i = 0; i < count; i++)
            store_batch(drain, stored, track, &batches[i], i == count - 1);
    }
}

static void follow_header(ProfRingDrain *drain, uint64_t now)
{
    const ProfSegHeader *header = prof_segment_view_header(drain->decoder.view);
    prof_event_decoder_set_rate(&drain->decoder, prof_load(header->tick_rate), now);
    uint32_t generation = prof_acquire(header->generation);
    PROF_LOCK_HISTORY(drain->decoder.history);
    if (generation != drain->generation) {
        drain->generation = generation;
        prof_history_note_reset(
            drain->decoder.history, drain->decoder.history->runs->pdata[drain->decoder.run_number],
            prof_event_decoder_timestamp(&drain->decoder, prof_seg_covers_from(header)));
    }
    set_now(drain, now);
    if (prof_load(header->is_paused))
        prof_wait_drain_note_pause(&drain->waits,
                                   prof_event_decoder_timestamp(&drain->decoder, now));
}

static Track begin_track(const ProfRingDrain *drain, const ProfSegTrack *stored)
{
    GHashTable *resumes = drain->decoder.history->resume_places;
    const ProfRingPlace *place =
        resumes ? g_hash_table_lookup(resumes, GUINT_TO_POINTER(prof_load(stored->root))) : NULL;
    if (!place)
        return (Track){0};
    return (Track){
        .reader = {.tail = place->tail, .delivered = place->delivered, .missed = place->missed},
        .in_gaps = place->missed,
        .has_events = TRUE};
}

static uint64_t drain_until(ProfRingDrain *drain, uint64_t now)
{
    follow_header(drain, now);
    uint64_t most = 0;
    guint index = 0;
    for (const ProfSegTrack *stored = NULL;
         (stored = prof_segment_view_next_track(drain->decoder.view, stored, NULL)); index++) {
        if (index == drain->tracks->len)
            g_array_append_vals(drain->tracks, (Track[]){begin_track(drain, stored)}, 1);
        Track *track = &g_array_index(drain->tracks, Track, index);
        uint64_t before = track->reader.delivered;
        drain_track(drain, stored, track);
        most = MAX(most, track->reader.delivered - before);
    }
    return most;
}

uint64_t prof_ring_drain_read(ProfRingDrain *drain)
{
    return drain_until(drain,
                       prof_read_ticks(prof_segment_view_header(drain->decoder.view)->tick_source));
}

typedef struct {
    ProfRef node;
    uint64_t since;
} OpenNode;

static void update_lane(ProfRingDrain *drain, const ProfSegTrack *track, const char *label,
                        const GArray *open)
{
    PROF_LOCK_HISTORY(drain->decoder.history);
    ProfLane *lane = lane_of(drain, track);
    if (!lane)
        return;
    lane->label = g_string_chunk_insert_const(drain->decoder.history->names, label);
    g_array_set_size(lane->open_zones, 0);
    for (guint i = 0; i < open->len; i++) {
        const OpenNode *zone = &g_array_index(open, OpenNode, i);
        const ProfSeries *series = prof_event_decoder_series(&drain->decoder, zone->node);
        if (series && series->kind == PROF_KIND_ZONE && series->row)
            g_array_append_val(lane->open_zones,
                               ((ProfOpenZone){series->number, prof_event_decoder_timestamp(
                                                                   &drain->decoder, zone->since)}));
    }
}

void prof_ring_drain_scan_nodes(ProfRingDrain *drain)
{
    ProfSegmentView *view = drain->decoder.view;
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenNode));
    char name[PROF_TEXT_SIZE];
    ProfTrackLabels labels = {0};
    size_t nodes_left = view->size / sizeof(ProfSegNode);

    for (const ProfSegTrack *track = NULL;
         (track = prof_segment_view_next_track(view, track, NULL));) {
        g_array_set_size(open, 0);
        for (const ProfSegNode *node = NULL;
             nodes_left > 0 && open->len < PROF_MAX_DEPTH &&
             (node = prof_segment_view_next_node(view, track, node, NULL));
             nodes_left--) {
            OpenNode zone = {prof_segment_view_ref(view, node), 0};
            if (prof_load(node->kind) == PROF_KIND_ZONE && !prof_load(node->metric) &&
                (zone.since = prof_load(node->open_since)))
                g_array_append_val(open, zone);
        }
        const ProfTrackLabel *label = prof_segment_view_text(view, prof_acquire(track->name), name)
                                          ? prof_track_labels_assign(&labels, name, false)
                                          : NULL;
        update_lane(drain, track, label ? label->text : PROF_OTHER, open);
    }
    prof_track_labels_clear(&labels);
}

gboolean prof_ring_drain_read_waits(ProfRingDrain *drain)
{
    return prof_wait_drain_read(&drain->waits, &drain->decoder);
}

void prof_ring_drain_finish(ProfRingDrain *drain)
{
    g_autofree ProfRun *run = g_new0(ProfRun, 1);
    prof_run_read(run, drain->decoder.view);
    drain_until(drain, run->end_ticks);
    prof_ring_drain_scan_nodes(drain);
    prof_ring_drain_read_waits(drain);
}

gboolean prof_ring_drain_finish_waits(ProfRingDrain *drain)
{
    return prof_wait_drain_finish(&drain->waits, &drain->decoder);
}
