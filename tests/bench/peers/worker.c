/* Runs the shapes with whichever profiler it is linked with. For each digit that it reads it times
 * a round of that shape, and answers with the ns for each zone and how many it has made so far. */
#include "../rounds.h"

#include <stdio.h>

static ShapeFunc shape;
static long made;

static long make_and_count(long zones)
{
    long count = shape(zones);
    made += count;
    return count;
}

int main(void)
{
    for (int digit; (digit = getchar() - '0') >= 0 && digit < SHAPE_COUNT;) {
        shape = profiled_shapes[digit];
        double ns = time_round(make_and_count);
        printf("%f %ld\n", ns, made);
        fflush(stdout);
    }
    return 0;
}
