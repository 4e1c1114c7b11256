/* A call-tree outline, with CPU time and figures for each iteration. */
#include <prof.h>
#include <unistd.h>

static void solve(unsigned steps)
{
    PROF_FUNCTION();
    for (unsigned i = 0; i < steps; i++) {
        PROF_DETAIL_SCOPE("step"); /* only with -DPROF_DETAIL */
        usleep(100);
    }
}

int main(void)
{
    prof_instrument_add("cpu_time", NULL, NULL, NULL);
    for (unsigned i = 0; i < 12; i++) {
        if (i == 2)
            prof_reset(); /* the first two were a warm-up */
        PROF_BEGIN("update");
        solve(i);
        solve(1);
        PROF_END("update");
        prof_iteration();
    }

    ProfStats stats;
    if (prof_query("update/solve", "iteration_time", &stats, sizeof stats) == 0)
        printf("solve took up to %.2f ms in one iteration\n", stats.max / 1e6);
    return prof_print(stdout, PROF_PRINT_STDDEV);
}
