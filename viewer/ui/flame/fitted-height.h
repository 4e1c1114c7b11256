/* Keeps the upper pane of a GtkPaned as high as its content, until the user moves the divider. */
#pragma once

#include <gtk/gtk.h>

/* Call this whenever the content may have changed. The pane takes at most three fifths. */
void prof_fit_height(GtkPaned *paned);
