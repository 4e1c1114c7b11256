/* A snapshot is packed as the changes to an earlier one, or to none. See docs/formats.md. */
#pragma once

#include "core/codec/packing.h"
#include "core/formats/prof/origins.h"
#include "snapshot/model/snapshot.h"

/* Steps through a node's children, and those that it had before. */
enum {
    PROF_STEP_END,
    PROF_STEP_NEW,
    PROF_STEP_CHANGE,
    PROF_STEP_DROP,
    PROF_STEP_KEEP,
};

/* Which parts of a node or run follow. The rest are as they were. */
enum {
    PROF_PART_TEXTS = 1,
    PROF_PART_ORIGINS = 2,
    PROF_PART_FIGURES = 4,
    PROF_PART_METRICS = 8,
    PROF_PART_LOSSES = 16,
};

/* `before` may be NULL in all of these. */
void prof_pack_run(GString *out, const ProfRun *run, const ProfRun *before);
void prof_pack_snapshot(GString *out, const ProfSnapshot *snapshot, const ProfSnapshot *before);

/* The caller frees it, even if the input is broken. */
ProfRun *prof_unpack_run(ProfUnpacker *in, const ProfRun *before);

/* NULL if the input is broken, or is past the limits. */
ProfSnapshot *prof_unpack_snapshot(ProfUnpacker *in, const ProfSnapshot *before,
                                   ProfOriginMap *origins);
