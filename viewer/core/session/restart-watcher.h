/* Watches for the next run of a program that has ended, and attaches to it at once, so that a run
 * which is soon over is not missed.
 *
 * Signal: "found", for each new run. */
#pragma once

#include "core/session/session.h"

#define PROF_TYPE_RESTART_WATCHER prof_restart_watcher_get_type()
G_DECLARE_FINAL_TYPE(ProfRestartWatcher, prof_restart_watcher, PROF, RESTART_WATCHER, GObject)

ProfRestartWatcher *prof_restart_watcher_new(const ProfRun *ended);

/* Returns (transfer none) (nullable) the session of the newest run that was found. */
ProfSession *prof_restart_watcher_get_session(ProfRestartWatcher *self);

/* Closes the session that was offered to the user. Later runs are still found. */
void prof_restart_watcher_decline(ProfRestartWatcher *self);
