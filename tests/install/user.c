/* A user's program, which builds as C and as C++. */
#include <prof-opencl.h>
#include <prof.h>
#include <stddef.h>

static void step(void)
{
    PROF_FUNCTION();
#ifdef __cplusplus
    try {
        PROF_SCOPE("inner");
        throw 1;
    } catch (int) {
    }
#else
    PROF_BEGIN("inner");
    PROF_END("inner");
#endif
    prof_record("span", 5);
}

int main(void)
{
    prof_thread_name("user");
    prof_begin("outer");
    {
        PROF_SCOPE("scope");
        step();
    }
    prof_end("outer");
    prof_cl_event(NULL, "none");
    return prof_save_csv("user.csv");
}
