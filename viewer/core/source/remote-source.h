/* The source for one run on another machine, whose data comes through a ProfLink. */
#pragma once

#include "core/remote/link.h"
#include "core/source/source.h"

#define PROF_TYPE_REMOTE_SOURCE prof_remote_source_get_type()
G_DECLARE_FINAL_TYPE(ProfRemoteSource, prof_remote_source, PROF, REMOTE_SOURCE, ProfSource)

/* `run` is from the link's list of programs. Returns: (transfer full). */
ProfSource *prof_remote_source_new(ProfLink *link, const ProfRun *run);
