/* The details pane. It shows the selected view node's figures, histogram and trend, and its slowest
 * and latest calls. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_DETAILS prof_details_get_type()
G_DECLARE_FINAL_TYPE(ProfDetails, prof_details, PROF, DETAILS, AdwBin)

void prof_details_set_session(ProfDetails *self, ProfSession *session);
