/* Finds the function behind an interposed one, in a runtime that the host may have opened locally,
 * as Python does. */
#pragma once

#include <stdbool.h>

/* The one that `caller` (nullable), an address in the host, would have reached without us. Its
 * library then stays loaded. NULL if there is none. It keeps errno. */
void *prof_runtime_function(const char *name, const void *caller);

/* Searches a loaded library, and those that it needs. NULL if there is none but ours. */
void *prof_library_function(const char *path, const char *name);

bool prof_is_in_adapter(const void *function);
