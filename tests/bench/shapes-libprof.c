#include <prof.h>

#define ZONE PROF_SCOPE
#define SHAPES profiled_shapes
#include "shapes-of-zones.h"
