/* The same work for every profiler: shapes of call trees, made of empty zones. */
#pragma once

#include <stdint.h>

typedef enum {
    SHAPE_NESTED,
    SHAPE_CHILDREN,
    SHAPE_PAIRS,
    SHAPE_PATHS,
    SHAPE_RANDOM,
    SHAPE_RANDOM_PATHS,
    SHAPE_VARIED,
    SHAPE_VARIED_PATHS,
    SHAPE_COUNT,
} Shape;

/* Makes about that many zones, and returns how many. */
typedef long (*ShapeFunc)(long zones);

#ifdef __cplusplus
extern "C" {
#endif

/* With the profiler that the program is linked with; and with two counter reads for each zone. */
extern const ShapeFunc profiled_shapes[SHAPE_COUNT], bare_shapes[SHAPE_COUNT];

#ifdef __cplusplus
}
#endif
