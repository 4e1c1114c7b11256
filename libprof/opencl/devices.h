/* The devices that the program has used. For any thread. */
#pragma once

#include "opencl/device-clock.h"
#include "opencl/driver.h"
#include "record/plugin/device-commands.h"

#define PROF_MAX_DEVICES 256
#define PROF_DEVICE_LABEL_SIZE 528

typedef struct {
    /* `whole` differs from `id` for a sub-device. Both are the key, since a sub-device's handle can
     * be reused for a part of another device. */
    cl_device_id id, whole;
    uint64_t group;         /* for several devices that share memory: a hash of their handles */
    ProfDeviceTrack *track; /* NULL if there was no room */

    /* For the one thread that collects. */
    ProfDeviceClock clock;
    struct ProfBusyTime *busy; /* (nullable) */
} ProfDevice;

/* The device that a sub-device is part of; any other is its own. */
cl_device_id prof_device_ask_whole(cl_device_id id);

/* The name of its track, such as "GPU #2". */
void prof_device_ask_label(cl_device_id whole, char label[PROF_DEVICE_LABEL_SIZE]);

/* These two find or add a device. They return (transfer none) (nullable): NULL if there are too
 * many. A context's memory belongs to all of its devices, so several get one entry together. */
ProfDevice *prof_device_get(cl_device_id id, cl_device_id whole);
ProfDevice *prof_device_of_context(cl_context context);

/* The handle now stands for a new sub-device. */
void prof_device_renew_handle(cl_device_id id);

/* In a forked child, whose run has none of the parent's devices. */
void prof_devices_forget(void);
