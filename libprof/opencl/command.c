#include "opencl/command.h"

#define MOST_DEVICES 256

typedef struct {
    cl_device_id id;
    ProfTrack *track;
} Device;

static Device devices[MOST_DEVICES];
static size_t device_count;

void prof_command_forget_devices(void)
{
    device_count = 0;
}

static ProfTrack *track_of(cl_device_id id)
{
    for (size_t i = 0; i < device_count; i++)
        if (devices[i].id == id)
            return devices[i].track;
    if (device_count == MOST_DEVICES)
        return NULL;

    char name[PROF_MAX_NAME + 1] = "";
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    devices[device_count] = (Device){id, prof_private_add_device(name)};
    return devices[device_count++].track;
}

/* Zero if the driver has none. */
static cl_ulong timestamp(cl_event event, cl_profiling_info which)
{
    cl_ulong ns = 0;
    return clGetEventProfilingInfo(event, which, sizeof ns, &ns, NULL) == CL_SUCCESS ? ns : 0;
}

static void record(const ProfCommand *command)
{
    cl_ulong queued = timestamp(command->event, CL_PROFILING_COMMAND_QUEUED);
    cl_ulong start = timestamp(command->event, CL_PROFILING_COMMAND_START);
    cl_ulong end = timestamp(command->event, CL_PROFILING_COMMAND_END);
    if (start == 0 || end < start)
        prof_private_count_loss(PROF_LOSS_CL_BAD_TIMES, &command->origin);
    else
        prof_private_add_command(track_of(command->device), &command->origin, command->kind,
                                 queued > 0 && queued < start ? start - queued : 0, end - start);
}

bool prof_command_try_to_finish(const ProfCommand *command)
{
    cl_int status = CL_COMPLETE;
    cl_int error = clGetEventInfo(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                  &status, NULL);
    if (error != CL_SUCCESS || status < CL_COMPLETE) {
        prof_command_give_up(command, PROF_LOSS_CL_FAILED);
        return true;
    }
    if (status > CL_COMPLETE)
        return false;
    record(command);
    clReleaseEvent(command->event);
    return true;
}

void prof_command_give_up(const ProfCommand *command, ProfLossCause cause)
{
    prof_private_count_loss(cause, &command->origin);
    clReleaseEvent(command->event);
}
