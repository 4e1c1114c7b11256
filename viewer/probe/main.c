/* prof-probe: an ordinary OpenCL program, which `prof-cli doctor` runs with and without the layer.
 * It is a process of its own so that a driver can hang or crash in it. */
#include "probe/calls.h"
#include "probe/workloads.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_PLATFORMS 32

static bool map_results(void)
{
    struct stat status;
    if (fstat(PROF_PROBE_FD, &status) != 0 || status.st_size != sizeof *prof_probe_results)
        return false;
    prof_probe_results = mmap(NULL, sizeof *prof_probe_results, PROT_READ | PROT_WRITE, MAP_SHARED,
                              PROF_PROBE_FD, 0);
    close(PROF_PROBE_FD);
    return prof_probe_results != MAP_FAILED &&
           strcmp(prof_probe_results->release, PROF_VERSION) == 0;
}

static void describe(cl_platform_id platform, cl_device_id id, ProfProbeDevice *device)
{
    const size_t room = PROF_PROBE_TEXT_SIZE - 1;
    size_t resolution = 0;
    CALL(clGetPlatformInfo, platform, CL_PLATFORM_NAME, room, device->platform, NULL);
    CALL(clGetDeviceInfo, id, CL_DEVICE_NAME, room, device->name, NULL);
    CALL(clGetDeviceInfo, id, CL_DEVICE_VERSION, room, device->version, NULL);
    CALL(clGetDeviceInfo, id, CL_DRIVER_VERSION, room, device->driver, NULL);
    CALL(clGetDeviceInfo, id, CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof resolution, &resolution,
         NULL);
    device->resolution_ns = resolution;
}

static void list_devices(cl_device_id ids[PROF_PROBE_MAX_DEVICES])
{
    ProfProbeResults *results = prof_probe_results;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    cl_int error = CALL(clGetPlatformIDs, MAX_PLATFORMS, platforms, &platform_count);
    if (error == CL_PLATFORM_NOT_FOUND_KHR)
        return;
    prof_probe_check(error);
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        cl_uint room = PROF_PROBE_MAX_DEVICES - results->device_count, count = 0;
        /* A driver is often installed without its hardware. */
        if (CALL(clGetDeviceIDs, platforms[i], CL_DEVICE_TYPE_ALL, room,
                 ids + results->device_count, &count) != CL_SUCCESS)
            continue;
        for (cl_uint j = 0; j < count && j < room; j++, results->device_count++)
            describe(platforms[i], ids[results->device_count],
                     &results->devices[results->device_count]);
    }
}

int main(void)
{
    if (!map_results()) {
        fputs("prof-probe is only for `prof-cli doctor` of release " PROF_VERSION "\n", stderr);
        return 2;
    }
    ProfProbeResults *results = prof_probe_results;
    cl_device_id ids[PROF_PROBE_MAX_DEVICES] = {0};
    if (prof_probe_open_loader())
        list_devices(ids);
    if (results->task != PROF_PROBE_LIST && results->device >= results->device_count)
        prof_probe_give_up("the device is no longer listed");
    if (results->task == PROF_PROBE_COMMANDS)
        prof_probe_run_commands(ids[results->device]);
    else if (results->task == PROF_PROBE_COST)
        prof_probe_measure_cost(ids[results->device]);
    results->is_done = 1;
    prof_probe_begin_step("exit");
    return EXIT_SUCCESS;
}
