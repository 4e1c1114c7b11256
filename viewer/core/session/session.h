/* What one tab shows: a source's latest view model, and the selection, search and options that all
 * the views share. It is for the main thread.
 *
 * Signals: "updated" after a new view model or a change of state or pause; "history-grew";
 * "selection-changed"; "search-changed"; "call-changed"; "call-shown" when the timeline should go
 * to the call; "job-started"; "failed" (GError *) if it will never have a view model. */
#pragma once

#include "core/history/calls.h"
#include "core/launch/child.h"
#include "core/source/source.h"
#include "core/view/view-nodes.h"

#include <gio/gio.h>

#define PROF_TYPE_SESSION prof_session_get_type()
G_DECLARE_FINAL_TYPE(ProfSession, prof_session, PROF, SESSION, GObject)

/* `source` is (transfer full). */
ProfSession *prof_session_new(ProfSource *source);

/* Makes a session with a new ProfAttachedSource. Returns: (transfer full) (nullable). */
ProfSession *prof_session_attach(const char *segment_path, GError **error);

/* Emits "job-started", "updated" and "selection-changed", for views that have just connected. */
void prof_session_announce(ProfSession *self);

/* These ask the source: see source.h. The last three need a view model. */
gboolean prof_session_is_saved(ProfSession *self);
gboolean prof_session_may_restart(ProfSession *self);
gboolean prof_session_has_timeline(ProfSession *self);
ProfLeavingCost prof_session_get_leaving_cost(ProfSession *self);
const char *prof_session_get_name(ProfSession *self);
ProfSourceStatus prof_session_describe(ProfSession *self);
char *prof_session_dup_notice(ProfSession *self);

/* Returns (transfer none) (nullable) the launched command, for stopping and rerunning it. */
ProfChild *prof_session_get_child(ProfSession *self);

/* Whether it is attached to a running program that nobody samples yet. */
gboolean prof_session_can_sample(ProfSession *self);

/* Starts sampling it, and a range, so that zones and samples cover the same time. */
gboolean prof_session_sample(ProfSession *self, GError **error);

/* NULL until the first view model has arrived. */
ProfViewModel *prof_session_get_model(ProfSession *self);

/* Up to date even while paused, unlike the state in the view model. */
ProfRunState prof_session_get_state(ProfSession *self);

/* Whether the run's segment was truncated, or vanished while the link was down. The last whole
 * figures then stay. */
gboolean prof_session_has_lost_its_run(ProfSession *self);

ProfViewNodes *prof_session_get_view_nodes(ProfSession *self);
ProfHistory *prof_session_get_history(ProfSession *self);

/* The part of the history whose calls the figures count. It needs a view model. */
ProfInterval prof_session_get_interval(ProfSession *self);

/* Until something is selected, the session selects the hottest zone. NULL if there is none. */
ProfViewNode *prof_session_get_selection(ProfSession *self);
void prof_session_select(ProfSession *self, ProfViewNode *view_node);

/* The one call that is picked out (nullable). Picking a call also selects its path. */
const ProfCall *prof_session_get_call(ProfSession *self);
void prof_session_pick_call(ProfSession *self, const ProfCall *call);

/* Picks the call out, and has the timeline go to it. The selection stays. */
void prof_session_show_call(ProfSession *self, const ProfCall *call);

const ProfSearch *prof_session_get_search(ProfSession *self);
void prof_session_set_search(ProfSession *self, const char *text);

/* The options last asked for; a view model with them follows. To change them, pass a changed copy
 * of the struct, whose pointers are (transfer none). */
const ProfViewOptions *prof_session_get_options(ProfSession *self);
void prof_session_set_options(ProfSession *self, const ProfViewOptions *options);

/* For a row of the inverted tree that the user expands: later view models have its callers. */
void prof_session_expand_callers(ProfSession *self, const ProfViewNode *row);

/* These two also switch the range to the mark, or to the interval. A mark needs a view model. */
void prof_session_set_mark(ProfSession *self);
void prof_session_drag_range(ProfSession *self, ProfInterval interval);

/* `baseline` is (transfer none) (nullable); NULL ends the comparison. `title` says what the
 * baseline is. */
void prof_session_set_baseline(ProfSession *self, ProfTimedSnapshot *baseline, const char *title);
const char *prof_session_get_baseline_title(ProfSession *self);

/* Copies the options of `earlier`, the session of the program's previous run, and makes that run
 * the baseline. `earlier` must have a view model. */
void prof_session_continue_from(ProfSession *self, ProfSession *earlier);

/* Returns (transfer none) (nullable) the long work that is under way. */
ProfJob *prof_session_get_job(ProfSession *self);
void prof_session_start_job(ProfSession *self, ProfJob *job);
void prof_session_cancel_job(ProfSession *self);

/* Pausing holds the views still. The program goes on recording. */
gboolean prof_session_get_paused(ProfSession *self);
void prof_session_set_paused(ProfSession *self, gboolean paused);
