#include "opencl/devices.h"

#include <stdio.h>
#include <string.h>

#define MAX_DEVICES 256
#define NAME_SIZE 512

static ProfDevice devices[MAX_DEVICES];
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

/* Numbers the devices that share a name, from 1. It goes by the platform's order, not by first use,
 * so that processes and runs agree on the number. */
static unsigned number_among_same_name(cl_device_id id, const char *name)
{
    cl_platform_id platform = NULL;
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    prof_driver.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    if (platform)
        prof_driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);

    unsigned number = 1;
    for (cl_uint i = 0; i < count && i < MAX_DEVICES; i++) {
        if (ids[i] == id)
            return number;
        char other[NAME_SIZE];
        ask_name(ids[i], other);
        number += strcmp(other, name) == 0;
    }
    return 1;
}

ProfDevice *prof_device_get(const ProfQueueInfo *queue)
{
    cl_device_id whole = queue->whole_device;
    unsigned part = 1;
    for (ProfDevice *device = devices; device < devices + device_count; device++) {
        if (device->id == queue->device && device->whole == whole)
            return device;
        part += device->whole == whole && device->id != whole;
    }
    if (device_count == MAX_DEVICES)
        return NULL;

    char label[NAME_SIZE + 32];
    ask_name(whole, label);
    unsigned number = number_among_same_name(whole, label);
    size_t length = strlen(label);
    if (number > 1)
        length += (size_t)snprintf(label + length, sizeof label - length, " #%u", number);
    if (queue->device != whole)
        snprintf(label + length, sizeof label - length, ", part %u", part);
    devices[device_count] =
        (ProfDevice){.id = queue->device, .whole = whole, .track = prof_private_add_device(label)};
    return &devices[device_count++];
}
