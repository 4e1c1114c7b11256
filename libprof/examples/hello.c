#include <prof.h>
#include <unistd.h>

static void draw(unsigned frame)
{
    PROF_FUNCTION();
    usleep(5000 + frame % 10 * 100);
}

static void autosave(void)
{
    PROF_FUNCTION();
    usleep(200000);
}

int main(void)
{
    for (unsigned frame = 1; frame <= 6000; frame++) {
        PROF_SCOPE("frame");
        draw(frame);
        if (frame % 50 == 0)
            autosave();
    }
}
