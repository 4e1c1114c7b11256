/* How the user has arranged the timeline's lanes: their order, and which are pinned or collapsed.
 */
#pragma once

#include "core/history/history.h"

typedef struct {
    const ProfLane *lane;
    gboolean is_pinned, is_collapsed, shows_all_spans;
    gboolean was_toggled; /* so it no longer collapses by itself */
} ProfLaneState;

typedef struct {
    GPtrArray *states; /* (element-type ProfLaneState) from the top, if none were pinned */
    gboolean was_moved;
} ProfLaneOrder;

ProfLaneOrder *prof_lane_order_new(void);
void prof_lane_order_free(ProfLaneOrder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfLaneOrder, prof_lane_order_free)

/* Takes in the history's new lanes. It needs the history's lock. Among many threads, all but the
 * first start collapsed. */
void prof_lane_order_update(ProfLaneOrder *self, const ProfHistory *history);

/* Returns (transfer none) (nullable). */
ProfLaneState *prof_lane_order_find(const ProfLaneOrder *self, const ProfLane *lane);

/* A NULL `state` is every lane. */
void prof_lane_order_collapse(ProfLaneOrder *self, ProfLaneState *state, gboolean is_collapsed);

/* Puts a lane in the place of another, and pins it if that one is pinned. */
void prof_lane_order_move(ProfLaneOrder *self, ProfLaneState *state, const ProfLaneState *target);
