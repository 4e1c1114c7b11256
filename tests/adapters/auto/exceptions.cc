/* clang calls no exit hook when an exception leaves a function. */
#include <prof.h>

#define CALLED __attribute__((noinline))

struct Guard {
    CALLED ~Guard()
    {
        __asm__ volatile("");
    }
};

CALLED void parse(int i)
{
    if (i % 2)
        throw i;
}

inline __attribute__((always_inline)) void check(int i)
{
    if (i % 2)
        throw i;
}

CALLED void guarded(int i)
{
    Guard guard;
    parse(i);
}

CALLED void store()
{
    __asm__ volatile("");
}

int main()
{
    for (int i = 0; i < 2000; i++) {
        try {
            parse(i);
        } catch (int) {
        }
        store();
        try {
            check(i);
        } catch (int) {
        }
        store();
        try {
            guarded(i);
        } catch (int) {
            PROF_SCOPE("recover");
            store();
        }
    }
}
