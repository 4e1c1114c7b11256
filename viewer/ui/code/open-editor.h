/* Opens a source file in the user's editor, and says why if it cannot. */
#pragma once

#include <gtk/gtk.h>

/* `path` is absolute. */
void prof_open_editor(GtkWidget *widget, const char *path, guint line);
