#include "record/plugin/device-track.h"

#include <string.h>

void prof_device_plot_memory(struct ProfDeviceTrack *device, uint64_t now)
{
    const ProfSegNode *node = device->usage[PROF_USAGE_MEMORY];
    ProfSegRing *ring = &device->track->shared.ring;
    double live = (double)node->usage.live;
    ProfSegSlot point[] = {{now, prof_ref_of(node) | PROF_SLOT_MEMORY, 0}, {0, PROF_SLOT_MORE, 0}};
    memcpy(&point[1].value, &live, sizeof live);
    prof_store(ring->more_slots, ring->more_slots + 1); /* it is no call */
    prof_ring_put(ring, &device->track->cursor, point, sizeof point / sizeof *point);
    /* Many programs allocate only as they start. A viewer that comes later still gets a plot. */
    device->plot_again_at = ring->head + ring->slots / 8;
}
