/* Each device's live bytes, on real runtimes. */
#include "snapshot/analysis/tally-sums.h"
#include "support/device.h"
#include "support/inspect.h"
#include "support/mock.h"

#include <prof.h>

#define OCLGRIND "OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so"
#define BASE (DEVICE_ITEMS * sizeof(cl_int)) /* what device_open() allocates */
#define MIB (UINT64_C(1) << 20)

/* Read from outside, as a viewer would. */
static uint64_t live_bytes(void)
{
    g_autoptr(ProfSnapshot) snapshot = program_read(&(Program){.pid = getpid()});
    g_autoptr(ProfTree) tallies = prof_merge_tallies(snapshot);
    return (uint64_t)prof_device_usage(tallies->top->last_child).memory->open - BASE;
}

SCENARIO(retains_and_releases)
{
    static char data[2 * MIB];
    Device device = device_open(0, 0);
    PROF_BEGIN("load");
    cl_mem whole = clCreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, 2 * MIB, data, NULL);
    cl_mem other = clCreateBuffer(device.context, 0, MIB, NULL, NULL);
    PROF_END("load");
    g_assert_cmpuint(live_bytes(), ==, 3 * MIB);
    clRetainMemObject(other);
    clReleaseMemObject(other);
    g_assert_cmpuint(live_bytes(), ==, 3 * MIB);
    clReleaseMemObject(other);
    g_assert_cmpuint(live_bytes(), ==, 2 * MIB);

    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){0, MIB}, NULL);
    g_assert_nonnull(part);
    clReleaseMemObject(whole);
    g_assert_cmpuint(live_bytes(), ==, 2 * MIB);
    clReleaseMemObject(part);
    g_assert_cmpuint(live_bytes(), ==, 0);

    PROF_SCOPE("leak");
    for (int i = 0; i < 1000; i++)
        clCreateBuffer(device.context, 0, 1000, NULL, NULL);
    g_assert_cmpuint(live_bytes(), ==, 1000000);
    g_assert_cmpint(prof_save_csv("out.csv"), ==, 0);
}

static void test_live_bytes_follow_references_and_sub_buffers(void)
{
    const char *runtimes[] = {NULL, OCLGRIND};
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++) {
        g_autoptr(ProfSnapshot) snapshot = record_with_layer("retains_and_releases", runtimes[i]);
        g_autoptr(GPtrArray) rows = csv_read("out.csv");
        assert_series(rows, "zone", "load", "device_allocated", "unit=B count=2 total=3145728");
        assert_series(rows, "zone", "leak", "device_allocated", "count=1000 total=1000000");
        assert_series(rows, "zone", "clCreateBuffer", "uploaded", "count=1 total=2097152");
        assert_series(rows, "device", snapshot->tracks->top->last_child->name, "memory",
                      "unit=B count=1003 max=3162112 open=1016384");
        g_autofree char *report = dup_as("tree", snapshot);
        assert_contains(report, "3.16 MB at its peak, 1.02 MB unreleased at exit\n");
        assert_matches(report, "^ +1,000 +1.00 MB +leak/clCreateBuffer$");
        assert_contains(report, "CL_MEM_COPY_HOST_PTR uploaded 2.10 MB");
    }
}

SCENARIO(releases_what_is_in_use)
{
    Device device = device_open(0, 0);
    cl_mem buffer = clCreateBuffer(device.context, 0, MIB, NULL, NULL);
    cl_event go = clCreateUserEvent(device.context, NULL);
    clEnqueueFillBuffer(device.queue, buffer, "", 1, 0, MIB, 1, &go, NULL);
    clReleaseMemObject(buffer);
    g_assert_cmpuint(live_bytes(), ==, MIB);
    clSetUserEventStatus(go, CL_COMPLETE);
    clFinish(device.queue);
    WAIT_UNTIL(live_bytes() == 0);

    char *shared = clSVMAlloc(device.context, CL_MEM_READ_WRITE, MIB, 0);
    void *queued = clSVMAlloc(device.context, CL_MEM_READ_WRITE, 2 * MIB, 0);
    prof_reset();
    g_assert_cmpuint(live_bytes(), ==, 3 * MIB);
    clSVMFree(device.context, shared);
    g_assert_cmpuint(live_bytes(), ==, 2 * MIB);
    clEnqueueSVMFree(device.queue, 1, &queued, NULL, NULL, 0, NULL, NULL);
    clFinish(device.queue);
    g_assert_cmpuint(live_bytes(), ==, 0);

    cl_mem image = clCreateImage(device.context, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                                 &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D,
                                                  .image_width = 512,
                                                  .image_height = 512},
                                 NULL, NULL);
    g_assert_cmpuint(live_bytes(), ==, MIB);
    clReleaseMemObject(image);
    clReleaseMemObject(device.buffer);
}

static void test_memory_lives_while_a_command_needs_it(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("releases_what_is_in_use", NULL);
    g_autofree char *report = dup_as("tree", snapshot);
    assert_contains(report, "Memory: 3.16 MB at its peak\n");
    g_assert_null(strstr(report, "unreleased"));
}

SCENARIO(shares_a_context)
{
    cl_device_id ids[] = {device_open(0, 0).id, device_open(1, 0).id};
    clCreateBuffer(clCreateContext(NULL, 2, ids, NULL, NULL, NULL), 0, MIB, NULL, NULL);
}

static void test_a_context_of_several_devices_has_a_row_of_its_own(void)
{
    g_autofree char *settings = with_layer("PROF_KEEP=1");
    g_setenv("POCL_DEVICES", "pthread pthread", TRUE);
    g_autoptr(ProfSnapshot) snapshot = record("shares_a_context", settings);
    g_unsetenv("POCL_DEVICES");
    g_autofree char *report = dup_as("tree", snapshot);
    assert_matches(report, "^Memory of .* #2: 16.4 kB at its peak");
    assert_matches(report, "^Memory of [^#\n]* and 1 more: 1.05 MB at its peak");
}

SCENARIO(uses_unified_memory)
{
    Mock mock = mock_open();
    void *(*allocate)(cl_context, cl_device_id, const void *, size_t, cl_uint, cl_int *) =
        clGetExtensionFunctionAddressForPlatform(mock.platform, "clDeviceMemAllocINTEL");
    cl_int (*release)(cl_context, void *) =
        clGetExtensionFunctionAddressForPlatform(mock.platform, "clMemBlockingFreeINTEL");
    allocate(mock.context, mock.devices[1], NULL, 300, 0, NULL);
    release(mock.context, allocate(mock.context, mock.devices[1], NULL, 4000, 0, NULL));
    g_assert_null(allocate(mock.context, mock.devices[1], NULL, 0, 0, NULL));
}

static void test_unified_memory_is_its_devices(void)
{
    prof_snapshot_free(record_with_layer("uses_unified_memory", "PROF_CSV=out.csv"));
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_series(rows, "device", "mock #2", "memory", "count=2 max=4300 open=300");
    assert_series(rows, "error", "clDeviceMemAllocINTEL", "failures",
                  "count=1 description=CL_INVALID_BUFFER_SIZE");
}

SCENARIO(partitions_again_and_again)
{
    Device device = device_open(0, 0);
    for (int i = 0; i < 70; i++) {
        cl_device_id part;
        const cl_device_partition_property how[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
        g_assert_cmpint(clCreateSubDevices(device.id, how, 1, &part, NULL), ==, CL_SUCCESS);
        cl_context context = clCreateContext(NULL, 1, &part, NULL, NULL, NULL);
        cl_mem buffer = clCreateBuffer(context, 0, 4, NULL, NULL);
        cl_command_queue queue = clCreateCommandQueue(context, part, 0, NULL);
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, "abc", 0, NULL, NULL);
        clReleaseMemObject(buffer);
        clReleaseCommandQueue(queue);
        clReleaseContext(context);
        clReleaseDevice(part);
    }
}

static void test_a_reused_handle_is_a_new_sub_device(void)
{
    /* PoCL 3.1's workers can read a sub-device that has just been freed. */
    g_autoptr(ProfSnapshot) snapshot = record_with_layer(
        "partitions_again_and_again", "POCL_MAX_PTHREAD_COUNT=4 MALLOC_PERTURB_=");
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    int parts = 0;
    PROF_FOR_EACH_CHILD (root, tree->top) {
        if (root->kind != PROF_KIND_DEVICE)
            continue;
        g_autofree char *suffix = g_strdup_printf(", part %d", ++parts);
        g_assert_true(g_str_has_suffix(root->name, parts <= 64 ? suffix : ", later parts"));
        g_assert_cmpuint(root->first_child->figures->count, ==, parts <= 64 ? 1 : 6);
    }
    g_assert_cmpint(parts, ==, 65);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/device-memory/live-bytes-follow-references-and-sub-buffers",
             test_live_bytes_follow_references_and_sub_buffers);
    test_add("/device-memory/memory-lives-while-a-command-needs-it",
             test_memory_lives_while_a_command_needs_it);
    test_add("/device-memory/a-context-of-several-devices-has-a-row-of-its-own",
             test_a_context_of_several_devices_has_a_row_of_its_own);
    test_add("/device-memory/unified-memory-is-its-devices", test_unified_memory_is_its_devices);
    test_add("/device-memory/a-reused-handle-is-a-new-sub-device",
             test_a_reused_handle_is_a_new_sub_device);
    return g_test_run();
}
