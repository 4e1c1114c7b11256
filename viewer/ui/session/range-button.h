/* A menu button that says which part of the run the figures cover, and offers the other ranges. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_RANGE_BUTTON prof_range_button_get_type()
G_DECLARE_FINAL_TYPE(ProfRangeButton, prof_range_button, PROF, RANGE_BUTTON, AdwBin)

void prof_range_button_set_session(ProfRangeButton *self, ProfSession *session);
