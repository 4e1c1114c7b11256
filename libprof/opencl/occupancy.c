#include "opencl/occupancy.h"

#define SLAB_STRETCHES 64

static uint64_t min_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Puts a copy of `content` before `next` (nullable). NULL if there is no room. */
static ProfStretch *insert(ProfOccupancy *self, const ProfStretch *content, ProfStretch *next)
{
    if (!self->spare && (self->spare = prof_private_allocate(SLAB_STRETCHES * sizeof *content)))
        for (size_t i = 0; i + 1 < SLAB_STRETCHES; i++)
            self->spare[i].next = &self->spare[i + 1];
    ProfStretch *stretch = self->spare;
    self->is_off |= !stretch;
    if (!stretch)
        return NULL;
    self->spare = stretch->next;
    *stretch = *content;
    stretch->next = next;
    stretch->previous = next ? next->previous : self->last;
    *(stretch->previous ? &stretch->previous->next : &self->first) = stretch;
    *(next ? &next->previous : &self->last) = stretch;
    self->count++;
    return self->recent = stretch;
}

void prof_occupancy_drop_first(ProfOccupancy *self)
{
    ProfStretch *first = self->first;
    self->first = first->next;
    *(first->next ? &first->next->previous : &self->last) = NULL;
    self->recent = self->recent == first ? first->next : self->recent;
    self->known_from = first->until;
    self->count--;
    first->next = self->spare;
    self->spare = first;
}

static void count_gain(ProfOccupancy *self, unsigned before, unsigned after, uint64_t ns)
{
    static const unsigned needs[PROF_USAGE_SPAN] = {[PROF_USAGE_BUSY] = PROF_RUNS_ANY,
                                                    [PROF_USAGE_KERNELS] = PROF_RUNS_KERNEL,
                                                    [PROF_USAGE_TRANSFERS] = PROF_RUNS_TRANSFER,
                                                    [PROF_USAGE_OVERLAP] =
                                                        PROF_RUNS_KERNEL | PROF_RUNS_TRANSFER};
    for (int i = 0; i < PROF_USAGE_SPAN; i++)
        if ((after & needs[i]) == needs[i] && (before & needs[i]) != needs[i])
            self->gained[i] += ns;
}

/* The first stretch that ends after `ns`, or NULL. A queue's commands come in order, so the search
 * starts where the last one went. */
static ProfStretch *find(const ProfOccupancy *self, uint64_t ns)
{
    if (!self->last || self->last->until <= ns)
        return NULL;
    ProfStretch *stretch = self->recent;
    while (stretch->until <= ns)
        stretch = stretch->next;
    while (stretch->previous && stretch->previous->until > ns)
        stretch = stretch->previous;
    return stretch;
}

static void advance(ProfStretch *stretch, uint64_t to, double ticks_per_ns)
{
    stretch->began += (uint64_t)((double)(to - stretch->from) * ticks_per_ns);
    stretch->from = to;
}

/* Leaves `stretch` the part before `ns`. */
static bool split(ProfOccupancy *self, ProfStretch *stretch, uint64_t ns, double ticks_per_ns)
{
    ProfStretch *rest = insert(self, stretch, stretch->next);
    if (rest) {
        advance(rest, ns, ticks_per_ns);
        stretch->until = ns;
    }
    return rest != NULL;
}

/* Fits a stretch that has just been put where nothing ran between its neighbours. */
static void widen_span(ProfOccupancy *self, ProfStretch *added)
{
    const ProfStretch *previous = added->previous, *next = added->next;
    if (next && added->pauses > next->pauses)
        added->pauses = next->pauses;
    if (previous && added->pauses < previous->pauses)
        added->pauses = previous->pauses;
    /* It lies in the gap after the last stretch that was dropped, which has been counted. */
    if (!previous && self->known_from)
        return;
    self->gained[PROF_USAGE_SPAN] +=
        prof_stretches_idle_between(previous, added) + (added->until - added->from) +
        prof_stretches_idle_between(added, next) - prof_stretches_idle_between(previous, next);
}

ProfStretch *prof_occupancy_begin_append(ProfOccupancy *self, uint64_t from)
{
    ProfStretch *stretch = self->last && from >= self->last->until ? self->spare : NULL;
    if (stretch)
        self->spare = stretch->next;
    return stretch;
}

void prof_occupancy_end_append(ProfOccupancy *self, ProfStretch *command)
{
    command->previous = self->last;
    command->next = NULL;
    self->last->next = command;
    self->recent = self->last = command;
    self->count++;
    widen_span(self, command);
    count_gain(self, 0, command->runs, command->until - command->from);
}

void prof_occupancy_add(ProfOccupancy *self, ProfStretch command, double ticks_per_ns)
{
    if (command.from < self->known_from) {
        self->is_off = true;
        if (command.until <= self->known_from)
            return;
        advance(&command, self->known_from, ticks_per_ns);
    }
    ProfStretch *at = find(self, command.from);
    do {
        uint64_t end = at ? min_of(command.until, at->from > command.from ? at->from : at->until)
                          : command.until;
        if (!at || at->from > command.from) {
            ProfStretch part = command;
            part.until = end;
            part.is_settled |= at && at->is_settled;
            self->has_filled_settled_gap |= at && at->is_settled;
            ProfStretch *added = insert(self, &part, at);
            if (!added)
                return;
            widen_span(self, added);
            count_gain(self, 0, command.runs, end - command.from);
        } else if (command.runs & ~at->runs && end > command.from) {
            if (at->from < command.from) {
                if (!split(self, at, command.from, ticks_per_ns))
                    return;
                at = at->next;
            }
            if (end < at->until && !split(self, at, end, ticks_per_ns))
                return;
            count_gain(self, at->runs, at->runs | command.runs, end - command.from);
            at->runs |= command.runs;
            at = at->next;
        } else {
            self->recent = at;
            at = at->next;
        }
        advance(&command, end, ticks_per_ns);
    } while (command.from < command.until);
}
