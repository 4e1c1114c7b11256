/* Which of the table's columns are shown: those that have figures, less those that are hidden. */
#pragma once

#include "core/view/columns.h"

#include <gtk/gtk.h>

/* Gives the table the actions for a menu that hides and shows columns, and returns that menu. */
GMenuModel *prof_table_columns_new_menu(GtkWidget *table);

void prof_table_columns_show(GtkColumnView *view, ProfStatistics in_use);

/* A bit for each ProfColumn. */
uint32_t prof_table_columns_get_shown(GtkColumnView *view);

GtkColumnViewColumn *prof_table_column(GtkColumnView *view, ProfColumn column);
