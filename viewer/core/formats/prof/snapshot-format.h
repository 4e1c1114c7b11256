/* Packs and unpacks snapshots for .prof files and streams. A snapshot is packed as its changes from
 * an earlier one, `before`, or whole if that is NULL. See docs/prof-format.md. */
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
    PROF_STEP_TRACK, /* first among a root's children, if at all: its threads, and its own parts */

    /* Only in a list of metrics: a new one is libprof's, though an instrument may have its name. */
    PROF_STEP_NEW_BUILT_IN = PROF_STEP_DROP,
};

/* Flags for the parts of a node or run that follow. The other parts are unchanged. */
enum {
    PROF_PART_TEXTS = 1,
    PROF_PART_ORIGINS = 2,
    PROF_PART_FIGURES = 4,
    PROF_PART_METRICS = 8,
    PROF_PART_LOSSES = 16,
};

/* What a track's `threads` is if no step gives it. Files that name no clock predate that figure. */
static inline uint32_t prof_usual_threads(const ProfRun *run, ProfKind kind)
{
    return kind == PROF_KIND_THREAD && run->clock != PROF_CLOCK_UNKNOWN;
}

/* `before` is (nullable) in all of these. */
void prof_pack_run(GString *out, const ProfRun *run, const ProfRun *before);
void prof_pack_snapshot(GString *out, const ProfSnapshot *snapshot, const ProfSnapshot *before);

/* Returns (transfer full) a run, even if the input is broken. */
ProfRun *prof_unpack_run(ProfUnpacker *in, const ProfRun *before);

/* Returns (transfer full) (nullable) the snapshot; NULL if the input is broken or past the
 * limits. */
ProfSnapshot *prof_unpack_snapshot(ProfUnpacker *in, const ProfSnapshot *before,
                                   ProfOriginMap *origins);

/* At least what prof_unpack_snapshot() would count towards PROF_MAX_UNPACKED_MIB. */
uint64_t prof_measure_unpacked(const ProfSnapshot *snapshot);
