#include "core/sampling/call-log.h"

#include "segment/ticks.h"

typedef struct {
    uint64_t begin, end;
    ProfRef zone;
    uint32_t to_outer; /* how many calls later the one around it comes, or 0 */
} Call;

void prof_call_log_clear(ProfCallLog *self)
{
    g_clear_pointer(&self->calls, g_array_unref);
    g_clear_pointer(&self->outermost, g_array_unref);
}

static Call *call_at(const ProfCallLog *self, guint index)
{
    return &g_array_index(self->calls, Call, index);
}

static guint first_ending_after(const ProfCallLog *self, uint64_t ticks)
{
    guint first = 0;
    for (guint end = self->calls->len; first < end;) {
        guint middle = first + (end - first) / 2;
        if (call_at(self, middle)->end <= ticks)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static void forget(ProfCallLog *self, guint count)
{
    g_array_remove_range(self->calls, 0, count);
    self->first_number += count;
    guint gone = 0;
    while (gone < self->outermost->len &&
           g_array_index(self->outermost, uint64_t, gone) < self->first_number)
        gone++;
    g_array_remove_range(self->outermost, 0, gone);
}

static void append(ProfCallLog *self, Call call)
{
    guint index = self->calls->len;
    /* Ends are worked out from rounded durations. */
    if (index > 0)
        call.end = MAX(call.end, call_at(self, index - 1)->end);
    for (GArray *outermost = self->outermost; outermost->len > 0;
         g_array_set_size(outermost, outermost->len - 1)) {
        guint inner =
            (guint)(g_array_index(outermost, uint64_t, outermost->len - 1) - self->first_number);
        if (call_at(self, inner)->begin < call.begin)
            break;
        call_at(self, inner)->to_outer = index - inner;
    }
    g_array_append_val(self->calls, call);
    g_array_append_vals(self->outermost, &(uint64_t){self->first_number + index}, 1);
}

static void add_events(ProfCallLog *self, ProfSegmentView *view, ProfRingCopy *copy,
                       uint64_t oldest)
{
    double ticks_per_ns = (double)(UINT64_C(1) << PROF_RATE_SHIFT) /
                          (double)MAX(prof_load(prof_segment_view_header(view)->tick_rate), 1);
    for (ProfEvent event; prof_ring_next_event(copy, &event);) {
        const ProfSegNode *node = prof_segment_view_node(view, event.node);
        if (!node || prof_load(node->kind) != PROF_KIND_ZONE)
            continue;
        uint64_t end =
            event.begin_ticks + (uint64_t)MIN((double)event.ns * ticks_per_ns, (double)INT64_MAX);
        self->whole_since = MIN(self->whole_since, end);
        if (end >= oldest)
            append(self, (Call){event.begin_ticks, end, event.node, 0});
    }
}

void prof_call_log_update(ProfCallLog *self, ProfSegmentView *view, const ProfSegRing *ring,
                          uint64_t oldest)
{
    if (!self->calls) {
        self->calls = g_array_new(FALSE, FALSE, sizeof(Call));
        self->outermost = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    }
    forget(self, first_ending_after(self, oldest));
    /* A busy writer could stay ahead for ever. */
    for (uint64_t head = prof_acquire(ring->head), tail = UINT64_MAX;
         self->reader.tail < head && self->reader.tail != tail;) {
        uint64_t skipped = self->reader.skipped_slots;
        tail = self->reader.tail;
        ProfRingCopy copy;
        prof_ring_read_from(&self->reader, view, ring, &copy);
        if (self->reader.skipped_slots != skipped) {
            forget(self, self->calls->len);
            self->whole_since = UINT64_MAX;
        }
        add_events(self, view, &copy, oldest);
    }
}

/* A call that is running at that moment ends no sooner than the first that ends after it, and so it
 * is that one or lies around it. */
ProfRef prof_call_log_find(const ProfCallLog *self, uint64_t ticks)
{
    guint index = first_ending_after(self, ticks);
    const Call *call = index < self->calls->len ? call_at(self, index) : NULL;
    while (call && call->begin > ticks)
        call = call->to_outer ? call + call->to_outer : NULL;
    return call ? call->zone : 0;
}
