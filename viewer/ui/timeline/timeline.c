#include "ui/common/chart.h"
#include "ui/timeline/call-text.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define LINE_PADDING 6
#define STRIP_LINES 2.6F
#define BARE_STRIP_LINES 0.6F
#define REACH_PIXELS 3

/* Pinned lanes that would take more of the height than this scroll with the rest. */
#define MAX_PINNED_SHARE 0.7

/* While the view follows the present, a row stays for this many widths after its last call. */
#define ROW_LIFE_WIDTHS 3

G_DEFINE_FINAL_TYPE(ProfTimeline, prof_timeline, GTK_TYPE_WIDGET)

static guint moved_signal;

ProfTimeScale prof_timeline_scale(ProfTimeline *self)
{
    return (ProfTimeScale){self->window.interval, gtk_widget_get_width(GTK_WIDGET(self))};
}

ProfTimeScale prof_timeline_strip_scale(ProfTimeline *self)
{
    return (ProfTimeScale){self->window.extent, gtk_widget_get_width(GTK_WIDGET(self))};
}

float prof_timeline_band_top(ProfTimeline *self, const ProfBand *band)
{
    double scrolled =
        prof_timeline_is_held(self, band) ? 0 : gtk_adjustment_get_value(self->scroll);
    return self->lanes_top + (float)round(band->y * self->line - scrolled);
}

const ProfBand *prof_timeline_band_at(ProfTimeline *self, double y)
{
    for (guint i = 0; y >= self->lanes_top && i < self->bands->len; i++) {
        const ProfBand *band = &g_array_index(self->bands, ProfBand, i);
        double top = prof_timeline_band_top(self, band);
        if (y >= top && y < top + band->height * self->line &&
            (y >= self->scrolled_top || prof_timeline_is_held(self, band)))
            return band;
    }
    return NULL;
}

const ProfBand *prof_timeline_band_of(ProfTimeline *self, const ProfRow *row)
{
    for (guint i = 0; row && i < self->bands->len; i++) {
        const ProfBand *band = &g_array_index(self->bands, ProfBand, i);
        if (band->kind == PROF_BAND_ROW && band->row == row)
            return band;
    }
    return NULL;
}

static ProfInterval interval_around(const ProfTimeScale *scale, double x)
{
    return (ProfInterval){prof_time_scale_timestamp(scale, x - REACH_PIXELS),
                          prof_time_scale_timestamp(scale, x + REACH_PIXELS)};
}

gboolean prof_timeline_call_at(ProfTimeline *self, double x, double y, ProfCall *call)
{
    if (y < self->ruler_top) {
        ProfTimeScale whole = prof_timeline_strip_scale(self);
        return prof_calls_find_longest_iteration(self->history, interval_around(&whole, x), call);
    }
    const ProfBand *band = prof_timeline_band_at(self, y);
    ProfTimeScale scale = prof_timeline_scale(self);
    ProfTimestamp timestamp = prof_time_scale_timestamp(&scale, x);
    return band && band->kind == PROF_BAND_ROW &&
           prof_calls_find_near(self->history, band->row, timestamp,
                                interval_around(&scale, x).to - timestamp, call);
}

static void update_adjustment(ProfTimeline *self)
{
    double page = MAX((float)gtk_widget_get_height(GTK_WIDGET(self)) - self->lanes_top, 0),
           all = page;
    if (self->bands->len > 0) {
        const ProfBand *last = &g_array_index(self->bands, ProfBand, self->bands->len - 1);
        all = MAX(page, (last->y + last->height + 0.5) * self->line);
    }
    gtk_adjustment_configure(self->scroll, gtk_adjustment_get_value(self->scroll), 0, all,
                             2 * self->line, 0.9 * page, page);
    const ProfBand *band = prof_timeline_band_of(self, self->row_to_reveal);
    if (band && page > 0) {
        if (!prof_timeline_is_held(self, band))
            gtk_adjustment_clamp_page(
                self->scroll, (band->y - 1.5) * self->line - (self->scrolled_top - self->lanes_top),
                (band->y + band->height + 1) * self->line);
        self->row_to_reveal = NULL;
    }
}

static void open_lane_of(ProfTimeline *self, const ProfRow *row)
{
    prof_lane_order_update(self->order, self->history);
    ProfLaneState *state = prof_lane_order_find(self->order, row->lane);
    if (state->is_collapsed)
        prof_lane_order_collapse(self->order, state, FALSE);
    state->shows_all_spans |= row->kind == PROF_ROW_SPANS && row->level >= PROF_SHOWN_SPAN_LEVELS;
}

static float measure_pinned(ProfTimeline *self)
{
    guint count = 0;
    while (count < self->bands->len && g_array_index(self->bands, ProfBand, count).state->is_pinned)
        count++;
    float height = count < self->bands->len
                       ? roundf((float)g_array_index(self->bands, ProfBand, count).y * self->line)
                       : 0;
    float room = (float)gtk_widget_get_height(GTK_WIDGET(self)) - self->lanes_top;
    return height <= MAX_PINNED_SHARE * room ? height : 0;
}

static void list_bands(ProfTimeline *self)
{
    self->line = (float)prof_line_height(GTK_WIDGET(self)) + LINE_PADDING;
    const ProfCall *picked = prof_session_get_call(self->session);
    ProfInterval view = self->window.interval;
    if (self->window.follows && !self->window.has_ended)
        view.from -= ROW_LIFE_WIDTHS * MIN(view.to - view.from, PROF_MAX_TIMESTAMP / 8);
    PROF_LOCK_HISTORY(self->history);
    self->ruler_top =
        roundf(self->line * (self->history->iterations ? STRIP_LINES : BARE_STRIP_LINES));
    self->lanes_top = self->ruler_top + self->line + 4;
    if (self->row_to_reveal)
        open_lane_of(self, self->row_to_reveal);
    g_array_unref(self->bands);
    self->bands = prof_timeline_list_bands(
        self->history, self->order, view,
        picked && prof_interval_touches(view, picked->begin, picked->end) ? picked->row : NULL);
    self->scrolled_top = self->lanes_top + measure_pinned(self);
}

void prof_timeline_moved(ProfTimeline *self)
{
    /* Rows neither come nor go under a pointer that is dragging them. */
    if (!self->drag.has_moved) {
        list_bands(self);
        update_adjustment(self);
    }
    prof_timeline_redraw(self);
}

void prof_timeline_redraw(ProfTimeline *self)
{
    prof_history_pin(self->history,
                     self->window.follows ? PROF_NO_INTERVAL : self->window.interval);
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit(self, moved_signal, 0);
}

static void update_window(ProfTimeline *self)
{
    const ProfViewModel *model = prof_session_get_model(self->session);
    prof_time_window_update(&self->window, prof_history_get_extent(self->history),
                            model && model->whole->has_ended);
}

static void refresh(ProfTimeline *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    update_window(self);
    prof_timeline_moved(self);
}

static void on_call_changed(ProfTimeline *self)
{
    const ProfCall *call = prof_session_get_call(self->session);
    if (call && call->row)
        self->pointed = prof_lane_order_find(self->order, call->row->lane);
    self->has_enqueuer = call && call->row && prof_call_has_queue(call) &&
                         prof_calls_find_enqueuer(self->history, call, &self->enqueuer);
    g_autofree char *text = call ? prof_text_of_call(self->session, call) : NULL;
    prof_chart_describe(self, text);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_call_shown(ProfTimeline *self)
{
    const ProfCall *call = prof_session_get_call(self->session);
    update_window(self);
    prof_time_window_frame(&self->window, (ProfInterval){call->begin, call->end});
    self->row_to_reveal = call->row;
    refresh(self);
}

void prof_timeline_step_to(ProfTimeline *self, const ProfCall *call)
{
    ProfInterval view = self->window.interval;
    if (call->end <= view.from || call->begin >= view.to) {
        int64_t half = (view.to - view.from) / 2;
        ProfTimestamp middle = call->begin + (call->end - call->begin) / 2;
        view = (ProfInterval){middle - half, middle + half};
    }
    prof_time_window_show(&self->window, view);
    self->row_to_reveal = call->row;
    prof_session_pick_call(self->session, call);
    refresh(self);
}

void prof_timeline_zoom(ProfTimeline *self, double factor)
{
    const ProfCall *call = prof_session_get_call(self->session);
    ProfTimeScale unit = {self->window.interval, 1};
    double anchor =
        call ? prof_time_scale_x(&unit, call->begin + (call->end - call->begin) / 2) : -1;
    if (self->window.follows && !self->window.has_ended)
        anchor = 1;
    prof_time_window_zoom(&self->window, factor, anchor >= 0 && anchor <= 1 ? anchor : 0.5);
    prof_timeline_moved(self);
}

void prof_timeline_show_all(ProfTimeline *self)
{
    prof_time_window_show(&self->window, self->window.extent);
    prof_timeline_moved(self);
}

void prof_timeline_set_following(ProfTimeline *self, gboolean follows)
{
    if (follows)
        prof_time_window_follow(&self->window);
    else
        prof_time_window_show(&self->window, self->window.interval);
    prof_timeline_moved(self);
}

gboolean prof_timeline_find(ProfTimeline *self, int direction)
{
    const ProfSearch *search = prof_session_get_search(self->session);
    const ProfCall *picked = prof_session_get_call(self->session);
    ProfInterval view = self->window.interval;
    ProfTimestamp past = picked && prof_interval_touches(view, picked->begin, picked->end)
                             ? picked->end
                         : direction > 0 ? view.from
                                         : view.to;
    ProfTimestamp wrap_from = direction > 0 ? PROF_ALL_TIME.from : PROF_ALL_TIME.to;
    ProfCall call;
    if (!prof_calls_find_match(self->history, search, past, direction, &call) &&
        !prof_calls_find_match(self->history, search, wrap_from, direction, &call))
        return FALSE;
    prof_timeline_step_to(self, &call);
    return TRUE;
}

static void prof_timeline_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    ProfTimeline *self = PROF_TIMELINE(widget);
    g_auto(ProfPainter) painter = prof_painter_start(widget, snapshot);
    prof_timeline_paint_strip(self, &painter);
    gtk_snapshot_push_clip(snapshot, &GRAPHENE_RECT_INIT(0, self->lanes_top, painter.width,
                                                         MAX(painter.height - self->lanes_top, 0)));
    prof_timeline_paint_lanes(self, &painter);
    prof_timeline_paint_pick(self, &painter);
    gtk_snapshot_pop(snapshot);
    prof_timeline_paint_ruler(self, &painter);
}

static void prof_timeline_size_allocate(GtkWidget *widget, int width G_GNUC_UNUSED,
                                        int height G_GNUC_UNUSED, int baseline G_GNUC_UNUSED)
{
    list_bands(PROF_TIMELINE(widget));
    update_adjustment(PROF_TIMELINE(widget));
}

static char *describe_point(ProfTimeline *self, double x, double y)
{
    const ProfBand *band = prof_timeline_band_at(self, y);
    if (band && band->kind == PROF_BAND_WAITS)
        return prof_timeline_describe_waits(self, band->lane, x);
    if (band && band->kind == PROF_BAND_TITLE && x < 2 * PROF_TITLE_ICON_WIDTH)
        return g_strdup(x < PROF_TITLE_ICON_WIDTH ? _("Collapse or Expand; Drag to Move")
                                                  : _("Pin to the Top"));
    ProfCall call;
    return prof_timeline_call_at(self, x, y, &call) ? prof_text_of_call(self->session, &call)
                                                    : NULL;
}

static gboolean prof_timeline_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                            GtkTooltip *tooltip)
{
    ProfTimeline *self = PROF_TIMELINE(widget);
    g_autofree char *text = by_keyboard || self->drag.has_moved ? NULL : describe_point(self, x, y);
    if (!text)
        return FALSE;
    gtk_tooltip_set_text(tooltip, text);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x, y, 1, 1});
    return TRUE;
}

void prof_timeline_set_session(ProfTimeline *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    self->history = prof_session_get_history(session);
    g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
    static const char *const changes[] = {"updated", "history-grew", "search-changed"};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        g_signal_connect_object(session, changes[i], G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "call-changed", G_CALLBACK(on_call_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "call-shown", G_CALLBACK(on_call_shown), self,
                            G_CONNECT_SWAPPED);
}

GtkAdjustment *prof_timeline_get_adjustment(ProfTimeline *self)
{
    return self->scroll;
}

const ProfTimeWindow *prof_timeline_get_window(ProfTimeline *self)
{
    return &self->window;
}

static void prof_timeline_finalize(GObject *object)
{
    ProfTimeline *self = PROF_TIMELINE(object);
    g_array_unref(self->bands);
    g_hash_table_unref(self->labels);
    prof_lane_order_free(self->order);
    g_object_unref(self->scroll);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(prof_timeline_parent_class)->finalize(object);
}

static void prof_timeline_class_init(ProfTimelineClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_timeline_finalize;
    widget_class->snapshot = prof_timeline_snapshot;
    widget_class->size_allocate = prof_timeline_size_allocate;
    widget_class->query_tooltip = prof_timeline_query_tooltip;
    moved_signal = g_signal_new("moved", PROF_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
    prof_chart_class_init(widget_class, "timeline");
    prof_timeline_install_lane_actions(widget_class);
}

static void prof_timeline_init(ProfTimeline *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    prof_time_window_init(&self->window);
    self->order = prof_lane_order_new();
    self->bands = g_array_new(FALSE, FALSE, sizeof(ProfBand));
    self->labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    self->scroll = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_signal_connect_object(self->scroll, "value-changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
    gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
    prof_chart_init(widget, _("Timeline"));
    prof_timeline_add_lane_menu(self);
    prof_timeline_connect_pointer(self);
}
