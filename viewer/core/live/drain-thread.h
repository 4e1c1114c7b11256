/* A thread that keeps moving events from the rings of some runs into a history. */
#pragma once

#include "core/history/history.h"
#include "snapshot/read/segment-view.h"

typedef struct ProfDrainThread ProfDrainThread;

/* `on_events` (nullable) is called on the new thread after events have come, up to 25 times a
 * second. */
ProfDrainThread *prof_drain_thread_new(ProfHistory *history, void (*on_events)(gpointer user_data),
                                       gpointer user_data);
void prof_drain_thread_free(ProfDrainThread *drain_thread);

/* Drains all that the rings hold, and then frees `drain_thread`. */
void prof_drain_thread_finish(ProfDrainThread *drain_thread);

/* `view` is (transfer full). Runs are numbered in the order in which they are added. */
void prof_drain_thread_add(ProfDrainThread *drain_thread, ProfSegmentView view);

void prof_drain_thread_set_paused(ProfDrainThread *drain_thread, gboolean paused);

/* Whether every run has ended and been drained. */
gboolean prof_drain_thread_has_finished(ProfDrainThread *drain_thread);
