#include "core/layout/series-totals.h"

#define MAX_READ 96

static inline void add_time(ProfSeriesTotals *self, uint32_t series, float ns)
{
    uint32_t bit = 1U << series % PROF_TOTALS_ROOM;
    ProfSeriesTotal *place = &self->places[series % PROF_TOTALS_ROOM];
    if (!(self->used & bit))
        *place = (ProfSeriesTotal){series, ns};
    else if (place->series == series)
        place->ns += ns;
    else if ((place->ns -= ns) < 0)
        *place = (ProfSeriesTotal){series, -place->ns};
    self->used |= bit;
}

static void add_events(ProfSeriesTotals *self, const ProfRowEvent *events, guint count)
{
    for (guint i = 0; i < count; i++) {
        add_time(self, events[i].series, (float)events[i].ns);
        self->sum += (double)events[i].ns;
    }
}

/* `self` must not be empty. */
static ProfSeriesTotal pop_largest(ProfSeriesTotals *self)
{
    uint32_t best = (uint32_t)__builtin_ctz(self->used);
    for (uint32_t left = self->used; left; left &= left - 1) {
        uint32_t place = (uint32_t)__builtin_ctz(left);
        best = self->places[place].ns > self->places[best].ns ? place : best;
    }
    self->used &= ~(1U << best);
    return self->places[best];
}

static void total_block(ProfEventBlock *block)
{
    ProfSeriesTotals all = {0};
    add_events(&all, block->events, block->count);
    block->totalled = block->count;
    block->total_ns = (float)all.sum;
    for (int i = 0; i < PROF_BLOCK_LARGEST; i++)
        block->largest[i] =
            all.used ? pop_largest(&all) : (ProfSeriesTotal){block->largest->series, 0};
}

void prof_series_totals_add(ProfSeriesTotals *self, ProfEventBlock *block, guint first, guint end)
{
    if (end - first <= MAX_READ) {
        add_events(self, block->events + first, end - first);
        return;
    }
    if (block->totalled != block->count)
        total_block(block);
    float share = (float)(end - first) / (float)block->count;
    for (int i = 0; i < PROF_BLOCK_LARGEST; i++)
        add_time(self, block->largest[i].series, share * block->largest[i].ns);
    self->sum += share * block->total_ns;
}

const ProfSeries *prof_series_totals_take_largest(ProfSeriesTotals *self,
                                                  const ProfHistory *history)
{
    const ProfSeries *largest[PROF_BLOCK_LARGEST * 2];
    float of_name[G_N_ELEMENTS(largest)];
    size_t count = 0, best = 0;
    for (size_t taken = 0; self->used && taken < G_N_ELEMENTS(largest); taken++) {
        ProfSeriesTotal total = pop_largest(self);
        const ProfSeries *series = history->series->pdata[total.series];
        /* The history keeps each name once. */
        size_t at = 0;
        while (at < count && largest[at]->name != series->name)
            at++;
        if (at == count) {
            largest[count] = series;
            of_name[count++] = 0;
        }
        of_name[at] += total.ns;
        best = of_name[at] > of_name[best] ? at : best;
    }
    self->used = 0;
    self->sum = 0;
    return count > 0 ? largest[best] : NULL;
}
