/* The Preferences window. */
#pragma once

#include <adwaita.h>

void prof_preferences_show(GtkWindow *parent);
