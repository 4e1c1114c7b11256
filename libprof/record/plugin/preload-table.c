/* Fills in the table of preload-api.h. */
#include "record/plugin/preload-api.h"

#include "record/plugin/allocations.h"
#include "record/plugin/device-api.h"
#include "record/plugin/lock-waits.h"
#include "record/plugin/own-metrics.h"
#include "record/run/run.h"
#include "record/store/clock.h"

#include <unistd.h>

static bool join(const void *caller)
{
    if (prof_code_range_has(prof_own_code(), caller) || prof_plugins_have_code(caller) ||
        !prof_gate_enter_for_host())
        return false;
    prof_gate_leave();
    return true;
}

static void set_leaving(bool is_leaving)
{
    if (prof_run_has_started() && prof_header()->pid == getpid())
        prof_store(prof_header()->leaving_ticks, is_leaving ? prof_clock_now() : 0);
}

const ProfPreloadApi *prof_private_preload_api_1(void)
{
    static const ProfPreloadApi api = {
        .has_run = prof_run_has_started,
        .join = join,
        .count_allocation = prof_allocations_count,
        .now = prof_clock_now,
        .as_holder = prof_lock_waits_as_holder,
        .count_wait = prof_lock_waits_count,
        .set_leaving = set_leaving,
    };
    return &api;
}
