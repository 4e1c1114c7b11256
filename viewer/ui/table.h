/* Every figure of every zone, as a tree or flat by name. */
#pragma once

#include "core/session.h"

#include <adwaita.h>

#define PROF_TYPE_TABLE prof_table_get_type()
G_DECLARE_FINAL_TYPE(ProfTable, prof_table, PROF, TABLE, GtkBox)

void prof_table_set_session(ProfTable *self, ProfSession *session);
