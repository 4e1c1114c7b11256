/* bench-footprint: what starting costs a process and a thread, and how much memory they keep.
 * It needs libc alone, so that the memory is a small program's. */
#include "measure.h"
#include "segment/ticks.h"

#include <prof.h>
#include <pthread.h>
#include <sys/wait.h>

#define ROUNDS 201
#define THREADS 4
#define GROUPS 10
#define ZONES_PER_GROUP 20

static double now(void)
{
    return (double)prof_read_clock(CLOCK_MONOTONIC);
}

static void run_thread(void *(*run)(void *), void *data)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, data) != 0 || pthread_join(thread, NULL) != 0)
        abort();
}

static void *do_nothing(void *data)
{
    return data;
}

static double time_thread(void)
{
    double ns[9];
    for (size_t i = 0; i < sizeof ns / sizeof *ns; i++) {
        double start = now();
        run_thread(do_nothing, NULL);
        ns[i] = now() - start;
    }
    return spread_of(ns, sizeof ns / sizeof *ns).median;
}

static void *time_zone(void *ns)
{
    double start = now();
    PROF_BEGIN("first");
    PROF_END("first");
    *(double *)ns = now() - start;
    return NULL;
}

/* No ended thread has this one's name, so it needs a new track. */
static void *time_zone_under_new_name(void *ns)
{
    static int count;
    char name[16];
    snprintf(name, sizeof name, "thread %d", count++);
    pthread_setname_np(pthread_self(), name);
    return time_zone(ns);
}

static double first_zone_of_process(void)
{
    int ends[2];
    double ns = 0;
    if (pipe(ends) != 0)
        abort();
    pid_t child = fork();
    if (child == 0 && dup2(ends[1], STDOUT_FILENO) >= 0)
        execl("/proc/self/exe", "bench-footprint", "--first-zone", NULL);
    close(ends[1]);
    if (read(ends[0], &ns, sizeof ns) != sizeof ns || waitpid(child, NULL, 0) != child)
        abort();
    close(ends[0]);
    return ns;
}

/* `on_thread` is NULL for a new process. */
static bool compare_start(const char *title, void *(*on_thread)(void *), Goal goal)
{
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double thread_ns = time_thread(), ns = 0;
        if (on_thread)
            run_thread(on_thread, &ns);
        else
            ns = first_zone_of_process();
        ratios[round] = ns / thread_ns;
    }
    return report(title, spread_of(ratios, ROUNDS), goal);
}

static pthread_barrier_t barrier;
static const long stages[] = {10000000, 100000000, 1000000000};
#define STAGES (sizeof stages / sizeof *stages)

/* Every thread calls every path, and waits at each stage while memory is read. */
static void *call_paths(void *unused)
{
    char names[ZONES_PER_GROUP][4];
    for (int i = 0; i < ZONES_PER_GROUP; i++)
        snprintf(names[i], sizeof *names, "%d", i);
    for (long stage = 0, zones = 0; stage < (long)STAGES; stage++) {
        for (int group = 0; zones < stages[stage] / THREADS; group = (group + 1) % GROUPS) {
            prof_begin(names[group]);
            for (int i = 1; i < ZONES_PER_GROUP; i++) {
                prof_begin(names[i]);
                prof_end(NULL);
            }
            prof_end(NULL);
            zones += ZONES_PER_GROUP;
        }
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
    }
    return unused;
}

static bool measure_memory(void)
{
    puts("\nResident MiB that 4 threads with 200 paths each add to a program");
    long before = resident_kib();
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, call_paths, NULL);
    bool ok = true;
    for (size_t stage = 0; stage < STAGES; stage++) {
        pthread_barrier_wait(&barrier);
        char title[64];
        snprintf(title, sizeof title, "after %ld million zones", stages[stage] / 1000000);
        ok &= report(title, (Spread){.median = (double)(resident_kib() - before) / 1024},
                     (Goal){8, 5});
        pthread_barrier_wait(&barrier);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--first-zone") == 0) {
        double ns;
        time_zone(&ns);
        return write(STDOUT_FILENO, &ns, sizeof ns) == sizeof ns ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    bool ok = measure_memory();
    printf("\nThe first zone, against creating and joining a thread (%.1f µs)\n",
           time_thread() / 1000);
    ok &= compare_start("of a process", NULL, (Goal){30, 10});
    ok &= compare_start("of a new thread", time_zone_under_new_name, (Goal){1, 0.3});
    ok &=
        compare_start("of one that follows an ended thread of its name", time_zone, (Goal){1, 0.3});
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
