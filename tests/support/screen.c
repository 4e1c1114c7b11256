#include "support/screen.h"

gpointer find(gpointer root, Match match, gconstpointer data)
{
    if (!gtk_widget_get_mapped(root) || match(root, data))
        return gtk_widget_get_mapped(root) ? root : NULL;
    gpointer found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(root); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find(child, match, data);
    return found;
}

gboolean has_text(GtkWidget *widget, gconstpointer pattern)
{
    const char *text = GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget))
                       : GTK_IS_INSCRIPTION(widget)
                           ? gtk_inscription_get_text(GTK_INSCRIPTION(widget))
                           : NULL;
    return text && g_pattern_match_simple(pattern, text);
}

gboolean has_type(GtkWidget *widget, gconstpointer name)
{
    return g_str_equal(G_OBJECT_TYPE_NAME(widget), name);
}

void click(gpointer root, const char *text)
{
    GtkWidget *button = gtk_widget_get_ancestor(find(root, has_text, text), GTK_TYPE_BUTTON);
    g_signal_emit_by_name(button, "clicked");
}
