#include "core/layout/timeline-layout.h"

#include "core/layout/series-totals.h"
#include "snapshot/text/safe-text.h"

#include <math.h>

/* Calls that are shorter than a column are merged into one box. Columns lie on a grid that starts
 * with the run, so that merged boxes do not flicker as they scroll. */
#define COLUMN_PIXELS 2
#define MIN_COLOR_PIXELS 8 /* a narrower merged box absorbs the next, whatever its colour */
#define MIN_NOTE_PIXELS 60
#define MAX_FULLNESS_STEP 0.3 /* between the parts of one merged box */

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

    /* The merged box that is not yet among `boxes`, if `merging.is_merged`. */
    ProfTimelineBox merging;
    ProfInterval merged;
    ProfSeriesTotals totals;
} Layout;

/* Whether the row has all the calls that overlapped too deeply for a row of their own. */
static gboolean is_shared(const ProfRow *row)
{
    return row->kind != PROF_ROW_ZONES && row->level == PROF_MAX_LEVELS - 1;
}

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
                             .ns = amount,
                             .fullness = 1,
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
static void merge_events(Layout *layout, ProfTimelineBox *box, ProfEventBlock *block, guint first,
                         guint end)
{
    const ProfRowEvent *events = block->events;
    if (!layout->is_plot) {
        prof_series_totals_add(&layout->totals, block, first, end);
    } else if (end - first == block->count) {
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
    layout->merged.to = events[end - 1].end;
}

static ProfTimelineBox *last_box(const Layout *layout)
{
    GArray *boxes = layout->boxes;
    return boxes->len > 0 ? &g_array_index(boxes, ProfTimelineBox, boxes->len - 1) : NULL;
}

static gboolean look_alike(const ProfTimelineBox *a, const ProfTimelineBox *b)
{
    return a->series->name == b->series->name && a->series->variant == b->series->variant &&
           a->is_match == b->is_match && fabs(a->fullness - b->fullness) <= MAX_FULLNESS_STEP;
}

/* A box takes in the one before it if they touch and look alike. So it does if they overlap, in a
 * shared row. */
static void add_joining(const Layout *layout, ProfTimelineBox box)
{
    for (ProfTimelineBox *last; (last = last_box(layout));) {
        gboolean overlaps = is_shared(layout->row) && last->right - box.left > 1;
        if (!overlaps && !(last->is_merged && box.is_merged && box.left - last->right < 1 &&
                           look_alike(last, &box)))
            break;
        gboolean last_names_it =
            last->is_match != box.is_match ? last->is_match : last->ns > box.ns;
        g_free(box.note);
        box = (ProfTimelineBox){.left = MIN(last->left, box.left),
                                .right = MAX(last->right, box.right),
                                .series = last_names_it ? last->series : box.series,
                                .ns = last->ns + box.ns,
                                .is_merged = TRUE,
                                .is_match = last->is_match || box.is_match};
        box.fullness =
            fmin(box.ns / (MAX(box.right - box.left, 1) * ns_per_pixel(layout->scale)), 1);
        g_array_set_size(layout->boxes, layout->boxes->len - 1);
    }
    g_array_append_val(layout->boxes, box);
}

static void finish_merging(Layout *layout)
{
    ProfTimelineBox box = layout->merging;
    if (!box.is_merged)
        return;
    layout->merging.is_merged = FALSE;
    box.ns = layout->totals.sum;
    box.fullness = fmin(box.ns / fmax((double)(layout->merged.to - layout->merged.from),
                                      ns_per_pixel(layout->scale)),
                        1);
    const ProfSeries *largest = prof_series_totals_take_largest(&layout->totals, layout->history);
    box.series = box.is_match ? box.series : largest;
    add_joining(layout, box);
}

static void add_column(Layout *layout, ProfCursor *at, int64_t column_ns)
{
    const ProfRowEvent *first = prof_cursor_event(at);
    ProfTimelineBox column = box_of(layout, first), *box = &layout->merging;
    if (column.left - box->right >= 1 || box->right - box->left >= MIN_COLOR_PIXELS)
        finish_merging(layout);
    if (!box->is_merged) {
        *box = column;
        box->is_merged = TRUE;
        layout->merged.from = prof_event_begin(layout->row, first);
    }
    ProfCursor end = *at;
    prof_cursor_skip_to(&end, MAX((first->end / column_ns + 1) * column_ns, first->end));
    for (; at->block < end.block; prof_cursor_next_block(at))
        merge_events(layout, box, prof_cursor_block(at), at->index, prof_cursor_block(at)->count);
    if (at->index < end.index)
        merge_events(layout, box, prof_cursor_block(at), at->index, end.index);
    *at = end;
    if (layout->is_plot) {
        g_array_append_vals(layout->boxes, box, 1);
        box->is_merged = FALSE;
    }
}

static void add_call(Layout *layout, const ProfCursor *at)
{
    finish_merging(layout);
    ProfTimelineBox box = box_of(layout, prof_cursor_event(at));
    const char *note = prof_block_note(prof_cursor_block(at), prof_cursor_event(at));
    if (note && box.right - box.left >= MIN_NOTE_PIXELS) {
        const size_t size = (size_t)2 * PROF_MAX_NOTE;
        prof_text_copy_valid(box.note = g_malloc(size), size, note, strlen(note));
    }
    if (is_shared(layout->row))
        add_joining(layout, box);
    else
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
    finish_merging(&layout);
    add_open_zones(&layout);
    return layout.boxes;
}
