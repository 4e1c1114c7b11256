/* A short list of the largest names of one kind. Activating one shows it in the overview. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_NAMES_LIST prof_names_list_get_type()
G_DECLARE_FINAL_TYPE(ProfNamesList, prof_names_list, PROF, NAMES_LIST, GtkBox)

/* Shows up to `most` of the view model's list. With `holds`, the rows keep their names. `session`
 * must outlive the list. */
void prof_names_list_show(ProfNamesList *self, ProfSession *session, ProfLargest list, guint most,
                          gboolean holds);
