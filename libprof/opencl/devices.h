/* The devices that commands have finished on. One caller at a time. */
#pragma once

#include "opencl/device-clock.h"
#include "opencl/queue-info.h"
#include "record/plugin/device-commands.h"

typedef struct {
    /* `whole` differs from `id` for a sub-device. Both are the key, since a sub-device's handle can
     * be reused for a part of another device. */
    cl_device_id id, whole;
    ProfDeviceTrack *track; /* NULL if there was no room */
    ProfDeviceClock clock;
} ProfDevice;

/* Finds or adds the queue's device. Returns (transfer none) (nullable): NULL if there are too
 * many. */
ProfDevice *prof_device_get(const ProfQueueInfo *queue);

/* In a forked child, whose run has none of the parent's devices. */
void prof_devices_forget(void);
