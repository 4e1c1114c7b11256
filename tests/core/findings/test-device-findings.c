/* Findings on OpenCL programs. */
#include "core/findings/planted.h"
#include "support/device.h"

#include <prof.h>

#define ITEMS (1 << 18)

static const char *source = "kernel void advance(global float *a) {"
                            "    size_t i = get_global_id(0); a[i] = a[i] * 0.999f + 0.001f; }";

static void launch(const Device *device, size_t local)
{
    clEnqueueNDRangeKernel(device->queue, device->kernel, 1, NULL, &(size_t){ITEMS}, &local, 0,
                           NULL, NULL);
}

static cl_program build(const Device *device, const char *text)
{
    cl_program program = clCreateProgramWithSource(device->context, 1, &text, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    return program;
}

/* The figures start once the driver has compiled all that it needs. */
static Device start(void)
{
    Device device = device_open(0, 0);
    device.kernel = clCreateKernel(build(&device, source), "advance", NULL);
    device.buffer = clCreateBuffer(device.context, 0, ITEMS * sizeof(float), NULL, NULL);
    clSetKernelArg(device.kernel, 0, sizeof(cl_mem), &device.buffer);
    clEnqueueFillBuffer(device.queue, device.buffer, &(float){1}, sizeof(float), 0,
                        ITEMS * sizeof(float), 0, NULL, NULL);
    launch(&device, 1);
    launch(&device, 256);
    clFinish(device.queue);
    prof_reset();
    return device;
}

static void starve(const Device *device)
{
    for (int i = 0; i < 100; i++) {
        launch(device, 256);
        if (is_repaired())
            clFlush(device->queue);
        else
            clEnqueueReadBuffer(device->queue, device->buffer, CL_TRUE, 0, sizeof(float),
                                &(float){0}, 0, NULL, NULL);
        g_usleep(4000);
    }
}

static void rebuild(const Device *device)
{
    for (int i = 0; i < 15; i++) {
        if (!is_repaired())
            clReleaseProgram(build(device, source));
        launch(device, 256);
    }
}

static void send_little(const Device *device)
{
    static const float values[4 * 2000];
    size_t size = is_repaired() ? sizeof values : 4 * sizeof *values;
    for (int round = 0; round < 15; round++) {
        for (size_t at = 0; at < sizeof values; at += size)
            clEnqueueWriteBuffer(device->queue, device->buffer, CL_TRUE, at, size,
                                 (const char *)values + at, 0, NULL, NULL);
        launch(device, 256);
    }
}

static void use_small_groups(const Device *device)
{
    for (int i = 0; i < 200; i++)
        launch(device, is_repaired() ? 256 : 1);
}

static void leak(const Device *device)
{
    for (int i = 0; i < 40; i++) {
        cl_mem buffer = clCreateBuffer(device->context, 0, 1 << 20, NULL, NULL);
        launch(device, 256);
        if (is_repaired())
            clReleaseMemObject(buffer);
    }
}

/* Its twin sets up many buffers too, between launches, and then works on them. */
static void leak_or_set_up(const Device *device)
{
    for (int i = 0; i < (is_repaired() ? 30 : 0); i++) {
        clCreateBuffer(device->context, 0, 1 << 20, NULL, NULL);
        launch(device, 256);
    }
    leak(device);
}

static void launch_wrongly(const Device *device)
{
    for (int i = 0; i < 50; i++)
        launch(device, is_repaired() ? 256 : 7);
    /* It only probes. */
    clGetDeviceInfo(device->id, 0xffff, 0, NULL, NULL);
}

static void build_wrongly(const Device *device)
{
    build(device, is_repaired() ? source : "kernel void x() { oops }");
}

#define DEVICE_SCENARIO(name)    \
    SCENARIO(name)               \
    {                            \
        Device device = start(); \
        name(&device);           \
        clFinish(device.queue);  \
    }

DEVICE_SCENARIO(starve)
DEVICE_SCENARIO(rebuild)
DEVICE_SCENARIO(send_little)
DEVICE_SCENARIO(use_small_groups)
DEVICE_SCENARIO(leak_or_set_up)
DEVICE_SCENARIO(launch_wrongly)
DEVICE_SCENARIO(build_wrongly)

static void do_all(const Device *device)
{
    starve(device);
    rebuild(device);
    send_little(device);
    use_small_groups(device);
    clFinish(device->queue);
    leak(device);
}

DEVICE_SCENARIO(do_all)

static void test_the_report_has_the_first_three_of_all(void)
{
    g_auto(Result) ran = cli("run -o out.prof -- \"$0\" --scenario do_all");
    assert_matches(ran.errors,
                   "^1\\. .*\\[unreleased-memory\\]\n(.*\n){2}2\\. .*\n(.*\n){2}3\\. .*\n"
                   "(.*\n){2}\\d more; prof-cli findings lists them all$");
    g_autoptr(Json) findings = read_findings("out.prof");
    gint64 before = G_MAXINT64;
    for (guint i = 1; i < json_length(findings); i++) {
        gint64 ns = (gint64)json_number(json_element(findings, i), "at_stake_ns");
        g_assert_cmpint(ns, <=, before);
        before = ns;
    }
}

static void test_a_healthy_process_hides_no_leak(void)
{
    g_auto(Result) leaky = cli("run -o a.csv -- \"$0\" --scenario leak_or_set_up");
    g_auto(Result) healthy =
        cli_with("REPAIRED=1", "run -o b.csv -- \"$0\" --scenario use_small_groups");
    g_assert_cmpint(leaky.status | healthy.status, ==, 0);
    g_auto(Result) both = cli("findings a.csv b.csv");
    assert_matches(both.out, "^1\\. .*\\[unreleased-memory\\]$");
}

int main(int argc, char **argv)
{
    static const Planted planted[] = {
        {"starve", "device-idle", "opencl", "",
         "each of \\d+ gaps after “clEnqueueReadBuffer”, the host"},
        {"rebuild", "repeated-build", "opencl", "clBuildProgram", "“advance” was built 15 times"},
        {"send_little", "small-transfers", "opencl", "clEnqueueWriteBuffer",
         "^30000 calls of “clEnqueueWriteBuffer” moved 16 B or less"},
        {"use_small_groups", "small-work-group", "opencl", "advance",
         "^“advance” ran with a local size of 1, .* in 200 launches"},
        {"leak_or_set_up", "unreleased-memory", "opencl", "clCreateBuffer", "new high 40 times"},
        {"launch_wrongly", "failed-calls", "opencl", "clEnqueueNDRangeKernel (enqueue)",
         "“advance” failed 50 times, with CL_INVALID_WORK_GROUP_SIZE"},
        {"build_wrongly", "failed-calls", "opencl", "clBuildProgram", "The log says: .*oops"},
    };
    test_init(&argc, &argv);
    test_add_planted(planted, G_N_ELEMENTS(planted));
    test_add("/findings/first-three", test_the_report_has_the_first_three_of_all);
    test_add("/findings/two-processes", test_a_healthy_process_hides_no_leak);
    return g_test_run();
}
