/* The timeline's handling of the mouse, the touchpad and the touch screen. */
#include "ui/common/chart.h"
#include "ui/timeline/timeline-private.h"

#include <math.h>

#define ZOOM_PER_NOTCH 1.3
#define PIXELS_PER_NOTCH 50
#define MIN_DRAG_PIXELS 4
#define HANDLE_PIXELS 120 /* a title that is dragged by this part moves its lane */

static double width_of(ProfTimeline *self)
{
    return MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1);
}

static void scroll_lanes(ProfTimeline *self, double pixels)
{
    gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) + pixels);
}

static void on_motion(ProfTimeline *self, double x, double y)
{
    self->pointer_x = x;
    const ProfBand *band = prof_timeline_band_at(self, y);
    self->pointed = band ? band->state : self->pointed;
    gboolean is_on_ruler = y >= self->ruler_top && y < self->lanes_top;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), is_on_ruler ? "col-resize" : NULL);
}

/* A wheel zooms, as on a map. Two fingers move the picture, and zoom with Ctrl. */
static gboolean on_scroll(ProfTimeline *self, double dx, double dy,
                          GtkEventControllerScroll *scroll)
{
    GdkModifierType modifiers =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));
    gboolean is_wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;
    GdkDevice *device = gtk_event_controller_get_current_event_device(GTK_EVENT_CONTROLLER(scroll));
    gboolean is_touchpad =
        !is_wheel || (device && gdk_device_get_source(device) == GDK_SOURCE_TOUCHPAD);
    dx *= is_wheel ? PIXELS_PER_NOTCH : 1;
    dy *= is_wheel ? PIXELS_PER_NOTCH : 1;
    if (modifiers & GDK_SHIFT_MASK)
        prof_time_window_pan(&self->window, (dx + dy) / width_of(self));
    else if (fabs(dx) > fabs(dy))
        prof_time_window_pan(&self->window, dx / width_of(self));
    else if (modifiers & GDK_ALT_MASK || (is_touchpad && !(modifiers & GDK_CONTROL_MASK)))
        scroll_lanes(self, dy);
    else if (dy != 0)
        prof_time_window_zoom(&self->window, pow(ZOOM_PER_NOTCH, dy / PIXELS_PER_NOTCH),
                              self->pointer_x / width_of(self));
    prof_timeline_moved(self);
    return TRUE;
}

static void on_pinch_began(ProfTimeline *self)
{
    self->pinch = 1;
}

static void on_pinched(ProfTimeline *self, double scale, GtkGesture *pinch)
{
    double x = self->pointer_x, y;
    gtk_gesture_get_bounding_box_center(pinch, &x, &y);
    scale = MAX(scale, 0.01);
    prof_time_window_zoom(&self->window, self->pinch / scale, x / width_of(self));
    self->pinch = scale;
    prof_timeline_moved(self);
}

static void seek(ProfTimeline *self, double x)
{
    ProfTimeScale whole = prof_timeline_strip_scale(self);
    ProfTimestamp middle = prof_time_scale_timestamp(&whole, x);
    int64_t half = (self->window.interval.to - self->window.interval.from) / 2;
    prof_time_window_show(&self->window, (ProfInterval){middle - half, middle + half});
}

static void on_drag_began(ProfTimeline *self, double x, double y, GtkEventController *drag)
{
    gboolean has_shift = (gtk_event_controller_get_current_event_state(drag) & GDK_SHIFT_MASK) != 0;
    self->drag.kind = y < self->ruler_top                ? PROF_DRAG_SEEKS
                      : y < self->lanes_top || has_shift ? PROF_DRAG_SELECTS
                                                         : PROF_DRAG_PANS;
    const ProfBand *band = prof_timeline_band_at(self, y);
    self->drag.lane = band && band->kind == PROF_BAND_TITLE ? band->state : NULL;
    if (self->drag.lane && self->drag.kind == PROF_DRAG_PANS && x < HANDLE_PIXELS)
        self->drag.kind = PROF_DRAG_REORDERS;
    self->drag.x = x;
    self->drag.y = y;
    ProfTimeScale scale = prof_timeline_scale(self);
    self->drag.range.from = self->drag.range.to = prof_time_scale_timestamp(&scale, x);
    /* Stop following, so that the calls under the pointer do not scroll away before the button is
     * released. */
    if (!self->drag.lane) {
        prof_time_window_show(&self->window, self->window.interval);
        prof_timeline_redraw(self);
    }
    gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void on_dragged(ProfTimeline *self, double dx, double dy, GtkGestureDrag *drag)
{
    self->drag.has_moved |= hypot(dx, dy) >= MIN_DRAG_PIXELS;
    double x, y;
    if (!self->drag.has_moved || !gtk_gesture_drag_get_start_point(drag, &x, &y))
        return;
    x += dx;
    y += dy;
    ProfTimeScale scale = prof_timeline_scale(self);
    if (self->drag.kind == PROF_DRAG_SEEKS) {
        seek(self, x);
    } else if (self->drag.kind == PROF_DRAG_SELECTS) {
        self->drag.range.to = prof_time_scale_timestamp(&scale, x);
    } else if (self->drag.kind == PROF_DRAG_PANS) {
        prof_time_window_pan(&self->window, (self->drag.x - x) / scale.width);
        scroll_lanes(self, self->drag.y - y);
    }
    self->drag.x = x;
    self->drag.y = y;
    prof_timeline_moved(self);
}

static void on_drag_ended(ProfTimeline *self)
{
    ProfInterval range = self->drag.range;
    gboolean was_click = !self->drag.has_moved;
    self->drag.has_moved = FALSE;
    if (!was_click && self->drag.kind == PROF_DRAG_SELECTS && range.from != range.to)
        prof_session_drag_range(
            self->session, (ProfInterval){MIN(range.from, range.to), MAX(range.from, range.to)});
    const ProfBand *target = prof_timeline_band_at(self, self->drag.y);
    if (!was_click && self->drag.kind == PROF_DRAG_REORDERS && target)
        prof_lane_order_move(self->order, self->drag.lane, target->state);
    if (!was_click)
        prof_timeline_moved(self);
}

static void on_released(ProfTimeline *self, int presses, double x, double y)
{
    ProfCall call;
    const ProfBand *band = prof_timeline_band_at(self, y);
    if (self->drag.has_moved || (band && prof_timeline_click_band(self, band, x)))
        return;
    gboolean is_in_strip = y < self->ruler_top, has_call = prof_timeline_call_at(self, x, y, &call);
    prof_session_pick_call(self->session, has_call ? &call : NULL);
    if (has_call && (is_in_strip || presses == 2))
        prof_session_show_call(self->session, &call);
    else if (is_in_strip)
        seek(self, x);
    (is_in_strip ? prof_timeline_moved : prof_timeline_redraw)(self);
}

void prof_timeline_connect_pointer(ProfTimeline *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    GtkGesture *drag = gtk_gesture_drag_new(), *pinch = gtk_gesture_zoom_new();
    GtkEventController *scroll =
        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_began), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_dragged), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_ended), self);
    g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_pinch_began), self);
    g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinched), self);
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(pinch));
    gtk_widget_add_controller(widget, scroll);
    /* Added last, so that on_released() runs before on_drag_ended() clears `drag.has_moved`. */
    prof_chart_connect(widget, &(ProfChartInput){.motion = G_CALLBACK(on_motion),
                                                 .released = G_CALLBACK(on_released),
                                                 .key_pressed = G_CALLBACK(prof_timeline_on_key)});
}
