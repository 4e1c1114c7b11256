/* The widgets inside the table's cells. */
#pragma once

#include "core/layout/table-rows.h"

#include <gtk/gtk.h>

GtkWidget *prof_table_cell_new(ProfColumn column);

/* The button that expands a row, in a cell of the name column. */
GtkWidget *prof_table_cell_get_expander(GtkWidget *cell);

/* In pixels. */
int prof_table_cell_indent(guint depth);

/* While GTK is laying the table out, nothing may resize, and so a name stays as it is. */
void prof_table_cell_show(GtkWidget *cell, ProfColumn column, const ProfViewNode *view_node,
                          const ProfTableOrder *order, gboolean may_resize);
