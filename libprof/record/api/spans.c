/* The public calls for spans: durations that are filed under a zone, but are no part of its
 * time. */
#include "base/hash.h"
#include "prof.h"
#include "record/store/clock.h"
#include "record/store/losses.h"
#include "record/tracks/series.h"
#include "record/zones/gate.h"

enum {
    SPAN_NAME,
    SPAN_ZONE,
    SPAN_BEGAN,
    SPAN_CHECKSUM,
};

static void add_span(const ProfSegNode *zone, ProfRef name, uint64_t began, uint64_t now,
                     uint64_t ns)
{
    ProfSegNode *span = prof_track_child(prof_thread.track, zone, PROF_KIND_SPAN, name);
    if (span)
        prof_series_add_span(prof_thread.track, span, began, now, ns);
    else
        prof_count_loss(PROF_LOSS_MEMORY, 0);
}

void prof_record(const char *name, uint64_t ns)
{
    if (!prof_gate_enter_unless_paused())
        return;
    uint64_t now = prof_clock_now();
    prof_clock_refine(now);
    add_span(prof_thread.zone, prof_name_intern_checked(name), now, now, ns);
    prof_gate_leave();
}

/* Shows that a span was begun in this run. The references in any other span could point
 * anywhere. */
static uint64_t checksum_of(const ProfSpan *span)
{
    const ProfSegHeader *header = prof_header();
    uint64_t checksum = prof_hash_bytes(PROF_HASH_START, header->run_id, sizeof header->run_id);
    for (int i = 0; i < SPAN_CHECKSUM; i++)
        checksum = prof_hash_word(checksum, span->opaque[i]);
    return checksum | 1;
}

ProfSpan prof_span_begin(const char *name)
{
    ProfSpan span = {{0}};
    if (!prof_gate_enter_unless_paused())
        return span;
    span.opaque[SPAN_NAME] = prof_name_intern_checked(name);
    span.opaque[SPAN_ZONE] = prof_ref_of(prof_thread.zone);
    span.opaque[SPAN_BEGAN] = prof_clock_now();
    span.opaque[SPAN_CHECKSUM] = checksum_of(&span);
    prof_gate_leave();
    return span;
}

void prof_span_end(ProfSpan span)
{
    if (!span.opaque[SPAN_CHECKSUM] || !prof_gate_enter(PROF_ENTER_ADDING))
        return;
    uint64_t now = prof_clock_now();
    if (span.opaque[SPAN_CHECKSUM] == checksum_of(&span))
        add_span(prof_at((ProfRef)span.opaque[SPAN_ZONE]), (ProfRef)span.opaque[SPAN_NAME],
                 span.opaque[SPAN_BEGAN], now, prof_clock_ns_since(span.opaque[SPAN_BEGAN], now));
    else
        prof_count_loss(PROF_LOSS_STRAY_END, 0);
    prof_gate_leave();
}
