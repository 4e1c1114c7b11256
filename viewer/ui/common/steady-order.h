/* Rows and cards follow their figures, but never jump under the pointer or the keyboard's focus,
 * and no more than once a second. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

typedef struct {
    GtkEventController *pointer;
    gint64 sorted_at;
} ProfSteadyOrder;

/* `on_crossed(owner)` is called as the pointer comes and goes, since no update may follow. */
void prof_steady_order_init(ProfSteadyOrder *order, GtkWidget *widget, GCallback on_crossed,
                            gpointer owner);

/* True if the last order is to be kept this time. */
gboolean prof_steady_order_should_hold(ProfSteadyOrder *order, ProfSession *session);
