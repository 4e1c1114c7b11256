#include "core/history/kept-calls.h"

#define NO_CALL G_MININT64

size_t prof_kept_calls_clear(ProfKeptCalls *kept)
{
    size_t bytes = kept->slots ? PROF_KEPT_CALLS * sizeof *kept->slots : 0;
    for (guint i = 0; kept->extras && i < PROF_KEPT_CALLS; i++) {
        bytes += sizeof *kept->extras + kept->extras[i].extra_size;
        g_free(kept->extras[i].extra);
    }
    g_free(kept->extras);
    g_free(kept->slots);
    *kept = PROF_KEPT_CALLS_EMPTY;
    return bytes;
}

static gssize make_room(ProfKeptCalls *kept, gboolean needs_extras)
{
    gssize bytes = 0;
    if (!kept->slots) {
        kept->slots = g_new(ProfKeptSlot, PROF_KEPT_CALLS);
        for (guint i = 0; i < PROF_KEPT_CALLS; i++)
            kept->slots[i] = (ProfKeptSlot){NO_CALL, -1};
        bytes += PROF_KEPT_CALLS * sizeof *kept->slots;
    }
    if (needs_extras && !kept->extras) {
        kept->extras = g_new0(ProfKeptExtra, PROF_KEPT_CALLS);
        bytes += PROF_KEPT_CALLS * sizeof *kept->extras;
    }
    return bytes;
}

static gssize put(ProfKeptCalls *kept, guint slot, ProfStoredCall call, size_t extra_size)
{
    kept->slots[slot] = (ProfKeptSlot){call.event.end, call.event.ns};
    if (!kept->extras)
        return 0;
    ProfKeptExtra old = kept->extras[slot];
    g_free(old.extra);
    kept->extras[slot] = (ProfKeptExtra){call.row, g_memdup2(call.extra, extra_size), extra_size};
    return (gssize)extra_size - (gssize)old.extra_size;
}

static guint quickest_of_the_slowest(const ProfKeptCalls *kept)
{
    guint quickest = PROF_LATEST_CALLS;
    for (guint i = quickest + 1; i < PROF_KEPT_CALLS; i++)
        if (kept->slots[i].ns < kept->slots[quickest].ns)
            quickest = i;
    return quickest;
}

/* The calls of one row come in order, but a file gives those of several rows row by row. */
static guint oldest_of_the_latest(const ProfKeptCalls *kept, gboolean are_in_order)
{
    guint oldest = kept->count % PROF_LATEST_CALLS;
    for (guint i = 0; !are_in_order && i < PROF_LATEST_CALLS; i++)
        if (kept->slots[i].end < kept->slots[oldest].end)
            oldest = i;
    return oldest;
}

gssize prof_kept_calls_add(ProfKeptCalls *kept, const ProfRow *usual_row, ProfStoredCall call,
                           size_t extra_size)
{
    gssize bytes = make_room(kept, extra_size > 0 || call.row != usual_row);
    guint oldest = oldest_of_the_latest(kept, usual_row != NULL);
    kept->count++;
    if (kept->slots[oldest].end <= call.event.end)
        bytes += put(kept, oldest, call, extra_size);
    if (call.event.ns > kept->slow_from && call.row->kind != PROF_ROW_COUNTER) {
        bytes += put(kept, quickest_of_the_slowest(kept), call, extra_size);
        kept->slow_from = kept->slots[quickest_of_the_slowest(kept)].ns;
    }
    return bytes;
}

ProfStoredCall prof_kept_calls_get(const ProfKeptCalls *kept, ProfRow *usual_row, guint slot)
{
    ProfKeptSlot call = kept->slots[slot];
    ProfKeptExtra extra = kept->extras ? kept->extras[slot] : (ProfKeptExtra){0};
    if (call.end == NO_CALL)
        return (ProfStoredCall){0};
    return (ProfStoredCall){
        extra.row ? extra.row : usual_row, {.end = call.end, .ns = call.ns}, extra.extra};
}
