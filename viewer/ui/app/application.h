/* The prof-viewer application: its command line, application-wide actions and keyboard
 * shortcuts. */
#pragma once

#include "ui/app/window.h"

GtkApplication *prof_application_new(void);

/* Returns (transfer none) a new window, which can also open files and connect to other machines. */
ProfWindow *prof_application_add_window(GtkApplication *application);

/* Creates the application and runs it with this command line. Returns the exit status. */
int prof_application_run(int argc, char **argv);
