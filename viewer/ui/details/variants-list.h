/* A list of the selected kernel's variants. It is also the legend for the colours of the kernel's
 * histogram. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_VARIANTS_LIST prof_variants_list_get_type()
G_DECLARE_FINAL_TYPE(ProfVariantsList, prof_variants_list, PROF, VARIANTS_LIST, AdwBin)

/* Call this when the selection changes, and after each update of the session. Returns how many
 * variants it shows. */
guint prof_variants_list_show(ProfVariantsList *self, ProfSession *session);
