/* The GSettings that hold the window's state and the user's preferences. */
#pragma once

#include <gio/gio.h>

/* Returns (transfer none) (nullable): NULL if the schema is not installed. */
GSettings *prof_settings(void);

/* Calls `changed(owner)` whenever the key changes, for as long as `owner` lasts. */
void prof_settings_watch(const char *key, GCallback changed, gpointer owner);
