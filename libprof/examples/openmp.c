/* An OpenMP loop whose last share of the work is too large. Build it with -fopenmp. */
#include <prof.h>
#include <unistd.h>

static void assemble(void)
{
    PROF_FUNCTION();
    ProfPath caller = prof_path();
#pragma omp parallel for schedule(static) num_threads(4)
    for (int block = 0; block < 4; block++) {
        PROF_SCOPE_UNDER(caller, "block");
        usleep(block == 3 ? 20000 : 2000);
    }
}

int main(void)
{
    for (int i = 0; i < 10; i++)
        assemble();
}
