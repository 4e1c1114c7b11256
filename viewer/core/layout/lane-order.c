#include "core/layout/lane-order.h"

#include <string.h>

#define MAX_EXPANDED_THREADS 12

ProfLaneOrder *prof_lane_order_new(void)
{
    return g_memdup2(&(ProfLaneOrder){.states = g_ptr_array_new_with_free_func(g_free)},
                     sizeof(ProfLaneOrder));
}

void prof_lane_order_free(ProfLaneOrder *self)
{
    g_ptr_array_unref(self->states);
    g_free(self);
}

static gboolean has_calls(const ProfLane *lane)
{
    for (guint i = 0; i < lane->rows->len; i++)
        if (((ProfRow *)lane->rows->pdata[i])->kind != PROF_ROW_ITERATIONS)
            return TRUE;
    return FALSE;
}

static const ProfLane *find_first_thread(const ProfHistory *history, guint *thread_count)
{
    const ProfLane *first = NULL;
    for (guint i = 0; i < history->lanes->len; i++) {
        const ProfLane *lane = history->lanes->pdata[i];
        if (lane->kind == PROF_KIND_THREAD && has_calls(lane)) {
            first = first ? first : lane;
            ++*thread_count;
        }
    }
    return first;
}

/* Devices come right after the first thread, so that a pool of workers cannot push them out of
 * sight. Threads start in any order, so they go by name, with "t2" before "t10". */
static int compare_states(gconstpointer a, gconstpointer b, gpointer first)
{
    const ProfLane *lanes[] = {(*(ProfLaneState *const *)a)->lane,
                               (*(ProfLaneState *const *)b)->lane};
    int groups[2];
    for (int i = 0; i < 2; i++)
        groups[i] = lanes[i] == first ? 0 : lanes[i]->kind == PROF_KIND_DEVICE ? 1 : 2;
    if (groups[0] != groups[1])
        return groups[0] - groups[1];
    if (lanes[0]->run != lanes[1]->run)
        return lanes[0]->run < lanes[1]->run ? -1 : 1;
    return strverscmp(lanes[0]->label, lanes[1]->label);
}

void prof_lane_order_update(ProfLaneOrder *self, const ProfHistory *history)
{
    for (guint i = self->states->len; i < history->lanes->len; i++)
        g_ptr_array_add(self->states, g_memdup2(&(ProfLaneState){.lane = history->lanes->pdata[i]},
                                                sizeof(ProfLaneState)));
    guint thread_count = 0;
    const ProfLane *first = find_first_thread(history, &thread_count);
    if (!self->was_moved)
        g_ptr_array_sort_with_data(self->states, compare_states, (gpointer)first);
    for (guint i = 0; i < self->states->len; i++) {
        ProfLaneState *state = self->states->pdata[i];
        if (!state->was_toggled)
            state->is_collapsed = thread_count > MAX_EXPANDED_THREADS &&
                                  state->lane->kind == PROF_KIND_THREAD && state->lane != first;
    }
}

ProfLaneState *prof_lane_order_find(const ProfLaneOrder *self, const ProfLane *lane)
{
    for (guint i = 0; i < self->states->len; i++)
        if (((ProfLaneState *)self->states->pdata[i])->lane == lane)
            return self->states->pdata[i];
    return NULL;
}

void prof_lane_order_collapse(ProfLaneOrder *self, ProfLaneState *state, gboolean is_collapsed)
{
    for (guint i = 0; i < self->states->len; i++) {
        ProfLaneState *each = self->states->pdata[i];
        if (!state || each == state) {
            each->is_collapsed = is_collapsed;
            each->shows_all_spans &= !is_collapsed;
            each->was_toggled = TRUE;
        }
    }
}

void prof_lane_order_move(ProfLaneOrder *self, ProfLaneState *state, const ProfLaneState *target)
{
    guint from, to;
    if (!g_ptr_array_find(self->states, state, &from) ||
        !g_ptr_array_find(self->states, target, &to))
        return;
    g_ptr_array_insert(self->states, (int)to, g_ptr_array_steal_index(self->states, from));
    state->is_pinned = target->is_pinned;
    self->was_moved = TRUE;
}
