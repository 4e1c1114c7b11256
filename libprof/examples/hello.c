#include <prof.h>
#include <unistd.h>

static void work(unsigned microseconds)
{
    PROF_FUNCTION();
    usleep(microseconds);
}

int main(void)
{
    for (unsigned frame = 0; frame < 6000; frame++) {
        PROF_SCOPE("frame");
        work(5000 + frame % 100 * 100);
    }
}
