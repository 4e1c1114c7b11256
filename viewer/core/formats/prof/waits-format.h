/* The chunks that carry threads' waits. Each function packs or unpacks what follows the number of
 * the lane or run in a chunk's body. Unpacking needs the history locked, and adds `shift` to each
 * timestamp. */
#pragma once

#include "core/codec/packing.h"
#include "core/history/history.h"

void prof_pack_waits(GString *out, const ProfEventBlock *block);
void prof_unpack_waits(ProfUnpacker *in, ProfHistory *history, ProfLane *lane, ProfTimestamp shift);

/* `gaps` is (element-type ProfGap). */
void prof_pack_discarded_waits(GString *out, const GArray *gaps);
void prof_unpack_discarded_waits(ProfUnpacker *in, ProfLane *lane, ProfTimestamp shift);

void prof_pack_wait_coverage(GString *out, const ProfWaitCoverage *coverage);
void prof_unpack_wait_coverage(ProfUnpacker *in, ProfWaitCoverage *coverage, ProfTimestamp shift);
