#pragma once

#include "core/reading.h"

#include <adwaita.h>

/* Asks for a file and saves `reading` there as CSV, off the main thread. The task's source object
 * is `widget`. A failure is shown to the user before `callback` is called. */
void prof_save_dialog_run(GtkWidget *widget, ProfReading *reading, GAsyncReadyCallback callback,
                          gpointer user_data);

/* The saved file's name, to show; NULL if none was saved. */
char *prof_save_dialog_finish(GAsyncResult *result);
