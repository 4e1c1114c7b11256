#include "record/plugin/function-api.h"

#include "record/store/names.h"
#include "record/zones/gate.h"

static __attribute__((noinline)) void set_location(const char *location, uint64_t token)
{
    if (!prof_gate_enter(PROF_ENTER_ENDING))
        return;
    ProfSegNode *zone = prof_thread.zone;
    if (prof_token_of(zone) == token && !zone->location)
        prof_publish(zone->location, prof_name_intern(location));
    prof_gate_leave();
}

void prof_private_function_begin(ProfTimedFunction *function)
{
    uint64_t token = prof_site_begin_(&function->site);
    const ProfSegNode *zone = prof_thread.gate;
    if (token && function->location && !(prof_gate_is_open(zone) && zone->location))
        set_location(function->location, token);
}
