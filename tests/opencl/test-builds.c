/* What the layer records of builds, on PoCL and on a mock that builds in the background. */
#include "snapshot/analysis/builds.h"
#include "snapshot/text/variant-fields.h"
#include "support/cli.h"
#include "support/device.h"
#include "support/inspect.h"
#include "support/mock.h"

#include <CL/cl_icd.h>
#include <glib/gstdio.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfBuilds, prof_builds_clear)

#define KERNELS "kernel void one(global int *x) { *x = N; } kernel void two(void) {}"

/* A line for each: its count, its name without the hash, and its description's first line. */
static char *outline(const ProfBuilds *builds)
{
    GString *text = g_string_new(NULL);
    for (const ProfBuildRow *row = builds->rows; row < builds->rows + builds->row_count; row++)
        g_string_append_printf(text, "%d%s: %s\n", (int)row->tally->figures->count,
                               row->tally->name + 8, row->fields);
    return g_string_free(text, FALSE);
}

static cl_program load(const Device *device, const char *source)
{
    return clCreateProgramWithSource(device->context, 1, &source, NULL, NULL);
}

static void launch(const Device *device, cl_program program)
{
    cl_kernel kernel = clCreateKernel(program, "one", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &device->buffer);
    g_assert_cmpint(clEnqueueTask(device->queue, kernel, 0, NULL, NULL), ==, CL_SUCCESS);
    clFinish(device->queue);
    clReleaseKernel(kernel);
}

static void count_call(cl_program program G_GNUC_UNUSED, void *count)
{
    g_atomic_int_inc((int *)count);
}

static const ProfNode *find_kernel(const ProfSnapshot *snapshot)
{
    const ProfNode *node = snapshot->tracks->top;
    while (node->kind != PROF_KIND_KERNEL)
        node = prof_node_next(node);
    return node;
}

SCENARIO(builds)
{
    static int calls;
    Device device = device_open(0, 0);
    for (int i = 0; i < 3; i++) {
        cl_program program = load(&device, KERNELS);
        clBuildProgram(program, 0, NULL, "-DN=1", i == 1 ? count_call : NULL,
                       i == 1 ? &calls : NULL);
        WAIT_UNTIL(g_atomic_int_get(&calls) == (i > 0));
        launch(&device, program);
    }
    cl_program part = load(&device, "#define N 2\n" KERNELS);
    clCompileProgram(part, 0, NULL, "-w", 0, NULL, NULL, NULL, NULL);
    clCompileProgram(part, 0, NULL, "-w", 0, NULL, NULL, NULL, NULL);
    launch(&device, clLinkProgram(device.context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL));

    /* The compiler writes to stderr too. */
    g_assert_nonnull(freopen("/dev/null", "w", stderr));
    g_assert_cmpint(clBuildProgram(load(&device, KERNELS), 0, NULL, "-DN=oops", NULL, NULL), ==,
                    CL_BUILD_PROGRAM_FAILURE);
    g_assert_cmpint(clBuildProgram(part, 1, NULL, NULL, NULL, NULL), ==, CL_INVALID_VALUE);
}

static void test_builds_have_kernels_options_a_status_and_a_count(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("builds", NULL);
    assert_losses(snapshot, "");
    g_auto(ProfBuilds) builds;
    g_assert_true(prof_builds_collect(&builds, snapshot));
    g_autofree char *text = outline(&builds);
    g_assert_true(g_str_has_prefix(text, "1 failed: options=-DN=oops\n"));
    assert_contains(builds.rows->log, "undeclared identifier 'oops'");
    assert_matches(text, "^3: kernels=one,two options=-DN=1$");
    assert_matches(text, "^2 compiled: defines=N:2 options=-w$");
    assert_matches(text, "^1 linked: kernels=one,two defines=N:2 options=-w$");
    assert_matches(text, "^1: kernels=bump options=$");
    g_assert_true(builds.count == 8 && builds.failures == 1 && builds.repeats == 3);

    const ProfNode *kernel = find_kernel(snapshot);
    g_assert_true(kernel->first_child->next_sibling == kernel->last_child);
    PROF_FOR_EACH_CHILD (variant, kernel) {
        int found = 0;
        for (size_t i = 0; i < builds.row_count; i++)
            found += g_str_has_prefix(builds.rows[i].tally->name,
                                      prof_field_find(variant->name, "build").start);
        g_assert_cmpint(found, ==, 1);
    }
}

/* As pyopencl does, it salts its source. As hashcat does, it gives a binary no options. */
SCENARIO(caches)
{
    Device device = device_open(0, 0);
    g_autofree char *binary = NULL;
    size_t size;
    cl_program program;
    if (g_file_get_contents("kernel.bin", &binary, &size, NULL)) {
        program = clCreateProgramWithBinary(device.context, 1, &device.id, &size,
                                            (const unsigned char **)&binary, NULL, NULL);
        clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    } else {
        g_autofree char *source = g_strdup_printf(
            "#define VW 4\n" KERNELS "\n\n__constant int pyopencl_defeat_cache_%032x = 0;",
            g_random_int());
        program = load(&device, source);
        clBuildProgram(program, 0, NULL, "-DN=7", NULL, NULL);
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
        binary = g_malloc(size);
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
        g_file_set_contents("kernel.bin", binary, (gssize)size, NULL);
    }
    launch(&device, program);
}

/* Its one variant's name and description. */
static char *run_caching_program(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("caches", NULL);
    const ProfNode *variant = find_kernel(snapshot)->first_child;
    return g_strjoin(" ", variant->name, prof_node_fields(variant).description, NULL);
}

static void test_a_cached_binary_is_the_build_that_it_came_from(void)
{
    g_autofree char *cache = g_canonicalize_filename("cache", NULL);
    g_setenv("XDG_CACHE_HOME", cache, TRUE);
    g_autofree char *cold = run_caching_program(), *warm = run_caching_program();
    assert_matches(cold, " defines=VW:4 options=-DN=7$");
    g_assert_cmpstr(warm, ==, cold);

    g_autoptr(GDir) notes = g_dir_open("cache/libprof/builds", 0, NULL);
    g_autofree char *note = g_build_filename("cache/libprof/builds", g_dir_read_name(notes), NULL);
    g_assert_cmpint(truncate(note, 1070), ==, 0);
    g_autofree char *torn = run_caching_program();
    assert_matches(torn, " from=binary options=$");

    g_remove("kernel.bin");
    g_autofree char *cold_again = run_caching_program();
    g_assert_cmpstr(cold_again, ==, cold);
}

/* What the mock's builds do, in place of its own functions. */
static struct {
    Mock mock;
    void (*notify)(cl_program, void *);
    void *data;
    cl_device_id failing;
    gboolean is_over;
} background;

static cl_int answer(const void *bytes, size_t length, size_t size, void *value, size_t *size_ret)
{
    if (value)
        memcpy(value, bytes, MIN(length, size));
    if (size_ret)
        *size_ret = length;
    return CL_SUCCESS;
}

static cl_int start_build(cl_program program G_GNUC_UNUSED, cl_uint count G_GNUC_UNUSED,
                          const cl_device_id *devices G_GNUC_UNUSED,
                          const char *options G_GNUC_UNUSED, void (*notify)(cl_program, void *),
                          void *data)
{
    background.notify = notify;
    background.data = data;
    background.is_over = !notify;
    return CL_SUCCESS;
}

static cl_int get_program_info(cl_program program G_GNUC_UNUSED, cl_program_info what, size_t size,
                               void *value, size_t *size_ret)
{
    if (what == CL_PROGRAM_DEVICES)
        return answer(background.mock.devices, sizeof background.mock.devices, size, value,
                      size_ret);
    return answer("step", sizeof "step", size, value, size_ret);
}

static cl_int get_build_info(cl_program program G_GNUC_UNUSED, cl_device_id device,
                             cl_program_build_info what, size_t size, void *value, size_t *size_ret)
{
    gboolean fails = device == background.failing;
    cl_build_status status = !background.is_over ? CL_BUILD_IN_PROGRESS
                             : fails             ? CL_BUILD_ERROR
                                                 : CL_BUILD_SUCCESS;
    if (what == CL_PROGRAM_BUILD_STATUS)
        return answer(&status, sizeof status, size, value, size_ret);
    g_autofree char *filler = g_strnfill(100000, 'x');
    g_autofree char *text = what == CL_PROGRAM_BUILD_LOG && fails
                                ? g_strconcat("\n\033[31mtoo large\n", filler, NULL)
                                : g_strdup("");
    return answer(text, strlen(text) + 1, size, value, size_ret);
}

#define BUILD_MS 20

static gpointer finish_build(gpointer program)
{
    g_usleep(BUILD_MS * 1000);
    background.is_over = TRUE;
    background.notify(program, background.data);
    return NULL;
}

SCENARIO(builds_in_the_background)
{
    Mock mock = background.mock = mock_open();
    cl_icd_dispatch *driver = *(cl_icd_dispatch **)mock.context;
    driver->clBuildProgram = start_build;
    driver->clGetProgramInfo = get_program_info;
    driver->clGetProgramBuildInfo = get_build_info;
    cl_program program = (cl_program)mock.context;
    for (int i = 0; i < 2; i++)
        clBuildProgram(program, 1, &mock.devices[i], NULL, NULL, NULL);

    int calls = 0;
    for (int i = 0; i < 2; i++) {
        background.failing = i == 1 ? mock.devices[1] : NULL;
        clBuildProgram(program, 0, NULL, NULL, count_call, &calls);
        g_thread_join(g_thread_new("compiler", finish_build, program));
    }
    g_assert_cmpint(calls, ==, 2);
}

static void test_a_build_lasts_until_its_callback_and_knows_its_devices(void)
{
    g_autoptr(ProfSnapshot) snapshot =
        record_with_layer("builds_in_the_background", "PROF_CSV=out.csv");
    g_auto(ProfBuilds) builds;
    g_assert_true(prof_builds_collect(&builds, snapshot));
    g_assert_true(builds.row_count == 4 && builds.failures == 1 && builds.repeats == 0);
    int for_both = 0;
    for (const ProfBuildRow *row = builds.rows; row < builds.rows + builds.row_count; row++) {
        if (!g_str_equal(row->devices, "mock + mock #2"))
            continue;
        for_both++;
        /* A sleep is never short; the margin is for the rate of a young run's clock. */
        g_assert_cmpuint(row->tally->figures->total, >, BUILD_MS * 900000);
    }
    g_assert_cmpint(for_both, ==, 2);
    g_assert_true(g_str_has_prefix(builds.rows->log, "\033[31mtoo large\nxxx"));
    g_assert_true(g_str_has_suffix(builds.rows->log, "x…"));

    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_series(rows, "error", "clBuildProgram", "failures",
                  "count=1 description=CL_BUILD_PROGRAM_FAILURE");
    g_auto(Result) result = cli("report out.csv");
    assert_contains(result.out, " failed, for mock + mock #2\n  | \\x1B[31mtoo large\n");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/builds/have-kernels-options-a-status-and-a-count",
             test_builds_have_kernels_options_a_status_and_a_count);
    test_add("/builds/a-cached-binary-is-the-build-that-it-came-from",
             test_a_cached_binary_is_the_build_that_it_came_from);
    test_add("/builds/a-build-lasts-until-its-callback-and-knows-its-devices",
             test_a_build_lasts_until_its_callback_and_knows_its_devices);
    return g_test_run();
}
