#include "core/view/view-builder.h"

#include "core/range/sum-events.h"

struct ProfArranger {
    ProfHistory *history;
    ProfItems *items;
    ProfLens lens; /* what the rest were made for; each is NULL until it is needed */
    ProfCheckpoint *mark;
    ProfTake *dragged;
    ProfReading *baseline;
};

ProfArranger *prof_arranger_new(ProfHistory *history, ProfItems *items)
{
    return g_memdup2(&(ProfArranger){.history = history, .items = items}, sizeof(ProfArranger));
}

static void change_lens(ProfArranger *self, const ProfLens *lens)
{
    const ProfLens *old = &self->lens;
    if (lens->mark != old->mark)
        g_clear_pointer(&self->mark, prof_checkpoint_unref);
    if (lens->summing != old->summing)
        g_clear_pointer(&self->dragged, prof_take_unref);
    if (lens->baseline != old->baseline || g_strcmp0(lens->metric, old->metric) != 0 ||
        lens->has_threads_apart != old->has_threads_apart || lens->has_callers != old->has_callers)
        g_clear_pointer(&self->baseline, prof_reading_unref);
    prof_lens_copy(&self->lens, lens);
}

void prof_arranger_free(ProfArranger *arranger)
{
    change_lens(arranger, &(ProfLens){0});
    g_free(arranger);
}

static ProfTake *sum_events(ProfArranger *self, const ProfTake *whole)
{
    const ProfLens *lens = &self->lens;
    /* The paths come from the figures, and a reset takes them away. */
    ProfStretch stretch = {MAX(lens->dragged.from, whole->covers.from),
                           MIN(lens->dragged.to, prof_history_get_extent(self->history).to)};
    stretch.to = MAX(stretch.to, stretch.from);
    uint64_t missing;
    ProfSnapshot *snapshot =
        prof_tally_snapshot(whole->snapshot, self->history, stretch, lens->summing, &missing);
    if (!snapshot)
        return NULL;
    ProfTake *take = prof_take_new(snapshot, stretch);
    take->missing_events = missing;
    prof_job_finish(lens->summing);
    return take;
}

static ProfTake *cut_range(ProfArranger *self, ProfTake *whole)
{
    const ProfLens *lens = &self->lens;
    switch (lens->range) {
    case PROF_RANGE_LAST:
        return prof_take_since(whole, prof_take_look_back(whole, lens->seconds));
    case PROF_RANGE_SINCE_MARK:
        if (!self->mark)
            self->mark = prof_checkpoint_new(lens->mark->snapshot, lens->mark->covers.to);
        return prof_take_since(whole, self->mark);
    case PROF_RANGE_DRAGGED:
        if (!self->dragged)
            self->dragged = sum_events(self, whole);
        return self->dragged ? prof_take_ref(self->dragged) : NULL;
    default:
        return prof_take_ref(whole);
    }
}

ProfReading *prof_arranger_arrange(ProfArranger *arranger, ProfTake *take, const ProfLens *lens)
{
    change_lens(arranger, lens);
    g_autoptr(ProfTake) shown = cut_range(arranger, take);
    if (!shown)
        return NULL;
    if (lens->baseline && !arranger->baseline)
        arranger->baseline = prof_reading_new(lens->baseline, lens->baseline, lens, NULL);
    ProfReading *reading = prof_reading_new(take, shown, lens, arranger->baseline);
    prof_items_bind(arranger->items, reading);
    return reading;
}
