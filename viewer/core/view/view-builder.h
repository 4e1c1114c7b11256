/* Turns takes into readings, and keeps what one reading can share with the next. For one thread. */
#pragma once

#include "core/history/history.h"
#include "core/view/view-nodes.h"

typedef struct ProfArranger ProfArranger;

/* It borrows both. */
ProfArranger *prof_arranger_new(ProfHistory *history, ProfItems *items);
void prof_arranger_free(ProfArranger *arranger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfArranger, prof_arranger_free)

/* NULL if the user cancelled the summing of a dragged range. */
ProfReading *prof_arranger_arrange(ProfArranger *arranger, ProfTake *take, const ProfLens *lens);
