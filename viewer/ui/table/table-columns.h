/* Chooses which of the table's columns are shown: those that have figures, unless the user has
 * hidden them. */
#pragma once

#include "core/view/columns.h"

#include <gtk/gtk.h>

/* Gives the table the actions that hide and show columns, and returns (transfer full) their
 * menu. */
GMenuModel *prof_table_columns_new_menu(GtkWidget *table);

void prof_table_columns_show(GtkColumnView *view, ProfStatistics in_use);

/* Returns a bit for each ProfColumn that is shown. */
uint32_t prof_table_columns_get_shown(GtkColumnView *view);

/* Returns (transfer none). */
GtkColumnViewColumn *prof_table_column(GtkColumnView *view, ProfColumn column);
