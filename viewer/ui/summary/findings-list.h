/* The list of findings. Activating one goes to its evidence, through the actions of the session's
 * page. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_FINDINGS_LIST prof_findings_list_get_type()
G_DECLARE_FINAL_TYPE(ProfFindingsList, prof_findings_list, PROF, FINDINGS_LIST, AdwBin)

/* With `holds`, the rows that are there stay in their places. `session` must outlive the list.
 * Returns the number of rows. */
guint prof_findings_list_show(ProfFindingsList *self, ProfSession *session, gboolean holds);
