/* The handlers of the extensions that allocate and free memory. */
#pragma once

#include "opencl/layer/extension.h"

/* Returns (nullable) the handler for a function, and in `*data` what that needs. */
ProfExtensionHandler prof_extension_find_allocator(const char *name, const void **data);
