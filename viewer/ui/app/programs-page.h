/* The live list of programs that are running or have died, on this machine or on a linked one.
 *
 * Signal: "program-chosen" (const ProfProgram *). */
#pragma once

#include "core/remote/link.h"

#include <adwaita.h>

#define PROF_TYPE_PROGRAMS_PAGE prof_programs_page_get_type()
G_DECLARE_FINAL_TYPE(ProfProgramsPage, prof_programs_page, PROF, PROGRAMS_PAGE, GtkBox)

/* `link` (nullable) leads to the machine to list; NULL is this one. */
GtkWidget *prof_programs_page_new(ProfLink *link);
