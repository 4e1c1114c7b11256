#include "core/latest-calls.h"

#include "segment/atomics.h"
#include "segment/ticks.h"
#include "snapshot/text.h"

#define BATCH_EVENTS 256

typedef struct {
    uint64_t begin_ticks;
    double amount;
    char *note;
} Kept;

typedef struct {
    uint64_t count;
    Kept calls[PROF_LATEST_CALLS];
} Recent;

typedef struct {
    GArray *readers;   /* ProfRingReader for each track; the draining thread's own */
    GPtrArray *recent; /* Recent or NULL, indexed by a node's place in the segment */
} Run;

struct ProfLatestCalls {
    GMutex mutex;
    GPtrArray *runs;
    ProfEventNotes notes; /* the draining thread's own */
};

static void recent_free(gpointer data)
{
    Recent *recent = data;
    for (int i = 0; recent && i < PROF_LATEST_CALLS; i++)
        g_free(recent->calls[i].note);
    g_free(recent);
}

static void run_free(gpointer data)
{
    Run *run = data;
    g_array_unref(run->readers);
    g_ptr_array_unref(run->recent);
    g_free(run);
}

ProfLatestCalls *prof_latest_calls_new(void)
{
    ProfLatestCalls *latest = g_new0(ProfLatestCalls, 1);
    latest->runs = g_ptr_array_new_with_free_func(run_free);
    g_mutex_init(&latest->mutex);
    return latest;
}

void prof_latest_calls_free(ProfLatestCalls *latest)
{
    g_ptr_array_unref(latest->runs);
    g_mutex_clear(&latest->mutex);
    g_free(latest);
}

static Run *obtain_run(ProfLatestCalls *latest, guint number)
{
    g_mutex_lock(&latest->mutex);
    while (latest->runs->len <= number) {
        Run *run = g_new(Run, 1);
        *run = (Run){g_array_new(FALSE, TRUE, sizeof(ProfRingReader)),
                     g_ptr_array_new_with_free_func(recent_free)};
        g_ptr_array_add(latest->runs, run);
    }
    g_mutex_unlock(&latest->mutex);
    return latest->runs->pdata[number];
}

static Recent *find_recent(const Run *run, ProfRef node)
{
    guint index = node / PROF_NODE_ALIGNMENT;
    return index < run->recent->len ? run->recent->pdata[index] : NULL;
}

static Recent *add_recent(Run *run, ProfSegmentView *view, ProfRef node)
{
    if (!prof_segment_view_node(view, node))
        return NULL;
    guint index = node / PROF_NODE_ALIGNMENT;
    if (index >= run->recent->len)
        g_ptr_array_set_size(run->recent, (int)index + 1);
    return run->recent->pdata[index] = g_new0(Recent, 1);
}

static void keep(ProfLatestCalls *latest, Run *run, ProfSegmentView *view, const ProfEvent *events,
                 size_t count)
{
    g_mutex_lock(&latest->mutex);
    for (const ProfEvent *event = events; event < events + count; event++) {
        Recent *recent = find_recent(run, event->node);
        if (!recent && !(recent = add_recent(run, view, event->node)))
            continue;
        Kept *call = &recent->calls[recent->count++ % PROF_LATEST_CALLS];
        g_clear_pointer(&call->note, g_free);
        *call = (Kept){event->begin_ticks, event->ns ? (double)event->ns : event->value,
                       event->note ? g_strdup(event->note) : NULL};
    }
    g_mutex_unlock(&latest->mutex);
}

/* It stops at what was there when it began: chasing a busy writer would slow that down. */
static void drain_track(ProfLatestCalls *latest, Run *run, ProfSegmentView *view,
                        const ProfSegTrack *track, ProfRingReader *reader)
{
    uint64_t goal = prof_load(track->ring.head);
    for (uint64_t before = UINT64_MAX; reader->tail < goal && reader->tail != before;) {
        ProfEvent events[BATCH_EVENTS];
        before = reader->tail;
        keep(latest, run, view, events, prof_ring_read(reader, view, track, events, BATCH_EVENTS));
    }
}

uint64_t prof_latest_calls_drain(ProfLatestCalls *latest, guint run_number, ProfSegmentView *view)
{
    Run *run = obtain_run(latest, run_number);
    uint64_t most = 0;
    guint index = 0;
    for (const ProfSegTrack *track = NULL;
         (track = prof_segment_view_next_track(view, track, NULL)); index++) {
        if (index == run->readers->len)
            g_array_set_size(run->readers, index + 1);
        ProfRingReader *reader = &g_array_index(run->readers, ProfRingReader, index);
        reader->notes = &latest->notes;
        uint64_t before = reader->delivered;
        drain_track(latest, run, view, track, reader);
        most = MAX(most, reader->delivered - before);
    }
    return most;
}

typedef struct {
    uint64_t ended;
    const Kept *kept;
} Found;

static guint insert_newest_first(Found *calls, guint count, Found call)
{
    guint place = count;
    for (; place > 0 && calls[place - 1].ended <= call.ended; place--)
        if (place < PROF_LATEST_CALLS)
            calls[place] = calls[place - 1];
    if (place < PROF_LATEST_CALLS)
        calls[place] = call;
    return MIN(count + 1, PROF_LATEST_CALLS);
}

guint prof_latest_calls_get(ProfLatestCalls *latest, const ProfNode *node,
                            const ProfSnapshot *snapshot, ProfCall calls[PROF_LATEST_CALLS])
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    uint64_t first_start = UINT64_MAX;
    for (ProfRun *run = snapshot->runs; run; run = run->next) {
        g_ptr_array_add(runs, run);
        first_start = MIN(first_start, run->started_at);
    }

    Found found[PROF_LATEST_CALLS];
    guint count = 0;
    g_mutex_lock(&latest->mutex);
    for (size_t i = 0; i < node->source_count; i++) {
        ProfOrigin source = node->sources[i];
        const ProfRun *run = runs->pdata[source.run];
        const Recent *recent = source.run < latest->runs->len
                                   ? find_recent(latest->runs->pdata[source.run], source.node)
                                   : NULL;
        uint64_t end = recent ? recent->count : 0;
        for (uint64_t n = end - MIN(end, PROF_LATEST_CALLS); n < end; n++) {
            const Kept *call = &recent->calls[n % PROF_LATEST_CALLS];
            gboolean has_begin = node->kind != PROF_KIND_SPAN && node->kind != PROF_KIND_COUNTER;
            uint64_t ended = run->started_at - first_start +
                             prof_ns_between(run->start_ticks, call->begin_ticks, run->tick_rate) +
                             (has_begin ? (uint64_t)CLAMP(call->amount, 0, 1e18) : 0);
            if (run->generation == 0 || call->begin_ticks >= run->from_ticks)
                count = insert_newest_first(found, count, (Found){ended, call});
        }
    }
    for (guint i = 0; i < count; i++) {
        const char *note = found[i].kept->note ? found[i].kept->note : "";
        calls[i].ended = found[i].ended;
        calls[i].amount = found[i].kept->amount;
        prof_text_copy_valid(calls[i].note, sizeof calls[i].note, note, strlen(note));
    }
    g_mutex_unlock(&latest->mutex);
    return count;
}
