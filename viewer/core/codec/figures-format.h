/* One series' figures. Only the buckets that differ from those `before` are packed. */
#pragma once

#include "core/codec/packing.h"
#include "snapshot/model/figures.h"
#include "snapshot/model/values.h"

/* Returns whether they differ. */
gboolean prof_pack_figures(GString *out, const ProfFigures *figures, const ProfFigures *before);
void prof_pack_values(GString *out, const ProfValues *values);

/* The caller clears them. */
ProfFigures prof_unpack_figures(ProfUnpacker *in, const ProfFigures *before);
ProfValues prof_unpack_values(ProfUnpacker *in, uint64_t count);
