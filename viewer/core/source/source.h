/* Where a session's data comes from: an attached program, a launched command, files, or another
 * machine. A source gives timed snapshots, fills a history, and says how its runs are doing.
 *
 * Signals, in the default main context: "events" when the history has grown; "changed" when its
 * status or notice has changed although no snapshot has come. */
#pragma once

#include "core/base/job.h"
#include "core/history/history.h"
#include "core/range/timed-snapshot.h"

#define PROF_TYPE_SOURCE prof_source_get_type()
G_DECLARE_DERIVABLE_TYPE(ProfSource, prof_source, PROF, SOURCE, GObject)

/* The arguments of one poll of a source by the view worker: two inputs, then the outputs. */
typedef struct {
    gboolean wants_snapshot; /* false while the views are paused, or have yet to show the last */
    gint64 last_cost_us;     /* the CPU time that the last poll's snapshot took to show; or 0 */

    ProfTimedSnapshot *snapshot; /* (transfer full) (nullable) a new snapshot */
    GError *error;               /* (transfer full) (nullable) why there will never be a snapshot */
    ProfRunState state;
    gboolean is_lost; /* the run's data can no longer be had, so the last snapshot stays */
    gint64 wait_us;   /* until the next poll is worth making */
} ProfSourcePoll;

/* What a session knows of its source's runs. While it is paused, `shown` is older than the other
 * fields. */
typedef struct {
    const ProfTimedSnapshot *shown; /* (nullable) all of the runs, whatever the range */
    ProfRunState state;
    gboolean is_lost;
} ProfSourceState;

/* For the status bar and the tab. The texts are translated and printable. */
typedef struct {
    const char *badge;        /* such as "Running" */
    ProfRunState badge_state; /* the state whose colour the badge has */
    char *summary;            /* such as "12 s · pid 4711" */
    const char *ending;       /* (nullable) for the tab's title, once all has ended */
} ProfSourceStatus;

/* What the user loses by closing a source. */
typedef enum {
    PROF_LEAVING_IS_FREE,
    PROF_LEAVING_MAY_LOSE_THE_FIGURES, /* the link is down */
    PROF_LEAVING_LOSES_THE_FIGURES,    /* the run has ended, and its figures exist nowhere else */
    PROF_LEAVING_STOPS_THE_PROGRAM,    /* the viewer launched it */
} ProfLeavingCost;

struct _ProfSourceClass {
    GObjectClass parent_class;

    gboolean is_saved;    /* it never changes, and has no checkpoints */
    gboolean may_restart; /* its program may start again, and be attached to in turn */

    /* On the view worker's thread. The default hands on what prof_source_publish() was given. */
    void (*poll)(ProfSource *self, ProfSourcePoll *poll);

    /* The rest are on the main thread, and back the functions of the same names. All but `describe`
     * have defaults. */
    void (*set_paused)(ProfSource *self, gboolean paused);
    ProfJob *(*get_job)(ProfSource *self);
    gboolean (*has_timeline)(ProfSource *self, ProfSourceState state);
    ProfLeavingCost (*get_leaving_cost)(ProfSource *self, ProfSourceState state);
    const char *(*get_name)(ProfSource *self, ProfSourceState state);
    ProfSourceStatus (*describe)(ProfSource *self, ProfSourceState state);
    char *(*dup_notice)(ProfSource *self, ProfSourceState state);
};

ProfHistory *prof_source_get_history(ProfSource *self);
void prof_source_set_paused(ProfSource *self, gboolean paused);

/* Returns (transfer none) (nullable) the long work that comes before the first snapshot. */
ProfJob *prof_source_get_job(ProfSource *self);

gboolean prof_source_has_timeline(ProfSource *self, ProfSourceState state);

/* What closing the source would cost, if none of its data has been saved. */
ProfLeavingCost prof_source_get_leaving_cost(ProfSource *self, ProfSourceState state);

/* These three need `state.shown`. */

/* The name of the program, the command or the files. */
const char *prof_source_get_name(ProfSource *self, ProfSourceState state);

/* The result's `summary` is (transfer full). */
ProfSourceStatus prof_source_describe(ProfSource *self, ProfSourceState state);

/* Returns (transfer full) (nullable) what is amiss, for a banner. */
char *prof_source_dup_notice(ProfSource *self, ProfSourceState state);

/* For the view worker: it polls, and then waits for the time that the poll gave, or until any
 * thread calls prof_source_wake(). */
void prof_source_poll(ProfSource *self, ProfSourcePoll *poll);
void prof_source_wait(ProfSource *self, gint64 us);
void prof_source_wake(ProfSource *self);

/* For implementations. The first two may be called from any thread. */

/* Gives the default poll a new `snapshot` (transfer none) (nullable). NULL means that no more will
 * come; if there has been none at all, `error` says why. */
void prof_source_publish(ProfSource *self, ProfTimedSnapshot *snapshot, const GError *error);
void prof_source_announce_events(ProfSource *self);

/* The status of a source that has one run. */
ProfSourceStatus prof_source_describe_run(ProfSourceState state);
