#include "core/history/drain.h"

#include "segment/atomics.h"
#include "segment/ticks.h"
#include "snapshot/ring-reader.h"
#include "snapshot/run-info.h"
#include "snapshot/text.h"
#include "snapshot/track-labels.h"

#include <math.h>

/* Copying is much quicker than filing, so a ring is copied first. A reader that cannot keep up
 * then has long stretches and few gaps. This is the default ring's size. */
#define BATCHES 256

typedef struct {
    ProfEvent events[PROF_RING_READ_SLOTS];
    ProfEventNotes notes;
    size_t count;
    uint64_t slots_skipped_before;
    ProfRingPlace after;
} Batch;

typedef struct {
    ProfRingReader reader;
    uint64_t skipped_slots; /* since the last event that was filed */
    uint64_t in_gaps;       /* events, by the lane's gaps */
    gboolean has_events;
} Track;

struct ProfDrain {
    ProfHistory *history;
    guint run_number;
    ProfSegmentView *view;
    GArray *tracks;
    uint32_t generation;

    /* The program refines its rate. Each new one holds from then on, so no event moves. */
    uint64_t anchor_ticks, rate;
    ProfMoment anchor;
};

static GPrivate batches_of_thread = G_PRIVATE_INIT(g_free);

static ProfMoment bounded(__int128 ns)
{
    return (ProfMoment)CLAMP(ns, -PROF_LAST_MOMENT, PROF_LAST_MOMENT);
}

static ProfMoment moment_of(const ProfDrain *drain, uint64_t ticks)
{
    __int128 since = (__int128)(int64_t)(ticks - drain->anchor_ticks) * drain->rate;
    return bounded(drain->anchor + (since >> PROF_RATE_SHIFT));
}

static void set_now(ProfDrain *drain, uint64_t ticks)
{
    ProfHistory *history = drain->history;
    prof_history_set_now(history, prof_history_obtain_run(history, drain->run_number),
                         moment_of(drain, ticks));
}

ProfDrain *prof_drain_new(ProfHistory *history, guint run_number, ProfSegmentView *view,
                          uint64_t first_start)
{
    g_autofree ProfRun *run = g_new0(ProfRun, 1);
    prof_run_read(run, view);
    ProfDrain *drain = g_new(ProfDrain, 1);
    *drain = (ProfDrain){.history = history,
                         .run_number = run_number,
                         .view = view,
                         .tracks = g_array_new(FALSE, TRUE, sizeof(Track)),

                         .anchor_ticks = run->start_ticks,
                         .rate = run->tick_rate,
                         .anchor = bounded((__int128)run->started_at - first_start)};
    PROF_LOCK_HISTORY(history);
    set_now(drain, run->end_ticks);
    ProfHistoryRun *seen = prof_history_obtain_run(history, run_number);
    seen->first_seen = moment_of(drain, run->end_ticks);
    seen->start = drain->anchor;
    seen->pid = run->pid;
    seen->rank = run->rank;
    return drain;
}

void prof_drain_free(ProfDrain *drain)
{
    g_array_unref(drain->tracks);
    g_free(drain);
}

static ProfSeries *obtain_series(ProfDrain *drain, ProfRef ref, guint depth_left)
{
    ProfOrigin origin = {drain->run_number, ref};
    ProfSeries *series = prof_history_find_series(drain->history, origin);
    const ProfSegNode *node = series ? NULL : prof_segment_view_node(drain->view, ref);
    if (!node || depth_left == 0)
        return series;

    ProfKind kind = prof_load(node->kind);
    if (kind == PROF_KIND_THREAD || kind == PROF_KIND_DEVICE)
        return prof_history_add_series(drain->history, origin, kind, "", NULL);
    ProfRef outer = prof_load(node->parent);
    ProfSeries *parent = outer < ref ? obtain_series(drain, outer, depth_left - 1) : NULL;
    if (!parent || parent->depth > PROF_MAX_DEPTH || !prof_kind_may_contain(parent->kind, kind))
        return NULL;

    g_autofree char *name = g_malloc(PROF_TEXT_SIZE);
    gboolean is_named = prof_segment_view_text(drain->view, prof_seg_node_name(node), name);
    return prof_history_add_series(drain->history, origin, kind, is_named ? name : PROF_OTHER,
                                   parent);
}

static ProfSeries *series_of(ProfDrain *drain, ProfRef ref)
{
    ProfSeries *known =
        prof_history_find_series(drain->history, (ProfOrigin){drain->run_number, ref});
    return G_LIKELY(known) ? known : obtain_series(drain, ref, PROF_MAX_DEPTH + 2);
}

static ProfLane *lane_of(ProfDrain *drain, const ProfSegTrack *track)
{
    const ProfSeries *root = series_of(drain, prof_load(track->root));
    return root ? root->lane : NULL;
}

static ProfStretch stretch_of(const ProfDrain *drain, const ProfSeries *series,
                              const ProfEvent *event)
{
    ProfMoment moment = moment_of(drain, event->begin_ticks);
    int64_t ns = series->kind == PROF_KIND_COUNTER ? 0 : bounded(event->ns);
    return series->kind == PROF_KIND_SPAN ? (ProfStretch){moment - ns, moment}
                                          : (ProfStretch){moment, moment + ns};
}

static void file_event(ProfDrain *drain, ProfLane *lane, ProfSeries *series, const ProfEvent *event)
{
    ProfHistory *history = drain->history;
    ProfStretch call = stretch_of(drain, series, event);
    ProfRowEvent stored = {.end = call.to, .ns = call.to - call.from, .series = series->number};
    /* A newer rate must not change the order in which a thread's zones ended. */
    if (series->kind == PROF_KIND_ZONE)
        lane->last_zone_end = stored.end = MAX(stored.end, lane->last_zone_end + 1);
    lane->last_end = MAX(lane->last_end, stored.end);
    if (prof_kind_is_command(series->kind)) {
        guint queue = prof_lane_queue_number(lane, event->queue_tag);
        ProfCommandExtra extra = {bounded(event->queue_wait), event->enqueued_in};
        series_of(drain, event->enqueued_in);
        prof_history_add_call(history, prof_lane_free_row(lane, PROF_ROW_COMMANDS, queue, call),
                              stored, &extra, sizeof extra);
        prof_history_add_busy(history, lane, call);
        return;
    }

    if (series->kind == PROF_KIND_COUNTER)
        stored.value = isfinite(event->value) ? event->value : 0;
    ProfRow *row = series->row;
    if (!row && series->kind == PROF_KIND_SPAN &&
        !(row = prof_history_iteration_row(history, lane, series)))
        row = prof_lane_free_row(lane, PROF_ROW_SPANS, 0, call);
    if (row)
        prof_history_add_call(history, row, stored, event->note,
                              event->note ? strlen(event->note) + 1 : 0);
}

/* Until the reader has caught up, it knows only how many slots it has missed. */
static void add_gap(Track *track, const ProfSegRing *ring, ProfLane *lane, ProfMoment until)
{
    uint64_t head = MAX(prof_load(ring->head), 1), more = MIN(prof_load(ring->more_slots), head);
    ProfGap gap = {.cause = track->has_events ? PROF_GAP_MISSED : PROF_GAP_BEFORE_VIEWER,
                   .from = MIN(lane->last_end, until),
                   .to = until,
                   .count =
                       MAX((uint64_t)((ProfWide)track->skipped_slots * (head - more) / head), 1),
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
    if (gap->is_estimate && track->reader.missed > in_others) {
        gap->count = track->reader.missed - in_others;
        gap->is_estimate = lane->gaps->len > 1 && gap[-1].is_estimate;
        track->in_gaps = track->reader.missed;
    }
}

static void file_batch(ProfDrain *drain, const ProfSegTrack *stored, Track *track,
                       const Batch *batch, gboolean is_last)
{
    PROF_LOCK_HISTORY(drain->history);
    ProfLane *lane = lane_of(drain, stored);
    track->skipped_slots += batch->slots_skipped_before;
    for (const ProfEvent *event = batch->events; lane && event < batch->events + batch->count;
         event++) {
        ProfSeries *series = series_of(drain, event->node);
        if (!series)
            continue;
        if (G_UNLIKELY(track->skipped_slots > 0))
            add_gap(track, &stored->ring, lane, stretch_of(drain, series, event).to - 1);
        track->has_events = TRUE;
        file_event(drain, lane, series, event);
    }
    if (lane)
        lane->ring = batch->after;
    if (lane && is_last)
        correct_last_gap(track, lane);
    prof_history_trim(drain->history);
}

static size_t copy_ring(ProfDrain *drain, const ProfSegTrack *stored, ProfRingReader *reader,
                        uint64_t goal, Batch *batches)
{
    size_t count = 0;
    for (uint64_t before = UINT64_MAX;
         count < BATCHES && reader->tail < goal && reader->tail != before;) {
        Batch *batch = &batches[count++];
        uint64_t skipped = reader->skipped_slots;
        before = reader->tail;
        reader->notes = &batch->notes;
        batch->count =
            prof_ring_read(reader, drain->view, stored, batch->events, PROF_RING_READ_SLOTS);
        batch->slots_skipped_before = reader->skipped_slots - skipped;
        batch->after = (ProfRingPlace){reader->tail, reader->delivered, reader->missed};
    }
    return count;
}

/* It stops at what was there when it began: chasing a busy writer would slow that down. */
static void drain_track(ProfDrain *drain, const ProfSegTrack *stored, Track *track)
{
    Batch *batches = g_private_get(&batches_of_thread);
    if (!batches)
        g_private_set(&batches_of_thread, batches = g_new(Batch, BATCHES));
    uint64_t goal = prof_load(stored->ring.head);
    for (size_t count = BATCHES; count == BATCHES;) {
        count = copy_ring(drain, stored, &track->reader, goal, batches);
        for (size_t i = 0; i < count; i++)
            file_batch(drain, stored, track, &batches[i], i == count - 1);
    }
}

static void follow_header(ProfDrain *drain, uint64_t now)
{
    const ProfSegHeader *header = prof_segment_view_header(drain->view);
    uint64_t rate = prof_load(header->tick_rate);
    if (rate != drain->rate) {
        drain->anchor = moment_of(drain, now);
        drain->anchor_ticks = now;
        drain->rate = rate;
    }
    uint32_t generation = prof_acquire(header->generation);
    PROF_LOCK_HISTORY(drain->history);
    if (generation != drain->generation) {
        drain->generation = generation;
        prof_history_note_reset(drain->history->runs->pdata[drain->run_number],
                                moment_of(drain, prof_seg_covers_from(header)));
    }
    set_now(drain, now);
}

static Track begin_track(const ProfDrain *drain, const ProfSegTrack *stored)
{
    GHashTable *resumes = drain->history->resumes;
    const ProfRingPlace *place =
        resumes ? g_hash_table_lookup(resumes, GUINT_TO_POINTER(prof_load(stored->root))) : NULL;
    if (!place)
        return (Track){0};
    return (Track){
        .reader = {.tail = place->tail, .delivered = place->delivered, .missed = place->missed},
        .in_gaps = place->missed,
        .has_events = TRUE};
}

static uint64_t drain_until(ProfDrain *drain, uint64_t now)
{
    follow_header(drain, now);
    uint64_t most = 0;
    guint index = 0;
    for (const ProfSegTrack *stored = NULL;
         (stored = prof_segment_view_next_track(drain->view, stored, NULL)); index++) {
        if (index == drain->tracks->len)
            g_array_append_vals(drain->tracks, (Track[]){begin_track(drain, stored)}, 1);
        Track *track = &g_array_index(drain->tracks, Track, index);
        uint64_t before = track->reader.delivered;
        drain_track(drain, stored, track);
        most = MAX(most, track->reader.delivered - before);
    }
    return most;
}

uint64_t prof_drain_rings(ProfDrain *drain)
{
    return drain_until(drain, prof_read_ticks(prof_segment_view_header(drain->view)->tick_source));
}

typedef struct {
    ProfRef node;
    uint64_t since;
} Open;

static void note_track(ProfDrain *drain, const ProfSegTrack *track, const char *label,
                       const GArray *open)
{
    PROF_LOCK_HISTORY(drain->history);
    ProfLane *lane = lane_of(drain, track);
    if (!lane)
        return;
    lane->label = g_string_chunk_insert_const(drain->history->names, label);
    g_array_set_size(lane->open_zones, 0);
    for (guint i = 0; i < open->len; i++) {
        const Open *zone = &g_array_index(open, Open, i);
        const ProfSeries *series = series_of(drain, zone->node);
        if (series && series->kind == PROF_KIND_ZONE)
            g_array_append_val(lane->open_zones,
                               ((ProfOpenZone){series->number, moment_of(drain, zone->since)}));
    }
}

void prof_drain_survey(ProfDrain *drain)
{
    ProfSegmentView *view = drain->view;
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Open));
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
            Open zone = {prof_segment_view_ref(view, node), 0};
            if (prof_load(node->kind) == PROF_KIND_ZONE && !prof_load(node->metric) &&
                (zone.since = prof_load(node->open_since)))
                g_array_append_val(open, zone);
        }
        const ProfTrackLabel *label =
            prof_segment_view_text(view, prof_acquire(track->name), name)
                ? prof_track_labels_assign(&labels, name, prof_load(track->ended))
                : NULL;
        note_track(drain, track, label ? label->text : PROF_OTHER, open);
    }
    prof_track_labels_clear(&labels);
}

void prof_drain_finish(ProfDrain *drain)
{
    g_autofree ProfRun *run = g_new0(ProfRun, 1);
    prof_run_read(run, drain->view);
    drain_until(drain, run->end_ticks);
    prof_drain_survey(drain);
}
