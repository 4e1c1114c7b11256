/* The Kernels page: a card for each kernel and transfer on each device, largest total first. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_KERNELS_PAGE prof_kernels_page_get_type()
G_DECLARE_FINAL_TYPE(ProfKernelsPage, prof_kernels_page, PROF, KERNELS_PAGE, AdwBin)

void prof_kernels_page_set_session(ProfKernelsPage *self, ProfSession *session);
