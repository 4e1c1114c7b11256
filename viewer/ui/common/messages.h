/* Shows toasts and error dialogs in the window that a widget is in. The text is never markup. */
#pragma once

#include <adwaita.h>

G_GNUC_PRINTF(2, 3) void prof_show_toast(gpointer widget, const char *format, ...);

/* Opens a dialog, for errors that must not be missed. A cancellation is not shown. */
void prof_show_error(gpointer widget, const char *heading, const GError *error);

/* The same dialog, for something that was done but not as the user would expect. */
void prof_show_warning(gpointer widget, const char *heading, const char *text);
