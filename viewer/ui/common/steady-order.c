#include "ui/common/steady-order.h"

void prof_steady_order_init(ProfSteadyOrder *order, GtkWidget *widget, GCallback on_crossed,
                            gpointer owner)
{
    order->pointer = gtk_event_controller_motion_new();
    /* Not "leave", which comes while the controller still says that it has the pointer. */
    g_signal_connect_object(order->pointer, "notify::contains-pointer", on_crossed, owner,
                            G_CONNECT_SWAPPED);
    gtk_widget_add_controller(widget, order->pointer);
}

gboolean prof_steady_order_is_in_use(const ProfSteadyOrder *order)
{
    GtkWidget *widget = gtk_event_controller_get_widget(order->pointer);
    GtkRoot *window = gtk_widget_get_root(widget);
    gboolean by_keyboard = (gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_FOCUS_WITHIN) &&
                           window && gtk_window_get_focus_visible(GTK_WINDOW(window));
    return by_keyboard || gtk_event_controller_motion_contains_pointer(
                              GTK_EVENT_CONTROLLER_MOTION(order->pointer));
}

gboolean prof_steady_order_should_hold(ProfSteadyOrder *order, ProfSession *session)
{
    gboolean is_last =
        prof_session_get_state(session) != PROF_RUN_RUNNING || prof_session_get_paused(session);
    gint64 now = g_get_monotonic_time();
    if (prof_steady_order_is_in_use(order) || (!is_last && now - order->sorted_at < G_USEC_PER_SEC))
        return TRUE;
    order->sorted_at = now;
    return FALSE;
}
