/* Looks up one path's statistics in a snapshot, for prof_query(). */
#pragma once

#include "prof.h"
#include "snapshot/model/parsed-path.h"
#include "snapshot/model/snapshot.h"

/* One metric of a path, summed over tracks and variants. Returns 0, -ENOENT or -ENOMEM. */
int prof_snapshot_query(const ProfSnapshot *snapshot, const ProfParsedPath *path,
                        const char *metric, ProfStats *stats);
