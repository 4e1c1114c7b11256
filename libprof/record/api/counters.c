/* prof_counter(): each value goes into its counter's running figures, and into the ring. */
#include "prof.h"
#include "record/store/clock.h"
#include "record/store/losses.h"
#include "record/tracks/series.h"
#include "record/zones/gate.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Welford's update, in long double so that nothing overflows on the way. False if a sum would not
 * fit a double. */
static bool compute_next(const ProfSegValues *old, double value, ProfSegValues *next)
{
    *next = (ProfSegValues){.last = value, .total = value, .min = value, .max = value};
    uint64_t count = old->sequence / 2;
    if (count == 0)
        return true;

    long double total = (long double)old->total + old->total_rest;
    long double distance = value - total / count;
    long double spread =
        sqrtl((long double)old->spread * old->spread + distance * distance * count / (count + 1));
    if (fabsl((long double)old->total + value) > DBL_MAX || spread > DBL_MAX)
        return false;

    bool is_smaller = fabs(value) <= fabs(old->total);
    double larger = is_smaller ? old->total : value, smaller = is_smaller ? value : old->total;
    next->total = larger + smaller;
    next->total_rest = old->total_rest + ((larger - next->total) + smaller);
    next->spread = (double)spread;
    next->min = fmin(value, old->min);
    next->max = fmax(value, old->max);
    return true;
}

static void store(ProfSegNode *node, const ProfSegValues *next, uint64_t now)
{
    prof_increase(node->sequence, 1);
    prof_fence_before_overwrite();
    prof_store_double(&node->values.last, next->last);
    prof_store_double(&node->values.total, next->total);
    prof_store_double(&node->values.min, next->min);
    prof_store_double(&node->values.max, next->max);
    prof_store_double(&node->values.total_rest, next->total_rest);
    prof_store_double(&node->values.spread, next->spread);
    prof_store(node->max_at, now);
    prof_publish(node->sequence, node->sequence + 1);
}

static ProfLossCause add_value(ProfTrack *track, ProfRef name, double value)
{
    if (!isfinite(value))
        return PROF_LOSS_NOT_FINITE;
    ProfSegNode *node = prof_track_child(track, prof_track_root(track), PROF_KIND_COUNTER, name);
    if (!node)
        return PROF_LOSS_MEMORY;
    ProfSegValues next;
    if (!compute_next(&node->values, value, &next))
        return PROF_LOSS_OUT_OF_RANGE;

    uint64_t now = prof_clock_now();
    prof_clock_refine(now);
    ProfSegSlot event[] = {{now, prof_ref_of(node) | PROF_SLOT_VALUE, 0}, {0, PROF_SLOT_MORE, 0}};
    memcpy(&event[1].value, &value, sizeof value);
    prof_series_end_batch(track);
    prof_ring_put(&track->shared.ring, &track->cursor, event, sizeof event / sizeof *event);
    store(node, &next, now);
    return 0;
}

void prof_counter(const char *name, double value)
{
    if (!prof_gate_enter_unless_paused())
        return;
    ProfRef ref = prof_name_intern_checked(name);
    ProfLossCause loss = add_value(prof_thread.track, ref, value);
    if (loss)
        prof_count_loss(loss, loss == PROF_LOSS_MEMORY ? 0 : ref);
    prof_gate_leave();
}
