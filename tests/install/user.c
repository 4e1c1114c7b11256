/* A user's program, which builds as C and as C++, and uses every name in the headers. */
#include <prof-opencl.h>
#include <prof.h>

static uint64_t read_zero(void *data)
{
    return data != NULL;
}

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
    prof_record("a span", 5);
}

static void in_detail(void)
{
    PROF_DETAIL_FUNCTION();
    PROF_DETAIL_SCOPE("fine");
    PROF_DETAIL_BEGIN("finer");
    PROF_DETAIL_END("finer");
    PROF_SCOPE_TEXT("secret text");
    prof_fiber_switch(NULL);
    prof_fiber_end(NULL);
    PROF_SCOPE_UNDER(prof_path(), "secret task");
}

static int leave_early(int how)
{
    for (int i = 0; i < 2; i++) {
        PROF_SCOPE("left");
        PROF_SCOPE("left too");
        if (how == 0)
            return 1;
        if (how == 1)
            break;
        goto out;
    }
out:
    return 0;
}

int main(void)
{
    int evaluated = 0;
    ProfStats stats;
    prof_thread_name("user");
    prof_describe("outer", "secret description");
    prof_pause();
    prof_resume();
    prof_reset();
    prof_instrument_add("secret zero", NULL, read_zero, NULL);
    prof_instrument_remove("secret zero");
    prof_begin("outer");
    for (int how = 0; how < 3; how++)
        leave_early(how);
    {
        PROF_SCOPE("scope");
        step();
    }
    in_detail();
    prof_items((uint64_t)++evaluated);
    prof_note(++evaluated ? "" : NULL);
    prof_note("secret note");
    prof_counter("secret counter", ++evaluated);
    prof_span_end(prof_span_begin("secret span"));
    prof_end("outer");
    prof_iteration();
    prof_cl_event(NULL, "secret command");
    if (prof_query("outer", NULL, &stats, sizeof stats) != (stats.count ? 0 : -ENOENT))
        return 1;
    return prof_print(NULL, PROF_PRINT_FLAT | PROF_PRINT_STDDEV) || prof_save_csv("user.csv") ||
           evaluated != 3;
}
