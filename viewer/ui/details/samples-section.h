/* What samples say of the selection: how good an estimate it is, how its time divides into running
 * and waiting, and the hottest functions inside it. It hides itself if they say nothing. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_SAMPLES_SECTION prof_samples_section_get_type()
G_DECLARE_FINAL_TYPE(ProfSamplesSection, prof_samples_section, PROF, SAMPLES_SECTION, GtkBox)

void prof_samples_section_show(ProfSamplesSection *self, ProfSession *session,
                               const ProfViewNode *view_node);
