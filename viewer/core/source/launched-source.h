/* The source for a command that the viewer has started, with all that the command and its child
 * processes record. */
#pragma once

#include "core/launch/child.h"
#include "core/source/source.h"

#define PROF_TYPE_LAUNCHED_SOURCE prof_launched_source_get_type()
G_DECLARE_FINAL_TYPE(ProfLaunchedSource, prof_launched_source, PROF, LAUNCHED_SOURCE, ProfSource)

/* Returns: (transfer full). */
ProfSource *prof_launched_source_new(ProfChild *child);

/* Returns: (transfer none). */
ProfChild *prof_launched_source_get_child(ProfLaunchedSource *self);
