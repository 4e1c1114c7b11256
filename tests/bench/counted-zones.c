/* counted-zones CASE: makes zones for callgrind to count the instructions of, and prints how many.
 */
#include "shapes.h"
#include "styles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ZONES 500000

/* Only what happens in here is counted. */
__attribute__((noinline)) long counted(ShapeFunc shape);

long counted(ShapeFunc shape)
{
    volatile long zones = shape(ZONES);
    return zones;
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        ShapeFunc shape;
    } cases[] = {
        {"nested", profiled_shapes[SHAPE_NESTED]},
        {"children", profiled_shapes[SHAPE_CHILDREN]},
        {"paths", profiled_shapes[SHAPE_PATHS]},
        {"random", profiled_shapes[SHAPE_RANDOM]},
        {"by-name", nested_by_name},
        {"auto", instrumented_functions},
        {"paused", nested_while_paused},
        {"off", profiled_shapes[SHAPE_NESTED]},
    };
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].shape(ZONES);
            printf("%ld\n", counted(cases[i].shape));
            return EXIT_SUCCESS;
        }
    }
    fputs("Usage: counted-zones CASE\n", stderr);
    return EXIT_FAILURE;
}
