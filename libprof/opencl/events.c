#include "opencl/events.h"

#include "base/atomics.h"
#include "opencl/collector.h"

#include <CL/cl_egl.h>
#include <string.h>

#define COMMAND_BUFFER_CALL "clEnqueueCommandBufferKHR"

static const struct {
    cl_command_type code;
    ProfCommandType type;
} types[] = {
    {CL_COMMAND_NDRANGE_KERNEL, {"clEnqueueNDRangeKernel", PROF_KIND_KERNEL}},
    {CL_COMMAND_TASK, {"clEnqueueTask", PROF_KIND_KERNEL}},
    {CL_COMMAND_NATIVE_KERNEL, {"clEnqueueNativeKernel", PROF_KIND_KERNEL}},
    {CL_COMMAND_READ_BUFFER, {"clEnqueueReadBuffer", PROF_KIND_TRANSFER}},
    {CL_COMMAND_WRITE_BUFFER, {"clEnqueueWriteBuffer", PROF_KIND_TRANSFER}},
    {CL_COMMAND_COPY_BUFFER, {"clEnqueueCopyBuffer", PROF_KIND_TRANSFER}},
    {CL_COMMAND_READ_BUFFER_RECT, {"clEnqueueReadBufferRect", PROF_KIND_TRANSFER}},
    {CL_COMMAND_WRITE_BUFFER_RECT, {"clEnqueueWriteBufferRect", PROF_KIND_TRANSFER}},
    {CL_COMMAND_COPY_BUFFER_RECT, {"clEnqueueCopyBufferRect", PROF_KIND_TRANSFER}},
    {CL_COMMAND_FILL_BUFFER, {"clEnqueueFillBuffer", PROF_KIND_TRANSFER}},
    {CL_COMMAND_READ_IMAGE, {"clEnqueueReadImage", PROF_KIND_TRANSFER}},
    {CL_COMMAND_WRITE_IMAGE, {"clEnqueueWriteImage", PROF_KIND_TRANSFER}},
    {CL_COMMAND_COPY_IMAGE, {"clEnqueueCopyImage", PROF_KIND_TRANSFER}},
    {CL_COMMAND_FILL_IMAGE, {"clEnqueueFillImage", PROF_KIND_TRANSFER}},
    {CL_COMMAND_COPY_IMAGE_TO_BUFFER, {"clEnqueueCopyImageToBuffer", PROF_KIND_TRANSFER}},
    {CL_COMMAND_COPY_BUFFER_TO_IMAGE, {"clEnqueueCopyBufferToImage", PROF_KIND_TRANSFER}},
    {CL_COMMAND_MAP_BUFFER, {"clEnqueueMapBuffer", PROF_KIND_TRANSFER}},
    {CL_COMMAND_MAP_IMAGE, {"clEnqueueMapImage", PROF_KIND_TRANSFER}},
    {CL_COMMAND_UNMAP_MEM_OBJECT, {"clEnqueueUnmapMemObject", PROF_KIND_TRANSFER}},
    {CL_COMMAND_MIGRATE_MEM_OBJECTS, {"clEnqueueMigrateMemObjects", PROF_KIND_TRANSFER}},
    {CL_COMMAND_SVM_MEMCPY, {"clEnqueueSVMMemcpy", PROF_KIND_TRANSFER}},
    {CL_COMMAND_SVM_MEMFILL, {"clEnqueueSVMMemFill", PROF_KIND_TRANSFER}},
    {CL_COMMAND_SVM_MAP, {"clEnqueueSVMMap", PROF_KIND_TRANSFER}},
    {CL_COMMAND_SVM_UNMAP, {"clEnqueueSVMUnmap", PROF_KIND_TRANSFER}},
    {CL_COMMAND_SVM_MIGRATE_MEM, {"clEnqueueSVMMigrateMem", PROF_KIND_TRANSFER}},
    {CL_COMMAND_SVM_FREE, {"clEnqueueSVMFree", PROF_KIND_COMMAND}},
    {CL_COMMAND_MARKER, {"clEnqueueMarker", PROF_KIND_COMMAND}},
    {CL_COMMAND_BARRIER, {"clEnqueueBarrier", PROF_KIND_COMMAND}},
    {CL_COMMAND_ACQUIRE_GL_OBJECTS, {"clEnqueueAcquireGLObjects", PROF_KIND_COMMAND}},
    {CL_COMMAND_RELEASE_GL_OBJECTS, {"clEnqueueReleaseGLObjects", PROF_KIND_COMMAND}},
    {CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR, {"clEnqueueAcquireEGLObjectsKHR", PROF_KIND_COMMAND}},
    {CL_COMMAND_RELEASE_EGL_OBJECTS_KHR, {"clEnqueueReleaseEGLObjectsKHR", PROF_KIND_COMMAND}},
    /* The extensions that the layer times, by number, since older headers lack some. */
    {0x12A8, {COMMAND_BUFFER_CALL, PROF_KIND_COMMAND}},
    {0x2042, {"clEnqueueWaitSemaphoresKHR", PROF_KIND_COMMAND}},
    {0x2043, {"clEnqueueSignalSemaphoresKHR", PROF_KIND_COMMAND}},
    {0x2047, {"clEnqueueAcquireExternalMemObjectsKHR", PROF_KIND_COMMAND}},
    {0x2048, {"clEnqueueReleaseExternalMemObjectsKHR", PROF_KIND_COMMAND}},
    {0x4040, {"clEnqueueMigrateMemObjectEXT", PROF_KIND_TRANSFER}},
    {0x409A, {"clEnqueueAcquireVA_APIMediaSurfacesINTEL", PROF_KIND_COMMAND}},
    {0x409B, {"clEnqueueReleaseVA_APIMediaSurfacesINTEL", PROF_KIND_COMMAND}},
    {0x40BA, {"clEnqueueSVMFreeARM", PROF_KIND_COMMAND}},
    {0x40BB, {"clEnqueueSVMMemcpyARM", PROF_KIND_TRANSFER}},
    {0x40BC, {"clEnqueueSVMMemFillARM", PROF_KIND_TRANSFER}},
    {0x40BD, {"clEnqueueSVMMapARM", PROF_KIND_TRANSFER}},
    {0x40BE, {"clEnqueueSVMUnmapARM", PROF_KIND_TRANSFER}},
    {0x40D2, {"clEnqueueAcquireGrallocObjectsIMG", PROF_KIND_COMMAND}},
    {0x40D3, {"clEnqueueReleaseGrallocObjectsIMG", PROF_KIND_COMMAND}},
    {0x40D6, {"clEnqueueGenerateMipmapIMG", PROF_KIND_COMMAND}},
    {0x4204, {"clEnqueueMemFillINTEL", PROF_KIND_TRANSFER}},
    {0x4205, {"clEnqueueMemcpyINTEL", PROF_KIND_TRANSFER}},
    {0x4206, {"clEnqueueMigrateMemINTEL", PROF_KIND_TRANSFER}},
    {0x4207, {"clEnqueueMemAdviseINTEL", PROF_KIND_COMMAND}},
    {0x4214, {"clEnqueueReadHostPipeINTEL", PROF_KIND_TRANSFER}},
    {0x4215, {"clEnqueueWriteHostPipeINTEL", PROF_KIND_TRANSFER}},
};

ProfCommandType prof_event_ask_type(cl_event event)
{
    cl_command_type type = 0;
    if (event)
        prof_driver.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (types[i].code == type)
            return types[i].type;
    return (ProfCommandType){NULL, PROF_KIND_COMMAND};
}

bool prof_event_ask_queue(cl_event event, cl_command_queue *queue)
{
    *queue = NULL;
    return event &&
           prof_driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                                      queue, NULL) == CL_SUCCESS &&
           *queue;
}

static void explain_profiling_once(void)
{
    static bool has_explained;
    if (!prof_exchange(has_explained, true))
        prof_private_warn("prof_cl_event cannot time commands on a queue without profiling. Create "
                          "the queue with CL_QUEUE_PROFILING_ENABLE in its properties");
}

void prof_event_record(cl_event event, const char *name, const ProfQueueInfo *known)
{
    ProfCommandType type = prof_event_ask_type(event);
    ProfCommand command = {
        .event = event, .record = {.kind = type.kind, .values[PROF_VALUE_BYTES] = PROF_NO_VALUE}};
    if (!prof_private_note_zone(&command.record.zone))
        return;
    command.after_call = prof_private_now();
    command.record.name = prof_private_name(name        ? name
                                            : type.call ? type.call
                                                        : "(OpenCL command)");

    cl_command_queue queue;
    if (known)
        command.queue = *known;
    bool has_queue = known || (prof_event_ask_queue(event, &queue) &&
                               prof_queue_info_ask(queue, &command.queue));
    if (has_queue && !(command.queue.properties & CL_QUEUE_PROFILING_ENABLE)) {
        explain_profiling_once();
        prof_private_count_loss(PROF_LOSS_CL_NO_PROFILING, command.record.name);
    } else if (has_queue && type.call && strcmp(type.call, COMMAND_BUFFER_CALL) == 0 &&
               !prof_queue_times_command_buffers(&command.queue)) {
        prof_private_count_loss(PROF_LOSS_CL_EXTENSION, command.record.name);
    } else if (has_queue && prof_driver.clRetainEvent(event) == CL_SUCCESS) {
        prof_collector_add(&command);
    } else {
        prof_private_count_loss(PROF_LOSS_CL_BAD_EVENT, command.record.name);
    }
}
