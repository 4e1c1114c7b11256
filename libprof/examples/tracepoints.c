/* Described tracepoints. Run it with PROF_PRINT=1. */
#include <prof.h>
#include <unistd.h>

int main(void)
{
    prof_describe("lock", "Waiting for a vertex's lock");
    prof_describe("network", "A round trip, as the peer measured it");
    for (unsigned i = 1; i <= 5; i++) {
        PROF_BEGIN("lock");
        usleep(100 * i);
        PROF_END("lock");
        prof_record("network", 250000 * i);
    }
}
