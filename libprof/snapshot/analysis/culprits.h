/* Sums up waits for locks and allocations by zones' names, for reports and the window. */
#pragma once

#include "snapshot/model/snapshot.h"

/* A row: the waits of one zone for one holder, or the allocations of one zone. The names are those
 * of innermost zones, or PROF_OUTSIDE_ZONES. */
typedef struct {
    const char *thread, *zone;
    const char *holder_thread, *holder_zone; /* of waits; both PROF_LOCK_UNKNOWN if so */
    double count, total, max;                /* ns or bytes; `max` is NaN if unknown */
    double zone_calls;                       /* of allocations: the zone's, with any open one */
    bool is_inexact;
} ProfCulprit;

#define PROF_MAX_CULPRITS 32

/* The first rows, and the sums over all of them. */
typedef struct {
    ProfCulprit rows[PROF_MAX_CULPRITS];
    size_t count, offered;
    double all_count, all_total;
    ProfTree *tree; /* (nullable) has every row, at the path of its names */
} ProfCulprits;

/* Chooses what counts. `zone` is a zone, a tally that stands for one, or NULL outside zones. Either
 * way its parents have the names of its path. */
typedef struct {
    bool (*accepts)(const char *thread, const ProfNode *zone, const void *data); /* (nullable) */
    const void *data;
    bool has_threads_apart; /* threads go by their labels, not by the names that merge them */
} ProfCulpritFilter;

/* Both return false if memory ran out, and need prof_culprits_clear() either way. The snapshot must
 * outlast the rows. Threads are named as the roots of a tree by path. */

/* The longest total wait comes first. */
bool prof_culprits_of_locks(ProfCulprits *culprits, const ProfSnapshot *snapshot,
                            ProfCulpritFilter filter);

/* By the larger of their shares of the allocations and of the bytes. */
bool prof_culprits_of_allocations(ProfCulprits *culprits, const ProfSnapshot *snapshot,
                                  ProfCulpritFilter filter);

void prof_culprits_clear(ProfCulprits *culprits);
