/* Rows and cards follow their figures, but never jump under the pointer or the keyboard's focus,
 * and no more than once a second. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    GtkEventController *pointer;
    gint64 sorted_at;
} ProfSteadyOrder;

void prof_steady_order_init(ProfSteadyOrder *order, GtkWidget *widget);

/* True if the last order is to be kept this time. `is_last` says that no update will follow. */
gboolean prof_steady_order_should_hold(ProfSteadyOrder *order, gboolean is_last);
