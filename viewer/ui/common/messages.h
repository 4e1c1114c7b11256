/* Tells the user something in the window that a widget is in. The text is never markup. */
#pragma once

#include <adwaita.h>

G_GNUC_PRINTF(2, 3) void prof_show_toast(gpointer widget, const char *format, ...);

/* For what must not be missed. A cancellation is no error, and is not shown. */
void prof_show_error(gpointer widget, const char *heading, const GError *error);
