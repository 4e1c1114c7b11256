/* A dialog that asks for a command and starts it. If that fails, it stays open and says why.
 *
 * Signal: "launched" (ProfChild *child). */
#pragma once

#include <adwaita.h>

#define PROF_TYPE_LAUNCH_DIALOG prof_launch_dialog_get_type()
G_DECLARE_FINAL_TYPE(ProfLaunchDialog, prof_launch_dialog, PROF, LAUNCH_DIALOG, AdwWindow)

GtkWindow *prof_launch_dialog_new(GtkWindow *parent);
