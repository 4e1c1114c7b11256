/* What the kernel's counters cover. Both tests need perf_event_open, which a kernel may forbid. */
#include "support/inspect.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <prof.h>
#include <sched.h>
#include <sys/syscall.h>

static int only_counted_core = -1;

/* Stands in for libc's, to tie an event to one core. The kernel then treats it as it does an event
 * of a hybrid processor's large cores: elsewhere it stays enabled, but does not run. */
__attribute__((no_sanitize("address"))) long syscall(long number, ...)
{
    long words[6];
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number == SYS_perf_event_open)
        words[2] = only_counted_core;
    __typeof__(syscall) *next = (__typeof__(syscall) *)dlsym(RTLD_NEXT, "syscall");
    return next(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* Returns whether there are two. */
static bool find_cores(int cores[2])
{
    cpu_set_t allowed;
    g_assert_no_errno(sched_getaffinity(0, sizeof allowed, &allowed));
    int found = 0;
    for (int core = 0; core < CPU_SETSIZE && found < 2; core++)
        if (CPU_ISSET(core, &allowed))
            cores[found++] = core;
    return found == 2;
}

static void move_to(int core)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    g_assert_no_errno(sched_setaffinity(0, sizeof one, &one));
}

static void add_task_clock(void)
{
    if (prof_instrument_add("task_clock", NULL, NULL, NULL) != 0)
        prof_record("forbidden", 1);
}

static bool skip_if_forbidden(const ProfSnapshot *snapshot)
{
    bool is_forbidden = count_calls(snapshot->tracks, "forbidden") > 0;
    if (is_forbidden)
        g_test_skip("perf_event_open is not allowed here");
    return is_forbidden;
}

SCENARIO(two_kinds_of_core)
{
    int cores[2] = {0};
    find_cores(cores);
    int large = only_counted_core = cores[0], small = cores[1];
    move_to(large);
    add_task_clock();
    const struct {
        const char *name;
        int route[3];
    } calls[] = {
        {"large", {large, large, large}},           {"visits small", {large, small, large}},
        {"ends on small", {large, large, small}},   {"small", {small, small, small}},
        {"begins on small", {small, large, large}}, {"large", {large, large, large}}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        move_to(calls[i].route[0]);
        prof_begin(calls[i].name);
        move_to(calls[i].route[1]);
        move_to(calls[i].route[2]);
        prof_end(calls[i].name);
    }
}

static void test_a_call_that_touches_an_uncounted_core_is_a_loss(void)
{
    if (!find_cores((int[2]){0})) {
        g_test_skip("There is only one core");
        return;
    }
    g_autoptr(ProfSnapshot) snapshot = record("two_kinds_of_core", NULL);
    if (skip_if_forbidden(snapshot))
        return;
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_NO_READING), ==, 4);
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL), ==, 6);
    PROF_FOR_EACH_CHILD (zone, node_at(snapshot->tracks, "main")) {
        const ProfFigures *clock = prof_node_metric(zone, "task_clock");
        g_assert_cmpuint(clock ? clock->count : 0, ==, g_str_equal(zone->name, "large") ? 2 : 0);
    }
}

/* Nearly all of this zone's CPU time is the kernel's. */
SCENARIO(in_the_kernel)
{
    static char buffer[1 << 20];
    int fd = open("/dev/urandom", O_RDONLY);
    add_task_clock();
    prof_instrument_add("cpu_time", NULL, NULL, NULL);
    PROF_SCOPE("read");
    for (int i = 0; i < 16; i++)
        g_assert_no_errno((int)read(fd, buffer, sizeof buffer));
}

static void test_the_task_clock_counts_time_in_the_kernel(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("in_the_kernel", NULL);
    if (skip_if_forbidden(snapshot))
        return;
    const ProfNode *zone = node_at(snapshot->tracks, "main/read");
    uint64_t task_clock = (uint64_t)prof_node_metric(zone, "task_clock")->total;
    uint64_t cpu_time = (uint64_t)prof_node_metric(zone, "cpu_time")->total;
    g_test_message("task_clock %" G_GUINT64_FORMAT ", cpu_time %" G_GUINT64_FORMAT, task_clock,
                   cpu_time);
    g_assert_cmpuint(task_clock, >, cpu_time / 2);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/perf-events/a-call-that-touches-an-uncounted-core-is-a-loss",
             test_a_call_that_touches_an_uncounted_core_is_a_loss);
    test_add("/perf-events/the-task-clock-counts-time-in-the-kernel",
             test_the_task_clock_counts_time_in_the_kernel);
    return g_test_run();
}
