/* Runs a command so that its segments, and those of its children, outlive it in a private folder.
 */
#pragma once

#include <gio/gio.h>

/* A new private folder beside the usual segments. */
char *prof_launch_make_folder(GError **error);

void prof_launch_remove_folder(const char *folder);

/* The environment to run the command in. */
GStrv prof_launch_dup_environment(const char *folder);
