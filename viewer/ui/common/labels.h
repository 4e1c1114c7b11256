/* Ways to put text on screen that several widgets share. */
#pragma once

#include "snapshot/model/run.h"

#include <gtk/gtk.h>

/* Makes a user's text printable and escapes it, for a property that takes markup. */
char *prof_dup_markup(const char *text);

/* For a label that wraps: a number and its unit stay on one line. */
void prof_show_sentences(GtkLabel *label, const char *text);

/* Makes the label a badge in the colour of the state `look`. */
void prof_show_badge(GtkLabel *label, const char *text, ProfRunState look);

/* Says how many more entries the table has than a shorter list shows. Hides the label for 0. */
void prof_show_overflow(GtkLabel *label, guint hidden_count);

/* Sets the text. The inscription widens to fit but never narrows, so that a live figure does not
 * make the layout jitter. */
void prof_show_figure(GtkInscription *inscription, const char *text);
