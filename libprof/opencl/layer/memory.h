/* Follows the program's buffers, images, pipes and shared virtual memory, to count each device's
 * live bytes. All of these keep errno. */
#pragma once

#include "opencl/driver.h"

#include <stdbool.h>
#include <stdint.h>

/* These two come inside the zone of `call`, which has just made the object or block. `device`
 * (nullable) is the one that the block belongs to, if not all of the context's. */
void prof_memory_add_object(const char *call, cl_mem object);
void prof_memory_add_block(const char *call, cl_context context, cl_device_id device,
                           const void *block, uint64_t bytes);

/* Comes before the driver frees the block, and so can give its address to another. */
void prof_memory_free_block(const void *block);

/* False if no live block starts there. */
bool prof_memory_get_size(const void *block, uint64_t *bytes);

/* For each kernel, so that memory that grows with the work can be told from setting up. */
void prof_memory_count_launch(void);
