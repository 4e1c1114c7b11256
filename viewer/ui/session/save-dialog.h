/* Asks where to save what a session shows, and saves it. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

/* `format` is csv, prof, trace or folded; another suffix typed in the dialog overrules it. Formats
 * without a timeline save `timed`, and the others save the whole run. `finish` gets `saved`
 * (transfer none) (nullable): NULL unless a file was written that the viewer can open again. */
void prof_ask_to_save(GtkWidget *widget, ProfSession *session, ProfTimedSnapshot *timed,
                      const char *format,
                      void (*finish)(GtkWidget *widget, ProfTimedSnapshot *saved));
