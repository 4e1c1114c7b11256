/* The live list of programs that are running or have died, here or at a link's far end.
 *
 * Signal: "program-chosen" (const ProfProgram *). */
#pragma once

#include "core/remote/link.h"

#include <adwaita.h>

#define PROF_TYPE_PROGRAMS_PAGE prof_programs_page_get_type()
G_DECLARE_FINAL_TYPE(ProfProgramsPage, prof_programs_page, PROF, PROGRAMS_PAGE, GtkBox)

/* `link` may be NULL. */
GtkWidget *prof_programs_page_new(ProfLink *link);
