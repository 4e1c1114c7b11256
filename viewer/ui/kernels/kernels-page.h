/* The Histograms page: facts of the devices, a card for each command and each zone, and the builds.
 */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_KERNELS_PAGE prof_kernels_page_get_type()
G_DECLARE_FINAL_TYPE(ProfKernelsPage, prof_kernels_page, PROF, KERNELS_PAGE, AdwBin)

void prof_kernels_page_set_session(ProfKernelsPage *self, ProfSession *session);

/* Scrolls to "facts", "builds" or the card of the "selection". */
void prof_kernels_page_reveal(ProfKernelsPage *self, const char *part);
