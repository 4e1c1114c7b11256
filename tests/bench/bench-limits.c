/* What a zone costs once a limit has been passed, and whether memory stays under the cap. */
#include "measure.h"
#include "segment/ticks.h"

#include <prof.h>
#include <pthread.h>
#include <stdio.h>

#define CAP_KIB (256 << 10)
#define SLACK_KIB 1024 /* the library's own pages */
#define ROUNDS 101
#define ZONES_PER_ROUND 50000
#define NAMES_TO_FILL 1000000

/* Counts in decimal, in place, which costs far less than a zone. */
static const char *next_name(void)
{
    static char name[] = "request 000000000";
    for (char *digit = name + sizeof name - 2; ++*digit > '9'; digit--)
        *digit = '0';
    return name;
}

static double time_zones(bool has_new_names)
{
    uint64_t start = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < ZONES_PER_ROUND; i++) {
        const char *name = has_new_names ? next_name() : "known";
        prof_begin(name);
        prof_end(name);
    }
    return (double)(prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - start) / ZONES_PER_ROUND;
}

static double with_new_names(void)
{
    return time_zones(true);
}

static double too_deep(void)
{
    for (int i = 0; i < PROF_MAX_DEPTH; i++)
        prof_begin("down");
    double ns = time_zones(false);
    for (int i = 0; i < PROF_MAX_DEPTH; i++)
        prof_end("down");
    return ns;
}

static void *time_on_thread(void *ns)
{
    *(double *)ns = time_zones(false);
    return NULL;
}

static double with_no_track(void)
{
    double ns = 0;
    pthread_t thread;
    pthread_create(&thread, NULL, time_on_thread, &ns);
    pthread_join(thread, NULL);
    return ns;
}

static void compare(const char *title, double (*run)(void))
{
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        ratios[round] = run() / time_zones(false);
    report(title, spread_of(ratios, ROUNDS), NO_GOAL);
}

int main(void)
{
    unsetenv("PROF_MEMORY");
    long before = resident_kib();
    puts("\nPast a limit, against a zone that is recorded");
    compare("nested too deep", too_deep);
    for (int i = 0; i < NAMES_TO_FILL / ZONES_PER_ROUND; i++)
        with_new_names();
    compare("a new name, with the cap reached", with_new_names);
    compare("a thread with no room", with_no_track);

    long growth = resident_kib() - before;
    bool is_capped = growth <= CAP_KIB + SLACK_KIB;
    printf("Resident memory grew by %ld KiB over %d names, with a cap of %d KiB: %s\n", growth,
           NAMES_TO_FILL + ROUNDS * ZONES_PER_ROUND, CAP_KIB, is_capped ? "met" : "MISSED");
    return is_capped ? EXIT_SUCCESS : EXIT_FAILURE;
}
