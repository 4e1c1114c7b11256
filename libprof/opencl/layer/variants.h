/* The variants of each kernel function on each device. A variant is one build, launched with one
 * set of work sizes. Builds themselves are kept in the same way, as variants of clBuildProgram.
 *
 * A function always has room for a few. More must fit in a share of PROF_MEMORY, so that one whose
 * sizes keep changing leaves room for everything else. */
#pragma once

#include "opencl/driver.h"
#include "segment/layout.h"

typedef struct {
    ProfRef function;
    cl_device_id device;
    uint64_t hash; /* of the build and the work sizes */
} ProfVariantKey;

/* The variant's text, or 0 if it has to be added. Past the limit it gives "(other)", and counts a
 * loss. Lock-free. */
ProfRef prof_variant_find(const ProfVariantKey *key);

/* The same, but adds it if it is new. 0 if there is no room. */
ProfRef prof_variant_add(const ProfVariantKey *key, const char *text, const char *description);

/* In a forked child, whose run has none of the parent's variants. */
void prof_variants_forget(void);
