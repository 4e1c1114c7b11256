/* What the viewer cannot do inside a Flatpak, and what the user can do instead. */
#pragma once

#include <adwaita.h>

gboolean prof_is_sandboxed(void);

/* Each opens a dialog with a command to copy. `command` (nullable) is what the user asked for; NULL
 * shows an example. */
void prof_sandbox_explain_launching(GtkWindow *window, const char *const *command);
void prof_sandbox_explain_connecting(GtkWindow *window, const char *command);
