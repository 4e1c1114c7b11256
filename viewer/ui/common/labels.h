/* Ways to put text on screen that several widgets share. */
#pragma once

#include "snapshot/model/run.h"

#include <gtk/gtk.h>

/* A user's text, printable, for a property that takes markup. */
char *prof_dup_markup(const char *text);

/* Makes the label a badge in the colour of that state. */
void prof_show_badge(GtkLabel *label, const char *text, ProfRunState look);

/* Says how many more there are in the table, or hides the label. */
void prof_show_overflow(GtkLabel *label, guint rest);

/* Widens it if need be, and never narrows it, so that it does not twitch. */
void prof_show_figure(GtkInscription *place, const char *text);
