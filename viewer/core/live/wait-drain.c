#include "core/live/wait-drain.h"

#include "core/live/run-samples.h"
#include "snapshot/read/samples-view.h"

/* How long to wait for the last samples of a run that has ended. A sampler in this process is sure
 * to bring them, unless the program lingers; another may have been killed. */
#define OWN_SAMPLER_US (5 * G_TIME_SPAN_SECOND)
#define OTHER_SAMPLER_US (600 * G_TIME_SPAN_MILLISECOND)

static ProfInterval interval_of(const ProfEventDecoder *decoder, const ProfSampleWait *wait)
{
    ProfTimestamp begin = prof_event_decoder_timestamp(decoder, wait->begin);
    return (ProfInterval){begin, prof_timestamp_clamp((__int128)begin + wait->ns)};
}

static uint64_t fingerprint_of(const ProfSamplesView *samples)
{
    uint64_t sum = samples->header->waits_ever;
    for (uint32_t i = 0; i < samples->header->node_count; i++)
        sum += samples->nodes[i].ns;
    return sum;
}

/* An estimate lies around the look that found it, and is as long as the time since the look before.
 * Looks are unevenly spaced, so two in a row can leave a gap that is no sign of running. */
static ProfInterval close_gap(ProfLane *lane, ProfInterval blocked)
{
    ProfTimestamp look_before = blocked.from - (blocked.to - blocked.from) / 2;
    if (lane->last_blocked_end > look_before)
        blocked.from = lane->last_blocked_end;
    lane->last_blocked_end = blocked.to;
    return blocked;
}

static void add_wait(ProfEventDecoder *decoder, const ProfSampleWait *wait, ProfSampleSource source)
{
    const ProfSeries *root = wait->root ? prof_event_decoder_series(decoder, wait->root) : NULL;
    if (!root || root->kind != PROF_KIND_THREAD ||
        (wait->state != PROF_THREAD_RUNNABLE && wait->state != PROF_THREAD_BLOCKED))
        return;
    ProfInterval interval = interval_of(decoder, wait);
    if (source == PROF_SAMPLED_BY_TIMER && wait->state == PROF_THREAD_BLOCKED)
        interval = close_gap(root->lane, interval);
    prof_history_add_wait(decoder->history, root->lane, interval, wait->state);
}

/* Returns the index of the first wait that is new. */
static uint32_t catch_up(ProfWaitDrain *self, const ProfEventDecoder *decoder,
                         const ProfSamplesView *samples, const ProfHistoryRun *run)
{
    const ProfSamplesHeader *header = samples->header;
    uint64_t all = MAX(header->waits_ever, header->wait_count), gone = all - header->wait_count;
    gboolean is_afresh = header->generation != self->generation || all < self->taken;
    uint64_t taken = is_afresh ? 0 : self->taken;
    if (is_afresh || taken < gone || (header->is_late && !self->is_sampled))
        self->from = header->wait_count > 0 ? interval_of(decoder, samples->waits).to : run->now;
    else if (!self->is_sampled)
        self->from = run->start;
    if (self->paused_at)
        self->from = MAX(self->from, self->paused_at);
    self->generation = header->generation;
    self->taken = all;
    return taken > gone ? (uint32_t)(taken - gone) : 0;
}

static gboolean take(ProfWaitDrain *self, ProfEventDecoder *decoder, const ProfSamplesView *samples,
                     gboolean is_last)
{
    const ProfSamplesHeader *header = samples->header;
    uint64_t fingerprint = fingerprint_of(samples);
    if (self->is_sampled && fingerprint == self->fingerprint && !is_last)
        return FALSE;

    PROF_LOCK_HISTORY(decoder->history);
    ProfHistoryRun *run = decoder->history->runs->pdata[decoder->run_number];
    for (uint32_t i = catch_up(self, decoder, samples, run); i < header->wait_count; i++)
        add_wait(decoder, &samples->waits[i], header->source);
    prof_history_trim(decoder->history);

    /* A publication has all that ended before its last wait did, or before the previous one. */
    ProfTimestamp until = is_last ? run->now : self->is_sampled ? self->seen_at : run->start;
    if (header->wait_count > 0)
        until = MAX(until, interval_of(decoder, &samples->waits[header->wait_count - 1]).to);
    run->waits.source = header->source;
    if (!header->lacks_waits)
        prof_wait_coverage_add(&run->waits, (ProfInterval){self->from, until});
    self->is_sampled = TRUE;
    self->fingerprint = fingerprint;
    self->seen_at = run->now;
    return TRUE;
}

gboolean prof_wait_drain_read(ProfWaitDrain *self, ProfEventDecoder *decoder)
{
    ProfSamplesView samples;
    gboolean is_open = prof_samples_view_open(&samples, decoder->view);
    if (is_open && samples.header->is_final && !self->was_left)
        self->was_left = prof_segment_view_state(decoder->view) == PROF_RUN_RUNNING;
    gboolean has_news = is_open && take(self, decoder, &samples, FALSE);
    prof_samples_view_close(&samples);
    return has_news;
}

gboolean prof_wait_drain_finish(ProfWaitDrain *self, ProfEventDecoder *decoder)
{
    gint64 now = g_get_monotonic_time();
    self->ended_at = self->ended_at ? self->ended_at : now;
    gboolean is_pending = prof_run_samples_are_pending(prof_run_id_of(decoder->view));
    ProfSamplesView samples;
    gboolean is_open = prof_samples_view_open(&samples, decoder->view);
    gboolean is_final = is_open && samples.header->is_final;
    if (is_open)
        take(self, decoder, &samples, is_final && !self->was_left);
    prof_samples_view_close(&samples);
    return is_final || now - self->ended_at >= (is_pending ? OWN_SAMPLER_US
                                                : is_open  ? OTHER_SAMPLER_US
                                                           : 0);
}
