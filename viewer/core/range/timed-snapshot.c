#include "core/range/timed-snapshot.h"

#include "core/base/out-of-memory.h"
#include "core/range/subtract.h"
#include "segment/ticks.h"
#include "snapshot/analysis/ranks.h"

#define CHECKPOINT_PERIOD_NS (PROF_NS_PER_SECOND / 3)

ProfTimedSnapshot *prof_timed_snapshot_new(ProfSnapshot *snapshot, ProfInterval covers)
{
    if (!snapshot->ranks)
        prof_abort_if_false(prof_ranks_add_all(snapshot));
    ProfTimedSnapshot *timed = g_atomic_rc_box_new(ProfTimedSnapshot);
    *timed = (ProfTimedSnapshot){.snapshot = snapshot, .covers = covers};
    return timed;
}

static ProfInterval interval_of(const ProfSnapshot *snapshot)
{
    ProfInterval all = {snapshot->runs ? PROF_MAX_TIMESTAMP : 0, 0};
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        __int128 end = (__int128)run->started_at - snapshot->runs->started_at +
                       prof_ns_between(run->start_ticks, run->end_ticks, run->tick_rate);
        /* Among files, the first run need not be the earliest. A CSV file has no start times. */
        end = run->started_at && snapshot->runs->started_at ? end : run->elapsed;
        all.from = (ProfTimestamp)CLAMP(end - run->elapsed, -PROF_MAX_TIMESTAMP, all.from);
        all.to = (ProfTimestamp)CLAMP(end, all.to, PROF_MAX_TIMESTAMP);
    }
    return all;
}

ProfTimedSnapshot *prof_timed_snapshot_new_saved(ProfSnapshot *snapshot)
{
    ProfTimedSnapshot *timed = prof_timed_snapshot_new(snapshot, interval_of(snapshot));
    timed->has_ended = TRUE;
    return timed;
}

static void carry_on_checkpoints(ProfTimedSnapshot *timed, GPtrArray *list)
{
    const ProfCheckpoint *last = list ? list->pdata[list->len - 1] : NULL;
    int64_t wait = timed->has_ended ? 1 : CHECKPOINT_PERIOD_NS;
    if (last && timed->covers.to - last->at < wait) {
        timed->checkpoints = g_ptr_array_ref(list);
    } else if (timed->snapshot->runs) {
        ProfCheckpoint *newest = prof_checkpoint_new(timed->snapshot, timed->covers.to);
        timed->checkpoints = prof_checkpoints_add(list, newest);
        prof_checkpoint_unref(newest);
    }
}

ProfTimedSnapshot *prof_timed_snapshot_new_whole(ProfSnapshot *snapshot, gboolean has_ended,
                                                 const ProfTimedSnapshot *previous)
{
    ProfTimedSnapshot *timed = prof_timed_snapshot_new(snapshot, interval_of(snapshot));
    timed->has_ended = has_ended;
    if (!has_ended && snapshot->runs && !prof_snapshot_has_running_run(snapshot)) {
        /* A launched command can outlast the children that record. */
        __int128 now = (__int128)g_get_real_time() * 1000 - snapshot->runs->started_at;
        timed->covers.to = (ProfTimestamp)CLAMP(now, timed->covers.to, PROF_MAX_TIMESTAMP);
    }
    carry_on_checkpoints(timed, previous ? previous->checkpoints : NULL);
    return timed;
}

ProfTimedSnapshot *prof_timed_snapshot_ref(ProfTimedSnapshot *timed)
{
    return g_atomic_rc_box_acquire(timed);
}

static void timed_snapshot_clear(gpointer data)
{
    ProfTimedSnapshot *timed = data;
    prof_snapshot_free(timed->snapshot);
    g_clear_pointer(&timed->checkpoints, g_ptr_array_unref);
}

void prof_timed_snapshot_unref(ProfTimedSnapshot *timed)
{
    g_atomic_rc_box_release_full(timed, timed_snapshot_clear);
}

ProfTimedSnapshot *prof_timed_snapshot_since(ProfTimedSnapshot *whole,
                                             const ProfCheckpoint *checkpoint)
{
    if (!checkpoint)
        return prof_timed_snapshot_ref(whole);
    ProfTimestamp from = CLAMP(checkpoint->at, whole->covers.from, whole->covers.to);
    return prof_timed_snapshot_new(prof_subtract_snapshot(whole->snapshot, checkpoint),
                                   (ProfInterval){from, whole->covers.to});
}

const ProfCheckpoint *prof_timed_snapshot_look_back(const ProfTimedSnapshot *timed, guint seconds)
{
    ProfTimestamp wanted = timed->covers.to - (int64_t)seconds * (int64_t)PROF_NS_PER_SECOND;
    const ProfCheckpoint *best = NULL;
    int64_t least = MAX(wanted - timed->covers.from, 0);
    for (guint i = 0; timed->checkpoints && i < timed->checkpoints->len; i++) {
        const ProfCheckpoint *each = timed->checkpoints->pdata[i];
        if (ABS(each->at - wanted) < least) {
            least = ABS(each->at - wanted);
            best = each;
        }
    }
    return best;
}
