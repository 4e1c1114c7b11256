/* Collapsing, pinning and moving the timeline's lanes, by a click, a key or the context menu. */
#include "ui/common/chart.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gi18n.h>

static ProfLaneState *current_lane(ProfTimeline *self)
{
    return self->pointed          ? self->pointed
           : self->bands->len > 0 ? g_array_index(self->bands, ProfBand, 0).state
                                  : NULL;
}

/* Returns (nullable) the lane that is shown above (`direction` -1) or below it. */
static const ProfLaneState *find_neighbour(ProfTimeline *self, const ProfLaneState *state,
                                           int direction)
{
    const ProfBand *bands = (ProfBand *)self->bands->data;
    for (guint i = 1; i < self->bands->len; i++)
        if (bands[i].state != bands[i - 1].state && bands[i - (direction > 0)].state == state)
            return bands[i - (direction < 0)].state;
    return NULL;
}

static void act(GtkWidget *widget, const char *action, GVariant *parameter)
{
    ProfTimeline *self = PROF_TIMELINE(widget);
    ProfLaneState *state = self->pointed = current_lane(self);
    if (!state)
        return;
    if (g_str_equal(action, "lane.toggle"))
        prof_lane_order_collapse(self->order, state, !state->is_collapsed);
    else if (g_str_equal(action, "lane.collapse-all"))
        prof_lane_order_collapse(self->order, NULL, g_variant_get_boolean(parameter));
    else if (g_str_equal(action, "lane.pin"))
        state->is_pinned = !state->is_pinned;
    else
        prof_lane_order_move(self->order, state,
                             find_neighbour(self, state, g_variant_get_int32(parameter)));
    prof_timeline_moved(self);
}

gboolean prof_timeline_click_band(ProfTimeline *self, const ProfBand *band, double x)
{
    self->pointed = band->state;
    if (band->kind == PROF_BAND_MORE_SPANS) {
        band->state->shows_all_spans = TRUE;
        prof_timeline_moved(self);
        return TRUE;
    }
    if (band->kind != PROF_BAND_TITLE)
        return FALSE;
    gboolean is_on_pin = x >= PROF_TITLE_ICON_WIDTH && x < 2 * PROF_TITLE_ICON_WIDTH;
    act(GTK_WIDGET(self), is_on_pin ? "lane.pin" : "lane.toggle", NULL);
    return TRUE;
}

void prof_timeline_install_lane_actions(GtkWidgetClass *class)
{
    gtk_widget_class_install_action(class, "lane.toggle", NULL, act);
    gtk_widget_class_install_action(class, "lane.pin", NULL, act);
    gtk_widget_class_install_action(class, "lane.move", "i", act);
    gtk_widget_class_install_action(class, "lane.collapse-all", "b", act);
    gtk_widget_class_add_binding_action(class, GDK_KEY_c, 0, "lane.toggle", NULL);
    gtk_widget_class_add_binding_action(class, GDK_KEY_p, 0, "lane.pin", NULL);
    gtk_widget_class_add_binding_action(class, GDK_KEY_Up, GDK_ALT_MASK, "lane.move", "i", -1);
    gtk_widget_class_add_binding_action(class, GDK_KEY_Down, GDK_ALT_MASK, "lane.move", "i", 1);
    gtk_widget_class_add_binding_action(class, GDK_KEY_c, GDK_SHIFT_MASK, "lane.collapse-all", "b",
                                        TRUE);
    gtk_widget_class_add_binding_action(class, GDK_KEY_e, GDK_SHIFT_MASK, "lane.collapse-all", "b",
                                        FALSE);
}

void prof_timeline_add_lane_menu(ProfTimeline *self)
{
    g_autoptr(GMenu) menu = g_menu_new();
    g_menu_append(menu, _("Collapse or Expand the Lane"), "lane.toggle");
    g_menu_append(menu, _("Pin or Unpin the Lane"), "lane.pin");
    g_menu_append(menu, _("Move the Lane Up"), "lane.move(-1)");
    g_menu_append(menu, _("Move the Lane Down"), "lane.move(1)");
    g_menu_append(menu, _("Collapse All Lanes"), "lane.collapse-all(true)");
    g_menu_append(menu, _("Expand All Lanes"), "lane.collapse-all(false)");
    prof_chart_add_menu(GTK_WIDGET(self), G_MENU_MODEL(menu));
}
