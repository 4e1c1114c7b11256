#include "record/zones/function-frames.h"

#include "record/store/clock.h"
#include "record/thread/thread.h"
#include "record/zones/open-zones.h"

void prof_function_frames_end_replaced(uintptr_t top)
{
    if (!prof_zone_frame(prof_thread.zone))
        return;
    const ProfSegNode *replaced = NULL;
    for (const ProfSegNode *zone = prof_thread.zone;
         zone->depth > 0 && prof_frame_top(prof_zone_frame(zone)) <= top;
         zone = prof_zone_outer(zone))
        if (prof_frame_top(prof_zone_frame(zone)) == top)
            replaced = zone;
    if (replaced)
        prof_open_zones_end_inside(prof_zone_outer(replaced), prof_clock_now());
}
