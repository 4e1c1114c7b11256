/* Numbers the nodes that a file or a stream refers to. The history has a table by a node's place in
 * its segment, which a made-up place could blow up. */
#pragma once

#include "core/codec/packing.h"

typedef struct ProfOrigins ProfOrigins;

ProfOrigins *prof_origins_new(void);
void prof_origins_free(ProfOrigins *origins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfOrigins, prof_origins_free)

/* Reads a reference, and gives the one that stands for it. 0 stays 0. */
ProfRef prof_origins_unpack(ProfOrigins *origins, ProfUnpacker *in, guint run);
