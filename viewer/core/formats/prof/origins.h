/* Renumbers the node references in a .prof file or a stream densely. The history indexes a table by
 * a node's offset in its segment, so a forged offset could make that table huge. */
#pragma once

#include "core/codec/packing.h"

typedef struct ProfOriginMap ProfOriginMap;

ProfOriginMap *prof_origin_map_new(void);
void prof_origin_map_free(ProfOriginMap *origins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfOriginMap, prof_origin_map_free)

/* Unpacks a node reference of `run`, and returns its replacement. 0 stays 0. */
ProfRef prof_origin_map_unpack(ProfOriginMap *origins, ProfUnpacker *in, guint run);
