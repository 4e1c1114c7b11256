/* Packs and unpacks one series' figures, for .prof files, streams and checkpoints. Only the buckets
 * that differ from those of `before` are packed. */
#pragma once

#include "core/codec/packing.h"
#include "snapshot/model/figures.h"
#include "snapshot/model/values.h"

/* Returns whether `figures` differs from `before`. */
gboolean prof_pack_figures(GString *out, const ProfFigures *figures, const ProfFigures *before);
void prof_pack_values(GString *out, const ProfValues *values);

/* The figures are (transfer full): see prof_figures_clear(). */
ProfFigures prof_unpack_figures(ProfUnpacker *in, const ProfFigures *before);
ProfValues prof_unpack_values(ProfUnpacker *in, uint64_t count);
