/* The variants of each function on each device, of which there is a limit. */
#pragma once

#include "opencl/driver.h"
#include "segment/layout.h"

typedef struct {
    ProfRef function;
    cl_device_id device;
    uint64_t hash; /* of the build and the work sizes */
} ProfVariantKey;

/* Lock-free. 0 if it has to be added. Past the limit it gives "(other)", and counts a loss. */
ProfRef prof_variant_find(const ProfVariantKey *key);

/* The same, but adds it if it is new. 0 if there is no room. */
ProfRef prof_variant_add(const ProfVariantKey *key, const char *text, const char *description);

/* In a forked child, whose run has none. */
void prof_variants_forget(void);
