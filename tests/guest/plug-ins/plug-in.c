#include <prof.h>

void work(void (*inside)(void));

__attribute__((constructor)) static void load(void)
{
    PROF_SCOPE("load " NAME);
}

__attribute__((destructor)) static void unload(void)
{
    PROF_SCOPE("unload " NAME);
}

void work(void (*inside)(void))
{
    PROF_SCOPE(NAME);
    prof_describe(NAME, "from " NAME);
    inside();
}
