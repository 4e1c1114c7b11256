/* Finds and works the widgets that are on screen. */
#pragma once

#include <gtk/gtk.h>

typedef gboolean (*Match)(GtkWidget *widget, gconstpointer data);

gpointer find(gpointer root, Match match, gconstpointer data);
gboolean has_text(GtkWidget *widget, gconstpointer pattern);
gboolean has_type(GtkWidget *widget, gconstpointer name);

/* The button that shows this text. */
void click(gpointer root, const char *text);
