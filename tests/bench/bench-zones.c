/* bench-zones: what a zone costs, in each shape and style. Under PROF_OFF=1, what it costs then. */
#include "measure.h"
#include "rounds.h"
#include "styles.h"

#define ROUNDS 200

typedef struct {
    const char *title;
    Goal goal;
    Shape shape;
} ShapeRow;

static const ShapeRow shape_rows[] = {
    {"four zones, nested three deep", {1.3, 1.05}, SHAPE_NESTED},
    {"1,000 children of one parent", {1.3, 1.1}, SHAPE_CHILDREN},
    {"500 with a child each", {1.3, 1.1}, SHAPE_PAIRS},
    {"10,000 paths in turn", {1.4, 1.2}, SHAPE_PATHS},
    {"100 children in random order", {2.2, 1.5}, SHAPE_RANDOM},
    {"10,000 paths in random order", {2.2, 1.5}, SHAPE_RANDOM_PATHS},
    {"100 children with varied durations", {1.8, 1.2}, SHAPE_VARIED},
    {"10,000 paths with varied durations", {1.5, 1.3}, SHAPE_VARIED_PATHS},
};

/* Each round is set against one taken just before it, since the machine's speed drifts. */
static bool compare(const char *title, ShapeFunc shape, ShapeFunc yardstick, Goal goal)
{
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double yardstick_ns = time_round(yardstick);
        ratios[round] = time_round(shape) / yardstick_ns;
    }
    return report(title, spread_of(ratios, ROUNDS), goal);
}

/* These shapes do work of their own, which the bare shape does too. */
static bool compare_less_work(const ShapeRow *row)
{
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double floor_ns = time_round(bare_shapes[SHAPE_NESTED]);
        double work_ns = time_round(bare_shapes[row->shape]) - floor_ns;
        ratios[round] = (time_round(profiled_shapes[row->shape]) - work_ns) / floor_ns;
    }
    return report(row->title, spread_of(ratios, ROUNDS), row->goal);
}

static bool measure_shapes(void)
{
    ShapeFunc floor = bare_shapes[SHAPE_NESTED];
    double ns[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        ns[round] = time_round(floor);
    printf("\nA zone, against two bare counter reads (%.1f ns)\n", spread_of(ns, ROUNDS).median);

    bool ok = true;
    for (const ShapeRow *row = shape_rows; row < shape_rows + SHAPE_COUNT; row++) {
        if (row->shape < SHAPE_RANDOM)
            ok &= compare(row->title, profiled_shapes[row->shape], floor, row->goal);
        else
            ok &= compare_less_work(row);
    }
    compare("nested, with prof_begin and prof_end", nested_by_name, floor, NO_GOAL);
    ok &=
        compare("nested, with the instrument cpu_time", nested_with_cpu_time, floor, (Goal){10, 3});
    compare("PROF_SCOPE_UNDER a path of two zones", tasks_under_a_path, floor, NO_GOAL);
    compare("in a fiber, with two switches", zones_in_fibers, floor, NO_GOAL);
    compare("a function that libprof-auto times", instrumented_functions, floor, NO_GOAL);
    compare("one that it excludes", excluded_functions, floor, NO_GOAL);
    return ok;
}

int main(void)
{
    const Goal idle = {3, 1};
    ShapeFunc nested = profiled_shapes[SHAPE_NESTED];
    bool ok;
    if (getenv("PROF_OFF")) {
        puts("\nUnder PROF_OFF=1, against an empty function call");
        ok = compare("PROF_SCOPE", nested, empty_functions, idle);
        compare("prof_begin and prof_end", nested_by_name, empty_functions, NO_GOAL);
    } else {
        setenv("PROF_EXCLUDE", "left_out", true);
        ok = measure_shapes();
        puts("\nAgainst PROF_SCOPE");
        ok &= compare("prof_begin and prof_end", nested_by_name, nested, (Goal){1.5, 1.5});
        puts("\nDuring a pause, against an empty function call");
        ok &= compare("PROF_SCOPE", nested_while_paused, empty_functions, idle);
        compare("prof_begin and prof_end", nested_by_name_while_paused, empty_functions, NO_GOAL);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
