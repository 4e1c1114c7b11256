/* The source for saved files, which it merges into one snapshot on a thread of its own. */
#pragma once

#include "core/source/source.h"

#define PROF_TYPE_FILE_SOURCE prof_file_source_get_type()
G_DECLARE_FINAL_TYPE(ProfFileSource, prof_file_source, PROF, FILE_SOURCE, ProfSource)

/* `paths` is (transfer none) (element-type filename). Returns: (transfer full). */
ProfSource *prof_file_source_new(GPtrArray *paths);
