#include "opencl/devices.h"

#include <stdio.h>
#include <string.h>

#define MOST_DEVICES 256
#define NAME_SIZE 512

static ProfDevice devices[MOST_DEVICES];
static size_t device_count;

void prof_devices_forget(void)
{
    device_count = 0;
}

static void ask_name(cl_device_id id, char name[NAME_SIZE])
{
    memset(name, 0, NAME_SIZE);
    prof_driver.clGetDeviceInfo(id, CL_DEVICE_NAME, NAME_SIZE - 1, name, NULL);
}

/* By the platform's order, not by first use, so that processes and runs agree on the number.
 * It is 1 for a sub-device, which readers number instead. */
static unsigned number_among_namesakes(cl_device_id id, const char *name)
{
    cl_platform_id platform = NULL;
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    prof_driver.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    if (platform)
        prof_driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);

    unsigned number = 1;
    for (cl_uint i = 0; i < count && i < MOST_DEVICES; i++) {
        if (ids[i] == id)
            return number;
        char other[NAME_SIZE];
        ask_name(ids[i], other);
        number += strcmp(other, name) == 0;
    }
    return 1;
}

ProfDevice *prof_device_get(cl_device_id id)
{
    for (size_t i = 0; i < device_count; i++)
        if (devices[i].id == id)
            return &devices[i];
    if (device_count == MOST_DEVICES)
        return NULL;

    char name[NAME_SIZE], label[NAME_SIZE + 16];
    ask_name(id, name);
    unsigned number = number_among_namesakes(id, name);
    snprintf(label, sizeof label, "%s #%u", name, number);
    devices[device_count] =
        (ProfDevice){.id = id, .track = prof_private_add_device(number > 1 ? label : name)};
    return &devices[device_count++];
}
