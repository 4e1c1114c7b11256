#include "core/layout/timeline-layout.h"

#include "snapshot/text/safe-text.h"

#include <math.h>

#define TITLE_LINES 1.25
#define WAITS_LINES 0.6
#define PLOT_LINES 2.0
#define MEMORY_LINES 2.75
#define GAP_BETWEEN_LANES 0.3

/* Calls that are shorter than a column are merged into one box. Columns lie on a grid that starts
 * with the run, so that merged boxes do not flicker as they scroll. */
#define COLUMN_PIXELS 2
#define MIN_COLOR_PIXELS 8 /* a narrower merged box absorbs the next, whatever its colour */
#define MIN_NOTE_PIXELS 60
#define MAX_SAMPLED 8 /* most calls of a block read to choose a column's colour */

static void add_band(GArray *bands, ProfBand band)
{
    if (bands->len > 0) {
        const ProfBand *last = &g_array_index(bands, ProfBand, bands->len - 1);
        band.y = last->y + last->height + (band.kind == PROF_BAND_TITLE ? GAP_BETWEEN_LANES : 0);
    }
    g_array_append_val(bands, band);
}

static gboolean is_drawn(const ProfRow *row)
{
    return prof_row_has_calls(row) && row->kind != PROF_ROW_ITERATIONS &&
           (row->kind != PROF_ROW_COUNTER || row->group < PROF_MAX_PLOTS);
}

static gboolean has_drawn_row(const ProfLane *lane)
{
    for (guint i = 0; i < lane->rows->len; i++)
        if (is_drawn(lane->rows->pdata[i]))
            return TRUE;
    return lane->waits != NULL;
}

static void add_lane(GArray *bands, const ProfLane *lane)
{
    if (has_drawn_row(lane))
        add_band(bands, (ProfBand){PROF_BAND_TITLE, lane, NULL, 0, TITLE_LINES});
    if (lane->waits)
        add_band(bands, (ProfBand){PROF_BAND_WAITS, lane, lane->waits, 0, WAITS_LINES});
    const ProfRow *memory = NULL;
    for (guint i = 0; i < lane->rows->len; i++) {
        const ProfRow *row = lane->rows->pdata[i];
        if (!is_drawn(row))
            continue;
        if (prof_row_is_memory(row) && !memory) {
            memory = row;
            continue;
        }
        if (row->kind == PROF_ROW_COMMANDS && row->level == 0 && lane->queue_tags->len > 1)
            add_band(bands, (ProfBand){PROF_BAND_QUEUE, lane, row, 0, 1});
        add_band(bands, (ProfBand){PROF_BAND_ROW, lane, row, 0,
                                   row->kind == PROF_ROW_COUNTER ? PLOT_LINES : 1});
    }
    if (memory)
        add_band(bands, (ProfBand){PROF_BAND_ROW, lane, memory, 0, MEMORY_LINES});
}

GArray *prof_timeline_list_bands(const ProfHistory *history)
{
    GArray *bands = g_array_new(FALSE, FALSE, sizeof(ProfBand));
    /* Devices come right after the first thread, so that a pool of workers cannot push them out of
     * sight. */
    const ProfLane *first = NULL;
    for (guint i = 0; i < history->lanes->len && bands->len == 0; i++)
        if (((ProfLane *)history->lanes->pdata[i])->kind == PROF_KIND_THREAD)
            add_lane(bands, first = history->lanes->pdata[i]);
    static const ProfKind kinds[] = {PROF_KIND_DEVICE, PROF_KIND_THREAD};
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        for (guint i = 0; i < history->lanes->len; i++) {
            const ProfLane *lane = history->lanes->pdata[i];
            if (lane->kind == kinds[k] && lane != first)
                add_lane(bands, lane);
        }
    }
    return bands;
}

static double ns_per_pixel(const ProfTimeScale *scale)
{
    return (double)MAX(scale->interval.to - scale->interval.from, 1) / MAX(scale->width, 1);
}

double prof_time_scale_x(const ProfTimeScale *scale, ProfTimestamp timestamp)
{
    return (double)(timestamp - scale->interval.from) / ns_per_pixel(scale);
}

ProfTimestamp prof_time_scale_timestamp(const ProfTimeScale *scale, double x)
{
    return scale->interval.from +
           (int64_t)(CLAMP(x, -scale->width, 2 * scale->width) * ns_per_pixel(scale));
}

int64_t prof_time_scale_step(const ProfTimeScale *scale, double pixels)
{
    static const int64_t seconds[] = {10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600};
    double least = MAX(pixels * ns_per_pixel(scale), 1), unit = least > 3.6e12 ? 3.6e12 : 1;
    for (size_t i = 0; least > 5e9 && i < G_N_ELEMENTS(seconds); i++)
        if ((double)seconds[i] * 1e9 >= least)
            return seconds[i] * 1000000000;
    least /= unit;
    double power = pow(10, floor(log10(least)));
    double lead = least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10;
    return (int64_t)MIN(lead * power * unit, (double)PROF_MAX_TIMESTAMP);
}

typedef struct {
    const ProfHistory *history;
    const ProfRow *row;
    const ProfTimeScale *scale;
    gboolean is_searching, is_plot;
    GArray *boxes;
} Layout;

/* Clamped far enough outside the view to hide a box's rounded ends, and near enough for a float's
 * precision. */
static float x_of(const Layout *layout, ProfTimestamp timestamp)
{
    double x = prof_time_scale_x(layout->scale, timestamp);
    return (float)CLAMP(x, -MIN_COLOR_PIXELS, layout->scale->width + MIN_COLOR_PIXELS);
}

static ProfTimelineBox box_of(const Layout *layout, const ProfRowEvent *event)
{
    double amount = prof_event_amount(layout->row, event);
    return (ProfTimelineBox){.left = x_of(layout, prof_event_begin(layout->row, event)),
                             .right = x_of(layout, event->end),
                             .series = layout->history->series->pdata[event->series],
                             .least = amount,
                             .most = amount,
                             .last = amount,
                             .is_match = layout->is_searching &&
                                         layout->history->matches->data[event->series]};
}

static void extend_amounts(const Layout *layout, ProfTimelineBox *box, double least, double most,
                           uint32_t series)
{
    box->least = MIN(box->least, least);
    if (most > box->most && !box->is_match)
        box->series = layout->history->series->pdata[series];
    box->most = MAX(box->most, most);
}

/* Merges the block's events from `first` up to, but not including, `end` into `box`. */
static void merge_events(const Layout *layout, ProfTimelineBox *box, ProfEventBlock *block,
                         guint first, guint end)
{
    const ProfRowEvent *events = block->events;
    if (end - first == block->count || (!layout->is_plot && end - first > MAX_SAMPLED)) {
        extend_amounts(layout, box, block->least, block->most, block->longest_series);
    } else {
        for (guint i = first; i < end; i++) {
            double amount = prof_event_amount(layout->row, &events[i]);
            extend_amounts(layout, box, amount, amount, events[i].series);
        }
    }
    gboolean may_match = layout->is_searching && !box->is_match &&
                         prof_history_block_matches(layout->history, block);
    for (guint i = first; may_match && i < end && !box->is_match; i++) {
        box->is_match = layout->history->matches->data[events[i].series];
        if (box->is_match)
            box->series = layout->history->series->pdata[events[i].series];
    }
    box->last = prof_event_amount(layout->row, &events[end - 1]);
    box->right = x_of(layout, events[end - 1].end);
}

static void add_merged_box(const Layout *layout, ProfTimelineBox box)
{
    GArray *boxes = layout->boxes;
    ProfTimelineBox *last =
        boxes->len > 0 ? &g_array_index(boxes, ProfTimelineBox, boxes->len - 1) : NULL;
    if (!layout->is_plot && last && last->is_merged && box.left - last->right < 1 &&
        last->is_match == box.is_match &&
        (last->series == box.series || last->right - last->left < MIN_COLOR_PIXELS))
        last->right = box.right;
    else
        g_array_append_val(boxes, box);
}

static void add_column(const Layout *layout, ProfCursor *at, int64_t column_ns)
{
    const ProfRowEvent *first = prof_cursor_event(at);
    ProfTimelineBox box = box_of(layout, first);
    box.is_merged = TRUE;
    ProfCursor end = *at;
    prof_cursor_skip_to(&end, MAX((first->end / column_ns + 1) * column_ns, first->end));
    for (; at->block < end.block; prof_cursor_next_block(at))
        merge_events(layout, &box, prof_cursor_block(at), at->index, prof_cursor_block(at)->count);
    if (at->index < end.index)
        merge_events(layout, &box, prof_cursor_block(at), at->index, end.index);
    *at = end;
    add_merged_box(layout, box);
}

static void add_call(const Layout *layout, const ProfCursor *at)
{
    ProfTimelineBox box = box_of(layout, prof_cursor_event(at));
    const char *note = prof_block_note(prof_cursor_block(at), prof_cursor_event(at));
    if (note && box.right - box.left >= MIN_NOTE_PIXELS) {
        const size_t size = (size_t)2 * PROF_MAX_NOTE;
        prof_text_copy_valid(box.note = g_malloc(size), size, note, strlen(note));
    }
    g_array_append_val(layout->boxes, box);
}

static void add_open_zones(const Layout *layout)
{
    ProfRowEvent open;
    for (guint place = 0;
         prof_history_next_open_call(layout->history, layout->row, &place, &open);) {
        if (open.ns < 0 ||
            !prof_interval_touches(layout->scale->interval, open.end - open.ns, open.end))
            continue;
        ProfTimelineBox box = box_of(layout, &open);
        box.is_open = TRUE;
        g_array_append_val(layout->boxes, box);
    }
}

static void box_clear(gpointer box)
{
    g_free(((ProfTimelineBox *)box)->note);
}

GArray *prof_timeline_lay_out_row(ProfHistory *history, const ProfRow *row,
                                  const ProfTimeScale *scale, const ProfSearch *search)
{
    Layout layout = {.history = history,
                     .row = row,
                     .scale = scale,
                     .is_searching = search->key != NULL,
                     .is_plot = row->kind == PROF_ROW_COUNTER || row->kind == PROF_ROW_ITERATIONS,
                     .boxes = g_array_new(FALSE, FALSE, sizeof(ProfTimelineBox))};
    g_array_set_clear_func(layout.boxes, box_clear);
    if (layout.is_searching)
        prof_history_search(history, search);

    int64_t column_ns = (int64_t)ceil(COLUMN_PIXELS * ns_per_pixel(scale));
    ProfCursor at = prof_row_seek(row, scale->interval.from), before = at;
    if (row->kind == PROF_ROW_COUNTER && prof_cursor_back(&before))
        add_call(&layout, &before);
    for (const ProfRowEvent *event;
         (event = prof_cursor_event(&at)) && prof_event_begin(row, event) <= scale->interval.to;) {
        if (row->kind == PROF_ROW_COUNTER || event->ns < column_ns) {
            add_column(&layout, &at, column_ns);
            continue;
        }
        add_call(&layout, &at);
        /* When too many calls overlap to get a row each, those that end together are drawn once. */
        ProfTimestamp end = event->end;
        prof_cursor_next(&at);
        event = prof_cursor_event(&at);
        if (event && event->ns >= column_ns && event->end < end + column_ns)
            prof_cursor_skip_to(&at, end + column_ns);
    }
    add_open_zones(&layout);
    return layout.boxes;
}
