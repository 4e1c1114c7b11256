#include "core/range/timed-snapshot.h"

#include "core/base/out-of-memory.h"
#include "core/range/subtract.h"
#include "segment/ticks.h"
#include "snapshot/analysis/ranks.h"
#include "snapshot/read/read-segment.h"

#define CHECKPOINT_NS (PROF_NS_PER_SECOND / 2)

ProfTake *prof_take_new(ProfSnapshot *snapshot, ProfStretch covers)
{
    if (!snapshot->ranks)
        prof_expect_true(prof_ranks_gather(snapshot));
    ProfTake *take = g_atomic_rc_box_new(ProfTake);
    *take = (ProfTake){.snapshot = snapshot, .covers = covers};
    return take;
}

static ProfStretch stretch_of(const ProfSnapshot *snapshot)
{
    ProfStretch all = {snapshot->runs ? PROF_LAST_MOMENT : 0, 0};
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        __int128 end = (__int128)run->started_at - snapshot->runs->started_at +
                       prof_ns_between(run->start_ticks, run->end_ticks, run->tick_rate);
        /* Among files, the first need not be the earliest. A CSV file does not say. */
        end = run->started_at && snapshot->runs->started_at ? end : run->elapsed;
        all.from = (ProfMoment)CLAMP(end - run->elapsed, -PROF_LAST_MOMENT, all.from);
        all.to = (ProfMoment)CLAMP(end, all.to, PROF_LAST_MOMENT);
    }
    return all;
}

ProfTake *prof_take_new_saved(ProfSnapshot *snapshot)
{
    ProfTake *take = prof_take_new(snapshot, stretch_of(snapshot));
    take->has_ended = TRUE;
    return take;
}

static void hand_on_checkpoints(ProfTake *take, GPtrArray *list)
{
    const ProfCheckpoint *last = list ? list->pdata[list->len - 1] : NULL;
    int64_t wait = take->has_ended ? 1 : CHECKPOINT_NS;
    if (last && take->covers.to - last->at < wait) {
        take->checkpoints = g_ptr_array_ref(list);
    } else if (take->snapshot->runs) {
        ProfCheckpoint *newest = prof_checkpoint_new(take->snapshot, take->covers.to);
        take->checkpoints = prof_checkpoints_add(list, newest);
        prof_checkpoint_unref(newest);
    }
}

ProfTake *prof_take_read(ProfSegmentView *const *views, guint count, gboolean has_ended,
                         const ProfTake *previous)
{
    ProfSnapshot *snapshot = prof_expect_memory(prof_snapshot_new());
    for (guint i = 0; i < count; i++)
        prof_expect_success(prof_snapshot_add_segment(snapshot, views[i]));
    return prof_take_new_whole(snapshot, has_ended, previous);
}

ProfTake *prof_take_new_whole(ProfSnapshot *snapshot, gboolean has_ended, const ProfTake *previous)
{
    ProfTake *take = prof_take_new(snapshot, stretch_of(snapshot));
    take->has_ended = has_ended;
    if (!has_ended && snapshot->runs && !prof_snapshot_has_running_run(snapshot)) {
        /* A launched command can outlast the children that record. */
        __int128 now = (__int128)g_get_real_time() * 1000 - snapshot->runs->started_at;
        take->covers.to = (ProfMoment)CLAMP(now, take->covers.to, PROF_LAST_MOMENT);
    }
    hand_on_checkpoints(take, previous ? previous->checkpoints : NULL);
    return take;
}

ProfTake *prof_take_ref(ProfTake *take)
{
    return g_atomic_rc_box_acquire(take);
}

static void take_clear(gpointer data)
{
    ProfTake *take = data;
    prof_snapshot_free(take->snapshot);
    g_clear_pointer(&take->checkpoints, g_ptr_array_unref);
}

void prof_take_unref(ProfTake *take)
{
    g_atomic_rc_box_release_full(take, take_clear);
}

ProfTake *prof_take_since(ProfTake *whole, const ProfCheckpoint *checkpoint)
{
    if (!checkpoint)
        return prof_take_ref(whole);
    ProfMoment from = CLAMP(checkpoint->at, whole->covers.from, whole->covers.to);
    return prof_take_new(prof_subtract_snapshot(whole->snapshot, checkpoint),
                         (ProfStretch){from, whole->covers.to});
}

const ProfCheckpoint *prof_take_look_back(const ProfTake *take, guint seconds)
{
    ProfMoment wanted = take->covers.to - (int64_t)seconds * (int64_t)PROF_NS_PER_SECOND;
    const ProfCheckpoint *best = NULL;
    int64_t least = MAX(wanted - take->covers.from, 0);
    for (guint i = 0; take->checkpoints && i < take->checkpoints->len; i++) {
        const ProfCheckpoint *each = take->checkpoints->pdata[i];
        if (ABS(each->at - wanted) < least) {
            least = ABS(each->at - wanted);
            best = each;
        }
    }
    return best;
}
