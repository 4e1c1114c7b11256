#include "core/history/wait-coverage.h"

#include <string.h>

void prof_wait_coverage_add(ProfWaitCoverage *self, ProfInterval interval)
{
    if (interval.from >= interval.to)
        return;
    ProfInterval *last = self->count > 0 ? &self->intervals[self->count - 1] : NULL;
    if (last && interval.from <= last->to) {
        last->to = MAX(last->to, interval.to);
        return;
    }
    if (self->count == PROF_MAX_COVERED)
        memmove(self->intervals, self->intervals + 1, --self->count * sizeof interval);
    self->intervals[self->count++] = interval;
}

gboolean prof_wait_coverage_includes(const ProfWaitCoverage *self, ProfInterval interval)
{
    for (guint i = 0; i < self->count; i++)
        if (self->intervals[i].from <= interval.from && interval.to <= self->intervals[i].to)
            return TRUE;
    return FALSE;
}
