/* The paths that prof_path() has handed out. They are kept by their names' texts, in private
 * memory, so that a forked child inherits them. */
#pragma once

#include "prof.h"
#include "segment/layout.h"

/* An entry in the table. 0 is none. */
typedef uint32_t ProfPathId;
#define PROF_ROOT_PATH 1

/* Finds or adds the path that continues `parent` with an interned name. It takes the lock. 0 if
 * there is no room. */
ProfPathId prof_paths_intern(ProfPathId parent, ProfRef name);

/* The value that the program gets has a checksum, so the second gives 0 for any other. */
ProfPath prof_paths_export(ProfPathId id);
ProfPathId prof_paths_import(ProfPath path);

/* Fills `names` with the path's names in this run, outermost first, and returns how many. A name
 * for which there is no room is 0. */
unsigned prof_paths_get_names(ProfPathId id, ProfRef names[PROF_MAX_DEPTH]);
