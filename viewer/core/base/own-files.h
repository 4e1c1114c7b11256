/* Finds our own files relative to the running program, so that an installation can move and a
 * build needs none. */
#pragma once

/* `installed` is the file's folder as seen from the programs' folder; `built` is its folder in
 * the build tree. NULL if it is in neither. */
char *prof_own_file_find(const char *name, const char *installed, const char *built);
