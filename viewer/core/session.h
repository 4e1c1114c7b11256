/* One attached program or launched command: its latest reading, and what all the views share.
 *
 * Signals: "updated" after a new reading or a change of state or pause; "selection-changed". */
#pragma once

#include "core/child.h"
#include "core/items.h"
#include "core/latest-calls.h"

#include <gio/gio.h>

#define PROF_TYPE_SESSION prof_session_get_type()
G_DECLARE_FINAL_TYPE(ProfSession, prof_session, PROF, SESSION, GObject)

ProfSession *prof_session_new(const char *segment_path, GError **error);

/* Follows all that the command and its child processes record. */
ProfSession *prof_session_new_for_child(ProfChild *child);

/* Emits both signals, for views that have only now connected to them. */
void prof_session_announce(ProfSession *self);

/* A session has one of these two; the other is NULL. */
const char *prof_session_get_path(ProfSession *self);
ProfChild *prof_session_get_child(ProfSession *self);

/* NULL until the first reading has arrived. */
ProfReading *prof_session_get_reading(ProfSession *self);

/* Of the program or command. It needs a reading. */
const char *prof_session_get_name(ProfSession *self);

/* Up to date even while paused, unlike the reading's. */
ProfRunState prof_session_get_state(ProfSession *self);

/* Its segment has been cut short, so the last whole reading stays. */
gboolean prof_session_outlives_its_file(ProfSession *self);

ProfItems *prof_session_get_items(ProfSession *self);
ProfLatestCalls *prof_session_get_latest_calls(ProfSession *self);

/* Until something is selected, the session selects the hottest zone. NULL if there is none. */
ProfItem *prof_session_get_selection(ProfSession *self);
void prof_session_select(ProfSession *self, ProfItem *item);

/* What the readings, and so all the views, are of. NULL is time. */
void prof_session_set_metric(ProfSession *self, const char *metric);

/* Pausing holds the views still. The program goes on recording. */
gboolean prof_session_get_paused(ProfSession *self);
void prof_session_set_paused(ProfSession *self, gboolean paused);
