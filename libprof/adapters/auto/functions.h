/* Every function that has been called, by its address. Known ones are found without a lock. */
#pragma once

#include "prof.h"

#include <stdbool.h>

/* NULL if it is not to be timed. */
ProfSite_ *prof_function_site(void *address, bool may_be_new);
