/* What @zone makes of a plain function. A wrapper written in Python would cost twice as much. */
#pragma once

#include "bindings/python/zone.h"

/* It is made from the function, the zone's name, and the file and line of its source. */
extern PyTypeObject prof_timed_function_type;
