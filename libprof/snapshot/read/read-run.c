#include "snapshot/read/read-run.h"

#include "base/atomics.h"
#include "segment/ticks.h"
#include "snapshot/read/read-name.h"
#include "snapshot/read/ring-reader.h"
#include "snapshot/text/safe-text.h"

/* With dashes, so that no spreadsheet takes it for a number. */
static void format_id(char *text, const uint8_t id[16])
{
    for (int i = 0; i < 16; i++)
        text += sprintf(text, i == 4 || i == 6 || i == 8 || i == 10 ? "-%02x" : "%02x", id[i]);
}

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t last_event_end(ProfSegmentView *view, const ProfSegTrack *track, uint64_t rate)
{
    ProfEvent events[PROF_RING_MAX_EVENT_SLOTS];
    size_t count = prof_ring_read_newest(view, track, events, PROF_RING_MAX_EVENT_SLOTS);
    uint64_t end = 0;
    for (const ProfEvent *event = events; event < events + count && rate > 0; event++) {
        const ProfSegNode *node = prof_segment_view_node(view, event->node);
        ProfU128 ns = node && prof_load(node->kind) != PROF_KIND_SPAN ? event->ns : 0;
        end = later(end, event->begin_ticks + (uint64_t)((ns << PROF_RATE_SHIFT) / rate));
    }
    return end;
}

/* The latest timestamp in the segment, which stands in for the end of a run that died. */
static uint64_t last_ticks_recorded(ProfSegmentView *view, uint64_t rate)
{
    uint64_t last = 0;
    size_t nodes_left = view->size / sizeof(ProfSegNode);
    for (const ProfSegTrack *track = NULL;
         (track = prof_segment_view_next_track(view, track, NULL));) {
        last = later(last, last_event_end(view, track, rate));
        for (const ProfSegNode *node = NULL;
             nodes_left > 0 && (node = prof_segment_view_next_node(view, track, node, NULL));
             nodes_left--)
            if (prof_load(node->kind) == PROF_KIND_ZONE && !prof_load(node->metric))
                last = later(last, prof_load(node->open_since));
    }
    return last;
}

void prof_run_read(ProfRun *run, ProfSegmentView *view)
{
    const ProfSegHeader *header = prof_segment_view_header(view);
    format_id(run->id, header->run_id);
    prof_text_copy_valid(run->program, sizeof run->program, header->program, sizeof run->program);
    prof_text_copy_valid(run->host, sizeof run->host, header->host, sizeof run->host);
    prof_text_copy_valid(run->command, sizeof run->command, header->command, sizeof run->command);
    run->pid = header->pid;
    run->rank = header->rank;
    run->clock =
        header->tick_source == PROF_TICKS_COUNTER ? PROF_CLOCK_COUNTER : PROF_CLOCK_MONOTONIC;
    run->overhead = (ProfOverhead){header->overhead.inside, header->overhead.around,
                                   .instruments = prof_load(header->overhead.instruments)};
    run->has_layer = prof_load(header->has_layer);
    run->generation = prof_acquire(header->generation);
    run->from_ticks = prof_seg_covers_from(header);
    run->state = prof_segment_view_state(view);
    run->is_paused = run->state == PROF_RUN_RUNNING && prof_load(header->is_paused);
    run->started_at = header->start_unix_ns;
    run->taken_at = prof_read_clock(CLOCK_REALTIME);
    run->start_ticks = prof_load(header->start_ticks);
    run->tick_rate = prof_load(header->tick_rate);
    run->fixed_rate = prof_load(header->fixed_rate);

    if (run->state == PROF_RUN_RUNNING)
        run->end_ticks = view->seen_alive_ticks;
    else if (run->state == PROF_RUN_EXITED)
        run->end_ticks = later(prof_load(header->exit_ticks), prof_load(header->leaving_ticks));
    else
        run->end_ticks = later(last_ticks_recorded(view, run->tick_rate), view->seen_alive_ticks);
    run->elapsed = prof_ns_between(run->from_ticks, run->end_ticks, run->tick_rate);
}

bool prof_run_read_losses(ProfRun *run, ProfSegmentView *view)
{
    const ProfSegHeader *header = prof_segment_view_header(view);
    char name[PROF_TEXT_SIZE];
    bool ok = true;
    for (size_t i = 0; ok && i < PROF_SEG_NAMED_LOSSES; i++) {
        const ProfSegNamedLoss *loss = &header->named_losses[i];
        uint64_t key = prof_acquire(loss->key);
        if (key)
            ok = prof_run_add_loss(run, (ProfLossCause)(key >> 32),
                                   prof_read_name(view, (ProfRef)key, name) ? name : NULL,
                                   prof_load(loss->count));
    }
    uint64_t pending = run->state == PROF_RUN_RUNNING ? 0 : prof_load(header->pending_commands);
    for (unsigned cause = 0; ok && cause < PROF_SEG_CAUSES; cause++)
        ok = prof_run_add_loss(run, cause, NULL,
                               prof_load(header->losses[cause]) +
                                   (cause == PROF_LOSS_DEVICE_PENDING ? pending : 0));
    return ok &&
           prof_run_add_loss(run, PROF_LOSS_THROTTLED, NULL, prof_load(header->overhead.throttled));
}

static bool hides_command(uint64_t cause)
{
    return cause == PROF_LOSS_CL_NO_PROFILING || cause == PROF_LOSS_DEVICE_BAD_TIMES ||
           cause == PROF_LOSS_DEVICE_TOO_MANY || cause == PROF_LOSS_CL_EXTENSION;
}

bool prof_run_lacks_commands(const ProfSegmentView *view)
{
    const ProfSegHeader *header = prof_segment_view_header(view);
    bool lacks = false;
    for (const ProfSegNamedLoss *loss = header->named_losses;
         loss < header->named_losses + PROF_SEG_NAMED_LOSSES; loss++)
        lacks |= hides_command(prof_load(loss->key) >> 32) && prof_load(loss->count) > 0;
    for (unsigned cause = 0; cause < PROF_SEG_CAUSES; cause++)
        lacks |= hides_command(cause) && prof_load(header->losses[cause]) > 0;
    return lacks;
}
