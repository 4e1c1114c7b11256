/* The variants of the selected kernel, which is also the key to its histogram's colours. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_VARIANTS_LIST prof_variants_list_get_type()
G_DECLARE_FINAL_TYPE(ProfVariantsList, prof_variants_list, PROF, VARIANTS_LIST, AdwBin)

/* Call it after each update, too. Returns how many it shows. */
guint prof_variants_list_show(ProfVariantsList *self, ProfSession *session);
