/* The selection's latest calls, newest first: when each ended, and how long it took. */
#pragma once

#include "core/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_CALLS_LIST prof_calls_list_get_type()
G_DECLARE_FINAL_TYPE(ProfCallsList, prof_calls_list, PROF, CALLS_LIST, GtkBox)

/* Returns how many it shows. */
guint prof_calls_list_show(ProfCallsList *self, ProfSession *session, const ProfItem *item);
