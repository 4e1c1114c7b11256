/* The devices that commands have finished on. One caller at a time. */
#pragma once

#include "opencl/device-clock.h"
#include "opencl/driver.h"
#include "record/commands.h"

typedef struct {
    cl_device_id id;
    ProfDeviceTrack *track; /* NULL if there was no room */
    ProfDeviceClock clock;
} ProfDevice;

/* NULL if there are too many. */
ProfDevice *prof_device_get(cl_device_id id);

/* In a forked child, whose run has none of the parent's. */
void prof_devices_forget(void);
