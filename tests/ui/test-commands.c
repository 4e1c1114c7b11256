/* What the window says of one OpenCL command, and of a device's memory. */
#include "core/symbols/line-finder.h"
#include "record/plugin/tallies.h"
#include "support/mock.h"
#include "support/scene.h"
#include "ui/timeline/timeline-private.h"

SCENARIO(upload)
{
    Mock mock = mock_open();
    mock.control->duration_ns = 1000;
    clEnqueueWriteBuffer(mock.queue, (cl_mem)mock.context, CL_TRUE, 0, 2000, "", 0, NULL, NULL);
    prof_private_count_memory(prof_private_add_device("Spare"), PROF_MEMORY_ALLOCATED, 4190000);
    checkpoint();
}

static ProfTimeline *timeline_of(const Scene *scene)
{
    return find(scene->window, has_type, "ProfTimeline");
}

/* NULL until the timeline has it. */
static const ProfRow *find_row(const Scene *scene, ProfRowKind kind)
{
    const GArray *bands = timeline_of(scene) ? timeline_of(scene)->bands : NULL;
    for (guint i = 0; bands && i < bands->len; i++) {
        const ProfRow *row = g_array_index(bands, ProfBand, i).row;
        if (row && row->kind == kind)
            return row;
    }
    return NULL;
}

static void pick_first(const Scene *scene, ProfRowKind kind)
{
    WAIT_UNTIL(find_row(scene, kind));
    ProfCall call = {.row = find_row(scene, kind), .end = -PROF_MAX_TIMESTAMP};
    g_assert_true(
        prof_calls_find_adjacent(prof_session_get_history(scene->session), &call, 1, &call));
    prof_session_pick_call(scene->session, &call);
    settle(scene);
}

static void test_a_picked_call_has_its_details(void)
{
    g_autofree char *settings = with_layer("PROF_CALL_SITES=1");
    g_auto(Scene) scene = scene_attach("upload", settings);
    send_input("key alt+3");
    pick_first(&scene, PROF_ROW_COMMANDS);
    g_assert_nonnull(find(scene.window, has_text, "2.00 kB to the device · 2.00 GB/s · Queue 1"));
    g_assert_nonnull(
        find(scene.window, has_text, "Called from upload_scenario (test-commands.c:*)"));

    pick_first(&scene, PROF_ROW_COUNTER);
    g_assert_nonnull(find(scene.window, has_text, "Memory · 4.19 MB in use"));
    g_assert_null(find(scene.window, has_text, "Called from *"));

    pick_first(&scene, PROF_ROW_COMMANDS);
    send_input("key alt+1");
    WAIT_UNTIL(find(scene.window, has_text,
                    "2.00 kB to the device · upload_scenario (test-commands.c:*)"));
}

int main(int argc, char **argv)
{
    scene_init(&argc, &argv);
    prof_line_finder_install();
    test_add("/commands/a-picked-call-has-its-details", test_a_picked_call_has_its_details);
    return g_test_run();
}
