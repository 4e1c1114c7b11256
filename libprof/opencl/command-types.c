#include "opencl/command-types.h"

#include <CL/cl_egl.h>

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
};

ProfCommandType prof_command_type(cl_command_type type)
{
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (types[i].code == type)
            return types[i].type;
    return (ProfCommandType){NULL, PROF_KIND_COMMAND};
}
