/* Turns a C++ or Fortran symbol into the name that its programmer knows. Needs libprof's lock. */
#pragma once

#include "base/symbol-text.h"

/* Any other symbol gives its stem. A name that does not fit is cut short. */
void prof_demangle(const char *symbol, char name[PROF_MAX_FUNCTION_NAME]);
