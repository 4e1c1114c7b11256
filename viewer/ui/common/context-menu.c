#include "ui/common/context-menu.h"

static void remove_popover(GtkWidget *widget)
{
    g_object_set_data(G_OBJECT(widget), "context-popover", NULL);
}

/* A closed menu is kept for as long as its widget. GTK 4.8 can go on taking it for what is under
 * the pointer, and would crash in the next layout if it were gone. */
static GtkPopover *obtain_popover(GtkWidget *widget)
{
    GtkWidget *popover = g_object_get_data(G_OBJECT(widget), "context-popover");
    if (!popover) {
        popover =
            gtk_popover_menu_new_from_model(g_object_get_data(G_OBJECT(widget), "context-menu"));
        g_object_set(popover, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
        gtk_widget_set_parent(popover, widget);
        /* A menu that is removed while open can leave every window deaf to input. */
        g_signal_connect_object(widget, "unmap", G_CALLBACK(gtk_popover_popdown), popover,
                                G_CONNECT_SWAPPED);
        g_object_set_data_full(G_OBJECT(widget), "context-popover", popover,
                               (GDestroyNotify)gtk_widget_unparent);
    }
    return GTK_POPOVER(popover);
}

static void open_at(GtkWidget *widget, double x, double y)
{
    GtkPopover *popover = obtain_popover(widget);
    gtk_popover_set_pointing_to(popover, &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(popover);
}

static void on_pressed(GtkWidget *widget, int presses G_GNUC_UNUSED, double x, double y)
{
    open_at(widget, x, y);
}

static gboolean on_key(GtkWidget *widget, GVariant *arguments G_GNUC_UNUSED,
                       gpointer data G_GNUC_UNUSED)
{
    /* The top of a scrolled chart can be off the screen, where GTK cannot place a menu. */
    graphene_rect_t area = GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(widget),
                                              (float)gtk_widget_get_height(widget)),
                    in_view;
    GtkWidget *viewport = gtk_widget_get_ancestor(widget, GTK_TYPE_VIEWPORT);
    if (viewport && gtk_widget_compute_bounds(viewport, widget, &in_view) &&
        !graphene_rect_intersection(&area, &in_view, &area))
        area = in_view;
    open_at(widget, area.origin.x + area.size.width / 2,
            area.origin.y + MIN(area.size.height / 2, 60));
    return TRUE;
}

void prof_context_menu_attach(GtkWidget *widget, GMenuModel *menu)
{
    g_object_set_data_full(G_OBJECT(widget), "context-menu", g_object_ref(menu), g_object_unref);
    g_signal_connect(widget, "unrealize", G_CALLBACK(remove_popover), NULL);
    GtkGesture *click = gtk_gesture_click_new(), *hold = gtk_gesture_long_press_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), GDK_BUTTON_SECONDARY);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), widget);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
    gtk_gesture_single_set_touch_only(GTK_GESTURE_SINGLE(hold), TRUE);
    g_signal_connect_swapped(hold, "pressed", G_CALLBACK(open_at), widget);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(hold));

    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Menu|<Shift>F10"),
                         gtk_callback_action_new(on_key, NULL, NULL)));
    gtk_widget_add_controller(widget, keys);
}
