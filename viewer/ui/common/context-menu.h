/* Context menus that open by mouse, touch or keyboard. */
#pragma once

#include <gtk/gtk.h>

/* Opens the menu on a secondary click, a long press, Menu or Shift+F10. */
void prof_context_menu_attach(GtkWidget *widget, GMenuModel *menu);
