/* A card for one zone, or one command on one device: its main figures and, if it has several calls,
 * its histogram. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_KERNEL_CARD prof_kernel_card_get_type()
G_DECLARE_FINAL_TYPE(ProfKernelCard, prof_kernel_card, PROF, KERNEL_CARD, GtkFlowBoxChild)

ProfKernelCard *prof_kernel_card_new(void);

/* `view_node` belongs to the tree by name. Call this again after each update of the session. */
void prof_kernel_card_show(ProfKernelCard *self, ProfSession *session, ProfViewNode *view_node,
                           gboolean names_device);
