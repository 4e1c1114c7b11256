/* Finds single calls in the history. Each function takes the lock. */
#pragma once

#include "core/history/history.h"
#include "snapshot/model/snapshot.h"

typedef enum {
    PROF_CALL_SEEN,
    PROF_CALL_OPEN,          /* it ends at the present */
    PROF_CALL_BEFORE_VIEWER, /* these two are known only as their series' max */
    PROF_CALL_NOT_SEEN,
} ProfCallState;

/* What it points to lasts as long as the history. */
typedef struct {
    ProfCallState state;
    ProfOrigin origin;
    ProfKind kind;
    const ProfSeries *series; /* these two may be NULL if the call was not seen */
    const ProfRow *row;
    ProfTimestamp begin, end;
    double amount; /* ns, or a counter's value */
    ProfCommandExtra command;
    char note[2 * PROF_MAX_NOTE]; /* valid UTF-8 */
} ProfCall;

/* A node's calls that ended within an interval, newest or slowest first. They return how many. */
guint prof_calls_get_latest(ProfHistory *history, const ProfNode *node, ProfInterval within,
                            ProfCall calls[PROF_LATEST_CALLS]);
guint prof_calls_get_slowest(ProfHistory *history, const ProfNode *node, ProfInterval within,
                             ProfCall calls[PROF_SLOWEST_CALLS]);

/* The last of them that took from `low` to `high` ns. */
gboolean prof_calls_find_by_duration(ProfHistory *history, const ProfNode *node,
                                     ProfInterval within, uint64_t low, uint64_t high,
                                     ProfCall *call);

/* The call behind the node's max. False if a range has lost track of it. */
gboolean prof_calls_find_max(ProfHistory *history, const ProfNode *node,
                             const ProfSnapshot *snapshot, ProfInterval within, ProfCall *call);

/* What the figures alone say of that call. The node needs calls, sources and an exact max. */
void prof_calls_recall_max(ProfHistory *history, const ProfNode *node, const ProfSnapshot *snapshot,
                           ProfCall *call);

/* The call in a row that is nearest to a moment, if it is within `reach` ns. */
gboolean prof_calls_find_near(ProfHistory *history, const ProfRow *row, ProfTimestamp timestamp,
                              int64_t reach, ProfCall *call);

/* The longest of the iterations that touch an interval. */
gboolean prof_calls_find_longest_iteration(ProfHistory *history, ProfInterval interval,
                                           ProfCall *call);

/* The next (1) or the previous (-1) in its row. */
gboolean prof_calls_find_beside(ProfHistory *history, const ProfCall *from, int direction,
                                ProfCall *call);

/* The zone's call in which a command was enqueued. If that is not in the history, it returns
 * false, and `zone` has only its series, or none if there was no zone. */
gboolean prof_calls_find_enqueuer(ProfHistory *history, const ProfCall *command, ProfCall *zone);

/* The first (1) or last (-1) call that matches a search, and that ended past a moment. */
gboolean prof_calls_find_match(ProfHistory *history, const ProfSearch *search, ProfTimestamp past,
                               int direction, ProfCall *call);

/* The track and the zones around a series, such as "main › frame". */
char *prof_calls_dup_place(ProfHistory *history, const ProfSeries *series);

/* Only then does `command` say anything. */
static inline gboolean prof_call_has_queue(const ProfCall *call)
{
    return call->state == PROF_CALL_SEEN && call->row->kind == PROF_ROW_COMMANDS;
}
