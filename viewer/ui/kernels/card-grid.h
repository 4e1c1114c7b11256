/* A grid of cards for the largest rows by name of one sort, which match the search. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_CARD_GRID prof_card_grid_get_type()
G_DECLARE_FINAL_TYPE(ProfCardGrid, prof_card_grid, PROF, CARD_GRID, AdwBin)

typedef struct {
    ProfKind track;    /* commands are of devices; zones and spans, of threads */
    gboolean is_small; /* it has the rows with one call, whose cards have no histogram */
    guint most;
} ProfCardSort;

/* `session` must outlive the grid. */
void prof_card_grid_set_session(ProfCardGrid *self, ProfSession *session, ProfCardSort sort);

/* Call this after each update. With `holds`, the cards that are there keep their places. Returns
 * how many there are, and adds those that had no room to `*left_out`. */
guint prof_card_grid_show(ProfCardGrid *self, gboolean holds, gboolean names_devices,
                          guint *left_out);

/* Returns (transfer none) (nullable) the card of the session's selection. */
GtkWidget *prof_card_grid_get_selected(ProfCardGrid *self);
