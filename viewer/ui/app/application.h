/* The prof-viewer application: its command line, application-wide actions and keyboard
 * shortcuts. */
#pragma once

#include <adwaita.h>

GtkApplication *prof_application_new(void);

/* Creates the application and runs it with this command line. Returns the exit status. */
int prof_application_run(int argc, char **argv);
