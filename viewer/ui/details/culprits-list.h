/* Two short lists in the details pane: waits for locks with their holders, and allocations. */
#pragma once

#include "core/view/view-nodes.h"

#include <gtk/gtk.h>

#define PROF_TYPE_CULPRITS_LIST prof_culprits_list_get_type()
G_DECLARE_FINAL_TYPE(ProfCulpritsList, prof_culprits_list, PROF, CULPRITS_LIST, GtkBox)

/* It hides itself if the model has neither. */
void prof_culprits_list_show(ProfCulpritsList *self, const ProfViewModel *model,
                             const ProfViewNode *selection);
