/* Reads folded stacks, as flamegraph.pl takes them, into sampled functions. */
#pragma once

#include "core/formats/import/input-file.h"
#include "snapshot/model/snapshot.h"

/* Returns (transfer full) the snapshot. What had to be assumed is added to `notices`. */
ProfSnapshot *prof_folded_import(ProfInputFile *file, GPtrArray *notices, GError **error);
