/* Finds libprof's own files relative to the running program, so that an installation can be moved
 * and a build runs without being installed. */
#pragma once

/* Returns (transfer full) (nullable) the path of the file `name`. `installed` is its folder
 * relative to the installed programs' folder; `built` is its folder in the build tree. */
char *prof_own_file_find(const char *name, const char *installed, const char *built);
