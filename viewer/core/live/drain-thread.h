/* A thread that drains the rings of some runs into a history. */
#pragma once

#include "core/history/history.h"

typedef struct ProfDrainer ProfDrainer;

/* `on_events`, which may be NULL, is called on that thread after events have come, up to 25 times a
 * second. */
ProfDrainer *prof_drainer_new(ProfHistory *history, void (*on_events)(gpointer user_data),
                              gpointer user_data);
void prof_drainer_free(ProfDrainer *drainer);

/* The same, once it has taken all that the rings hold now. */
void prof_drainer_finish(ProfDrainer *drainer);

/* Runs are numbered in the order in which they are added. */
gboolean prof_drainer_add(ProfDrainer *drainer, const char *path, GError **error);

void prof_drainer_set_paused(ProfDrainer *drainer, gboolean paused);

/* Every run has ended, and has been drained. */
gboolean prof_drainer_has_finished(ProfDrainer *drainer);
