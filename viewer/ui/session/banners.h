/* Banners above the views that say what is unusual about them: a range, a comparison, a long job, a
 * launch that has captured nothing, or a restart of the program. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_BANNERS prof_banners_get_type()
G_DECLARE_FINAL_TYPE(ProfBanners, prof_banners, PROF, BANNERS, GtkBox)

void prof_banners_set_session(ProfBanners *self, ProfSession *session);
void prof_banners_offer_restart(ProfBanners *self, gboolean is_offered);
