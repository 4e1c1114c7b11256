/* Decides when a live list may be sorted again: at most once a second, and never while the pointer
 * or the keyboard focus is in it, so that rows do not jump away from the user. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

typedef struct {
    GtkEventController *pointer;
    gint64 sorted_at;
} ProfSteadyOrder;

/* `on_crossed(owner)` is called when the pointer enters or leaves `widget`. The owner should sort
 * then if it may, since no further update may come. */
void prof_steady_order_init(ProfSteadyOrder *order, GtkWidget *widget, GCallback on_crossed,
                            gpointer owner);

/* Whether the pointer or the keyboard is in the list. */
gboolean prof_steady_order_is_in_use(const ProfSteadyOrder *order);

/* True if the list must keep its order for this update. False counts as a sort. */
gboolean prof_steady_order_should_hold(ProfSteadyOrder *order, ProfSession *session);
