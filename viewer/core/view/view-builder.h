/* Turns timed snapshots into view models, and caches what one view model can share with the next. A
 * builder is for one thread. */
#pragma once

#include "core/history/history.h"
#include "core/view/view-nodes.h"

typedef struct ProfViewBuilder ProfViewBuilder;

/* `history` and `view_nodes` must outlast the builder. */
ProfViewBuilder *prof_view_builder_new(ProfHistory *history, ProfViewNodes *view_nodes);
void prof_view_builder_free(ProfViewBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfViewBuilder, prof_view_builder_free)

/* Returns (transfer full) the view model; NULL if the user cancelled the summing of a dragged
 * range. */
ProfViewModel *prof_view_builder_build(ProfViewBuilder *builder, ProfTimedSnapshot *timed,
                                       const ProfViewOptions *options);
