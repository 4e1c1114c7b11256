/* A bar in a view node's colour. Filled and square, it serves as that view node's swatch. */
#pragma once

#include "core/view/view-nodes.h"

#include <gtk/gtk.h>

#define PROF_TYPE_BAR prof_bar_get_type()
G_DECLARE_FINAL_TYPE(ProfBar, prof_bar, PROF, BAR, GtkWidget)

/* The bar gets its size from the CSS class `style_class`. */
GtkWidget *prof_bar_new(const char *style_class);

/* Nothing is drawn if `view_node` (nullable) is NULL or `fraction` is NaN. */
void prof_bar_set(ProfBar *self, const ProfViewNode *view_node, double fraction);
