/* Builds and variants in the real window. */
#include "support/device.h"
#include "support/inspect.h"
#include "support/scene.h"

static cl_program build(const Device *device, const char *prelude)
{
    const char *parts[] = {prelude, "\nkernel void fill(global int *x) { *x = N; }"};
    cl_program program = clCreateProgramWithSource(device->context, 2, parts, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    return program;
}

static void launch(const Device *device, const char *prelude, int times)
{
    cl_kernel kernel = clCreateKernel(build(device, prelude), "fill", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &device->buffer);
    while (times-- > 0)
        clEnqueueTask(device->queue, kernel, 0, NULL, NULL);
    clFinish(device->queue);
}

SCENARIO(tunes)
{
    Device device = device_open(0, 0);
    build(&device, "#error <b>no</b> N");
    checkpoint();
    launch(&device, "#define N 1", 2);
    checkpoint();
    launch(&device, "#define N 2", 3);
    checkpoint();
}

static void test_builds_show_before_any_kernel_and_variants_get_their_names(void)
{
    g_autofree char *settings = with_layer(NULL);
    g_auto(Scene) scene = scene_attach("tunes", settings);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.page", "s", "kernels");
    WAIT_UNTIL(find(scene.window, has_text, "2 builds in * · 1 failed"));
    g_assert_nonnull(
        find(find(scene.window, has_type, "ProfBuildsList"), has_text, "*<b>no</b> N*"));

    next_round(&scene);
    WAIT_UNTIL(count_shown(&scene, "fill") == 2);
    WAIT_UNTIL(find(scene.window, has_type, "ProfKernelCard"));
    GtkWidget *card = find(scene.window, has_type, "ProfKernelCard");
    gtk_flow_box_select_child(GTK_FLOW_BOX(gtk_widget_get_parent(card)), GTK_FLOW_BOX_CHILD(card));
    WAIT_UNTIL(find(scene.window, has_text, "Global 1, local 1"));

    next_round(&scene);
    gpointer variants = find(scene.window, has_type, "ProfVariantsList");
    WAIT_UNTIL(find(variants, has_text, "N=1") && find(variants, has_text, "N=2"));
    WAIT_UNTIL(find(card, has_text, "Fastest, mean *:\nN=?"));

    const ProfNode *kernel = prof_session_get_selection(scene.session)->node;
    const ProfNode *one = kernel->first_child, *two = kernel->last_child;
    gboolean is_faster = prof_figures_mean(one->figures) <= prof_figures_mean(two->figures);
    gboolean is_larger = one->time >= two->time;
    g_assert_true(find(variants, has_text, "N=?") ==
                  find(variants, has_text, is_faster ? "N=1" : "N=2"));
    click(variants, "Largest Total");
    WAIT_UNTIL(find(variants, has_text, "N=?") ==
               find(variants, has_text, is_larger ? "N=1" : "N=2"));
}

int main(int argc, char **argv)
{
    scene_init(&argc, &argv);
    test_add("/tuning/builds-show-before-any-kernel-and-variants-get-their-names",
             test_builds_show_before_any_kernel_and_variants_get_their_names);
    return g_test_run();
}
