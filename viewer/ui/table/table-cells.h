/* Creates and updates the widgets inside the table's cells. */
#pragma once

#include "core/layout/table-rows.h"

#include <gtk/gtk.h>

GtkWidget *prof_table_cell_new(ProfColumn column);

/* Returns (transfer none) the button that expands a row. `cell` must be in the name column. */
GtkWidget *prof_table_cell_get_expander(GtkWidget *cell);

/* The indent of a name at this depth, in pixels. */
int prof_table_cell_indent(guint depth);

/* `may_resize` must be false while GTK is laying the table out. Only figures are updated then, and
 * names stay as they are. */
void prof_table_cell_show(GtkWidget *cell, ProfColumn column, const ProfViewNode *view_node,
                          const ProfTableOrder *order, gboolean may_resize);
