/* The cards at the top of the Kernels page: devices' busy time, idle gaps and memory, and failed
 * calls. */
#pragma once

#include "core/view/view-model.h"

#include <adwaita.h>

#define PROF_TYPE_FACT_CARDS prof_fact_cards_get_type()
G_DECLARE_FINAL_TYPE(ProfFactCards, prof_fact_cards, PROF, FACT_CARDS, AdwBin)

/* `model` is (nullable). Returns whether there is any card; if not, the widget hides. */
gboolean prof_fact_cards_show(ProfFactCards *self, const ProfViewModel *model);
