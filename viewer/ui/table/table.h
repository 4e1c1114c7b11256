/* The table of every figure of every zone: as a tree, flat by name, or by caller. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_TABLE prof_table_get_type()
G_DECLARE_FINAL_TYPE(ProfTable, prof_table, PROF, TABLE, GtkBox)

void prof_table_set_session(ProfTable *self, ProfSession *session);

/* Selects the next (1) or previous (-1) row that matches the search. False if none does. */
gboolean prof_table_select_match(ProfTable *self, int direction);
