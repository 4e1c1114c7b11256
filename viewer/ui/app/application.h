#pragma once

#include <adwaita.h>

GtkApplication *prof_application_new(void);

/* Makes one, and runs it with this command line. Returns the exit status. */
int prof_application_run(int argc, char **argv);
