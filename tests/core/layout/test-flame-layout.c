#include "core/layout/flame-layout.h"
#include "support/made-up-model.h"
#include "support/program.h"

static void assert_boxes(ProfFlameLayout *layout, const Model *model, ProfViewNode *zoom,
                         const char *expected)
{
    prof_flame_layout_update(layout, model->view_nodes, zoom, NULL);
    g_autoptr(GString) boxes = g_string_new(NULL);
    for (guint i = 0; i < layout->boxes->len; i++) {
        const ProfFlameBox *box = &g_array_index(layout->boxes, ProfFlameBox, i);
        g_string_append_printf(boxes, "%s%s@%g:%g+%g", i ? " " : "", box->view_node->name, box->y,
                               box->x, box->width);
    }
    g_assert_cmpstr(boxes->str, ==, expected);
}

static void test_flame_boxes_keep_their_order_and_zoom(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    ProfFlameLayout *layout = prof_flame_layout_new();
    model_show(&model, "t/a=75 t/b=25 t/b/c=5 t/b/~span=999 u/d=1");
    assert_boxes(layout, &model, NULL,
                 "t@0:0+1 a@1:0+0.75 b@1:0.75+0.25 c@2:0.75+0.05 u@3.5:0+1 d@4.5:0+1");
    ProfViewNode *b = prof_flame_layout_box_at(layout, 0.8, 1.5)->view_node;
    g_assert_null(prof_flame_layout_box_at(layout, 0.5, 2.5));
    const ProfFlameBox *box = prof_flame_layout_box_of(layout, b);
    g_assert_cmpstr(prof_flame_layout_neighbour(layout, box, -1, 0)->view_node->name, ==, "a");
    g_assert_cmpstr(prof_flame_layout_neighbour(layout, box, 0, 1)->view_node->name, ==, "c");

    /* Now b is larger and comes first in the data, and c has become too narrow to see. */
    model_show(&model, "u/d=1 t/b=90000 t/b/c=9 t/a=10000");
    assert_boxes(layout, &model, NULL, "t@0:0+1 a@1:0+0.1 b@1:0.1+0.9 u@3.5:0+1 d@4.5:0+1");
    model_show(&model, "t/b=10 t/b/c=5 t/a=10");
    assert_boxes(layout, &model, b, "t@0:0+1 b@1:0+1 c@2:0+0.5");

    model_show(&model, "t/a=9988 t/x=4 t/y=4 t/z=4");
    assert_boxes(layout, &model, NULL, "t@0:0+1 a@1:0+0.9988");
    g_assert_cmpuint(layout->merged_boxes->len, ==, 1);
    g_assert_cmpuint(g_array_index(layout->merged_boxes, ProfFlameMergedBox, 0).count, ==, 3);
    prof_flame_layout_free(layout);
}

static void set_wall(const Model *model, const char *thread, ProfCapacity capacity)
{
    const ProfTree *tree = model->model.by_path;
    prof_node_edit_details(prof_tree_find(tree, tree->top, PROF_KIND_THREAD, thread))->capacity =
        capacity;
}

static void test_bands_share_the_scale_of_the_wall_time(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    ProfFlameLayout *layout = prof_flame_layout_new();
    layout->has_one_scale = TRUE;
    model_show(&model, "t/a=800 pool/b=1000 child/c=10");
    set_wall(&model, "t", (ProfCapacity){1, 1000});
    set_wall(&model, "pool", (ProfCapacity){4, 4000});
    set_wall(&model, "child", (ProfCapacity){1, 20});
    assert_boxes(layout, &model, NULL,
                 "t@0:0+1 a@1:0+0.8 pool@2.5:0+1 b@3.5:0+0.25 child@5:0+0.02 c@6:0+0.01");
    const ProfFlameRest *rests = (ProfFlameRest *)layout->rests->data;
    g_assert_cmpuint(layout->rests->len, ==, 3);
    g_assert_true(rests[0].ns == 200 && rests[1].ns == 3000 && rests[1].box.x == 0.25);
    prof_flame_layout_free(layout);
}

static void test_chains_of_wrappers_fold(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    ProfFlameLayout *layout = prof_flame_layout_new();
    model_show(&model, "t/a=100 t/a/b=100 t/a/b/c=100 t/a/b/c/d=100 t/a/b/c/d/e=100 "
                       "t/a/b/c/d/e/hot=50");
    assert_boxes(layout, &model, NULL, "t@0:0+1 a@1:0+1 e@2:0+1 hot@3:0+0.5");
    const ProfFlameBox *end = prof_flame_layout_box_at(layout, 0.5, 2.5);
    g_assert_cmpuint(end->folded, ==, 3);
    g_assert_cmpstr(prof_flame_layout_neighbour(layout, end, 0, -1)->view_node->name, ==, "a");
    layout->selection = end->view_node->parent;
    assert_boxes(layout, &model, NULL, "t@0:0+1 a@1:0+1 d@2:0+1 e@3:0+1 hot@4:0+0.5");
    prof_flame_layout_free(layout);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/flame-layout/order-and-zoom", test_flame_boxes_keep_their_order_and_zoom);
    test_add("/flame-layout/one-scale", test_bands_share_the_scale_of_the_wall_time);
    test_add("/flame-layout/wrappers", test_chains_of_wrappers_fold);
    return g_test_run();
}
