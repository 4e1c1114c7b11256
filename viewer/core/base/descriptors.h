/* Staying within the limit on open files, while following more programs than it allows. */
#pragma once

#include <glib.h>

/* Whether `fd`, just opened, can be kept for long and leave enough for other work. */
gboolean prof_descriptor_can_stay(int fd);

/* The same for one that matters less, and must also leave half of all for those that matter. */
gboolean prof_descriptor_is_plentiful(int fd);

/* Raises the limit as far as this process may. Children inherit the new one. */
void prof_descriptors_raise_limit(void);

/* A path that opens the same file as this process's `fd`, even once that has been deleted. It works
 * for the user's other processes too. Returns (transfer full) (nullable); NULL without /proc. */
char *prof_descriptor_dup_path(int fd);
