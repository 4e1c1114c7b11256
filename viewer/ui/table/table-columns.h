/* Which of the table's columns are shown: those that have figures, less those that are hidden. */
#pragma once

#include "core/view/columns.h"

#include <gtk/gtk.h>

/* Gives the table the actions for a menu that hides and shows columns, and returns that menu. */
GMenuModel *prof_table_columns_new_menu(GtkWidget *table);

/* These two have a bit for each ProfColumn. */
void prof_table_columns_show(GtkColumnView *view, uint32_t useful);
uint32_t prof_table_columns_get_shown(GtkColumnView *view);

GtkColumnViewColumn *prof_table_column(GtkColumnView *view, ProfColumn column);
