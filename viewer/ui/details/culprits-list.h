/* Two short lists in the details pane: waits for locks with their holders, and allocations. */
#pragma once

#include "core/view/view-nodes.h"

#include <gtk/gtk.h>

#define PROF_TYPE_CULPRITS_LIST prof_culprits_list_get_type()
G_DECLARE_FINAL_TYPE(ProfCulpritsList, prof_culprits_list, PROF, CULPRITS_LIST, GtkBox)

/* Returns whether the model has either; if not, it hides itself. `model` and `selection` are
 * (nullable). */
gboolean prof_culprits_list_show(ProfCulpritsList *self, const ProfViewModel *model,
                                 const ProfViewNode *selection);
