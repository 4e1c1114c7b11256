#include "ui/flame/fitted-height.h"

#define MAX_SHARE 0.6

typedef struct {
    int position; /* as last set here */
    gboolean is_due, is_users;
} Fit;

static gboolean fit_now(GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED, gpointer data)
{
    GtkPaned *paned = GTK_PANED(widget);
    Fit *fit = data;
    if (gtk_widget_get_height(widget) == 0)
        return G_SOURCE_CONTINUE;
    int least, most, natural;
    g_object_get(paned, "min-position", &least, "max-position", &most, NULL);
    fit->is_due = FALSE;
    /* GTK itself moves the divider only to one of its ends. */
    int position = gtk_paned_get_position(paned);
    fit->is_users |= position != fit->position && position != least && position != most;
    if (fit->is_users)
        return G_SOURCE_REMOVE;
    gtk_widget_measure(gtk_paned_get_start_child(paned), GTK_ORIENTATION_VERTICAL, -1, NULL,
                       &natural, NULL, NULL);
    fit->position = MIN(natural, (int)(MAX_SHARE * gtk_widget_get_height(widget)));
    gtk_paned_set_position(paned, fit->position);
    return G_SOURCE_REMOVE;
}

void prof_fit_height(GtkPaned *paned)
{
    Fit *fit = g_object_get_data(G_OBJECT(paned), "fit");
    if (!fit) {
        fit = g_memdup2(&(Fit){.position = gtk_paned_get_position(paned)}, sizeof *fit);
        g_object_set_data_full(G_OBJECT(paned), "fit", fit, g_free);
        g_signal_connect(paned, "notify::max-position", G_CALLBACK(prof_fit_height), NULL);
    }
    if (!fit->is_due && !fit->is_users && gtk_widget_get_mapped(GTK_WIDGET(paned))) {
        fit->is_due = TRUE;
        gtk_widget_add_tick_callback(GTK_WIDGET(paned), fit_now, fit, NULL);
    }
}
