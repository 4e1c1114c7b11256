/* What the readers of other tools' files share. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <glib.h>

/* Returns (transfer full) a run of which nothing is known but its program's name. */
ProfRun *prof_imported_run_new(const char *program);

/* Appends a root for one thread or device. */
ProfNode *prof_imported_track_new(ProfTree *tree, const ProfRun *run, ProfKind kind,
                                  const char *label, const char *group);

/* "worker #2" is one of the threads named "worker". */
char *prof_imported_dup_group(const char *label);

/* Returns `text` as a name: valid UTF-8 and not empty. One that is too long is cut, and gets a hash
 * that keeps it apart from others. */
const char *prof_imported_name(const char *text, size_t length, char buffer[PROF_TEXT_SIZE]);
