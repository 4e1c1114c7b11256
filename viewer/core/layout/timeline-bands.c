#include "core/layout/timeline-bands.h"

#define TITLE_LINES 1.25
#define COLLAPSED_LINES 0.85
#define WAITS_LINES 0.6
#define PLOT_LINES 2.0
#define MEMORY_LINES 2.75
#define GAP_BETWEEN_LANES 0.3

/* Among more lanes than this, one that has not begun or is over gets not even a title. */
#define MAX_EMPTY_LANES 12

typedef struct {
    const ProfHistory *history;
    ProfInterval interval;
    const ProfRow *kept;
    GArray *bands;
    ProfLaneState *state;
} Listing;

static void add_band(const Listing *listing, ProfBandKind kind, const ProfRow *row, double height)
{
    GArray *bands = listing->bands;
    ProfBand band = {kind, listing->state, listing->state->lane, row, 0, height};
    if (bands->len > 0) {
        const ProfBand *last = &g_array_index(bands, ProfBand, bands->len - 1);
        gboolean needs_gap = kind == PROF_BAND_TITLE && last->kind != PROF_BAND_TITLE;
        band.y = last->y + last->height + (needs_gap ? GAP_BETWEEN_LANES : 0);
    }
    g_array_append_val(bands, band);
}

static gboolean is_drawn(const ProfRow *row)
{
    return prof_row_has_calls(row) && row->kind != PROF_ROW_ITERATIONS &&
           (row->kind != PROF_ROW_COUNTER || row->group < PROF_MAX_PLOTS);
}

static gboolean is_in_use(const Listing *listing, const ProfRow *row)
{
    /* A counter's last value lasts. */
    if (row == listing->kept || row->kind == PROF_ROW_COUNTER)
        return TRUE;
    ProfCursor at = prof_row_seek(row, listing->interval.from - 1);
    const ProfRowEvent *event = prof_cursor_event(&at);
    if (event && prof_event_begin(row, event) <= listing->interval.to)
        return TRUE;
    ProfRowEvent open;
    for (guint place = 0; prof_history_next_open_call(listing->history, row, &place, &open);)
        if (prof_interval_touches(listing->interval, open.end - open.ns, open.end))
            return TRUE;
    return FALSE;
}

static gboolean needs_title(const Listing *listing)
{
    const ProfLane *lane = listing->state->lane;
    gboolean is_wanted = listing->history->lanes->len <= MAX_EMPTY_LANES ||
                         listing->state->is_pinned || lane->kind == PROF_KIND_DEVICE ||
                         prof_lane_has_gap(lane, listing->interval);
    gboolean has_begun = FALSE, goes_on = FALSE;
    for (guint i = 0; i < lane->rows->len; i++) {
        const ProfRow *row = lane->rows->pdata[i];
        if (!is_drawn(row) && row != lane->waits)
            continue;
        if (is_wanted || (row->kind != PROF_ROW_COUNTER && is_in_use(listing, row)))
            return TRUE;
        const ProfRowEvent *first = prof_cursor_event(&(ProfCursor){.row = row});
        has_begun |= first && first->end <= listing->interval.to;
        goes_on |= row->last_end >= listing->interval.from;
    }
    return has_begun && goes_on;
}

static void add_row(const Listing *listing, const ProfRow *row)
{
    const ProfBand *last = &g_array_index(listing->bands, ProfBand, listing->bands->len - 1);
    if (row->kind == PROF_ROW_SPANS && row->level >= PROF_SHOWN_SPAN_LEVELS &&
        !listing->state->shows_all_spans) {
        if (last->kind != PROF_BAND_MORE_SPANS)
            add_band(listing, PROF_BAND_MORE_SPANS, row, 1);
        return;
    }
    gboolean starts_queue =
        row->kind == PROF_ROW_COMMANDS && row->lane->queue_tags->len > 1 &&
        !(last->row && last->row->kind == row->kind && last->row->group == row->group);
    if (starts_queue)
        add_band(listing, PROF_BAND_QUEUE, row, 1);
    add_band(listing, PROF_BAND_ROW, row, row->kind == PROF_ROW_COUNTER ? PLOT_LINES : 1);
}

static void add_lane(const Listing *listing)
{
    const ProfLane *lane = listing->state->lane;
    if (!needs_title(listing))
        return;
    add_band(listing, PROF_BAND_TITLE, NULL,
             listing->state->is_collapsed ? COLLAPSED_LINES : TITLE_LINES);
    if (listing->state->is_collapsed)
        return;
    if (lane->waits)
        add_band(listing, PROF_BAND_WAITS, lane->waits, WAITS_LINES);
    guint without_rows = listing->bands->len;
    const ProfRow *memory = prof_lane_find_memory(lane);
    for (guint i = 0; i < lane->rows->len; i++) {
        const ProfRow *row = lane->rows->pdata[i];
        if (row != memory && is_drawn(row) && is_in_use(listing, row))
            add_row(listing, row);
    }
    if (listing->bands->len == without_rows && prof_lane_has_gap(lane, listing->interval))
        add_band(listing, PROF_BAND_GAP, NULL, 1);
    if (memory)
        add_band(listing, PROF_BAND_ROW, memory, MEMORY_LINES);
}

GArray *prof_timeline_list_bands(const ProfHistory *history, ProfLaneOrder *order,
                                 ProfInterval interval, const ProfRow *kept)
{
    Listing listing = {history, interval, kept, g_array_new(FALSE, FALSE, sizeof(ProfBand)), NULL};
    prof_lane_order_update(order, history);
    for (int pinned = 1; pinned >= 0; pinned--) {
        for (guint i = 0; i < order->states->len; i++) {
            listing.state = order->states->pdata[i];
            if (listing.state->is_pinned == pinned)
                add_lane(&listing);
        }
    }
    return listing.bands;
}
