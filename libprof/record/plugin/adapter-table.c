/* Fills in the table of adapter-api.h. */
#include "record/plugin/adapter-api.h"

#include "record/plugin/own-metrics.h"
#include "record/store/clock.h"
#include "record/thread/skipped-zones.h"
#include "record/zones/other-threads.h"

/* False if the call is the innermost, or is in no tree. */
static __attribute__((noinline)) bool end_outer_call(uint64_t token)
{
    if (!prof_gate_enter(PROF_ENTER_ENDING))
        return false;
    ProfSegNode *zone = prof_thread.zone;
    while (zone->depth > 0 && prof_token_of(zone) != token)
        zone = prof_zone_outer(zone);
    bool is_outer = zone->depth > 0 && zone != prof_thread.zone;
    if (is_outer) {
        prof_count_loss(PROF_LOSS_OVERLAP, prof_seg_node_name(zone));
        prof_other_threads_end_here(zone);
    }
    prof_gate_leave();
    return is_outer;
}

static void end(uint64_t token)
{
    const ProfSegNode *zone = prof_thread.gate;
    if (token &&
        ((prof_gate_is_open(zone) && prof_token_of(zone) == token) || !end_outer_call(token)))
        prof_token_end_(token);
}

static void add_bytes(uint64_t bytes)
{
    static ProfOwnMetric metric = {.name = PROF_METRIC_BYTES, .unit = "B"};
    if (!prof_gate_enter(PROF_ENTER_ENDING))
        return;
    const ProfSegNode *zone = prof_thread.zone;
    if (zone->depth > 0 && !prof_thread.dropped && !prof_skipped_is_innermost())
        prof_own_metric_add(prof_own_metric_node(&metric, zone), zone->open_since, bytes);
    prof_gate_leave();
}

static void count_loss(ProfLossCause cause, const char *name)
{
    if (!prof_gate_enter_unless_paused())
        return;
    prof_count_named_loss(cause, name);
    prof_gate_leave();
}

const ProfAdapterApi *prof_private_adapter_api_1(void)
{
    static const ProfAdapterApi api = {
        .begin = prof_text_begin_,
        .begin_under = prof_site_begin_under_,
        .end = end,
        .add_bytes = add_bytes,
        .count_loss = count_loss,
        .path = prof_path,
        .span_begin = prof_span_begin,
        .span_end = prof_span_end,
        .record = prof_record,
        .counter = prof_counter,
        .thread_name = prof_thread_name,
    };
    return &api;
}
