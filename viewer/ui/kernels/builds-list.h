/* The builds of OpenCL programs, with those that failed or were repeated first. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_BUILDS_LIST prof_builds_list_get_type()
G_DECLARE_FINAL_TYPE(ProfBuildsList, prof_builds_list, PROF, BUILDS_LIST, AdwBin)

/* Call this after each update of the session, and when its search changes. Returns whether there is
 * anything to show; if not, it hides itself. */
gboolean prof_builds_list_show(ProfBuildsList *self, ProfSession *session);
