#include "core/live/wait-drain.h"

#include "snapshot/read/samples-view.h"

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

static void add_wait(ProfEventDecoder *decoder, const ProfSampleWait *wait)
{
    const ProfSeries *root = wait->root ? prof_event_decoder_series(decoder, wait->root) : NULL;
    if (root && root->kind == PROF_KIND_THREAD &&
        (wait->state == PROF_THREAD_RUNNABLE || wait->state == PROF_THREAD_BLOCKED))
        prof_history_add_wait(decoder->history, root->lane, interval_of(decoder, wait),
                              wait->state);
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
        add_wait(decoder, &samples->waits[i]);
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

gboolean prof_wait_drain_read(ProfWaitDrain *self, ProfEventDecoder *decoder, gboolean is_last)
{
    ProfSamplesView samples;
    gboolean has_news =
        prof_samples_view_open(&samples, decoder->view) && take(self, decoder, &samples, is_last);
    prof_samples_view_close(&samples);
    return has_news;
}
