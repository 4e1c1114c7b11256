/* An OpenCL driver that runs nothing. It has two devices of one name, whose clock is far from the
 * host's and runs fast, and commands that end as a test tells them to. */
#include "objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define CLOCK_OFFSET_NS UINT64_C(7000000000000000)
#define YEAR_NS UINT64_C(31536000000000000)
#define EXPORT __attribute__((visibility("default")))

// NOLINTBEGIN(misc-unused-parameters)

struct _cl_command_queue {
    Object object;
    cl_device_id device;
    cl_command_queue_properties properties;
    cl_command_queue next_released;
};

struct _cl_event {
    Object object;
    int references;
    cl_command_queue queue;
    cl_command_type type;
    MockFate fate;
    int finishes_before;
    cl_ulong queued, start, end;
    cl_bool has_times;
};

cl_icd_dispatch dispatch;
static Object platform = {&dispatch}, devices[2] = {{&dispatch}, {&dispatch}};
static Object anything = {&dispatch};
MockControl control = {.duration_ns = 1000};
static int finishes;
static cl_ulong last_end;
static cl_command_queue released;

static uint64_t device_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t host = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    return CLOCK_OFFSET_NS + host + (uint64_t)((double)host * MOCK_DRIFT);
}

static cl_int answer(const void *data, size_t length, size_t size, void *value, size_t *size_ret)
{
    if (value && size < length)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, length);
    if (size_ret)
        *size_ret = length;
    return CL_SUCCESS;
}

#define ANSWER(type, ...) answer(&(type){__VA_ARGS__}, sizeof(type), size, value, size_ret)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, size, value, size_ret)

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms)
        *platforms = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int get_platform_info(cl_platform_id id, QUESTION)
{
    return ANSWER_TEXT(what == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : what == CL_PLATFORM_VERSION  ? "OpenCL 3.0 mock"
                       : what == CL_PLATFORM_NAME     ? mock_platform_name()
                                                      : "MOCK");
}

static cl_int get_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *ids,
                          cl_uint *count)
{
    for (cl_uint i = 0; ids && i < room && i < 2; i++)
        ids[i] = (cl_device_id)&devices[i];
    if (count)
        *count = 2;
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id id, QUESTION)
{
    if (what == CL_DEVICE_PARENT_DEVICE)
        return ANSWER(void *, NULL);
    if (what == CL_DEVICE_TYPE)
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    if (what == CL_DEVICE_PROFILING_TIMER_RESOLUTION)
        return ANSWER(size_t, 1);
    return what == CL_DEVICE_PLATFORM ? ANSWER(void *, &platform) : ANSWER_TEXT("mock");
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *error)
{
    return (cl_context)&anything;
}

static cl_int get_context_info(cl_context context, QUESTION)
{
    return ANSWER(void *, &devices[0]);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error)
{
    cl_bool is_refused = control.refuses_profiling && (properties & CL_QUEUE_PROFILING_ENABLE);
    cl_command_queue queue = is_refused ? NULL : released ? released : calloc(1, sizeof *queue);
    if (queue) {
        released = queue->next_released;
        *queue = (struct _cl_command_queue){{&dispatch}, device, properties, NULL};
        control.live_queues++;
    }
    if (error)
        *error = queue ? CL_SUCCESS : CL_INVALID_QUEUE_PROPERTIES;
    return queue;
}

/* As on AMD's driver, events do not keep a queue alive. Any use of it crashes from now on, until
 * the next queue gets its address. */
static cl_int release_queue(cl_command_queue queue)
{
    *queue = (struct _cl_command_queue){.next_released = released};
    released = queue;
    control.live_queues--;
    return CL_SUCCESS;
}

static cl_command_queue create_queue_from_list(cl_context context, cl_device_id device,
                                               const cl_queue_properties *list, cl_int *error)
{
    return create_queue(context, device, list && *list == CL_QUEUE_PROPERTIES ? list[1] : 0, error);
}

static cl_int set_queue_property(cl_command_queue queue, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties *old)
{
    if (old)
        *old = queue->properties;
    queue->properties = enable ? queue->properties | properties : queue->properties & ~properties;
    return CL_SUCCESS;
}

static cl_int get_queue_info(cl_command_queue queue, QUESTION)
{
    if (what == CL_QUEUE_CONTEXT)
        return ANSWER(void *, &anything);
    return what == CL_QUEUE_DEVICE ? ANSWER(cl_device_id, queue->device)
                                   : ANSWER(cl_command_queue_properties, queue->properties);
}

static cl_int finish(cl_command_queue queue)
{
    __atomic_add_fetch(&finishes, 1, __ATOMIC_RELAXED);
    while (device_now() < last_end)
        usleep(100);
    return CL_SUCCESS;
}

static cl_int enqueue(cl_command_type type, const MockWord *words, size_t event_at)
{
    memcpy(control.arguments, words, sizeof control.arguments);
    cl_event *slot = (cl_event *)words[event_at];
    if (control.fate == MOCK_IS_REFUSED || (type == CL_COMMAND_MARKER && event_at == 1 && !slot))
        return CL_INVALID_VALUE;
    cl_ulong queued = device_now();
    cl_ulong start = (control.is_serial && last_end > queued ? last_end : queued) + control.wait_ns;
    cl_ulong end = start + control.duration_ns;
    last_end = end > last_end ? end : last_end;
    control.true_start = (uint64_t)((double)(start - CLOCK_OFFSET_NS) / (1 + MOCK_DRIFT));
    if (control.is_serial && type == CL_COMMAND_READ_BUFFER && (cl_bool)words[2])
        finish(NULL);
    if (!slot)
        return CL_SUCCESS;
    *slot = control.fate == MOCK_NULL_EVENT ? NULL : malloc(sizeof **slot);
    if (*slot) {
        cl_command_queue queue = (cl_command_queue)words[0];
        **slot =
            (struct _cl_event){.object = {&dispatch},
                               .references = 1,
                               .queue = queue,
                               .type = type,
                               .fate = control.fate,
                               .finishes_before = finishes,
                               .queued = queued,
                               .start = start,
                               .end = end,
                               .has_times = (queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0};
        __atomic_add_fetch(&control.live_events, 1, __ATOMIC_RELAXED);
    }
    return CL_SUCCESS;
}

static cl_int retain_event(cl_event event)
{
    __atomic_add_fetch(&event->references, 1, __ATOMIC_RELAXED);
    return CL_SUCCESS;
}

static cl_int release_event(cl_event event)
{
    if (__atomic_sub_fetch(&event->references, 1, __ATOMIC_ACQ_REL) == 0) {
        free(event);
        __atomic_sub_fetch(&control.live_events, 1, __ATOMIC_RELAXED);
    }
    return CL_SUCCESS;
}

static cl_int status_of(cl_event event)
{
    if (event->fate == MOCK_FAILS)
        return CL_OUT_OF_RESOURCES;
    if (event->fate == MOCK_NEVER_ENDS &&
        event->finishes_before == __atomic_load_n(&finishes, __ATOMIC_RELAXED))
        return CL_QUEUED;
    return device_now() < event->end ? CL_RUNNING : CL_COMPLETE;
}

static cl_int get_event_info(cl_event event, QUESTION)
{
    while (__atomic_load_n(&control.hangs, __ATOMIC_RELAXED))
        pause();
    if (what == CL_EVENT_COMMAND_QUEUE)
        return ANSWER(cl_command_queue, event->queue);
    return what == CL_EVENT_COMMAND_TYPE ? ANSWER(cl_command_type, event->type)
                                         : ANSWER(cl_int, status_of(event));
}

static cl_int get_event_times(cl_event event, QUESTION)
{
    if (!event->has_times || status_of(event) != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    MockFate fate = event->fate;
    if (fate == MOCK_PLACEHOLDER_TIMES)
        return ANSWER(cl_ulong, what - CL_PROFILING_COMMAND_QUEUED);
    if (what == CL_PROFILING_COMMAND_START)
        return ANSWER(cl_ulong, fate == MOCK_ZERO_START ? 0 : event->start);
    if (what == CL_PROFILING_COMMAND_END)
        return ANSWER(cl_ulong, fate == MOCK_END_BEFORE_START ? event->start - 1
                                : fate == MOCK_LASTS_A_YEAR   ? event->start + YEAR_NS
                                                              : event->end);
    return ANSWER(cl_ulong, fate == MOCK_ZERO_QUEUED ? 0 : event->queued);
}

static cl_int succeed(void *object)
{
    return CL_SUCCESS;
}

/* The context doubles as the one program, buffer and image, and as the kernel "step". */
static void *create_anything(cl_context context)
{
    return &anything;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error)
{
    cl_kernel kernel = malloc(sizeof *kernel);
    kernel->object.dispatch = &dispatch;
    snprintf(kernel->name, sizeof kernel->name, "%s", name);
    return kernel;
}

static cl_int get_kernel_info(cl_kernel kernel, QUESTION)
{
    const char *name = kernel == (cl_kernel)&anything ? "step" : kernel->name;
    return what == CL_KERNEL_PROGRAM ? ANSWER(void *, &anything) : ANSWER_TEXT(name);
}

static cl_int get_kernel_memory(cl_kernel kernel, cl_device_id device, QUESTION)
{
    return ANSWER(cl_ulong, what == CL_KERNEL_LOCAL_MEM_SIZE ? 512 : 64);
}

static cl_int get_program_info(cl_program program, QUESTION)
{
    return CL_INVALID_VALUE;
}

static cl_int get_build_info(cl_program program, cl_device_id device, QUESTION)
{
    return ANSWER_TEXT("-DMOCK=1");
}

static cl_int get_image_info(cl_mem image, QUESTION)
{
    return ANSWER(size_t, MOCK_PIXEL_BYTES);
}

static cl_int get_object_info(cl_mem object, QUESTION)
{
    if (what == CL_MEM_CONTEXT)
        return ANSWER(void *, &anything);
    return ANSWER(size_t, what == CL_MEM_SIZE ? MOCK_OBJECT_BYTES : 0);
}

static void *allocate(cl_context context, cl_svm_mem_flags flags, size_t size, unsigned alignment)
{
    static char memory;
    return &memory;
}

/* The call, its command's type, and the place of its event among the arguments. */
#define FOR_EACH_CALL(each)                                 \
    each(NDRangeKernel, NDRANGE_KERNEL, 8);                 \
    each(Task, TASK, 4);                                    \
    each(NativeKernel, NATIVE_KERNEL, 9);                   \
    each(ReadBuffer, READ_BUFFER, 8);                       \
    each(WriteBuffer, WRITE_BUFFER, 8);                     \
    each(CopyBuffer, COPY_BUFFER, 8);                       \
    each(FillBuffer, FILL_BUFFER, 8);                       \
    each(ReadBufferRect, READ_BUFFER_RECT, 13);             \
    each(WriteBufferRect, WRITE_BUFFER_RECT, 13);           \
    each(CopyBufferRect, COPY_BUFFER_RECT, 12);             \
    each(ReadImage, READ_IMAGE, 10);                        \
    each(WriteImage, WRITE_IMAGE, 10);                      \
    each(CopyImage, COPY_IMAGE, 8);                         \
    each(FillImage, FILL_IMAGE, 7);                         \
    each(CopyImageToBuffer, COPY_IMAGE_TO_BUFFER, 8);       \
    each(CopyBufferToImage, COPY_BUFFER_TO_IMAGE, 8);       \
    each(MapBuffer, MAP_BUFFER, 8);                         \
    each(MapImage, MAP_IMAGE, 10);                          \
    each(UnmapMemObject, UNMAP_MEM_OBJECT, 5);              \
    each(MigrateMemObjects, MIGRATE_MEM_OBJECTS, 6);        \
    each(SVMFree, SVM_FREE, 7);                             \
    each(SVMMemcpy, SVM_MEMCPY, 7);                         \
    each(SVMMemFill, SVM_MEMFILL, 7);                       \
    each(SVMMap, SVM_MAP, 7);                               \
    each(SVMUnmap, SVM_UNMAP, 4);                           \
    each(SVMMigrateMem, SVM_MIGRATE_MEM, 7);                \
    each(Marker, MARKER, 1);                                \
    each(MarkerWithWaitList, MARKER, 3);                    \
    each(BarrierWithWaitList, BARRIER, 3);                  \
    each(AcquireGLObjects, ACQUIRE_GL_OBJECTS, 5);          \
    each(ReleaseGLObjects, RELEASE_GL_OBJECTS, 5);          \
    each(AcquireEGLObjectsKHR, ACQUIRE_EGL_OBJECTS_KHR, 5); \
    each(ReleaseEGLObjectsKHR, RELEASE_EGL_OBJECTS_KHR, 5)

#define CL_COMMAND_EXTENSION 0x7777

/* A mapping is at the address of `anything`. */
#define DEFINE_CALL(call, type, event_at)                                             \
    static MockWord enqueue_##call(MOCK_PARAMETERS)                                   \
    {                                                                                 \
        MockWord words[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n};                \
        cl_int error = enqueue(CL_COMMAND_##type, words, event_at);                   \
        return strncmp(#call, "Map", 3) == 0 ? (MockWord)&anything : (MockWord)error; \
    }                                                                                 \
    _Static_assert((event_at) < MOCK_MAX_WORDS, #call)

FOR_EACH_CALL(DEFINE_CALL);
DEFINE_CALL(Extension, EXTENSION, 12);

static MockWord enqueue_known_extension(MOCK_PARAMETERS)
{
    MockWord words[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n};
    return (MockWord)enqueue(CL_COMMAND_MEMCPY_INTEL, words, control.event_at);
}

/* A command buffer is its queue. */
static void *create_command_buffer(cl_uint count, cl_command_queue *queues)
{
    return *queues;
}

static cl_int enqueue_command_buffer(cl_uint count, cl_command_queue *queues, void *buffer,
                                     cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    MockWord words[MOCK_MAX_WORDS] = {(MockWord)(count ? *queues : buffer), 0, (MockWord)event};
    cl_int error = enqueue(CL_COMMAND_COMMAND_BUFFER_KHR, words, 2);
    if (error == CL_SUCCESS && event && *event && control.manner == MOCK_LIKE_POCL)
        (*event)->start = (*event)->end;
    return error;
}

static void *allocate_on_device(cl_context context, cl_device_id device, const void *properties,
                                size_t size, cl_uint alignment, cl_int *error)
{
    if (error)
        *error = size ? CL_SUCCESS : CL_INVALID_BUFFER_SIZE;
    return size ? malloc(1) : NULL;
}

static cl_int free_block(cl_context context, void *block)
{
    free(block);
    return CL_SUCCESS;
}

static void *create_program_from_il(cl_context context)
{
    return context;
}

static void *get_extension_of(cl_platform_id id, const char *name)
{
    const struct {
        const char *name;
        void *address;
    } known[] = {{"clIcdGetPlatformIDsKHR", get_platforms},
                 {"clGetPlatformInfo", get_platform_info},
                 {"clCreateCommandQueueWithPropertiesKHR", create_queue_from_list},
                 {"clEnqueueSomethingMOCK", enqueue_Extension},
                 {"clCreateCommandBufferKHR", create_command_buffer},
                 {"clEnqueueCommandBufferKHR", enqueue_command_buffer},
                 {"clDeviceMemAllocINTEL", allocate_on_device},
                 {"clMemBlockingFreeINTEL", free_block},
                 {"clCreateProgramWithILKHR", create_program_from_il},
                 {MOCK_CONTROL, &control}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(name, known[i].name) == 0)
            return known[i].address;
    return control.event_at && strncmp(name, "clEnqueue", 9) == 0 ? enqueue_known_extension : NULL;
}

EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    return get_extension_of(NULL, name);
}

#define FILL_SLOT(call, type, event_at) dispatch.clEnqueue##call = (void *)enqueue_##call

__attribute__((constructor)) static void fill_dispatch(void)
{
    dispatch = (cl_icd_dispatch){
        .clGetPlatformInfo = get_platform_info,
        .clGetDeviceIDs = get_devices,
        .clGetDeviceInfo = get_device_info,
        .clCreateContext = create_context,
        .clGetContextInfo = get_context_info,
        .clCreateCommandQueue = create_queue,
        .clSetCommandQueueProperty = set_queue_property,
        .clGetCommandQueueInfo = get_queue_info,
        .clReleaseCommandQueue = release_queue,
        .clFinish = finish,
        .clFlush = (void *)succeed,
        .clCreateBuffer = (void *)create_anything,
        .clCreateProgramWithSource = (void *)create_anything,
        .clBuildProgram = (void *)succeed,
        .clCreateKernel = create_kernel,
        .clSetKernelArg = (void *)succeed,
        .clRetainEvent = retain_event,
        .clReleaseEvent = release_event,
        .clGetEventInfo = get_event_info,
        .clGetEventProfilingInfo = get_event_times,
        .clGetKernelInfo = get_kernel_info,
        .clGetKernelWorkGroupInfo = get_kernel_memory,
        .clGetProgramInfo = get_program_info,
        .clGetProgramBuildInfo = get_build_info,
        .clGetImageInfo = get_image_info,
        .clGetMemObjectInfo = get_object_info,
        .clSVMAlloc = allocate,
        .clGetExtensionFunctionAddressForPlatform = get_extension_of,
    };
    FOR_EACH_CALL(FILL_SLOT);
    mock_add_manners();
    mock_add_fault();
}
// NOLINTEND(misc-unused-parameters)
