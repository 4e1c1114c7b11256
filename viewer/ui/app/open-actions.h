/* Opens files in a window, from a dialog or by drag and drop, and connects it to other machines. */
#pragma once

#include "core/remote/link.h"
#include "ui/app/window.h"

/* Adds the actions "win.open" and "win.connect", and makes the window accept dropped files. */
void prof_open_actions_add(ProfWindow *window);

/* Lists the link's programs and, once it is connected, attaches to `sources` (nullable), which are
 * pids or names. */
void prof_open_link(ProfWindow *window, ProfLink *link, const char *const *sources);
