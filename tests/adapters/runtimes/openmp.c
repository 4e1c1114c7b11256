/* Each kind of parallel region. It prints what they work out, which must not change. */
#include <omp.h>
#include <prof.h>
#include <stdio.h>
#include <unistd.h>

#define PRAGMA(text) _Pragma(#text)
#define LOOP(name, kind)                             \
    static __attribute__((noinline)) void name(void) \
    {                                                \
        static int items[30];                        \
        PRAGMA(omp parallel for schedule(kind))      \
        for (int i = 0; i < 30; i++) {               \
            PROF_SCOPE("item");                      \
            items[i] = i;                            \
        }                                            \
        printf("%d\n", items[7] + items[29]);        \
    }

LOOP(fixed, static)
LOOP(dynamic, dynamic)
LOOP(monotonic, monotonic : dynamic)
LOOP(guided, guided)
LOOP(runtime, runtime)

static __attribute__((noinline)) void shares_many(void)
{
    int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, sum = 0;
#pragma omp parallel reduction(task, + : sum)
    sum += a + b + c + d + e + f + g + h;
    printf("%d\n", sum);
}

static __attribute__((noinline)) void sections(void)
{
#pragma omp parallel sections
    {
#pragma omp section
        puts("section");
    }
}

static __attribute__((noinline)) void tasks(void)
{
    int sum = 0;
#pragma omp parallel
#pragma omp single
    for (int i = 1; i <= 10; i++) {
#pragma omp task
#pragma omp atomic
        sum += i;
    }
    printf("%d\n", sum);
}

static __attribute__((noinline)) void uneven(void)
{
#pragma omp parallel
    {
        usleep(omp_get_thread_num() == 1 ? 400000 : 0);
#pragma omp barrier
        usleep(omp_get_thread_num() == 1 ? 400000 : 0);
    }
}

int main(void)
{
    PROF_SCOPE("all");
    fixed();
    dynamic();
    monotonic();
    guided();
    runtime();
    shares_many();
    sections();
    tasks();
    uneven();
    return 0;
}
