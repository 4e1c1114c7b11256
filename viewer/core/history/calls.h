/* Finds single calls in the history. Each function locks the history itself. */
#pragma once

#include "core/history/history.h"
#include "snapshot/model/snapshot.h"

typedef enum {
    PROF_CALL_SEEN,
    PROF_CALL_OPEN,          /* it ends at the present */
    PROF_CALL_BEFORE_VIEWER, /* this and the next are known only as their series' max */
    PROF_CALL_NOT_SEEN,
} ProfCallState;

/* One call. What it points to lasts as long as the history. */
typedef struct {
    ProfCallState state;
    ProfOrigin origin;
    ProfKind kind;
    const ProfSeries *series; /* this and `row` are (nullable) if the call was not seen */
    const ProfRow *row;
    ProfTimestamp begin, end;
    double amount; /* ns, or a counter's value */
    ProfCommandExtra command;
    const ProfSeries *site;       /* (nullable) where a command was enqueued */
    char note[2 * PROF_MAX_NOTE]; /* valid UTF-8 */
} ProfCall;

/* These two get a node's calls that ended within an interval, newest or slowest first. They return
 * how many. */
guint prof_calls_get_latest(ProfHistory *history, const ProfNode *node, ProfInterval within,
                            ProfCall calls[PROF_LATEST_CALLS]);
guint prof_calls_get_slowest(ProfHistory *history, const ProfNode *node, ProfInterval within,
                             ProfCall calls[PROF_SLOWEST_CALLS]);

/* Finds the node's last call that ended within the interval and took from `low` to `high` ns. */
gboolean prof_calls_find_by_duration(ProfHistory *history, const ProfNode *node,
                                     ProfInterval within, uint64_t low, uint64_t high,
                                     ProfCall *call);

/* Finds the node's longest call. FALSE if there is none, or if a range has only a bound for the max
 * and the history has no call that fits it. */
gboolean prof_calls_find_max(ProfHistory *history, const ProfNode *node,
                             const ProfSnapshot *snapshot, ProfInterval within, ProfCall *call);

/* Describes the node's longest call from its figures alone. The node must have calls, origins and
 * an exact max. */
void prof_calls_max_from_figures(ProfHistory *history, const ProfNode *node,
                                 const ProfSnapshot *snapshot, ProfCall *call);

/* Finds the call in a row that is nearest to `timestamp`, if it is within `reach` ns. */
gboolean prof_calls_find_near(ProfHistory *history, const ProfRow *row, ProfTimestamp timestamp,
                              int64_t reach, ProfCall *call);

/* The longest of the iterations that touch an interval. */
gboolean prof_calls_find_longest_iteration(ProfHistory *history, ProfInterval interval,
                                           ProfCall *call);

/* Finds the call after (`direction` 1) or before (-1) `from` in its row. */
gboolean prof_calls_find_adjacent(ProfHistory *history, const ProfCall *from, int direction,
                                  ProfCall *call);

/* Finds the zone's call in which a command was enqueued. If that call is not in the history,
 * returns FALSE and sets only `zone->series`, which is NULL if there was no zone. */
gboolean prof_calls_find_enqueuer(ProfHistory *history, const ProfCall *command, ProfCall *zone);

/* Finds the nearest call that matches a search, and that ended after (`direction` 1) or before (-1)
 * the timestamp `past`. */
gboolean prof_calls_find_match(ProfHistory *history, const ProfSearch *search, ProfTimestamp past,
                               int direction, ProfCall *call);

/* The track and the zones around a series, such as "main › frame". */
char *prof_calls_dup_place(ProfHistory *history, const ProfSeries *series);

/* Whether `call->command` is valid. */
static inline gboolean prof_call_has_queue(const ProfCall *call)
{
    return call->state == PROF_CALL_SEEN && call->row->kind == PROF_ROW_COMMANDS;
}
