/* The devices that commands have finished on. One caller at a time. */
#pragma once

#include "opencl/device-clock.h"
#include "opencl/queue-info.h"
#include "record/plugin/device-commands.h"

typedef struct {
    cl_device_id id, whole; /* both, since a sub-device's handle can pass to another device's */
    ProfDeviceTrack *track; /* NULL if there was no room */
    ProfDeviceClock clock;
} ProfDevice;

/* NULL if there are too many. */
ProfDevice *prof_device_get(const ProfQueueInfo *queue);

/* In a forked child, whose run has none of the parent's. */
void prof_devices_forget(void);
