/* A view model and its view nodes, made from a text and not from a recording. */
#pragma once

#include "core/view/view-nodes.h"

typedef struct {
    ProfViewNodes *view_nodes;
    ProfViewModel model;
} Model;

void model_clear(Model *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Model, model_clear)

/* From such as "main/a=10 main/a/b=4": one call on each path, of that many ns. */
void model_show(Model *model, const char *calls);

/* A model of `timed`, with the default options. `baseline` and `view_nodes` are (nullable). */
ProfViewModel *model_of(ProfTimedSnapshot *timed, ProfViewModel *baseline,
                        ProfViewNodes *view_nodes);
