/* Asks where to save what a session shows, and saves it. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

/* `format` is csv, prof, trace or folded; another ending typed in the dialog overrules it. `timed`
 * is for those without a timeline: the others have the whole run. `finish` gets what was saved in a
 * form that can be opened again, or NULL. */
void prof_ask_to_save(GtkWidget *widget, ProfSession *session, ProfTimedSnapshot *timed,
                      const char *format,
                      void (*finish)(GtkWidget *widget, ProfTimedSnapshot *saved));
