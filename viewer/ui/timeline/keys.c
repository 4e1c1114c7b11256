/* The timeline's keyboard handling: stepping from call to call, panning and zooming. */
#include "ui/timeline/timeline-private.h"

#define PAN_WIDTHS 0.15
#define ZOOM_FACTOR 1.6

static const ProfCall *call_in_view(ProfTimeline *self)
{
    const ProfCall *call = prof_session_get_call(self->session);
    return call && prof_interval_touches(self->window.interval, call->begin, call->end) ? call
                                                                                        : NULL;
}

/* Picks a call in the next row that has one in view. It starts at the picked call's row, or at the
 * top if no picked call is in view. */
static void step_across_rows(ProfTimeline *self, int direction)
{
    const ProfCall *from = call_in_view(self);
    const ProfBand *bands = (ProfBand *)self->bands->data;
    const ProfBand *start = from ? prof_timeline_band_of(self, from->row) : NULL;
    ProfInterval view = self->window.interval, focus = view;
    if (from)
        focus = (ProfInterval){MAX(view.from, from->begin), MIN(view.to, from->end)};
    ProfTimestamp middle = focus.from + (focus.to - focus.from) / 2;
    direction = start ? direction : 1;
    for (gssize i = start ? start - bands + direction : 0; i >= 0 && i < self->bands->len;
         i += direction) {
        ProfCall call;
        if (bands[i].kind == PROF_BAND_ROW &&
            prof_calls_find_near(self->history, bands[i].row, middle, view.to - view.from, &call) &&
            prof_interval_touches(view, call.begin, call.end)) {
            prof_timeline_step_to(self, &call);
            return;
        }
    }
}

static void step_along_row(ProfTimeline *self, int direction)
{
    const ProfCall *from = call_in_view(self);
    ProfCall call;
    if (!from)
        step_across_rows(self, 1);
    else if (prof_calls_find_adjacent(self->history, from, direction, &call))
        prof_timeline_step_to(self, &call);
}

static void pan(ProfTimeline *self, int direction)
{
    prof_time_window_pan(&self->window, direction * PAN_WIDTHS);
    prof_timeline_moved(self);
}

static void scroll_page(ProfTimeline *self, int direction)
{
    gtk_adjustment_set_value(self->scroll,
                             gtk_adjustment_get_value(self->scroll) +
                                 direction * gtk_adjustment_get_page_increment(self->scroll));
}

static gboolean clear_pick_or_range(ProfTimeline *self)
{
    ProfViewOptions options = *prof_session_get_options(self->session);
    if (prof_session_get_call(self->session)) {
        prof_session_pick_call(self->session, NULL);
        return TRUE;
    }
    if (options.range != PROF_RANGE_DRAGGED)
        return FALSE;
    options.range = PROF_RANGE_WHOLE;
    prof_session_set_options(self->session, &options);
    return TRUE;
}

gboolean prof_timeline_on_key(ProfTimeline *self, guint key, guint code G_GNUC_UNUSED,
                              GdkModifierType modifiers)
{
    if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK))
        return FALSE;
    const ProfCall *picked = prof_session_get_call(self->session), *in_view = call_in_view(self);
    switch (key = gdk_keyval_to_lower(key)) {
    case GDK_KEY_Left:
    case GDK_KEY_Right:
        (modifiers & GDK_SHIFT_MASK ? pan : step_along_row)(self, key == GDK_KEY_Left ? -1 : 1);
        return TRUE;
    case GDK_KEY_a:
    case GDK_KEY_d:
        pan(self, key == GDK_KEY_a ? -1 : 1);
        return TRUE;
    case GDK_KEY_Up:
    case GDK_KEY_Down:
        step_across_rows(self, key == GDK_KEY_Up ? -1 : 1);
        return TRUE;
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
        scroll_page(self, key == GDK_KEY_Page_Up ? -1 : 1);
        return TRUE;
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
    case GDK_KEY_w:
        prof_timeline_zoom(self, 1 / ZOOM_FACTOR);
        return TRUE;
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
    case GDK_KEY_s:
        prof_timeline_zoom(self, ZOOM_FACTOR);
        return TRUE;
    case GDK_KEY_Home:
        prof_timeline_show_all(self);
        return TRUE;
    case GDK_KEY_End:
        prof_timeline_set_following(self, TRUE);
        return TRUE;
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
        if (picked)
            prof_session_show_call(self->session, picked);
        return picked != NULL;
    case GDK_KEY_r:
        prof_session_drag_range(self->session, in_view && in_view->end > in_view->begin
                                                   ? (ProfInterval){in_view->begin, in_view->end}
                                                   : (ProfInterval){self->window.interval.from - 1,
                                                                    self->window.interval.to});
        return TRUE;
    case GDK_KEY_Escape:
        return clear_pick_or_range(self);
    default:
        return FALSE;
    }
}
