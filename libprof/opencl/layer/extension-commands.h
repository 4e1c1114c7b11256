/* The handlers of the extensions that enqueue a command. */
#pragma once

#include "opencl/layer/extension.h"

/* The data for prof_extension_enqueue(). NULL if the function's parameters are not known. */
const void *prof_extension_find_signature(const char *name);

ProfWord prof_extension_enqueue(const ProfExtension *extension, ProfWord *words);

/* For a function of which nothing is known, or a command that cannot be timed: counts a loss. */
ProfWord prof_extension_enqueue_untimed(const ProfExtension *extension, ProfWord *words);

void prof_extension_count_untimed(const char *name);
