#include "prof.h"
#include "record/clock.h"
#include "record/losses.h"
#include "record/names.h"
#include "record/series.h"
#include "record/thread.h"

void prof_record(const char *name, uint64_t ns)
{
    if (!prof_thread_enter(PROF_ENTER_ADDING))
        return;
    ProfTrack *track = prof_thread.track;
    ProfSegNode *span =
        prof_track_child(track, prof_thread.zone, PROF_KIND_SPAN, prof_name_accept(name));

    uint64_t now = prof_clock_now();
    prof_clock_refine(now);
    if (span)
        prof_series_add_call(track, span, now, ns);
    else
        prof_count_loss(PROF_LOSS_MEMORY, 0);
    prof_thread_leave();
}
