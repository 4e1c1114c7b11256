/* Kernels' variants and names in the layer, on the mock driver. */
#include "snapshot/analysis/variant-labels.h"
#include "support/cli.h"
#include "support/inspect.h"
#include "support/mock.h"

#include <CL/cl_icd.h>
#include <prof.h>

#define MANY 3000
#define SYMBOL "_ZTSN3app4BlurIfLi4EEE"

static void launch_named(const Mock *mock, const char *name, size_t items)
{
    cl_kernel kernel = clCreateKernel((cl_program)mock->context, name, NULL);
    clEnqueueNDRangeKernel(mock->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
}

static void launch_every_size(const Mock *mock)
{
    for (size_t items = 1; items <= MANY; items++)
        mock_launch(mock, items, NULL);
}

SCENARIO(changes_its_sizes)
{
    Mock mock = mock_open();
    launch_every_size(&mock);
    launch_every_size(&mock);
    clFinish(mock.queue);
    for (size_t items = 1; items <= 32; items++)
        launch_named(&mock, "late", items);
    mock.queue = clCreateCommandQueue(mock.context, mock.devices[1], 0, NULL);
    mock_launch(&mock, MANY, NULL);
    clFinish(mock.queue);
    PROF_SCOPE("last");
}

static guint count_children(const ProfNode *node)
{
    guint count = 0;
    PROF_FOR_EACH_CHILD (child, node)
        count++;
    return count;
}

static void test_a_kernel_has_thousands(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("changes_its_sizes", NULL);
    assert_losses(snapshot, "");
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    const ProfNode *step = node_at(tree, "mock/step");
    g_assert_cmpuint(count_children(step), ==, MANY);
    PROF_FOR_EACH_CHILD (variant, step)
        g_assert_cmpuint(variant->figures->count, ==, 2);
    g_assert_cmpstr(prof_node_fields(step->first_child).description, ==,
                    "local_memory=512 private_memory=64 options=-DMOCK=1");
}

static void test_those_past_a_kernels_share_leave_room_for_the_rest(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("changes_its_sizes", "PROF_MEMORY=8M");
    assert_losses(snapshot, "5488 too many variants: step");
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    g_assert_cmpuint(node_at(tree, "mock/step")->figures->count, ==, 2 * MANY);
    g_assert_cmpuint(node_at(tree, "mock/step/(other)")->figures->count, ==, 2 * (MANY - 256));
    g_assert_cmpuint(count_children(node_at(tree, "mock/late")), ==, 32);
    assert_contains(node_at(tree, "mock #2/step")->first_child->name, "step global=3000 local");
    g_assert_cmpuint(count_calls(tree, "last"), ==, 1);
}

static cl_program create_program(cl_context context, cl_uint count G_GNUC_UNUSED,
                                 const char **strings G_GNUC_UNUSED,
                                 const size_t *lengths G_GNUC_UNUSED, cl_int *error G_GNUC_UNUSED)
{
    return (cl_program)context;
}

SCENARIO(defines_macros)
{
    Mock mock = mock_open();
    (*(cl_icd_dispatch **)mock.context)->clCreateProgramWithSource = create_program;
    GString *many = g_string_new("#if 0\n");
    for (int i = 0; i < 1000; i++)
        g_string_append_printf(many, "#define SPARE%d 0\n", i);
    g_string_append(many, "#endif\n#define LAST 1");
    const char *parts[] = {
        "#define WGS 64 // 32\r\n#ifndef WGS\n#define WGS 8\n#endif\n#def",
        "ine SPLIT \\\n ( 1 + 2 )\n/* #define NO\n#define NO 1 */ # define FLAG\n"
        "char *s = \"/*\"; char c = '\"';\n#define real unsigned /**/ int\n"
        "#define LONG abcdefghijklmnopqrstuvwxyz\n#define OP(a, b) a, b\n"
        "#define LIST a=1,2\n#define UNSEEN",
        many->str};
    size_t lengths[] = {0, strlen(parts[1]) - strlen("#define UNSEEN"), 0};
    clCreateProgramWithSource(mock.context, 3, parts, lengths, NULL);
    mock_launch(&mock, 1, NULL);
    clFinish(mock.queue);
    g_string_free(many, TRUE);
}

static void test_they_know_the_macros_of_their_source(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("defines_macros", NULL);
    assert_matches(
        prof_node_fields(node_at(snapshot->tracks, "mock/step")->first_child).description,
        "^local_memory=512 private_memory=64 defines=WGS:64,SPLIT:\\(1\\+2\\),FLAG,"
        "real:unsigned%20int,LONG:abcdefghijklmnopqrstuvwx…[0-9a-f]{4},LIST:a%3D1%2C2,LAST:1,"
        "OP\\(\\):a%2Cb(,SPARE\\d+:0){50,100} options=-DMOCK=1$");
}

static char *long_name;

static cl_int get_long_name(cl_kernel kernel G_GNUC_UNUSED, cl_kernel_info what,
                            size_t size G_GNUC_UNUSED, void *value, size_t *size_ret)
{
    if (what != CL_KERNEL_FUNCTION_NAME)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, long_name, strlen(long_name) + 1);
    if (size_ret)
        *size_ret = strlen(long_name) + 1;
    return CL_SUCCESS;
}

SCENARIO(has_cxx_kernels)
{
    Mock mock = mock_open();
    launch_named(&mock, SYMBOL, 1);
    launch_named(&mock, "_Zero", 1);
    clFinish(mock.queue);
    ProfStats stats;
    g_assert_cmpint(prof_query(SYMBOL, NULL, &stats, sizeof stats), ==, 0);

    (*(cl_icd_dispatch **)mock.context)->clGetKernelInfo = get_long_name;
    for (int i = 0; i < 4; i++) {
        g_autofree char *middle = g_strnfill(i < 2 ? 5000 : 899, 'k');
        long_name = g_strdup_printf("%s%s%d", i < 2 ? "" : "_ZTS900", middle, i);
        launch_named(&mock, "", 1);
        g_free(long_name);
    }
    clFinish(mock.queue);
}

static void test_symbols_are_shown_demangled_and_long_names_stay_apart(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("has_cxx_kernels", "PROF_CSV=out.csv");
    assert_losses(snapshot, "");
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    g_autoptr(GString) titles = g_string_new(NULL);
    PROF_FOR_EACH_CHILD (kernel, node_at(tree, "mock"))
        g_string_append_printf(titles, "%s\n", prof_node_title(kernel));
    assert_matches(titles->str, "^app::Blur<float, 4>\n_Zero\n(k{700,800}…[0-9a-f]{8}\n){2}"
                                "(k{100,240}…[0-9a-f]{8}\n)(?!\\2)k{100,240}…[0-9a-f]{8}$");

    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_cells(rows, SYMBOL, "path=" SYMBOL);
    assert_matches(csv_cell(rows, SYMBOL, "variant"), "^" SYMBOL " global=1 ");
    const char *commands[] = {("report out.csv --only " SYMBOL), "report out.csv --only 'app::*'",
                              "report out.csv", "report out.csv -f folded"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(Result) result = cli(commands[i]);
        assert_contains(result.out, "app::Blur<float, 4>");
        g_assert_null(strstr(result.out, SYMBOL));
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/variants/a-kernel-has-thousands", test_a_kernel_has_thousands);
    test_add("/variants/those-past-a-kernels-share-leave-room-for-the-rest",
             test_those_past_a_kernels_share_leave_room_for_the_rest);
    test_add("/variants/they-know-the-macros-of-their-source",
             test_they_know_the_macros_of_their_source);
    test_add("/variants/symbols-are-shown-demangled-and-long-names-stay-apart",
             test_symbols_are_shown_demangled_and_long_names_stay_apart);
    return g_test_run();
}
