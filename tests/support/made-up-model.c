#include "support/made-up-model.h"

#include "support/calls.h"
#include "support/inspect.h"

static void clear_trees(ProfViewModel *model)
{
    prof_view_model_clear_bindings(model);
    prof_tree_unref(model->by_caller);
    prof_tree_unref(model->by_name);
    prof_tree_unref(model->by_path);
}

void model_clear(Model *model)
{
    prof_view_nodes_free(model->view_nodes);
    clear_trees(&model->model);
}

void model_show(Model *model, const char *calls)
{
    const ProfViewPaths *paths = &model->view_nodes->paths;
    ProfTree *tree = prof_tree_new(paths->by_path);
    g_auto(GStrv) entries = g_strsplit(calls, " ", -1);
    for (GStrv entry = entries; *entry; entry++) {
        g_auto(GStrv) names = g_strsplit_set(*entry, "/=", -1);
        ProfNode *node = prof_tree_child(tree, tree->top, PROF_KIND_THREAD, names[0]);
        GStrv name = names + 1;
        for (; name[1]; name++)
            node =
                prof_tree_child(tree, node, **name == '~' ? PROF_KIND_SPAN : PROF_KIND_ZONE, *name);
        add_call(&prof_node_edit_data(node)->figures, g_ascii_strtoull(*name, NULL, 10),
                 PROF_PRECISION_ZONE);
    }
    prof_node_add_up(tree->top);
    clear_trees(&model->model);
    static ProfTimedSnapshot running;
    model->model = (ProfViewModel){.whole = &running,
                                   .by_path = tree,
                                   .by_name = prof_merge_by_name(tree, paths->by_name),
                                   .by_caller = invert_fully(tree, paths->by_caller)};
    prof_view_nodes_bind(model->view_nodes, &model->model);
    prof_view_nodes_update(model->view_nodes, &model->model);
}

ProfViewModel *model_of(ProfTimedSnapshot *timed, ProfViewModel *baseline,
                        ProfViewNodes *view_nodes)
{
    ProfViewModel *model =
        prof_view_model_new(timed, timed, &(ProfViewOptions){0}, baseline,
                            view_nodes ? &view_nodes->paths : &(ProfViewPaths){0});
    if (view_nodes) {
        prof_view_nodes_bind(view_nodes, model);
        prof_view_nodes_update(view_nodes, model);
    }
    return model;
}
