#include "ui/app/switcher.h"

static void dispose_icons(GtkWidget *widget)
{
    if (g_str_equal(G_OBJECT_TYPE_NAME(widget), "AdwIndicatorBin")) {
        g_autoptr(GtkWidget) icon = g_object_ref(widget);
        gtk_widget_unparent(icon);
        g_object_run_dispose(G_OBJECT(icon));
        return;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget), *next; child; child = next) {
        next = gtk_widget_get_next_sibling(child);
        dispose_icons(child);
    }
}

/* Each icon watches its button through an expression. If an icon outlives its button, as it can
 * after pointer input, GTK 4.8 warns of a missing weak reference. So the icons go first. */
void prof_switcher_set_stack(AdwViewSwitcher *switcher, AdwViewStack *stack)
{
    g_autoptr(GPtrArray) buttons = g_ptr_array_new_with_free_func(g_object_unref);
    for (GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(switcher)); button;
         button = gtk_widget_get_next_sibling(button))
        g_ptr_array_add(buttons, g_object_ref(button));
    adw_view_switcher_set_stack(switcher, stack);
    for (guint i = 0; gtk_get_minor_version() < 10 && i < buttons->len; i++)
        if (!gtk_widget_get_parent(buttons->pdata[i]))
            dispose_icons(buttons->pdata[i]);
}
