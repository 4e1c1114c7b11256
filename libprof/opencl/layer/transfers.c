/* The commands that move memory, and how many bytes each one moves. */
#include "opencl/layer/capture.h"
#include "opencl/layer/handle-table.h"
#include "opencl/layer/hooks.h"
#include "opencl/layer/memory.h"

#include <string.h>

#define TRANSFER(call, is_blocking, bytes, ...) \
    PROF_CAPTURE(call, PROF_KIND_TRANSFER, is_blocking, bytes, __VA_ARGS__, PROF_WAITS)

static uint64_t volume_of(const size_t *region)
{
    return region ? region[0] * region[1] * region[2] : PROF_NO_VALUE;
}

static uint64_t pixel_bytes(cl_mem image, const size_t *region)
{
    size_t pixel = 0;
    prof_driver.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    return pixel && region ? pixel * volume_of(region) : PROF_NO_VALUE;
}

/* An unmap is not told its size, and one address can be mapped several times over. */
#define MAX_MAPPINGS 8

typedef struct {
    uint32_t count;
    uint32_t for_writing;         /* a bit for each */
    uint64_t sizes[MAX_MAPPINGS]; /* newest first */
} Mappings;

/* The next three return the command's bytes, and set its direction. */

static uint64_t remember_mapping(ProfCapture *capture, const void *pointer, cl_map_flags flags,
                                 uint64_t bytes)
{
    if (!(flags & CL_MAP_WRITE_INVALIDATE_REGION))
        capture->command.record.direction = PROF_DIRECTION_TO_HOST;
    Mappings mappings = {0};
    prof_handle_table_get(PROF_HANDLES_MAPPINGS, pointer, &mappings, sizeof mappings);
    memmove(mappings.sizes + 1, mappings.sizes, (MAX_MAPPINGS - 1) * sizeof bytes);
    mappings.sizes[0] = bytes;
    mappings.for_writing = mappings.for_writing << 1 | (flags != CL_MAP_READ);
    mappings.count += mappings.count < MAX_MAPPINGS;
    prof_handle_table_put(PROF_HANDLES_MAPPINGS, pointer, &mappings, sizeof mappings);
    return bytes;
}

static uint64_t take_mapping(ProfCapture *capture, const void *pointer)
{
    Mappings mappings;
    if (!prof_handle_table_get(PROF_HANDLES_MAPPINGS, pointer, &mappings, sizeof mappings))
        return PROF_NO_VALUE;
    uint64_t bytes = mappings.sizes[0];
    if (mappings.for_writing & 1)
        capture->command.record.direction = PROF_DIRECTION_TO_DEVICE;
    mappings.for_writing >>= 1;
    memmove(mappings.sizes, mappings.sizes + 1, (MAX_MAPPINGS - 1) * sizeof bytes);
    if (--mappings.count > 0)
        prof_handle_table_put(PROF_HANDLES_MAPPINGS, pointer, &mappings, sizeof mappings);
    else
        prof_handle_table_drop(PROF_HANDLES_MAPPINGS, pointer);
    return bytes;
}

static uint64_t note_migration(ProfCapture *capture, cl_mem_migration_flags flags, uint64_t bytes)
{
    if (!(flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
        capture->command.record.direction =
            flags & CL_MIGRATE_MEM_OBJECT_HOST ? PROF_DIRECTION_TO_HOST : PROF_DIRECTION_TO_DEVICE;
    return bytes;
}

static cl_int hook_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                       size_t offset, size_t size, void *to, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueReadBuffer, blocking, size, buffer, blocking, offset, size, to);
}

static cl_int hook_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                        size_t offset, size_t size, const void *from,
                                        PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueWriteBuffer, blocking, size, buffer, blocking, offset, size, from);
}

static cl_int hook_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                       size_t from_offset, size_t to_offset, size_t size,
                                       PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueCopyBuffer, false, size, from, to, from_offset, to_offset, size);
}

static cl_int hook_clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                       size_t pattern_size, size_t offset, size_t size,
                                       PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueFillBuffer, false, size, buffer, pattern, pattern_size, offset, size);
}

static cl_int hook_clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                           const size_t *origin, const size_t *host_origin,
                                           const size_t *region, size_t row, size_t slice,
                                           size_t host_row, size_t host_slice, void *to,
                                           PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueReadBufferRect, blocking, volume_of(region), buffer, blocking, origin,
             host_origin, region, row, slice, host_row, host_slice, to);
}

static cl_int hook_clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                            const size_t *origin, const size_t *host_origin,
                                            const size_t *region, size_t row, size_t slice,
                                            size_t host_row, size_t host_slice, const void *from,
                                            PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueWriteBufferRect, blocking, volume_of(region), buffer, blocking, origin,
             host_origin, region, row, slice, host_row, host_slice, from);
}

static cl_int hook_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                                           const size_t *from_origin, const size_t *to_origin,
                                           const size_t *region, size_t from_row, size_t from_slice,
                                           size_t to_row, size_t to_slice, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueCopyBufferRect, false, volume_of(region), from, to, from_origin, to_origin,
             region, from_row, from_slice, to_row, to_slice);
}

static cl_int hook_clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                      const size_t *origin, const size_t *region, size_t row,
                                      size_t slice, void *to, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueReadImage, blocking, pixel_bytes(image, region), image, blocking, origin,
             region, row, slice, to);
}

static cl_int hook_clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                       const size_t *origin, const size_t *region, size_t row,
                                       size_t slice, const void *from, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueWriteImage, blocking, pixel_bytes(image, region), image, blocking, origin,
             region, row, slice, from);
}

static cl_int hook_clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to,
                                      const size_t *from_origin, const size_t *to_origin,
                                      const size_t *region, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueCopyImage, false, pixel_bytes(from, region), from, to, from_origin, to_origin,
             region);
}

static cl_int hook_clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *color,
                                      const size_t origin[3], const size_t region[3],
                                      PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueFillImage, false, pixel_bytes(image, region), image, color, origin, region);
}

static cl_int hook_clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                              const size_t *origin, const size_t *region,
                                              size_t offset, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueCopyImageToBuffer, false, pixel_bytes(image, region), image, buffer, origin,
             region, offset);
}

static cl_int hook_clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                              size_t offset, const size_t *origin,
                                              const size_t *region, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueCopyBufferToImage, false, pixel_bytes(image, region), buffer, image, offset,
             origin, region);
}

static void end_mapping(ProfCapture *capture, const void *pointer, cl_map_flags flags,
                        uint64_t bytes)
{
    capture->command.record.values[PROF_VALUE_BYTES] =
        remember_mapping(capture, pointer, flags, bytes);
    prof_capture_end(capture);
}

static void *hook_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                     cl_map_flags flags, size_t offset, size_t size,
                                     PROF_WAITS_AND_EVENT, cl_int *programs_error)
{
    ProfCapture capture;
    cl_int own_error = CL_SUCCESS, *error = programs_error ? programs_error : &own_error;
    cl_event *slot = prof_capture_begin(&capture, "clEnqueueMapBuffer", PROF_KIND_TRANSFER, queue,
                                        blocking, event);
    void *pointer = prof_driver.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size,
                                                   PROF_WAITS, slot, error);
    if (prof_capture_returned(&capture, pointer ? CL_SUCCESS : *error))
        end_mapping(&capture, pointer, flags, size);
    return pointer;
}

static void *hook_clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                    cl_map_flags flags, const size_t *origin, const size_t *region,
                                    size_t *row, size_t *slice, PROF_WAITS_AND_EVENT,
                                    cl_int *programs_error)
{
    ProfCapture capture;
    cl_int own_error = CL_SUCCESS, *error = programs_error ? programs_error : &own_error;
    cl_event *slot = prof_capture_begin(&capture, "clEnqueueMapImage", PROF_KIND_TRANSFER, queue,
                                        blocking, event);
    void *pointer = prof_driver.clEnqueueMapImage(queue, image, blocking, flags, origin, region,
                                                  row, slice, PROF_WAITS, slot, error);
    if (prof_capture_returned(&capture, pointer ? CL_SUCCESS : *error))
        end_mapping(&capture, pointer, flags, pixel_bytes(image, region));
    return pointer;
}

static cl_int hook_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *pointer,
                                           PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueUnmapMemObject, false, take_mapping(&capture, pointer), memory, pointer);
}

static uint64_t object_bytes(cl_uint count, const cl_mem *objects)
{
    uint64_t bytes = 0;
    for (cl_uint i = 0; i < count; i++) {
        size_t size;
        if (prof_driver.clGetMemObjectInfo(objects[i], CL_MEM_SIZE, sizeof size, &size, NULL) !=
            CL_SUCCESS)
            return PROF_NO_VALUE;
        bytes += size;
    }
    return bytes;
}

static cl_int hook_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count,
                                              const cl_mem *objects, cl_mem_migration_flags flags,
                                              PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueMigrateMemObjects, false,
             note_migration(&capture, flags, object_bytes(count, objects)), count, objects, flags);
}

static cl_int hook_clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to,
                                      const void *from, size_t size, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueSVMMemcpy, blocking, size, blocking, to, from, size);
}

static cl_int hook_clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern,
                                       size_t pattern_size, size_t size, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueSVMMemFill, false, size, to, pattern, pattern_size, size);
}

static cl_int hook_clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
                                   void *pointer, size_t size, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueSVMMap, blocking, remember_mapping(&capture, pointer, flags, size), blocking,
             flags, pointer, size);
}

static cl_int hook_clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueSVMUnmap, false, take_mapping(&capture, pointer), pointer);
}

/* No size means the whole allocation. */
static uint64_t range_bytes(cl_uint count, const void **pointers, const size_t *sizes)
{
    uint64_t bytes = 0;
    for (cl_uint i = 0; i < count; i++) {
        uint64_t size = sizes ? sizes[i] : 0;
        if (!size && !prof_memory_get_size(pointers[i], &size))
            return PROF_NO_VALUE;
        bytes += size;
    }
    return bytes;
}

static cl_int hook_clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count,
                                          const void **pointers, const size_t *sizes,
                                          cl_mem_migration_flags flags, PROF_WAITS_AND_EVENT)
{
    TRANSFER(clEnqueueSVMMigrateMem, false,
             note_migration(&capture, flags, range_bytes(count, pointers, sizes)), count, pointers,
             sizes, flags);
}

void prof_hook_transfers(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clEnqueueReadBuffer);
    PROF_HOOK(table, clEnqueueWriteBuffer);
    PROF_HOOK(table, clEnqueueCopyBuffer);
    PROF_HOOK(table, clEnqueueFillBuffer);
    PROF_HOOK(table, clEnqueueReadBufferRect);
    PROF_HOOK(table, clEnqueueWriteBufferRect);
    PROF_HOOK(table, clEnqueueCopyBufferRect);
    PROF_HOOK(table, clEnqueueReadImage);
    PROF_HOOK(table, clEnqueueWriteImage);
    PROF_HOOK(table, clEnqueueCopyImage);
    PROF_HOOK(table, clEnqueueFillImage);
    PROF_HOOK(table, clEnqueueCopyImageToBuffer);
    PROF_HOOK(table, clEnqueueCopyBufferToImage);
    PROF_HOOK(table, clEnqueueMapBuffer);
    PROF_HOOK(table, clEnqueueMapImage);
    PROF_HOOK(table, clEnqueueUnmapMemObject);
    PROF_HOOK(table, clEnqueueMigrateMemObjects);
    PROF_HOOK(table, clEnqueueSVMMemcpy);
    PROF_HOOK(table, clEnqueueSVMMemFill);
    PROF_HOOK(table, clEnqueueSVMMap);
    PROF_HOOK(table, clEnqueueSVMUnmap);
    PROF_HOOK(table, clEnqueueSVMMigrateMem);
}
