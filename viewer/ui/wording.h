/* Puts items and runs into the user's language. All results are plain text, never markup. */
#pragma once

#include "core/items.h"

#include <gtk/gtk.h>

/* On one line, with control characters spelled out. */
char *prof_dup_printable(const char *text);

const char *prof_describe_kind(ProfKind kind);
const char *prof_describe_state(ProfRunState state);
const char *prof_describe_loss(ProfLossCause cause);

/* Where the item is: its track and the zones around it, or what a row by name covers. */
char *prof_describe_place(const ProfItem *item);

/* What the item's share is a share of, such as "12.5% of the time in thread “main”". */
char *prof_describe_share(const ProfItem *item);

/* Its main figures on a few lines, for tooltips and screen readers. */
char *prof_describe_figures(const ProfItem *item);

char *prof_describe_calls(uint64_t count);

/* Makes the label a badge that says "Running", "Exited" or "Died". */
void prof_show_state(GtkLabel *label, ProfRunState state);
