/* Numbers the nodes that a file or a stream refers to. The history has a table by a node's place in
 * its segment, which a made-up place could blow up. */
#pragma once

#include "core/codec/packing.h"

typedef struct ProfOriginMap ProfOriginMap;

ProfOriginMap *prof_origin_map_new(void);
void prof_origin_map_free(ProfOriginMap *origins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfOriginMap, prof_origin_map_free)

/* Reads a reference, and gives the one that stands for it. 0 stays 0. */
ProfRef prof_origin_map_unpack(ProfOriginMap *origins, ProfUnpacker *in, guint run);
