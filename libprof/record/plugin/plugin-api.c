#include "record/plugin/plugin-api.h"

#include "prof.h"
#include "record/run/run.h"
#include "record/store/clock.h"
#include "record/store/lock.h"
#include "record/store/losses.h"
#include "record/store/warn.h"
#include "record/zones/gate.h"

void prof_private_begin(const char *name)
{
    prof_begin(name);
}

void prof_private_end(const char *name)
{
    prof_end(name);
}

bool prof_private_start(void)
{
    return prof_run_start();
}

bool prof_private_note_zone(ProfRef *innermost)
{
    if (!prof_gate_enter_unless_paused())
        return false;
    *innermost = prof_ref_of(prof_thread.zone);
    prof_gate_leave();
    return true;
}

uint64_t prof_private_begin_call(const char *name, ProfRef *around)
{
    const ProfSegNode *outer = prof_load(prof_thread.gate);
    if (outer && prof_gate_is_open(outer) && !prof_is_paused())
        *around = prof_ref_of(outer);
    else if (!prof_private_note_zone(around))
        return 0;
    prof_begin(name);
    const ProfSegNode *call = prof_load(prof_thread.gate);
    if (!call || !prof_gate_is_open(call) || prof_ref_of(call) == *around || !call->open_since)
        return prof_clock_now();
    *around = prof_ref_of(prof_zone_outer(call));
    return call->open_since;
}

void prof_private_lock(void)
{
    prof_lock_between_forks();
}

void prof_private_unlock(void)
{
    prof_unlock();
}

bool prof_private_is_paused(void)
{
    return prof_is_paused();
}

uint32_t prof_private_count_pauses(void)
{
    return prof_load(prof_pause_count);
}

uint64_t prof_private_now(void)
{
    return prof_clock_now();
}

double prof_private_ticks_per_ns(uint64_t now)
{
    prof_clock_refine(now);
    return (double)(UINT64_C(1) << PROF_RATE_SHIFT) / (double)prof_clock_rate();
}

ProfRef prof_private_name(const char *name)
{
    return prof_name_intern_checked(name);
}

void *prof_private_allocate(size_t size)
{
    return prof_arena_alloc(size, PROF_CACHE_LINE);
}

void prof_private_count_loss(ProfLossCause cause, ProfRef name)
{
    prof_count_loss(cause, name);
}

void prof_private_warn(const char *message)
{
    prof_warn("%s", message);
}
