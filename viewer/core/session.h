/* One attached program: its latest reading, and what all the views share.
 *
 * Signals: "updated" after a new reading or a change of state or pause; "selection-changed". */
#pragma once

#include "core/items.h"
#include "core/latest-calls.h"

#include <gio/gio.h>

#define PROF_TYPE_SESSION prof_session_get_type()
G_DECLARE_FINAL_TYPE(ProfSession, prof_session, PROF, SESSION, GObject)

ProfSession *prof_session_new(const char *segment_path, GError **error);

/* Emits both signals, for views that have only now connected to them. */
void prof_session_announce(ProfSession *self);

const char *prof_session_get_path(ProfSession *self);

/* NULL until the first reading has arrived. */
ProfReading *prof_session_get_reading(ProfSession *self);
const ProfRun *prof_session_get_run(ProfSession *self);

/* Up to date even while paused, unlike the reading's. */
ProfRunState prof_session_get_state(ProfSession *self);

ProfItems *prof_session_get_items(ProfSession *self);
ProfLatestCalls *prof_session_get_latest_calls(ProfSession *self);

/* Until something is selected, the session selects the hottest zone. NULL if there is none. */
ProfItem *prof_session_get_selection(ProfSession *self);
void prof_session_select(ProfSession *self, ProfItem *item);

/* Pausing holds the views still. The program goes on recording. */
gboolean prof_session_get_paused(ProfSession *self);
void prof_session_set_paused(ProfSession *self, gboolean paused);
