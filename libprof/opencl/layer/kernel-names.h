/* The names of kernels' functions. A C++ or SYCL kernel keeps its symbol as its name, which is what
 * files and queries go by, and its description has the name that readers show. */
#pragma once

#include "segment/layout.h"

/* If `text` is longer than `most` bytes, cuts it short and ends it in a hash of the whole. */
void prof_kernel_name_shorten(char *text, size_t most);

/* Stores a function's name (nullable) in the segment. It may shorten `symbol`. Needs a run. */
ProfRef prof_kernel_name_store(char *symbol);
