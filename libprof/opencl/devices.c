#include "opencl/devices.h"

#include "base/atomics.h"
#include "base/hash.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define NAME_SIZE (PROF_DEVICE_LABEL_SIZE - 16)
#define MAX_PARTS 64 /* of one device; later ones share a track */
#define LATER_PARTS ((cl_device_id)devices)

/* Covers adding. An error-checking mutex, so that exit handlers that run from a signal handler do
 * not deadlock. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static ProfDevice devices[PROF_MAX_DEVICES];
static size_t device_count;

void prof_devices_forget(void)
{
    lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    device_count = 0;
}

cl_device_id prof_device_ask_whole(cl_device_id id)
{
    cl_device_id parent = NULL;
    prof_driver.clGetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL);
    return parent && parent != id ? prof_device_ask_whole(parent) : id;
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
    cl_device_id ids[PROF_MAX_DEVICES];
    cl_uint count = 0;
    prof_driver.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    if (platform)
        prof_driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, PROF_MAX_DEVICES, ids, &count);

    unsigned number = 1;
    for (cl_uint i = 0; i < count && i < PROF_MAX_DEVICES; i++) {
        if (ids[i] == id)
            return number;
        char other[NAME_SIZE];
        ask_name(ids[i], other);
        number += strcmp(other, name) == 0;
    }
    return 1;
}

void prof_device_ask_label(cl_device_id whole, char label[PROF_DEVICE_LABEL_SIZE])
{
    ask_name(whole, label);
    unsigned number = number_among_same_name(whole, label);
    if (number > 1)
        snprintf(label + strlen(label), 16, " #%u", number);
}

/* Also counts the parts of `key->whole` that there are. */
static ProfDevice *find(const ProfDevice *key, unsigned *parts)
{
    *parts = 0;
    for (ProfDevice *device = devices, *end = devices + prof_acquire(device_count); device < end;
         device++) {
        cl_device_id id = prof_load(device->id);
        if (device->whole == key->whole && device->group == key->group &&
            (id == key->id || (id == LATER_PARTS && key->id != key->whole)))
            return device;
        *parts += device->whole == key->whole && id != key->whole;
    }
    return NULL;
}

static ProfDevice *add(ProfDevice key, const char *label)
{
    if (pthread_mutex_lock(&lock) != 0)
        return NULL;
    unsigned parts;
    ProfDevice *device = find(&key, &parts);
    if (!device && device_count < PROF_MAX_DEVICES) {
        char text[PROF_MAX_NAME];
        if (key.id == key.whole)
            snprintf(text, sizeof text, "%s", label);
        else if (parts < MAX_PARTS)
            snprintf(text, sizeof text, "%.900s, part %u", label, parts + 1);
        else
            snprintf(text, sizeof text, "%.900s, later parts", label);
        key.id = key.id != key.whole && parts >= MAX_PARTS ? LATER_PARTS : key.id;
        key.track = prof_private_add_device(text);
        device = &devices[device_count];
        *device = key;
        prof_publish(device_count, device_count + 1);
    }
    pthread_mutex_unlock(&lock);
    return device;
}

ProfDevice *prof_device_get(cl_device_id id, cl_device_id whole)
{
    /* Quicker than find(), since every command comes here. */
    for (size_t i = 0, count = prof_acquire(device_count); i < count; i++)
        if (prof_load(devices[i].id) == id && devices[i].whole == whole && !devices[i].group)
            return &devices[i];
    ProfDevice key = {.id = id, .whole = whole}, *device = find(&key, &(unsigned){0});
    if (device)
        return device;
    char label[NAME_SIZE + 16];
    prof_device_ask_label(whole, label);
    return add(key, label);
}

ProfDevice *prof_device_of_context(cl_context context)
{
    cl_device_id ids[PROF_MAX_DEVICES];
    size_t size = 0;
    if (prof_driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof ids, ids, &size) !=
            CL_SUCCESS ||
        size < sizeof *ids || size > sizeof ids)
        return NULL;
    size_t count = size / sizeof *ids;
    if (count == 1)
        return prof_device_get(*ids, prof_device_ask_whole(*ids));

    ProfDevice key = {.group = prof_hash_bytes(PROF_HASH_START, ids, size) | 1};
    ProfDevice *group = find(&key, &(unsigned){0});
    if (group)
        return group;
    char first[NAME_SIZE + 16], label[PROF_MAX_NAME];
    cl_device_id whole = prof_device_ask_whole(*ids);
    prof_device_ask_label(whole, first);
    snprintf(label, sizeof label, whole == *ids ? "%s and %zu more" : "%s, %zu parts", first,
             whole == *ids ? count - 1 : count);
    return add(key, label);
}

void prof_device_renew_handle(cl_device_id id)
{
    for (size_t i = 0, count = prof_acquire(device_count); i < count; i++)
        if (prof_load(devices[i].id) == id && devices[i].whole != id)
            prof_store(devices[i].id, NULL);
}
