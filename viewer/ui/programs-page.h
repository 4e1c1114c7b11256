/* The live list of programs that are running or have died.
 *
 * Signal: "program-chosen" (const char *segment_path). */
#pragma once

#include <adwaita.h>

#define PROF_TYPE_PROGRAMS_PAGE prof_programs_page_get_type()
G_DECLARE_FINAL_TYPE(ProfProgramsPage, prof_programs_page, PROF, PROGRAMS_PAGE, GtkBox)
