/* Packs and unpacks snapshots for .prof files and streams. A snapshot is packed as its changes from
 * an earlier one, `before`, or whole if that is NULL. See docs/formats.md. */
#pragma once

#include "core/codec/packing.h"
#include "core/formats/prof/origins.h"
#include "snapshot/model/snapshot.h"

/* The edits that turn a node's earlier list of children into its current one. */
enum {
    PROF_STEP_END,
    PROF_STEP_NEW,
    PROF_STEP_CHANGE,
    PROF_STEP_DROP,
    PROF_STEP_KEEP,
};

/* Flags for the parts of a node or run that follow. The other parts are unchanged. */
enum {
    PROF_PART_TEXTS = 1,
    PROF_PART_ORIGINS = 2,
    PROF_PART_FIGURES = 4,
    PROF_PART_METRICS = 8,
    PROF_PART_LOSSES = 16,
};

/* `before` is (nullable) in all of these. */
void prof_pack_run(GString *out, const ProfRun *run, const ProfRun *before);
void prof_pack_snapshot(GString *out, const ProfSnapshot *snapshot, const ProfSnapshot *before);

/* Returns (transfer full) a run, even if the input is broken. */
ProfRun *prof_unpack_run(ProfUnpacker *in, const ProfRun *before);

/* Returns (transfer full) (nullable) the snapshot; NULL if the input is broken or past the
 * limits. */
ProfSnapshot *prof_unpack_snapshot(ProfUnpacker *in, const ProfSnapshot *before,
                                   ProfOriginMap *origins);
