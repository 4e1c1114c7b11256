#include "preloaded.h"
#include "prof.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>

/* The compiler may not leave out an allocation that goes through here. */
static void *keep(void *memory)
{
    static _Thread_local void *volatile kept;
    kept = memory;
    return kept;
}

static void allocate(int count, size_t size)
{
    for (int i = 0; i < count; i++)
        free(keep(malloc(size)));
}

#define IN_ZONE(name, work) \
    do {                    \
        PROF_SCOPE(name);   \
        work;               \
    } while (0)

SCENARIO(forms)
{
    void *memory = NULL;
    IN_ZONE("malloc", free(keep(malloc(11))));
    IN_ZONE("calloc", free(keep(calloc(3, 4))));
    IN_ZONE("realloc", free(keep(realloc(keep(malloc(1)), 12))));
    IN_ZONE("aligned_alloc", free(keep(aligned_alloc(64, 128))));
    IN_ZONE("memalign", free(keep(memalign(64, 15))));
    IN_ZONE("posix_memalign", g_assert_cmpint(posix_memalign(&memory, 64, 16), ==, 0));
    IN_ZONE("valloc", free(keep(valloc(17))));
    IN_ZONE("pvalloc", free(keep(pvalloc(18))));
    g_assert_cmpuint((uintptr_t)memory % 64, ==, 0);
    free(memory);
}

static void test_counts_each_form(void)
{
    g_autoptr(GPtrArray) rows = record_preloaded("", "forms");
    static const char *const expected[][2] = {
        {"malloc", "unit=B count=1 total=11"}, {"calloc", "count=1 total=12"},
        {"realloc", "count=2 total=13"},       {"aligned_alloc", "count=1 total=128"},
        {"memalign", "count=1 total=15"},      {"posix_memalign", "count=1 total=16"},
        {"valloc", "count=1 total=17"},        {"pvalloc", "count=1 total=18"}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_series(rows, "zone", expected[i][0], "allocated", expected[i][1]);
}

static void test_counts_once_behind_another_allocator(void)
{
    if (skip_if_sanitized("the sanitizer has the allocator"))
        return;
    g_autoptr(GPtrArray) rows = record_preloaded(":parts/libcalloc-by-malloc.so", "forms");
    assert_series(rows, "zone", "calloc", "allocated", "count=1 total=12");
}

SCENARIO(through_libraries)
{
    void *runtime = dlopen("libstdc++.so.6", RTLD_NOW);
    void *(*new)(size_t) = dlsym(runtime, "_Znwm");
    void *(*aligned_new)(size_t, size_t) = dlsym(runtime, "_ZnwmSt11align_val_t");
    IN_ZONE("new", free(new (40)));
    IN_ZONE("aligned new", free(aligned_new(256, 128)));
    IN_ZONE("reallocarray", free(keep(reallocarray(NULL, 5, 6))));
    IN_ZONE("strdup", free(keep(strdup(keep("four")))));
}

static void test_counts_new_and_what_libc_allocates(void)
{
    if (skip_if_sanitized("the sanitizer has these functions"))
        return;
    g_autoptr(GPtrArray) rows = record_preloaded("", "through_libraries");
    assert_series(rows, "zone", "new", "allocated", "count=1 total=40");
    assert_series(rows, "zone", "aligned new", "allocated", "count=1 total=256");
    assert_series(rows, "zone", "reallocarray", "allocated", "count=1 total=30");
    assert_series(rows, "zone", "strdup", "allocated", "count=1 total=5");
}

SCENARIO(nested)
{
    for (int i = 0; i < 100; i++) {
        PROF_SCOPE("outer");
        allocate(2, 1000);
        IN_ZONE("inner", (allocate(25, 8), allocate(24, 16), allocate(1, 4096)));
        allocate(1, 1000);
    }
}

static void assert_nested(const char *settings)
{
    g_autoptr(GPtrArray) rows = record_preloaded(settings, "nested");
    assert_series(rows, "zone", "outer", "allocated", "count=300 total=300000 exact=1");
    assert_series(rows, "zone", "inner", "allocated",
                  "count=5000 total=468000 min=8 max=4096 p90=16 first=8 exact=1");
}

static void test_counts_in_the_innermost_zone(void)
{
    assert_nested("");
    g_auto(Result) all = cli("report out.csv");
    assert_matches(all.out,
                   "^ +468 kB +5,000 +50 +inner on main\n +300 kB +300 +3 +outer on main$");
    g_auto(Result) only = cli("report --only inner out.csv");
    assert_contains(only.out, "allocated, of 468 kB in all");
}

static void test_counts_without_the_counter(void)
{
    assert_nested(" PROF_CLOCK=monotonic");
}

static void test_counts_beside_instruments(void)
{
    assert_nested(" PROF_INSTRUMENTS=cpu_time");
}

SCENARIO(failures)
{
    PROF_SCOPE("zone");
    volatile size_t too_much = SIZE_MAX / 2;
    void *memory = NULL;
    g_assert_null(keep(malloc(too_much)));
    g_assert_cmpint(errno, ==, ENOMEM);
    g_assert_null(keep(calloc(too_much, 4)));
    g_assert_cmpint(posix_memalign(&memory, 3, 8), ==, EINVAL);
    for (size_t size = 1; size < 65536; size *= 2) {
        *(volatile int *)&errno = EDOM;
        allocate(1, size);
        g_assert_cmpint(*(volatile int *)&errno, ==, EDOM);
    }
}

static void test_keeps_errno_and_counts_no_failure(void)
{
    if (skip_if_sanitized("the sanitizer stops at such calls"))
        return;
    g_autoptr(GPtrArray) rows = record_preloaded("", "failures");
    assert_series(rows, "zone", "zone", "allocated", "count=16 total=65535");
}

SCENARIO(controls)
{
    FILE *nowhere = fopen("/dev/null", "w");
    PROF_SCOPE("zone");
    allocate(5, 10);
    prof_reset();
    allocate(3, 10);
    prof_pause();
    allocate(7, 10);
    prof_resume();
    ProfStats stats;
    g_assert_cmpint(prof_query("zone", "allocated", &stats, sizeof stats), ==, 0);
    g_assert_cmpuint(stats.count, ==, 3);
    g_assert_cmpint(prof_print(nowhere, 0), ==, 0);
    g_assert_cmpint(prof_save_csv("own.csv"), ==, 0);
    allocate(1, 10);
}

static void test_leaves_out_resets_pauses_and_libprof(void)
{
    g_autoptr(GPtrArray) rows = record_preloaded("", "controls");
    assert_series(rows, "zone", "zone", "allocated", "count=4 total=40");
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 0);
}

static pthread_key_t key;

static void allocate_at_thread_exit(void *value)
{
    allocate(1, 24);
    if (value == &key)
        pthread_setspecific(key, "again"); /* which is after libprof's own destructor */
}

static void *allocate_then_take_name(void *unused)
{
    allocate(10, 24);
    pthread_setname_np(pthread_self(), "late");
    pthread_setspecific(key, &key);
    IN_ZONE("job", allocate(20000, 32));
    return unused;
}

SCENARIO(threads_and_children)
{
    IN_ZONE("start", pthread_key_create(&key, allocate_at_thread_exit));
    pthread_t threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_create(&threads[i], NULL, allocate_then_take_name, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_join(threads[i], NULL);

    IN_ZONE("either", allocate(2, 100));
    pid_t child = fork();
    IN_ZONE("either", allocate(child == 0 ? 5 : 1, 100));
    int status = 0;
    g_assert_true(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
}

static void test_follows_threads_and_children(void)
{
    g_autoptr(GPtrArray) rows = record_preloaded("", "threads_and_children");
    g_assert_cmpuint(sum_of(rows, "job", "allocated", "count"), ==, 80000);
    assert_series(rows, "zone", "job", "allocated", "thread_group=late");
    g_assert_cmpuint(sum_of(rows, "either", "allocated", "total"), ==, 800);
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 0);
}

SCENARIO(few_but_large)
{
    allocate(100, 1 << 20);
}

static void test_counts_a_thread_with_few_large_allocations(void)
{
    g_autoptr(GPtrArray) rows = record_preloaded("", "few_but_large");
    g_assert_cmpuint(sum_of(rows, NULL, "allocated_outside", "total"), >=, 96 << 20);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/allocations/counts-each-form", test_counts_each_form);
    test_add("/allocations/counts-once-behind-another-allocator",
             test_counts_once_behind_another_allocator);
    test_add("/allocations/counts-new-and-what-libc-allocates",
             test_counts_new_and_what_libc_allocates);
    test_add("/allocations/counts-in-the-innermost-zone", test_counts_in_the_innermost_zone);
    test_add("/allocations/counts-without-the-counter", test_counts_without_the_counter);
    test_add("/allocations/counts-beside-instruments", test_counts_beside_instruments);
    test_add("/allocations/keeps-errno-and-counts-no-failure",
             test_keeps_errno_and_counts_no_failure);
    test_add("/allocations/leaves-out-resets-pauses-and-libprof",
             test_leaves_out_resets_pauses_and_libprof);
    test_add("/allocations/follows-threads-and-children", test_follows_threads_and_children);
    test_add("/allocations/counts-a-thread-with-few-large-allocations",
             test_counts_a_thread_with_few_large_allocations);
    return g_test_run();
}
