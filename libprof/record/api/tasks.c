/* The public calls for work that moves between threads: paths, and fibers. */
#include "prof.h"
#include "record/store/losses.h"
#include "record/zones/anchors.h"
#include "record/zones/fibers.h"
#include "record/zones/gate.h"

ProfPath prof_path(void)
{
    if (!prof_gate_enter(PROF_ENTER_ADDING))
        return 0;
    ProfPathId id = prof_anchors_path_of(prof_thread.zone);
    if (!id)
        prof_count_loss(PROF_LOSS_MEMORY, 0);
    prof_gate_leave();
    return prof_paths_export(id);
}

void prof_fiber_switch(const void *fiber)
{
    if (!prof_gate_enter(PROF_ENTER_ADDING))
        return;
    prof_fibers_switch(fiber);
    prof_gate_leave();
}

void prof_fiber_end(const void *fiber)
{
    if (!fiber || !prof_gate_enter(PROF_ENTER_ENDING))
        return;
    prof_fibers_end(fiber);
    prof_gate_leave();
}
